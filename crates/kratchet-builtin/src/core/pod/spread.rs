//! Topology spread constraints.

use kratchet_core::selector::whole_label_selector;
use kratchet_core::{Cursor, Reason, Unique};

use super::label_keys;

kratchet_core::rules! {
    /// A spread constraint has a positive skew and known policies, and no other has its `topologyKey` and
    /// `whenUnsatisfiable`. `minDomains` is positive and needs `DoNotSchedule`.
    SPREAD = "spread-constraint";
    /// The label selector of a topology spread constraint is well formed.
    SPREAD_SELECTOR = "spread-selector".since(27).forgive(OldViolates);
}

pub(super) fn constraints(constraints: Cursor) {
    constraints.rule(&SPREAD, |constraints| {
        constraints.items().for_each(constraint);
        // The server reports the earlier of two.
        let mut later = Unique::new();
        for item in constraints.items().rev() {
            if !later.insert(["topologyKey", "whenUnsatisfiable"].map(|name| item.value().get(name))) {
                let key = item.field("topologyKey").spelled("{topologyKey, whenUnsatisfiable}");
                key.fail_with_value(Reason::Duplicate, "is also in a later constraint with the same whenUnsatisfiable");
            }
        }
    });
}

fn constraint(constraint: Cursor) {
    constraint.field("maxSkew").positive();
    constraint.field("topologyKey").required();
    let action = constraint.field("whenUnsatisfiable");
    action.one_of(&["DoNotSchedule", "ScheduleAnyway"]);
    if let Some(domains) = constraint.optional("minDomains") {
        domains.positive();
        if action.str() != "DoNotSchedule" {
            domains.invalid("can be set only with `whenUnsatisfiable: DoNotSchedule`");
        }
    }
    for (_, policy) in constraint.set_fields(&["nodeAffinityPolicy", "nodeTaintsPolicy"]) {
        policy.one_of(&["Honor", "Ignore"]);
    }
    label_keys::in_spread(constraint);
    constraint.field("labelSelector").rule(&SPREAD_SELECTOR, whole_label_selector);
}
