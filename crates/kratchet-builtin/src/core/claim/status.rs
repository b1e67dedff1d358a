//! Writes to the `/status` of a claim.

use kratchet_catalog::gates::{CSIVolumeHealth, RecoverVolumeExpansionFailure, VolumeAttributesClass};
use kratchet_core::formats::QUALIFIED_NAME;
use kratchet_core::{Cursor, Gate, Reason, Unique, Write};
use kratchet_syntax::Value;

use super::ignored;
use crate::shared::metadata::finalizer_domains;
use crate::shared::resources::{is_native, quantity_of};

kratchet_core::rules! {
    /// A claim's status has no negative amount, and tells only of known resources and states of resizing.
    STATUS = "claim-status";
    /// Storage is the only resource in a claim's `allocatedResources`.
    ONLY_STORAGE = "claim-status-only-storage".until(27);
    /// A resize that cannot succeed is called `ControllerResizeFailed` or `NodeResizeFailed`, not `…Infeasible`.
    RESIZE_FAILED = "claim-status-resize-failed".until(30);
    /// The faults of `allocatedResourceStatuses` are reported under the name `allocatedResourceStatus`.
    SINGULAR_STATUSES = "claim-status-singular".until(33).restates();
}

const EXPANSION_STATES: [&str; 6] = [
    "",
    "ControllerExpansionInProgress",
    "ControllerExpansionFailed",
    "NodeExpansionPending",
    "NodeExpansionInProgress",
    "NodeExpansionFailed",
];

/// Dropped from a claim while their gate is off, but not from the claim template of a StatefulSet.
static GATED: [(&str, &Gate); 6] = [
    ("allocatedResources", &RecoverVolumeExpansionFailure),
    ("allocatedResourceStatuses", &RecoverVolumeExpansionFailure),
    ("resizeStatus", &RecoverVolumeExpansionFailure),
    ("currentVolumeAttributesClassName", &VolumeAttributesClass),
    ("modifyVolumeStatus", &VolumeAttributesClass),
    ("healthStatus", &CSIVolumeHealth),
];

pub(super) fn prepare(claim: &mut Value, write: Write) {
    let old = write.old.unwrap_or(Value::absent()).get("status");
    for (name, _) in GATED.iter().filter(|(_, gate)| !write.cluster.is_on(gate)) {
        ignored::ignore_unless_stored(claim.child("status"), old, name);
    }
}

pub(super) fn validate(claim: Cursor) {
    finalizer_domains(claim);
    for (name, gate) in GATED.iter().filter(|(_, gate)| !claim.cluster().is_on(gate)) {
        ignored::warn(claim.field("status"), name, format_args!("the feature gate {} is off", gate.name));
    }
    claim.field("status").rule(&STATUS, |status| {
        for (_, amount) in status.field("capacity").entries() {
            quantity_of(amount, "storage");
        }
        // A dropped field is unset, but still has its content.
        for (name, amount) in status.optional("allocatedResources").into_iter().flat_map(Cursor::entries) {
            if resource_name(amount.unspelled(), name) {
                quantity_of(amount, "storage");
            }
        }
        status.optional("resizeStatus").inspect(|state| _ = state.one_of(&EXPANSION_STATES));
        status.optional("allocatedResourceStatuses").into_iter().for_each(resize_states);
        status.optional("healthStatus").inspect(|health| volume_health(health.field("healthConditions")));
    });
}

/// The `healthConditions` of a volume.
pub(crate) fn volume_health(conditions: Cursor) {
    let mut seen = Unique::new();
    if conditions.max_items(16) {
        for condition in conditions.items() {
            health_condition(condition, &["DataLoss", "Degraded", "Inaccessible"]);
            seen.check(condition, ["status", "reason"].map(|name| condition.field(name).str()));
        }
    }
}

pub(crate) fn health_condition(condition: Cursor, states: &[&str]) {
    condition.field("status").required_one_of(states);
    condition.field("reason").required();
    condition.field("reason").max_length(256);
    condition.field("message").max_length(1024);
}

fn resize_states(states: Cursor) {
    let states = if states.holds(&SINGULAR_STATUSES) { states.spelled("allocatedResourceStatus") } else { states };
    let [controller_stuck, node_stuck] = if states.holds(&RESIZE_FAILED) {
        ["ControllerResizeFailed", "NodeResizeFailed"]
    } else {
        ["ControllerResizeInfeasible", "NodeResizeInfeasible"]
    };
    let known =
        ["ControllerResizeInProgress", controller_stuck, "NodeResizePending", "NodeResizeInProgress", node_stuck];
    for (name, state) in states.entries() {
        resource_name(state.unspelled(), name);
        state.unspelled().one_of(&known);
    }
}

fn resource_name(entry: Cursor, name: &str) -> bool {
    entry.passes(|entry| match name {
        "storage" => {}
        _ if entry.holds(&ONLY_STORAGE) => {
            entry.rule(&ONLY_STORAGE, |it| it.fail(Reason::NotSupported, "is not storage"))
        }
        _ if entry.check_text(name, &QUALIFIED_NAME) && is_native(name) => {
            entry.fail(Reason::NotSupported, "is neither storage nor a resource with a domain of its own");
        }
        _ => {}
    })
}
