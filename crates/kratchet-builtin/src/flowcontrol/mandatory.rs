//! The objects named `exempt` and `catch-all`, whose specs the server fixes.

use kratchet_core::{Cursor, Reason};
use kratchet_syntax::{Difference, Value};

kratchet_core::rules! {
    /// The flow schemas and priority levels named `exempt` and `catch-all` have the specs that the server gave them.
    MANDATORY = "flow-control-mandatory";
}

pub(super) fn flow_schema(name: &str, spec: Cursor) {
    let (precedence, groups): (i32, &[&str]) = match name {
        "exempt" => (1, &["system:masters"]),
        "catch-all" => (10_000, &["system:unauthenticated", "system:authenticated"]),
        _ => return,
    };
    let mut rule = Value::empty_map();
    for &group in groups {
        rule.push("subjects", [("kind", "Group".into()), ("group", [("name", group.into())].into())]);
    }
    let mut resources = wildcards(["verbs", "apiGroups", "resources", "namespaces"]);
    resources.set("clusterScope", true);
    rule.push("resourceRules", resources);
    rule.push("nonResourceRules", wildcards(["verbs", "nonResourceURLs"]));

    let mut fixed = Value::from([("matchingPrecedence", precedence.into()), ("rules", vec![rule].into())]);
    fixed.child("priorityLevelConfiguration").set("name", name);
    if name == "catch-all" {
        fixed.child("distinguisherMethod").set("type", "ByUser");
    }
    compare(name, spec, &fixed);
}

fn wildcards<const N: usize>(lists: [&str; N]) -> Value {
    lists.map(|list| (list, vec!["*".into()].into())).into()
}

pub(super) fn priority_level(name: &str, spec: Cursor) {
    let mut fixed = Value::empty_map();
    match name {
        "exempt" => {
            fixed.set("type", "Exempt");
            fixed.copy_field("exempt", spec.value());
        }
        "catch-all" => {
            fixed.set("type", "Limited");
            let limited = fixed.child("limited");
            limited.set("nominalConcurrencyShares", 5);
            limited.set("lendablePercent", 0);
            limited.child("limitResponse").set("type", "Reject");
        }
        _ => return,
    }
    compare(name, spec, &fixed);
}

fn compare(name: &str, spec: Cursor, fixed: &Value) {
    if let Some(difference) = Difference::between(fixed, spec.value()) {
        let message =
            format_args!("must stay as the server defines it for {name:?}, but differs at {}", difference.path);
        spec.rule(&MANDATORY, |spec| spec.fail(Reason::Invalid, message));
    }
}
