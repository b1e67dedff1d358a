//! What an update may change in a claim.

use kratchet_catalog::gates::{RecoverVolumeExpansionFailure, RetroactiveDefaultStorageClass, VolumeAttributesClass};
use kratchet_core::{Cursor, Reason};
use kratchet_syntax::{Difference, Value};

use super::spec::storage;
use super::{CLASS_ANNOTATION, class_annotation, mirror_sources};

kratchet_core::rules! {
    /// A claim's spec stays as it is. An empty `volumeName` or `storageClassName` can be filled in, and a bound claim
    /// can change its storage request and its `volumeAttributesClassName`.
    IMMUTABLE = "claim-immutable";
    /// A claim gets more storage or another `volumeAttributesClassName` only once it is bound.
    RESIZE_UNBOUND = "claim-resize-unbound";
    /// A storage request is not lowered, except to take back an expansion that has not happened.
    SHRINK = "claim-shrink";
    /// Only a bound claim changes its `volumeAttributesClassName`.
    ATTRIBUTES_NEED_BINDING = "claim-attributes-class-bound".since(31);
    /// The `volumeAttributesClassName` of a claim is never removed.
    ATTRIBUTES_STAY = "claim-attributes-class-kept".until(33);
    /// The `volumeAttributesClassName` of a claim is not removed once a class has been applied to its volume.
    APPLIED_ATTRIBUTES_STAY = "claim-attributes-class-applied".since(34).restates();
    /// The `volumeAttributesClassName` of a claim or a persistent volume changes only while its gate is on.
    ATTRIBUTES_GATED = "attributes-class-gate".without_gate(&VolumeAttributesClass);
}

const ATTRIBUTES: &str = "volumeAttributesClassName";

pub(super) fn update(claim: Cursor) {
    let (spec, annotation) = (claim.field("spec"), class_annotation(claim));
    // Moving the class from the annotation to its field is no change.
    let is_moved = names_class_at_last(claim) && annotation.old().is_set() && !annotation.is_set();
    if annotation.str() != annotation.old().str() && !is_moved {
        annotation.spelled(CLASS_ANNOTATION).rule(&IMMUTABLE, |it| _ = it.immutable());
    }
    if spec.is_changed() {
        spec.rule(&IMMUTABLE, |spec| {
            rest_of_spec(claim);
            spec.field("volumeMode").spelled_from_root("volumeMode").immutable();
        });
        storage(spec).spelled("storage").rule(&SHRINK, shrink);
        attributes_class(spec.field(ATTRIBUTES));
    }
}

/// Whether `storageClassName` is set for the first time, and agrees with the stored annotation if there is one.
fn names_class_at_last(claim: Cursor) -> bool {
    let (class, annotation) = (claim.field("spec").field("storageClassName"), class_annotation(claim));
    let stored = annotation.old();
    let is_retroactive = claim.is_on(&RetroactiveDefaultStorageClass);
    let may_be_set = if stored.is_set() {
        class.str() == stored.str() && (is_retroactive || !annotation.is_set() || annotation.is_unchanged())
    } else {
        is_retroactive
    };
    class.is_set() && !class.old().is_set() && may_be_set
}

fn rest_of_spec(claim: Cursor) {
    let spec = claim.field("spec");
    let mut old = spec.old_value().clone();
    mirror_sources(&mut old, claim.cluster());
    let is_bound = claim.field("status").field("phase").str() == "Bound";
    let (as_it_is, if_bound) = (without_free_changes(claim, is_bound), without_free_changes(claim, true));
    let Some(difference) = Difference::between(&old, &as_it_is) else { return };
    let (rule, message, difference) = match Difference::between(&old, &if_bound) {
        Some(difference) => (
            &IMMUTABLE,
            "cannot be changed, except for the storage request and the attributes class of a bound claim",
            difference,
        ),
        None if storage(spec).quantity() < storage(spec).old().quantity() => {
            (&SHRINK, "cannot ask for less storage than before", difference)
        }
        None => (&RESIZE_UNBOUND, "can change like this only once the claim is bound", difference),
    };
    spec.rule(rule, |it| it.fail_difference(Reason::Forbidden, message, Some(difference)));
}

/// The new spec, with the stored values in all places that are free to change.
fn without_free_changes(claim: Cursor, is_bound: bool) -> Value {
    let spec = claim.field("spec");
    let (mut new, old) = (spec.value().clone(), spec.old_value());
    let needs_binding = spec.holds(&ATTRIBUTES_NEED_BINDING);
    let may_modify = is_bound && (spec.has(ATTRIBUTES) || !spec.holds(&ATTRIBUTES_STAY));
    let free_fields = [
        ("volumeName", !old.has("volumeName")),
        ("storageClassName", names_class_at_last(claim)),
        (ATTRIBUTES, may_modify || !needs_binding),
    ];
    for (name, _) in free_fields.into_iter().filter(|(_, is_free)| *is_free) {
        new.copy_field(name, old);
    }
    if is_bound && !new.get("resources").get("requests").is_null() {
        new.child("resources").child("requests").copy_field("storage", old.get("resources").get("requests"));
    }
    new
}

fn shrink(request: Cursor) {
    if request.quantity() >= request.old().quantity() {
        return;
    }
    let status = request.object().field("status").old();
    let is_recovering = status.has("allocatedResources") || status.has("allocatedResourceStatuses");
    let capacity = status.field("capacity").key("storage").quantity();
    if !request.is_on(&RecoverVolumeExpansionFailure) && !is_recovering {
        request.fail_change(Reason::Forbidden, "cannot be lowered");
    } else if request.quantity() <= capacity {
        request
            .fail_change(Reason::Forbidden, format_args!("can be lowered only to more than the capacity, {capacity}"));
    }
}

fn attributes_class(name: Cursor) {
    attributes_class_gate(name);
    if name.is_changed() && name.is_empty() {
        if name.old().is_set() {
            name.rule(&ATTRIBUTES_STAY, |it| it.fail_change(Reason::Forbidden, "cannot be removed"));
        }
        if name.object().field("status").old().has("currentVolumeAttributesClassName") {
            let message = "cannot be removed once a class has been applied to the volume";
            name.rule(&APPLIED_ATTRIBUTES_STAY, |it| it.fail_change(Reason::Forbidden, message));
        }
    }
}

pub(crate) fn attributes_class_gate(name: Cursor) {
    if name.is_changed() {
        let message = "cannot be changed while the feature gate VolumeAttributesClass is off";
        name.rule(&ATTRIBUTES_GATED, |it| it.fail_change(Reason::Forbidden, message));
    }
}
