//! The volumes of a pod, and the sources that they share with persistent volumes.

pub(crate) mod csi;
mod defaults;
pub(crate) mod downward;
mod files;
pub(crate) mod iscsi;
pub(crate) mod paths;
pub(crate) mod projected;
pub(crate) mod sources;
pub(crate) mod warnings;

pub(crate) use defaults::{default_sources, default_volume};
use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Cursor, meta, selector};
use kratchet_syntax::Value;
use rustc_hash::FxHashMap;
use sources::Source;

use super::claim;

kratchet_core::rules! {
    /// A pod's volume has a unique name that is a DNS label, and exactly one complete source.
    VOLUME = "volume";
    /// An ephemeral volume has a template with only labels and annotations for metadata. Its claim, named
    /// after the pod and the volume, has a valid name and is used by no other volume.
    EPHEMERAL = "volume-ephemeral";
    /// An image volume has a `reference` in a template too, and not only in a Pod.
    IMAGE_REFERENCE = "volume-image-reference".since(37).forgive(OldViolates);
}

/// In the server's order, which decides the source that counts when a volume has several.
const POD_SOURCES: [Source; 30] = [
    ("emptyDir", empty_dir),
    ("hostPath", sources::host_path),
    ("gitRepo", git_repo),
    ("gcePersistentDisk", sources::gce_disk),
    ("awsElasticBlockStore", sources::aws_disk),
    ("secret", files::secret),
    ("nfs", sources::nfs),
    ("iscsi", iscsi::target),
    ("glusterfs", sources::glusterfs),
    ("flocker", sources::flocker),
    ("persistentVolumeClaim", |it| _ = it.field("claimName").required()),
    ("rbd", sources::rbd),
    ("cinder", sources::cinder),
    ("cephfs", sources::cephfs),
    ("quobyte", sources::quobyte),
    ("downwardAPI", files::downward_api),
    ("fc", sources::fibre_channel),
    ("flexVolume", sources::flex),
    ("configMap", files::config_map),
    ("azureFile", sources::azure_file),
    ("vsphereVolume", sources::vsphere),
    ("photonPersistentDisk", sources::photon),
    ("portworxVolume", sources::portworx),
    ("azureDisk", sources::azure_disk),
    ("storageos", sources::storageos),
    ("projected", projected::projected),
    ("scaleIO", sources::scale_io),
    ("csi", csi::inline),
    ("ephemeral", |it| it.rule(&EPHEMERAL, ephemeral)),
    ("image", image),
];

/// The volumes that passed their checks. A mount of any other counts as one of a volume that does not exist.
#[derive(Default)]
pub(crate) struct Volumes<'a>(FxHashMap<&'a str, &'a Value>);

impl<'a> Volumes<'a> {
    pub(crate) fn get(&self, name: &str) -> Option<&'a Value> {
        self.0.get(name).copied()
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}

/// Checks the volumes of a pod spec.
pub(crate) fn volumes(spec: Cursor<'_>) -> Volumes<'_> {
    let mut valid = Volumes::default();
    let Some(volumes) = spec.optional("volumes") else { return valid };
    volumes.rule(&VOLUME, |volumes| {
        for item in volumes.items() {
            if item.passes(|item| volume(item, &valid)) {
                valid.0.insert(item.value().get("name").str(), item.value());
            }
            warnings::pod_volume(item);
        }
    });
    volumes.rule(&EPHEMERAL, ephemeral_claims_are_private);
    valid
}

fn volume(volume: Cursor, earlier: &Volumes) {
    sources::exactly_one(volume, &POD_SOURCES, &[]);
    let name = volume.field("name");
    name.required_as(&DNS_LABEL);
    if earlier.contains(name.str()) {
        name.duplicate();
    }
    if let Some(target) = volume.optional("iscsi") {
        iscsi::interface_name(name, name.str(), target.value());
    }
}

/// The name of the pod, unless this place is in a template.
fn pod_name(place: Cursor<'_>) -> Option<&str> {
    let object = place.object().value();
    (object.get("kind").str() == "Pod").then(|| object.get("metadata").get("name").str())
}

fn empty_dir(source: Cursor) {
    if let Some(limit) = source.optional("sizeLimit").filter(|it| it.quantity().is_negative()) {
        limit.forbidden("must not be negative");
    }
    source.field("mode").in_range(0..=0o1777);
}

fn git_repo(source: Cursor) {
    source.field("repository").required();
    source.field("directory").check(&paths::DESCENDING_PATH);
}

fn image(source: Cursor) {
    let reference = source.field("reference");
    if source.holds(&IMAGE_REFERENCE) {
        reference.rule(&IMAGE_REFERENCE, |it| _ = it.required());
    } else if pod_name(source).is_some() {
        reference.required();
    }
    source.field("pullPolicy").required_one_of(&["Always", "IfNotPresent", "Never"]);
}

fn ephemeral(source: Cursor) {
    let template = source.field("volumeClaimTemplate");
    if template.required() {
        template_metadata(template.field("metadata"));
        claim::spec(template.field("spec"));
        claim::warn_of_fractional_bytes(template.field("spec"));
    }
    let name = source.parent().field("name");
    if let Some(pod) = pod_name(source).filter(|pod| !pod.is_empty() && !name.is_empty()) {
        let claim = format!("{pod}-{}", name.str());
        if !DNS_SUBDOMAIN.accepts(&claim) {
            name.invalid(format_args!("makes the claim name {claim:?}, which must be {}", DNS_SUBDOMAIN.description));
        }
    }
}

pub(crate) fn template_metadata(metadata: Cursor) {
    meta::annotations(metadata.field("annotations"));
    selector::labels(metadata.field("labels"));
    let others = metadata.value().entries().map(|(name, _)| name).filter(|it| !matches!(*it, "annotations" | "labels"));
    // Even an empty list counts as set here.
    let empty_lists = ["ownerReferences", "finalizers", "managedFields"]
        .into_iter()
        .filter(|name| metadata.value().get(name).as_list().is_some_and(<[Value]>::is_empty));
    for name in others.chain(empty_lists) {
        let field = metadata.field(name).spelled(if name == "uid" { "uID" } else { name });
        field.forbidden("cannot be set in a template, which takes only labels and annotations");
    }
}

fn ephemeral_claims_are_private(volumes: Cursor) {
    let Some(pod) = pod_name(volumes).filter(|pod| !pod.is_empty()) else { return };
    let ephemeral = volumes.value().items().iter().filter(|volume| volume.has("ephemeral"));
    let names: kratchet_core::Unique<_> = ephemeral.map(|volume| volume.get("name").str()).collect();
    for source in volumes.items().filter_map(|volume| volume.optional("persistentVolumeClaim")) {
        let claim = source.field("claimName");
        let suffix = claim.str().strip_prefix(pod).and_then(|rest| rest.strip_prefix('-'));
        if suffix.is_some_and(|suffix| names.contains(&suffix)) {
            claim.invalid("must not be the claim that is made for one of the pod's ephemeral volumes");
        }
    }
}
