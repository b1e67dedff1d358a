use kratchet_catalog::gates::PodIndexLabel;
use kratchet_core::Cluster;
use kratchet_syntax::{Segment, Value};
use rustc_hash::FxHashMap;

use super::child::{Child, Draw, Role, below, name_of, path};
use super::pod;

const CONTROLLER: &str = "statefulset-controller";

/// The pod with the highest ordinal, since its name is the longest, and its claims.
pub(super) fn children(set: &Value, draw: &Draw, cluster: &Cluster) -> Vec<Child> {
    let spec = set.get("spec");
    let ordinal = spec.get("ordinals").get("start").int().saturating_add(spec.get("replicas").int().max(1) - 1);
    let name = format!("{}-{ordinal}", name_of(set));

    let mut pod = pod::from_template(set, CONTROLLER);
    pod.name_after_parent("name", name.clone());
    pod.label_after_parent("statefulset.kubernetes.io/pod-name", name.as_str());
    let revision = set.get("status").get("updateRevision").if_set().cloned();
    let revision = revision.unwrap_or_else(|| format!("{}-{}", name_of(set), draw.hash).into());
    pod.label_after_parent("controller-revision-hash", revision);
    if cluster.is_on(&PodIndexLabel) {
        pod.label("apps.kubernetes.io/pod-index", ordinal.to_string());
    }
    pod.manifest.child("spec").set("hostname", name.as_str());
    pod.derives(path("spec.hostname"), path("metadata.name"));
    pod.manifest.child("spec").set("subdomain", spec.get("serviceName").str());
    pod.derives(path("spec.subdomain"), path("spec.serviceName"));

    let volumes = spec.get("template").get("spec").get("volumes").items();
    let mut indexes: FxHashMap<_, _> = volumes.iter().map(|volume| volume.get("name").str()).zip(0..).collect();
    let mut children = Vec::new();
    for (index, template) in spec.get("volumeClaimTemplates").items().iter().enumerate() {
        let (place, name) =
            (below("spec.volumeClaimTemplates", Segment::Index(index)), format!("{}-{name}", name_of(template)));
        // A claim hides the volume of its name, and the others keep their indexes.
        let next = pod.manifest.get("spec").get("volumes").len();
        mount(&mut pod, *indexes.entry(name_of(template)).or_insert(next), name_of(template), &name, &place);
        let mut claim = Child::new(["v1", "PersistentVolumeClaim"], Role::Claim, CONTROLLER, template, place);
        claim.manifest.child("metadata").set("name", name);
        claim.manifest.child("metadata").copy_field("finalizers", template.get("metadata"));
        spec.get("selector").get("matchLabels").entries().for_each(|(key, value)| claim.label(key, value.str()));
        children.push(claim);
    }
    children.push(pod);
    children
}

fn mount(pod: &mut Child, index: usize, name: &str, claim: &str, template_place: &[Segment]) {
    let volume = Value::from([("name", name.into()), ("persistentVolumeClaim", [("claimName", claim.into())].into())]);
    let spec = pod.manifest.child("spec");
    match spec.items_mut("volumes").get_mut(index) {
        Some(hidden) => *hidden = volume,
        None => spec.push("volumes", volume),
    }
    pod.copies(below("spec.volumes", Segment::Index(index)), [template_place, &path("metadata")].concat());
}
