/// An id for findings, and the policy by which they are forgiven. Declare each as a `static`.
#[derive(Debug)]
pub struct Rule(pub(super) kratchet_core::Rule);

/// When a rule's failure is forgiven on an update.
///
/// *The value* is that of the field on which [`rule`](super::Field::rule) is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Policy {
    /// Never.
    Never,
    /// When the value equals the old one at the matching place.
    Unchanged,
    /// When the old object has the value at this path, under any list index.
    InOldList,
    /// When the old object, judged as a create, breaks this rule anywhere.
    OldViolates,
}

impl Rule {
    /// A rule that forgives nothing. Rules with one id are one rule, so start ids with your pack's name.
    pub const fn new(id: &'static str) -> Self {
        Self(kratchet_core::Rule::new(id, ""))
    }

    /// Gives it a policy.
    #[must_use]
    pub const fn forgive(mut self, policy: Policy) -> Self {
        self.0.policy = match policy {
            Policy::Never => kratchet_core::Policy::Never,
            Policy::Unchanged => kratchet_core::Policy::Unchanged,
            Policy::InOldList => kratchet_core::Policy::InOldList,
            Policy::OldViolates => kratchet_core::Policy::OldViolates,
        };
        self
    }
}
