//! How fast an autoscaler may scale.

use kratchet_core::Cursor;
use kratchet_syntax::Value;

kratchet_core::rules! {
    /// Each direction of scaling has a window of at most an hour, and policies with periods of at most half an hour.
    BEHAVIOR = "autoscaler-behavior";
}

pub(super) fn defaults(behavior: &mut Value) {
    direction_defaults(behavior.child("scaleDown"), &[("Percent", 100)]);
    let up = behavior.child("scaleUp");
    up.default("stabilizationWindowSeconds", 0);
    direction_defaults(up, &[("Pods", 4), ("Percent", 100)]);
}

fn direction_defaults(rules: &mut Value, policies: &[(&str, i32)]) {
    rules.default("selectPolicy", "Max");
    // A list that is written but empty stays, and is refused.
    if rules.get("policies").is_null() {
        for &(unit, value) in policies {
            rules.push("policies", [("type", unit.into()), ("value", value.into()), ("periodSeconds", 15.into())]);
        }
    }
}

pub(super) fn validate(behavior: Cursor) {
    behavior.set_fields(&["scaleUp", "scaleDown"]).for_each(|(_, rules)| rules.rule(&BEHAVIOR, direction));
}

fn direction(rules: Cursor) {
    rules.field("stabilizationWindowSeconds").in_range(0..=3600);
    rules.field("selectPolicy").one_of_if_set(&["Max", "Min", "Disabled"]);
    rules.field("policies").required();
    for policy in rules.field("policies").items() {
        policy.field("type").one_of(&["Pods", "Percent"]);
        policy.field("value").positive();
        policy.field("periodSeconds").in_range(1..=1800);
    }
    if let Some(tolerance) = rules.optional("tolerance").filter(|it| it.quantity().is_negative()) {
        tolerance.invalid("must not be negative");
    }
}
