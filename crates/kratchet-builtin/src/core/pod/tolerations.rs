//! Tolerations of taints.

use kratchet_catalog::gates::TaintTolerationComparisonOperators;
use kratchet_core::formats::{LABEL_VALUE, QUALIFIED_NAME};
use kratchet_core::{Cursor, Format};

kratchet_core::rules! {
    /// A toleration has a valid key, operator and effect. `Exists` has no value and alone may have no key, and only
    /// `NoExecute` has `tolerationSeconds`.
    TOLERATION = "toleration";
    /// A toleration's operator is not `Lt` or `Gt`.
    NO_COMPARISON = "toleration-comparison".until(34);
    /// Like `toleration-comparison`, until a gate allows both.
    GATED_COMPARISON =
        "toleration-comparison-gated".since(35).without_gate(&TaintTolerationComparisonOperators).forgive(OldViolates)
        .restates();
}

static INTEGER: Format = Format {
    description: "a whole number of 64 bits without '+' or leading zeros",
    test: |text| (text == "0" || !text.trim_start_matches('-').starts_with(['0', '+'])) && text.parse::<i64>().is_ok(),
};

/// A list of tolerations.
pub(crate) fn tolerations(tolerations: Cursor) {
    tolerations.rule(&TOLERATION, |it| it.items().for_each(toleration));
}

fn toleration(toleration: Cursor) {
    let [key, operator, value, effect] = ["key", "operator", "value", "effect"].map(|name| toleration.field(name));
    if !key.is_empty() {
        key.check(&QUALIFIED_NAME);
    } else if operator.str() != "Exists" {
        operator.invalid("must be Exists when there is no key, which tolerates every taint");
    }
    match operator.str() {
        "" | "Equal" => _ = value.spelled("operator").check(&LABEL_VALUE),
        "Exists" if value.is_empty() => {}
        "Exists" => value.spelled("operator").invalid("must be empty with the operator Exists"),
        "Lt" | "Gt" if operator.passes(refuse_comparison) => _ = value.check(&INTEGER),
        "Lt" | "Gt" => {}
        _ => operator.not_supported(&["Equal", "Exists"]),
    }
    if !effect.is_empty() {
        effect.one_of(&["NoSchedule", "PreferNoSchedule", "NoExecute"]);
    }
    if toleration.has("tolerationSeconds") && effect.str() != "NoExecute" {
        effect.invalid("must be NoExecute when tolerationSeconds is set");
    }
}

fn refuse_comparison(operator: Cursor) {
    for rule in [&NO_COMPARISON, &GATED_COMPARISON] {
        operator.rule(rule, |it| it.not_supported(&["Equal", "Exists"]));
    }
}
