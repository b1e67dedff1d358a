//! DefaultStorageClass: a claim that names no class gets the cluster's default.

use kratchet_core::Outcome;
use kratchet_syntax::Value;

use super::default_class::defaults;
use super::{Attributes, Round, Step};
use crate::context::STORAGE_CLASS;

kratchet_core::rules! {
    /// A claim that names no storage class needs a cluster with at most one default. Later releases take the newest.
    ONE_DEFAULT = "storage-class-one-default".until(25);
}

pub(super) static STEP: Step = Step::new("DefaultStorageClass", handles).mutates(give_class);

const MARKS: [&str; 2] =
    ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"];

/// The class that a claim names. The empty name asks for none.
pub(super) fn class_of(claim: &Value) -> Option<&str> {
    let annotated = claim.get("metadata").get("annotations").get("volume.beta.kubernetes.io/storage-class");
    annotated.if_set().or(claim.get("spec").get("storageClassName").if_set()).map(Value::str)
}

fn handles(request: &Attributes<'_>) -> bool {
    request.creates("", "PersistentVolumeClaim") && request.context().has_any(STORAGE_CLASS, "")
}

fn give_class(claim: &mut Value, request: &Attributes<'_>, _: &mut Round, outcome: &mut Outcome) {
    match defaults(request.context(), STORAGE_CLASS, &MARKS).as_slice() {
        _ if class_of(claim).is_some() => {}
        [first, second, ..] if ONE_DEFAULT.holds(request.cluster()) => {
            request.inspect(claim, outcome, &ONE_DEFAULT, |claim| {
                let message =
                    format_args!("is required, since both {} and {} are defaults", first.name(), second.name());
                claim.field("spec").field("storageClassName").missing(message);
            });
        }
        [class, ..] => claim.child("spec").set("storageClassName", class.name()),
        [] => {}
    }
}

/// The default may have been another when an old claim was made, so a manifest that now names a class is believed.
pub(super) fn believe_successor(recalled: &mut Value, manifest: &Value, successor: &Value) {
    let is_claim = manifest.get("kind").str() == "PersistentVolumeClaim";
    if is_claim && class_of(manifest).is_none() && class_of(recalled).is_some() && class_of(successor).is_some() {
        recalled.child("spec").copy_field("storageClassName", successor.get("spec"));
    }
}
