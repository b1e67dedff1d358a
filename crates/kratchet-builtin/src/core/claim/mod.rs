//! PersistentVolumeClaim, and the claim templates of StatefulSets and ephemeral volumes.

mod alternatives;
pub(crate) mod ignored;
mod spec;
pub(crate) mod status;
mod update;

use kratchet_catalog::gates::{AnyVolumeDataSource, CrossNamespaceVolumeDataSource, VolumeAttributesClass};
use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cluster, Cursor, Subresource, Write};
use kratchet_syntax::{Map, Value};
pub(crate) use spec::{
    ONCE_POD, VOLUME_MODES, access_modes, default_spec, positive_amount, spec, warn_of_fractional_bytes,
};

pub(crate) use status::volume_health;
pub(crate) use update::attributes_class_gate;

use crate::Kind;
use crate::shared::metadata::metadata;
use crate::shared::resources::default_resource_list;

kratchet_core::rules! {
    /// A PersistentVolumeClaim is named like a DNS subdomain.
    CLAIM = "claim";
    /// The annotation `volume.beta.kubernetes.io/storage-class` is deprecated.
    CLASS_ANNOTATION_USED = "storage-class-annotation".since(28).warning();
}

const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";

pub(super) static KIND: Kind = Kind::new("v1", "PersistentVolumeClaim", &CLAIM, validate)
    .defaults(default_claim)
    .prepare(prepare)
    .alternatives(alternatives::alternatives)
    .status(status::validate);

/// Defaults a whole claim, as a StatefulSet's template is one.
pub(crate) fn default_claim(claim: &mut Value, _: &Cluster) {
    default_spec(claim.child("spec"));
    let status = claim.child("status");
    status.default("phase", "Pending");
    for name in ["capacity", "allocatedResources"] {
        status.get_mut(name).into_iter().for_each(default_resource_list);
    }
}

fn prepare(claim: &mut Value, write: Write) {
    if write.subresource == Subresource::Status {
        return status::prepare(claim, write);
    }
    let (spec, old) = (claim.child("spec"), write.old.unwrap_or(Value::absent()).get("spec"));
    let is_on = |gate| write.cluster.is_on(gate);
    if !is_on(&VolumeAttributesClass) {
        ignored::ignore_unless_stored(spec, old, "volumeAttributesClassName");
    }
    let crosses_namespaces = !spec.get("dataSourceRef").get("namespace").is_empty();
    if !is_on(&AnyVolumeDataSource) || (crosses_namespaces && !is_on(&CrossNamespaceVolumeDataSource)) {
        ignored::ignore_unless_stored(spec, old, "dataSourceRef");
    }
    if !spec.has("dataSourceRef") && !old.has("dataSourceRef") && !is_claim_or_snapshot(spec.get("dataSource")) {
        ignored::ignore_unless_stored(spec, old, "dataSource");
    }
    // Some releases share the type of a container's resources here.
    if let Some(resources) = spec.get_mut("resources") {
        resources.remove("claims");
    }
    mirror_sources(spec, write.cluster);
}

fn is_claim_or_snapshot(source: &Value) -> bool {
    let kind = (source.get("apiGroup").str(), source.get("kind").str());
    matches!(kind, ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot"))
}

/// The server fills in whichever of `dataSource` and `dataSourceRef` is missing from the other.
fn mirror_sources(spec: &mut Value, cluster: &Cluster) {
    let (from, to) = match spec::SOURCES.map(|name| spec.has(name)) {
        [true, false] => ("dataSource", "dataSourceRef"),
        [false, true] if spec.get("dataSourceRef").get("namespace").is_empty() => ("dataSourceRef", "dataSource"),
        _ => return,
    };
    if cluster.is_on(&AnyVolumeDataSource) {
        let source = spec.get(from);
        let mut copy =
            Value::from(spec::SOURCE_PARTS.map(|part| (part, source.get(part).clone())).into_iter().collect::<Map>());
        copy.position = source.position;
        spec.set(to, copy);
    }
}

fn validate(claim: Cursor) {
    metadata(claim, &DNS_SUBDOMAIN);
    let spec = claim.field("spec");
    spec::own_spec(spec);
    if claim.is_update() {
        update::update(claim);
    }
    warn_of_class_annotation(claim);
    warn_of_fractional_bytes(spec);
    ignored::warn(spec, "volumeAttributesClassName", "the feature gate VolumeAttributesClass is off");
    ignored::warn(
        spec,
        "dataSourceRef",
        "the feature gate AnyVolumeDataSource or, for a namespace, CrossNamespaceVolumeDataSource is off",
    );
    ignored::warn(
        spec,
        "dataSource",
        "it is no PersistentVolumeClaim or VolumeSnapshot; other kinds go in dataSourceRef",
    );
}

fn class_annotation(object: Cursor<'_>) -> Cursor<'_> {
    object.field("metadata").field("annotations").key(CLASS_ANNOTATION)
}

pub(crate) fn warn_of_class_annotation(object: Cursor) {
    if let Some(annotation) = class_annotation(object).if_set() {
        annotation.rule(&CLASS_ANNOTATION_USED, |it| it.warn("is deprecated; set spec.storageClassName"));
    }
}
