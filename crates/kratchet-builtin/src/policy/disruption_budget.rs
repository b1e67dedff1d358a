use kratchet_core::{Cursor, selector};

use crate::Kind;
use crate::shared::{conditions, int_or_percent};

kratchet_core::rules! {
    /// A PodDisruptionBudget has at most one of `minAvailable` and `maxUnavailable`, a number or up to 100%.
    DISRUPTION_BUDGET = "disruption-budget";
    /// Each value in the selector of a PodDisruptionBudget is a valid label value.
    SELECTOR_VALUES = "disruption-budget-selector-values".since(26).forgive(OldViolates);
}

pub(super) static KIND: Kind = Kind::new("policy/v1", "PodDisruptionBudget", &DISRUPTION_BUDGET, validate)
    .status(validate_status)
    .counts_generations();

fn validate(budget: Cursor) {
    let spec = budget.field("spec");
    if spec.has("minAvailable") && spec.has("maxUnavailable") {
        spec.field("maxUnavailable").unspelled().invalid("must be left out, or set to null, when minAvailable is set");
    }
    spec.set_fields(&["minAvailable", "maxUnavailable"]).for_each(|(_, pods)| int_or_percent::share(pods));
    selector::label_selector_with(spec.field("selector"), &SELECTOR_VALUES);
    spec.field("unhealthyPodEvictionPolicy").one_of_if_set(&["IfHealthyBudget", "AlwaysAllow"]);
}

fn validate_status(budget: Cursor) {
    let status = budget.field("status");
    conditions::conditions(status.field("conditions"));
    for count in ["disruptionsAllowed", "currentHealthy", "desiredHealthy", "expectedPods"] {
        status.field(count).non_negative();
    }
}
