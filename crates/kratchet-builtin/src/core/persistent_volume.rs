//! PersistentVolume, and its spec as a VolumeAttachment embeds it.

use kratchet_catalog::gates::{CSINodeExpandSecret, MutablePVNodeAffinity, VolumeAttributesClass};
use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cluster, Cursor, Reason, Subresource, Write};
use kratchet_syntax::Value;

use super::claim::{self, ignored};
use super::volume::paths::WITHOUT_BACKSTEPS;
use super::volume::sources::{self, Source};
use super::volume::{csi, default_sources, iscsi, warnings};
use crate::Kind;
use crate::shared::metadata::{finalizer_domains, metadata};
use crate::shared::node_labels;
use crate::shared::node_selector::node_selector;
use crate::shared::resources::default_resource_list;

kratchet_core::rules! {
    /// A PersistentVolume has a capacity, access modes and exactly one complete source.
    VOLUME = "persistent-volume";
    /// The source, the volume mode and the attributes class of a PersistentVolume stay in place.
    IMMUTABLE = "persistent-volume-immutable";
    /// The values in the node affinity of a PersistentVolume are valid label values.
    AFFINITY_VALUES = "persistent-volume-affinity-values".since(33).forgive(OldViolates);
    /// Once set, the node affinity of a PersistentVolume stays as it is. From 1.27 a beta label can give way to its successor.
    AFFINITY_IMMUTABLE = "persistent-volume-affinity-immutable".without_gate(&MutablePVNodeAffinity);
    /// Not even a beta label is replaced in the node affinity of a PersistentVolume.
    AFFINITY_LABELS_STAY = "persistent-volume-affinity-labels".until(26);
    /// The volume that a VolumeAttachment embeds does not have the access mode ReadWriteOncePod.
    INLINE_ONCE_POD = "inline-volume-once-pod".until(28);
    /// With its gate off, the `volumeAttributesClassName` of a PersistentVolume is stored unchecked instead of dropped.
    CLASS_KEPT = "persistent-volume-attributes-class-kept".until(30).without_gate(&VolumeAttributesClass).restates();
    /// A PersistentVolume uses a plugin that is deprecated, or already removed from the kubelet.
    RETIRED = "persistent-volume-retired".since(28).warning();
    /// The reclaim policy Recycle is deprecated.
    RECYCLE = "persistent-volume-recycle".since(30).warning();
    /// The annotation `volume.beta.kubernetes.io/mount-options` is deprecated.
    OPTIONS_ANNOTATION_USED = "mount-options-annotation".since(31).warning();
}

pub(super) static KIND: Kind = Kind::new("v1", "PersistentVolume", &VOLUME, validate)
    .defaults(defaults)
    .prepare(prepare)
    .status(finalizer_domains);

const ATTRIBUTES: &str = "volumeAttributesClassName";
const RECLAIM_POLICY: &str = "persistentVolumeReclaimPolicy";
const OPTIONS_ANNOTATION: &str = "volume.beta.kubernetes.io/mount-options";

/// In the server's order, which decides the source that counts when a volume has several.
const SOURCES: [Source; 22] = [
    ("hostPath", sources::host_path),
    ("gcePersistentDisk", sources::gce_disk),
    ("awsElasticBlockStore", sources::aws_disk),
    ("glusterfs", sources::glusterfs),
    ("flocker", sources::flocker),
    ("nfs", sources::nfs),
    ("rbd", sources::rbd),
    ("quobyte", sources::quobyte),
    ("cephfs", sources::cephfs),
    ("iscsi", iscsi::persistent_target),
    ("cinder", |it| with_secret_namespace(it, sources::cinder)),
    ("fc", sources::fibre_channel),
    ("flexVolume", sources::flex),
    ("azureFile", sources::azure_file),
    ("vsphereVolume", sources::vsphere),
    ("photonPersistentDisk", sources::photon),
    ("portworxVolume", sources::portworx),
    ("azureDisk", sources::azure_disk),
    ("scaleIO", sources::scale_io),
    ("local", |it| _ = it.field("path").required_as(&WITHOUT_BACKSTEPS)),
    ("storageos", |it| with_secret_namespace(it, sources::storageos)),
    ("csi", csi::persistent),
];

const WITHOUT_MOUNT_OPTIONS: [&str; 9] =
    ["hostPath", "flocker", "fc", "flexVolume", "portworxVolume", "scaleIO", "local", "storageos", "csi"];

/// What a spec gets wherever it stands.
pub(crate) fn default_spec(spec: &mut Value) {
    spec.get_mut("capacity").into_iter().for_each(default_resource_list);
    default_sources(spec);
}

fn defaults(volume: &mut Value, _: &Cluster) {
    volume.child("status").default("phase", "Pending");
    let spec = volume.child("spec");
    spec.default(RECLAIM_POLICY, "Retain");
    spec.default("volumeMode", "Filesystem");
    default_spec(spec);
}

fn prepare(volume: &mut Value, write: Write) {
    if write.subresource == Subresource::Status {
        return;
    }
    let (spec, old) = (volume.child("spec"), write.old.unwrap_or(Value::absent()).get("spec"));
    if !write.cluster.is_on(&VolumeAttributesClass) && !CLASS_KEPT.holds(write.cluster) {
        ignored::ignore_unless_stored(spec, old, ATTRIBUTES);
    }
    if let Some(csi) = spec.get_mut("csi").filter(|_| !write.cluster.is_on(&CSINodeExpandSecret)) {
        ignored::ignore_unless_stored(csi, old.get("csi"), "nodeExpandSecretRef");
    }
}

fn validate(volume: Cursor) {
    metadata(volume, &DNS_SUBDOMAIN);
    let spec = volume.field("spec");
    claim::access_modes(spec.field("accessModes"), &claim::ONCE_POD);
    capacity(spec.field("capacity"));
    spec.field(RECLAIM_POLICY).one_of(&["Delete", "Recycle", "Retain"]);
    spec.field("storageClassName").check_if_set(&DNS_SUBDOMAIN);
    spec.field("volumeMode").one_of(&claim::VOLUME_MODES);
    if let Some(affinity) = spec.optional("nodeAffinity")
        && affinity.field("required").required()
    {
        node_selector(affinity.field("required"), &AFFINITY_VALUES);
    }
    source(spec, spec.has("nodeAffinity"));
    if let Some(class) = spec.optional(ATTRIBUTES).filter(|it| !it.holds(&CLASS_KEPT) || it.old().is_set()) {
        class.required_as(&DNS_SUBDOMAIN);
        if !spec.has("csi") {
            spec.field("csi").missing("is required with volumeAttributesClassName");
        }
    }
    mount_options_annotation(volume);
    if spec.is_changed() {
        spec.rule(&IMMUTABLE, update);
    }
    warn(volume);
}

/// The spec of a pod's volume that has been translated for a CSI driver.
pub(crate) fn inline_spec(spec: Cursor) {
    for (_, field) in spec.set_fields(&["claimRef", "capacity", "nodeAffinity", "storageClassName"]) {
        field.forbidden("cannot be set in an inline volume");
    }
    for (name, only) in [(RECLAIM_POLICY, "Retain"), ("volumeMode", "Filesystem")] {
        if let Some(field) = spec.optional(name).filter(|it| it.str() != only) {
            field.forbidden(format_args!("can only be {only} in an inline volume"));
        }
    }
    spec.field("csi").required();
    claim::access_modes(spec.field("accessModes"), &INLINE_ONCE_POD);
    source(spec, false);
}

fn capacity(capacity: Cursor) {
    capacity.required();
    if capacity.len() != 1 || !capacity.value().has("storage") {
        capacity.fail(Reason::NotSupported, "must have the entry storage, and no other");
    }
    capacity.entries().for_each(|(_, amount)| claim::positive_amount(amount));
}

fn source(spec: Cursor, has_node_affinity: bool) {
    if sources::exactly_one(spec, &SOURCES, &["flexVolume"]) == Some("local") && !has_node_affinity {
        spec.field("nodeAffinity").missing("is required for a local volume");
    }
    let policy = spec.field(RECLAIM_POLICY);
    if policy.str() == "Recycle" && is_root(spec.field("hostPath").field("path").str()) {
        policy.forbidden("cannot be Recycle for the host path '/', which recycling would wipe");
    }
}

fn with_secret_namespace(source: Cursor, check: fn(Cursor)) {
    check(source);
    sources::secret_parts(source, &["namespace"]);
}

fn is_root(path: &str) -> bool {
    let descend = |depth: usize, part| match part {
        "" | "." => depth,
        ".." => depth.saturating_sub(1),
        _ => depth + 1,
    };
    path.starts_with('/') && path.split('/').fold(0, descend) == 0
}

fn mount_options_annotation(volume: Cursor) {
    let Some(annotation) = volume.field("metadata").field("annotations").key(OPTIONS_ANNOTATION).if_set() else {
        return;
    };
    let spec = volume.field("spec");
    if SOURCES.iter().all(|(name, _)| !spec.has(name) || WITHOUT_MOUNT_OPTIONS.contains(name)) {
        annotation.spelled(OPTIONS_ANNOTATION).forbidden("cannot be set for this type of volume");
    }
    annotation.rule(&OPTIONS_ANNOTATION_USED, |it| it.warn("is deprecated; set spec.mountOptions"));
}

fn update(spec: Cursor) {
    let mut changed = SOURCES.iter().map(|(name, _)| spec.field(name)).filter(|source| source.is_changed());
    if let Some(source) = changed.find(|source| !only_gains_expand_secret(*source)) {
        source.spelled("persistentvolumesource").fail_change(Reason::Forbidden, "cannot be changed after creation");
    }
    spec.field("volumeMode").spelled_from_root("volumeMode").immutable();
    let (affinity, class) = (spec.field("nodeAffinity"), spec.field(ATTRIBUTES));
    if affinity.old().is_set() {
        affinity.spelled_from_root("nodeAffinity").rule(&AFFINITY_IMMUTABLE, affinity_update);
    }
    claim::attributes_class_gate(class);
    if class.old().is_set() && !class.is_set() {
        class.fail_change(Reason::Forbidden, "cannot be removed");
    }
}

fn only_gains_expand_secret(source: Cursor) -> bool {
    let mut new = source.value().clone();
    new.remove("controllerExpandSecretRef");
    new == *source.old_value()
}

fn affinity_update(affinity: Cursor) {
    let mut old = affinity.old_value().clone();
    if let Some(required) = old.get_mut("required").filter(|_| !affinity.holds(&AFFINITY_LABELS_STAY)) {
        let new_terms = affinity.value().get("required").get("nodeSelectorTerms").items();
        for (old_term, new_term) in required.items_mut("nodeSelectorTerms").iter_mut().zip(new_terms) {
            for list in ["matchExpressions", "matchFields"] {
                for (old, new) in old_term.items_mut(list).iter_mut().zip(new_term.get(list).items()) {
                    // The server takes the empty key for the successor of a label that has none.
                    if node_labels::stable_name(old.get("key").str()).unwrap_or_default() == new.get("key").str() {
                        old.copy_field("key", new);
                    }
                }
            }
        }
    }
    affinity.with_value(affinity.value()).with_old(&old).immutable();
}

fn warn(volume: Cursor) {
    let spec = volume.field("spec");
    claim::warn_of_class_annotation(volume);
    ignored::warn(spec, ATTRIBUTES, "the feature gate VolumeAttributesClass is off");
    ignored::warn(spec.field("csi"), "nodeExpandSecretRef", "the feature gate CSINodeExpandSecret is off");
    if spec.field(RECLAIM_POLICY).str() == "Recycle" {
        spec.field(RECLAIM_POLICY)
            .rule(&RECYCLE, |it| it.warn("is Recycle, which is deprecated; provision volumes with a StorageClass"));
    }
    for term in spec.field("nodeAffinity").field("required").field("nodeSelectorTerms").items() {
        node_labels::warn_of_expressions(term.field("matchExpressions"));
    }
    for (name, source) in
        spec.set_fields(&["cephfs", "photonPersistentDisk", "scaleIO", "storageos", "glusterfs", "rbd"])
    {
        source.rule(&RETIRED, |it| warnings::retired_source(name, it));
    }
}
