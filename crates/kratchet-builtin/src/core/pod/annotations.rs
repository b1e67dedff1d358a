//! The annotations of a pod that the server reads.

use kratchet_catalog::gates::PodDeletionCost;
use kratchet_core::{Cursor, Reason};
use kratchet_syntax::Value;
use serde_json::Value as Json;

use super::profiles::{self, APPARMOR_PREFIX, POD_SECCOMP, SECCOMP_PREFIX};

kratchet_core::rules! {
    /// A mirror pod has a node, and the annotation with tolerations holds a JSON list of them.
    POD_ANNOTATIONS = "pod-annotations";
    /// The annotation `controller.kubernetes.io/pod-deletion-cost` is a whole number of 32 bits.
    DELETION_COST = "pod-deletion-cost".with_gate(&PodDeletionCost).forgive(OldViolates);
    /// A pod's AppArmor and mirror annotations are not added, changed or removed.
    FIXED_ANNOTATIONS = "pod-annotations-immutable";
}

pub(super) const MIRROR: &str = "kubernetes.io/config.mirror";

pub(super) fn annotations(annotations: Cursor, spec: Cursor) {
    for (key, value) in annotations.value().entries() {
        let place = || annotations.key(key);
        match key {
            MIRROR if !spec.has("nodeName") => {
                place().rule(&POD_ANNOTATIONS, |it| it.invalid("can be set only on a pod with a nodeName"));
            }
            "scheduler.alpha.kubernetes.io/tolerations" if !value.is_empty() => match read_tolerations(value.str()) {
                Some(list) => super::tolerations(place().spelled(key).with_value(&list)),
                None => {
                    place().unspelled().rule(&POD_ANNOTATIONS, |it| it.invalid("must be a JSON list of tolerations"))
                }
            },
            "controller.kubernetes.io/pod-deletion-cost" => place().rule(&DELETION_COST, deletion_cost),
            _ if key == POD_SECCOMP || key.starts_with(SECCOMP_PREFIX) => {
                profiles::seccomp_annotation(place().spelled(key))
            }
            _ => {}
        }
    }
    profiles::apparmor_annotations(annotations, spec.value());
}

fn deletion_cost(cost: Cursor) {
    let text = cost.str();
    if (text != "0" && text.starts_with(['0', '+'])) || text.parse::<i32>().is_err() {
        cost.invalid("must be a whole number of 32 bits, without '+' or leading zeros");
    }
}

/// As Go's JSON reader does it: names match in any case, and unknown ones and nulls are skipped.
fn read_tolerations(text: &str) -> Option<Value> {
    let list: Option<Vec<Option<serde_json::Map<String, Json>>>> = serde_json::from_str(text).ok()?;
    let read = |fields: Option<serde_json::Map<String, Json>>| {
        let mut toleration = Value::empty_map();
        for (name, value) in fields.iter().flatten().filter(|(_, value)| !value.is_null()) {
            match name.to_lowercase().as_str() {
                name @ ("key" | "operator" | "value" | "effect") => toleration.set(name, value.as_str()?),
                "tolerationseconds" => toleration.set("tolerationSeconds", value.as_i64()?),
                _ => {}
            }
        }
        Some(toleration)
    };
    list.into_iter().flatten().map(read).collect::<Option<Vec<_>>>().map(Value::from)
}

pub(super) fn update(annotations: Cursor) {
    let removed = annotations.old_value().entries().filter(|(key, _)| !annotations.value().has(key));
    let keys = annotations.value().entries().chain(removed).map(|(key, _)| key);
    for place in keys.filter(|key| *key == MIRROR || key.starts_with(APPARMOR_PREFIX)).map(|key| annotations.key(key)) {
        if place.is_changed() {
            place.rule(&FIXED_ANNOTATIONS, |it| {
                it.fail_change(Reason::Forbidden, "cannot be added, changed or removed")
            });
        }
    }
}
