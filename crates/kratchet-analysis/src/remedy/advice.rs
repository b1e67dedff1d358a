//! What to do where a patch is not all, or there is none.

use kratchet_crd::rules;
use kratchet_syntax::{Segment, Value};

use super::Patch;
use super::guesses::is_identity;
use crate::trial::{Operation, Trial, kind_of};

const CORRECT_THE_RULE: &str = "The CRD has a rule with oldSelf that refuses even an update that changes nothing. \
    Correct that rule, so that it holds when self == oldSelf.";

const CORRECT_THE_TYPE: &str = "A Go client changes this object just by reading it and writing it back. \
    `kratchet roundtrip` shows the Go field and its fixes. Until then `kubectl patch` can still change the object.";

fn refuses_standstill(trial: &Trial) -> bool {
    !trial.refused_to_client.contains(Operation::Metadata)
        && trial.causes_of(Operation::Metadata).any(|cause| cause.is_of(&rules::CEL_TRANSITION))
}

/// Such as `ReplicaSet web-5d9c`.
fn controller(object: &Value) -> Option<String> {
    let owners = object.get("metadata").get("ownerReferences").items();
    let owner = owners.iter().find(|owner| owner.get("controller").bool())?;
    Some(format!("{} {}", owner.get("kind").str(), owner.get("name").str()))
}

pub(super) fn with_patch(object: &Value, trial: &Trial, patch: &Patch) -> Vec<String> {
    let mut advice = Vec::from_iter(refuses_standstill(trial).then(|| CORRECT_THE_RULE.into()));
    advice.extend((!trial.refused_to_client.is_empty()).then(|| CORRECT_THE_TYPE.into()));
    let touches = |names: &[&str]| {
        let starts =
            |path: &[Segment]| path.iter().filter_map(Segment::name).take(names.len()).eq(names.iter().copied());
        patch.changes().any(|change| starts(&change.edit.path.0))
    };
    if let Some(owner) = controller(object) {
        advice.push(format!("Correct {owner} first: it controls this object, and may undo the patch."));
    } else if touches(&["spec", "template"])
        && matches!(kind_of(object), ("apps", "Deployment" | "StatefulSet" | "DaemonSet"))
    {
        advice.push("The patch changes the pod template, which starts a rollout.".into());
    }
    if touches(&["status"]) {
        advice.push("The controller that wrote this status may write it again.".into());
    }
    if !patch.still_blocked.is_empty() {
        let names = patch.still_blocked.names().join(", ");
        advice.push(format!("The patch lets updates through, but no patch was found that also frees: {names}."));
    }
    advice
}

/// `met_immutable` tells that a valid value exists, but may not be written.
pub(super) fn without_patch(object: &Value, trial: &Trial, met_immutable: bool) -> Vec<String> {
    let mut advice = vec![match controller(object) {
        _ if refuses_standstill(trial) => CORRECT_THE_RULE.into(),
        _ if !trial.refused_to_client.is_empty() => return vec![CORRECT_THE_TYPE.into()],
        Some(owner) if met_immutable => {
            format!("This cannot be changed in place. Correct {owner}, and let it replace this object.")
        }
        _ if trial.causes.iter().any(|cause| is_identity(&cause.finding.path.0)) => {
            "A name cannot be changed. Create the object under a valid name, and delete this one.".into()
        }
        _ if met_immutable && trial.blocked().worst() <= Some(Operation::Apply) => {
            "This cannot be changed in place, and the object keeps working. Correct its manifest and its backups \
             before it is next created."
                .into()
        }
        _ if met_immutable && kind_of(object) == ("apps", "StatefulSet") => {
            "This cannot be changed in place. Delete the StatefulSet with --cascade=orphan, which keeps its pods, and \
             create it from a corrected manifest."
                .into()
        }
        _ if met_immutable => {
            "This cannot be changed in place. Delete the object, and create it from a corrected manifest.".into()
        }
        _ => {
            "No patch was found. Correct a copy of the object, and try it with `kratchet check COPY --old DUMP`.".into()
        }
    }];
    if trial.blocked().contains(Operation::Metadata) && !object.get("metadata").get("finalizers").is_empty() {
        advice.push("Its finalizers cannot be removed under these rules, so a deletion would never finish.".into());
    }
    advice
}
