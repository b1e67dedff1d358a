//! The objects that a workload's controller makes from it.

use kratchet_core::{Finding, Outcome};
use kratchet_engine::Held;
use kratchet_syntax::{Path, Segment, Value};

use super::create;
use super::manifest::kind_of;

/// An object to create, and for places in it, the places of the parent that they come from. The first match counts.
struct Child {
    manifest: Value,
    origins: Vec<(Vec<Segment>, Vec<Segment>)>,
}

/// The answers to the creation of each child, with paths in the parent.
///
/// A ReplicaSet is held to the rules of its Deployment's create, so it is only tried if the parent `is_faulty`.
pub(super) fn outcomes(held: &Held<'_>, is_faulty: bool) -> impl Iterator<Item = Outcome> {
    children(held.served(), is_faulty).into_iter().map(|Child { manifest, origins }| {
        let mut outcome = create(held.world, manifest);
        for finding in outcome.causes.iter_mut().chain(&mut outcome.doubts) {
            trace(finding, &origins);
        }
        outcome
    })
}

fn trace(finding: &mut Finding, origins: &[(Vec<Segment>, Vec<Segment>)]) {
    let traced =
        |(own, parent): &(Vec<_>, Vec<_>)| Some([parent, finding.path.0.strip_prefix(own.as_slice())?].concat());
    if let Some(path) = origins.iter().find_map(traced) {
        finding.path = Path(path);
        finding.field = finding.path.to_string();
    }
}

fn children(parent: &Value, is_faulty: bool) -> Vec<Child> {
    let spec = parent.get("spec");
    let plain_pod = || pod(spec.get("template"), "spec.template");
    match kind_of(parent) {
        ("apps", "Deployment") if is_faulty => vec![replica_set(parent), plain_pod()],
        ("apps", "Deployment" | "ReplicaSet" | "DaemonSet") | ("", "ReplicationController") => vec![plain_pod()],
        ("apps", "StatefulSet") => std::iter::once(stateful_pod(parent)).chain(claims(parent)).collect(),
        ("batch", "Job") if !is_finished(parent) => vec![plain_pod()],
        ("batch", "CronJob") => {
            let pod = pod(spec.get("jobTemplate").get("spec").get("template"), "spec.jobTemplate.spec.template");
            vec![job(parent), pod]
        }
        _ => Vec::new(),
    }
}

fn is_finished(job: &Value) -> bool {
    let is_final =
        |it: &Value| matches!(it.get("type").str(), "Complete" | "Failed") && it.get("status").str() == "True";
    job.get("status").get("conditions").items().iter().any(is_final)
}

fn path(dotted: &str) -> Vec<Segment> {
    dotted.split_terminator('.').map(Segment::member).collect()
}

fn name_of(object: &Value) -> &str {
    object.get("metadata").get("name").str()
}

/// A controller takes labels, annotations and finalizers from a template's metadata, and nothing else.
fn from_template(api_version: &str, kind: &str, name: &str, template: &Value, place: Vec<Segment>) -> Child {
    let mut metadata = Value::from([("name", name.into())]);
    ["labels", "annotations", "finalizers"].iter().for_each(|it| metadata.copy_field(it, template.get("metadata")));
    let mut manifest = Value::from([("apiVersion", api_version.into()), ("kind", kind.into()), ("metadata", metadata)]);
    manifest.copy_field("spec", template);
    Child { manifest, origins: vec![(path("metadata.name"), path("metadata.name")), (Vec::new(), place)] }
}

fn pod(template: &Value, place: &str) -> Child {
    let mut pod = from_template("v1", "Pod", "child", template, path(place));
    // An admission plugin that every cluster has does this.
    pod.manifest.child("spec").default("serviceAccountName", "default");
    pod
}

fn replica_set(deployment: &Value) -> Child {
    let mut set = from_template("apps/v1", "ReplicaSet", "child", Value::absent(), Vec::new());
    ["selector", "template"].iter().for_each(|it| set.manifest.child("spec").copy_field(it, deployment.get("spec")));
    set
}

/// A Job is named for its CronJob and the minutes since 1970.
fn job(cron_job: &Value) -> Child {
    let name = format!("{}-29000000", name_of(cron_job));
    from_template("batch/v1", "Job", &name, cron_job.get("spec").get("jobTemplate"), path("spec.jobTemplate"))
}

/// The pod with the highest ordinal, since its name is the longest.
fn stateful_pod(set: &Value) -> Child {
    let spec = set.get("spec");
    let count = spec.get("replicas").int().max(1);
    let name = format!("{}-{}", name_of(set), spec.get("ordinals").get("start").int().saturating_add(count - 1));
    let mut child = pod(spec.get("template"), "spec.template");
    if let Some(revision) = set.get("status").get("updateRevision").if_set() {
        child.manifest.child("metadata").child("labels").set(REVISION_LABEL, revision.clone());
        let label = [path("metadata.labels"), vec![Segment::Key(REVISION_LABEL.into())]].concat();
        child.origins.insert(0, (label, path("metadata.name")));
    }
    let pod_spec = child.manifest.child("spec");
    pod_spec.set("hostname", name);
    pod_spec.set("subdomain", spec.get("serviceName").str());
    child.origins.insert(0, (path("spec.hostname"), path("metadata.name")));
    child.origins.insert(0, (path("spec.subdomain"), path("spec.serviceName")));
    for (index, claim) in spec.get("volumeClaimTemplates").items().iter().enumerate() {
        let source = Value::from([("claimName", "claim".into())]);
        let volume = Value::from([("name", name_of(claim).into()), ("persistentVolumeClaim", source)]);
        // A claim hides the volume of its name, and the others keep their indexes.
        let volumes = pod_spec.items_mut("volumes");
        let place = volumes.iter().position(|it| it.get("name").str() == name_of(claim)).unwrap_or(volumes.len());
        match volumes.get_mut(place) {
            Some(hidden) => *hidden = volume,
            None => pod_spec.push("volumes", volume),
        }
        let own = [path("spec.volumes"), vec![Segment::Index(place)]].concat();
        child.origins.insert(0, (own, [claim_path(index), path("metadata")].concat()));
    }
    child
}

const REVISION_LABEL: &str = "controller-revision-hash";

fn claim_path(index: usize) -> Vec<Segment> {
    [path("spec.volumeClaimTemplates"), vec![Segment::Index(index)]].concat()
}

fn claims(set: &Value) -> impl Iterator<Item = Child> {
    let templates = set.get("spec").get("volumeClaimTemplates").items().iter().enumerate();
    templates
        .map(|(index, template)| from_template("v1", "PersistentVolumeClaim", "child", template, claim_path(index)))
}
