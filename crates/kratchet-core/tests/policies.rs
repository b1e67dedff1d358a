//! One check, under each of the four policies.
#![cfg(test)]

use kratchet_core::{Cluster, Cursor, Layout, Merge, Model, Rule, Run, Subresource, Write, pipeline};
use kratchet_syntax::{Value, read};

kratchet_core::rules! {
    /// Positive.
    NEVER = "never";
    /// Positive.
    UNCHANGED = "unchanged".forgive(Unchanged);
    /// Positive.
    IN_OLD_LIST = "in-old-list".forgive(InOldList);
    /// Positive.
    OLD_VIOLATES = "old-violates".forgive(OldViolates);
    /// Positive.
    LATER = "later".since(35);
}

struct Numbers(&'static Rule);

impl Layout for Numbers {
    fn merge(&self) -> Merge<'_> {
        Merge::Untyped
    }

    fn member(&self, _: &str) -> Option<&dyn Layout> {
        None
    }

    fn item(&self) -> Option<&dyn Layout> {
        None
    }
}

impl Model for Numbers {
    fn is_namespaced(&self) -> bool {
        false
    }

    fn has_status(&self, _: &Cluster) -> bool {
        false
    }

    fn layout(&self) -> &dyn Layout {
        self
    }

    fn decode(&self, _: &mut Value, _: Option<&Value>, _: &Run<'_>) {}

    fn default(&self, _: &mut Value, _: &Cluster) {}

    fn prepare(&self, _: &mut Value, _: Write<'_>) {}

    fn validate(&self, object: Cursor<'_>) {
        for number in object.field("numbers").items() {
            number.rule(self.0, |number| _ = number.positive());
        }
    }
}

/// How many failures are refused, and how many forgiven.
fn judge(rule: &'static Rule, old: Option<&str>, new: &str) -> (usize, usize) {
    let object = |numbers: &str| read::parse(&format!("{{metadata: {{name: a}}, numbers: {numbers}}}")).unwrap();
    let (cluster, old) = (Cluster::new("1.34".parse().unwrap()), old.map(object));
    let write = Write { cluster: &cluster, old: old.as_ref(), subresource: Subresource::None };
    let outcome = pipeline::judge(&Numbers(rule), &mut object(new), write, pipeline::Arrival::default());
    assert!(outcome.causes.iter().chain(&outcome.forgiven).all(|finding| finding.rule == rule));
    (outcome.causes.len(), outcome.forgiven.len())
}

#[test]
fn each_policy_forgives_more_than_the_one_before() {
    const REFUSED: (usize, usize) = (1, 0);
    const FORGIVEN: (usize, usize) = (0, 1);
    let table = [
        (None, "[-1]", [REFUSED; 4]),
        (Some("[1]"), "[-1]", [REFUSED; 4]),
        (Some("[-1]"), "[-2]", [REFUSED, REFUSED, REFUSED, FORGIVEN]),
        (Some("[-1]"), "[1, -1]", [REFUSED, REFUSED, FORGIVEN, FORGIVEN]),
        (Some("[-1]"), "[-1, 1]", [REFUSED, FORGIVEN, FORGIVEN, FORGIVEN]),
        (Some("[-1]"), "[-1, -2]", [(2, 0), (1, 1), (1, 1), (0, 2)]),
        (Some("[-1]"), "[1]", [(0, 0); 4]),
    ];
    for (old, new, expected) in table {
        let found = [&NEVER, &UNCHANGED, &IN_OLD_LIST, &OLD_VIOLATES].map(|rule| judge(rule, old, new));
        assert_eq!(found, expected, "{old:?} to {new}");
    }
}

#[test]
fn a_rule_does_not_run_before_its_release() {
    assert_eq!(judge(&LATER, None, "[-1]"), (0, 0));
}
