//! StorageObjectInUseProtection: a finalizer keeps storage from being deleted while it is in use.

use kratchet_core::{Outcome, Releases};
use kratchet_syntax::Value;

use super::{Attributes, Round, Step};

pub(super) static STEP: Step = Step::new("StorageObjectInUseProtection", |request| finalizer(request).is_some())
    .mutates(protect)
    .minds(|_, _| false);

const PROTECTS_ATTRIBUTES: Releases = Releases::since(32);

fn finalizer(request: &Attributes<'_>) -> Option<&'static str> {
    if request.creates("", "PersistentVolumeClaim") {
        Some("kubernetes.io/pvc-protection")
    } else if request.creates("", "PersistentVolume") {
        Some("kubernetes.io/pv-protection")
    } else if request.creates("storage.k8s.io", "VolumeAttributesClass") {
        PROTECTS_ATTRIBUTES.contains(request.cluster().release).then_some("kubernetes.io/vac-protection")
    } else {
        None
    }
}

fn protect(object: &mut Value, request: &Attributes<'_>, _: &mut Round, _: &mut Outcome) {
    let own = object.get("metadata").get("finalizers").items();
    if let Some(finalizer) = finalizer(request).filter(|finalizer| own.iter().all(|it| it.str() != *finalizer)) {
        object.child("metadata").push("finalizers", finalizer);
    }
}
