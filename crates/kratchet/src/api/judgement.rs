use std::fmt;

use kratchet_core::Outcome;
use kratchet_core::server_text::Wording;

use super::Object;

/// The answer to a [`Request`](crate::Request). It displays as its verdict and causes, on one line.
#[derive(Clone, Debug)]
#[must_use]
pub struct Judgement {
    verdict: Verdict,
    causes: Vec<Finding>,
    warnings: Vec<Finding>,
    forgiven: Vec<Finding>,
    stalls: Vec<Finding>,
    admitted: Option<Object>,
}

/// Whether a write would go through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It is accepted.
    Allowed,
    /// It is refused.
    Denied,
    /// The validator lacks what it takes to tell, such as the CRD.
    Unknown,
}

/// A cause, a warning or a forgiven fault. It displays as its field and message.
#[derive(Clone)]
pub struct Finding(kratchet_core::Finding);

impl Judgement {
    pub(super) fn new(outcome: Outcome) -> Self {
        let verdict = match outcome.verdict() {
            kratchet_core::Verdict::Allowed => Verdict::Allowed,
            kratchet_core::Verdict::Denied => Verdict::Denied,
            kratchet_core::Verdict::Unknown => Verdict::Unknown,
        };
        let Outcome { causes, doubts, mut warnings, forgiven, stalls, admitted, .. } = outcome;
        let causes = if causes.is_empty() {
            doubts
        } else {
            warnings.extend(doubts);
            causes
        };
        let wrap = |findings: Vec<_>| findings.into_iter().map(Finding).collect();
        let (stalls, admitted) = (wrap(stalls), admitted.filter(|_| verdict == Verdict::Allowed).map(Object));
        Self { verdict, causes: wrap(causes), warnings: wrap(warnings), forgiven: wrap(forgiven), stalls, admitted }
    }

    /// The verdict.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// False for [`Verdict::Unknown`] too.
    pub fn is_allowed(&self) -> bool {
        self.verdict == Verdict::Allowed
    }

    /// Why it is denied, or why it is unknown. Empty exactly when it is allowed.
    pub fn causes(&self) -> &[Finding] {
        &self.causes
    }

    /// The `message` with which the server refuses a create or a PUT, in the words of the validator's release.
    ///
    /// It is there for a custom resource that its CRD refuses, and for a policy's validation, unless one of the causes
    /// has no [`Finding::server_message`]. A value that may be secret is written as `"…"`.
    pub fn server_message(&self) -> Option<String> {
        let causes = self.causes.iter().filter(|_| self.verdict == Verdict::Denied).map(|cause| &cause.0);
        Wording::default().refusal(causes)
    }

    /// What is worth knowing and changes no verdict.
    pub fn warnings(&self) -> &[Finding] {
        &self.warnings
    }

    /// Faults that a rule's policy lets pass, since the old object has them too.
    pub fn forgiven(&self) -> &[Finding] {
        &self.forgiven
    }

    /// Why the controller of an accepted workload will be refused its pods, jobs or claims. They change no verdict.
    pub fn stalls(&self) -> &[Finding] {
        &self.stalls
    }

    /// The object as the server would return it, if it is allowed and
    /// [`Builder::return_admitted`](crate::Builder::return_admitted) asked for it.
    ///
    /// A Secret's values are `null`. What the server draws at random is made up or left out.
    pub fn admitted(&self) -> Option<&Object> {
        self.admitted.as_ref()
    }
}

impl Finding {
    /// The rule's id, which never changes.
    pub fn rule(&self) -> &str {
        &self.0.rule.id
    }

    /// The admission plugin that it comes from, such as `PodSecurity`. A finding of validation has none.
    pub fn plugin(&self) -> Option<&str> {
        self.0.plugin
    }

    /// The server's word for the sort of fault, such as `FieldValueInvalid`.
    pub fn reason(&self) -> &str {
        self.0.reason.as_str()
    }

    /// The place as the server spells it, quirks included.
    pub fn field(&self) -> &str {
        &self.0.field
    }

    /// The real place in the object, such as `spec.ports[0].name`.
    pub fn path(&self) -> String {
        self.0.path.to_string()
    }

    /// What is wrong and what would be right. The wording may change in any release.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// This cause's part of [`Judgement::server_message`], such as `spec.size: Required value`.
    pub fn server_message(&self) -> Option<String> {
        Wording::default().cause(&self.0)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Allowed => "allowed",
            Self::Denied => "denied",
            Self::Unknown => "unknown",
        })
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.verdict)?;
        let separators = std::iter::once(": ").chain(std::iter::repeat("; "));
        separators.zip(&self.causes).try_for_each(|(separator, cause)| write!(formatter, "{separator}{cause}"))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = if self.field().is_empty() { "the object" } else { self.field() };
        write!(formatter, "{place} {}", self.message())
    }
}

impl fmt::Debug for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Finding");
        fields.field("rule", &self.rule()).field("reason", &self.reason());
        fields.field("field", &self.field()).field("message", &self.message()).finish()
    }
}
