//! Pods, and the pod template that workloads embed.

mod affinity;
mod alternatives;
mod annotations;
mod claims;
mod container_status;
mod containers;
mod defaults;
mod dns;
mod env;
mod eras;
mod gated;
mod host;
pub(crate) mod image;
mod label_keys;
mod mounts;
mod os;
mod pod_resources;
mod ports;
mod prepare;
mod probes;
mod profiles;
mod qos;
mod resources;
mod restart;
mod security;
mod spec;
mod spread;
mod status;
mod tolerations;
mod update;
mod warnings;
mod windows;

pub(crate) use defaults::default_template;
pub(crate) use gated::{drop_gated, spec_path};
use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cursor, meta, selector};
use kratchet_syntax::Value;
pub(crate) use resources::overhead;
pub(crate) use spec::spec;
pub(crate) use tolerations::tolerations;
pub use update::POD_UPDATE;

use crate::Kind;
use crate::shared::metadata::{metadata, metadata_named_once};

kratchet_core::rules! {
    /// A Pod is named like a DNS subdomain. It is created without ephemeral containers, and without a node while it
    /// has scheduling gates. It projects a token only if it names a service account.
    POD = "pod";
    /// A pod template has valid labels and annotations, and no ephemeral containers.
    TEMPLATE = "pod-template";
}

pub(super) static KIND: Kind = Kind::new("v1", "Pod", &POD, validate_pod)
    .status(status::validate)
    .defaults(defaults::default_pod)
    .prepare(prepare::prepare)
    .alternatives(alternatives::alternatives);

pub(super) static TEMPLATE_KIND: Kind = Kind::new("v1", "PodTemplate", &TEMPLATE, validate_pod_template)
    .defaults(|object, cluster| default_template(object.child("template"), cluster))
    .counts_generations();

/// The fields of a pod spec that list containers, in the order in which these start.
const CONTAINER_LISTS: [&str; 3] = ["initContainers", "containers", "ephemeralContainers"];

fn validate_pod(pod: Cursor) {
    metadata(pod, &DNS_SUBDOMAIN);
    let (pod_annotations, pod_spec) = (pod.field("metadata").field("annotations"), pod.field("spec"));
    annotations::annotations(pod_annotations, pod_spec);
    spec(pod_spec);
    tokens_need_account(pod_spec);
    all_containers(pod_spec).for_each(containers::unpadded_image);
    if pod.is_update() {
        annotations::update(pod_annotations);
        return update::spec_update(pod_spec);
    }
    pod_spec.field("ephemeralContainers").forbidden_if_set("can only be added to a pod that exists, by kubectl debug");
    if pod_spec.has("schedulingGates") {
        pod_spec.field("nodeName").forbidden_if_set("cannot be set while the pod has schedulingGates");
    }
    profiles::agreement(pod_annotations, pod_spec);
    warnings::pod_name(pod.field("metadata").field("name"));
    warnings::warn(pod_annotations, pod_spec);
}

fn tokens_need_account(spec: Cursor) {
    let Some(volumes) = spec.optional("volumes").filter(|_| !spec.has("serviceAccountName")) else { return };
    let sources = volumes.items().filter_map(|it| it.optional("projected")).flat_map(|it| it.field("sources").items());
    for token in sources.filter_map(|source| source.optional("serviceAccountToken")) {
        token.forbidden("needs the pod's serviceAccountName to be set");
    }
}

fn validate_pod_template(object: Cursor) {
    metadata_named_once(object, &DNS_SUBDOMAIN);
    template(object.field("template"));
}

/// A `PodTemplateSpec`: its labels, annotations and spec.
pub(crate) fn template(template: Cursor) {
    let (metadata, pod_spec) = (template.field("metadata"), template.field("spec"));
    let annotations = metadata.unspelled().field("annotations");
    template_metadata(template);
    spec(pod_spec);
    profiles::agreement(annotations, pod_spec);
    if let Some(ephemeral) = pod_spec.optional("ephemeralContainers") {
        ephemeral.rule(&TEMPLATE, |it| it.forbidden("cannot be in a template; kubectl debug adds them to a pod"));
    }
    // The server repeats its warnings only when the spec around the template changes.
    if !template.parent().is_unchanged() {
        warnings::warn(metadata.field("annotations"), pod_spec);
    }
}

/// The labels and annotations of a `PodTemplateSpec`.
pub(crate) fn template_metadata(template: Cursor) {
    let metadata = template.field("metadata").unspelled();
    metadata.field("labels").rule(&meta::LABELS, selector::labels);
    metadata.field("annotations").rule(&meta::ANNOTATIONS, meta::annotations);
    annotations::annotations(metadata.field("annotations"), template.field("spec"));
}

/// Whether this place is in a Pod, and not in a template.
fn is_in_pod(place: Cursor) -> bool {
    place.object().value().get("kind").str() == "Pod"
}

fn all_containers(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    CONTAINER_LISTS.into_iter().filter_map(move |list| spec.optional(list)).flat_map(Cursor::items)
}

fn container_values(spec: &Value) -> impl Iterator<Item = &Value> {
    CONTAINER_LISTS.into_iter().flat_map(|list| spec.get(list).items())
}

fn for_each_container(spec: &mut Value, lists: &[&str], mut change: impl FnMut(&mut Value)) {
    for list in lists {
        spec.items_mut(list).iter_mut().for_each(&mut change);
    }
}

/// The items of a list that is most often missing.
fn items_of<'a>(parent: Cursor<'a>, name: &'a str) -> impl Iterator<Item = Cursor<'a>> {
    parent.optional(name).into_iter().flat_map(Cursor::items)
}

fn is_sidecar(init_container: &Value) -> bool {
    init_container.get("restartPolicy").str() == "Always"
}

fn is_windows(spec: &Value) -> bool {
    spec.get("os").get("name").str() == "windows"
}
