//! The pod that a controller makes of a template, and the claims that are made for a pod.

use kratchet_catalog::gates::PodIndexLabel;
use kratchet_core::Cluster;
use kratchet_syntax::{Segment, Value};

use super::child::{Child, Draw, Role, below, name_of, path};

/// What the server keeps of a `generateName`.
const LONGEST_PREFIX: usize = 58;

/// It has no name yet.
pub(super) fn from_template(parent: &Value, controller: &'static str) -> Child {
    let template = parent.get("spec").get("template");
    let mut pod = Child::new(["v1", "Pod"], Role::Pod, controller, template, path("spec.template")).owned_by(parent);
    pod.manifest.child("metadata").copy_field("finalizers", template.get("metadata"));
    pod
}

/// One of several that are alike.
pub(super) fn replica(parent: &Value, controller: &'static str, draw: &Draw) -> Child {
    let mut pod = from_template(parent, controller);
    generate_name(&mut pod, name_of(parent), draw);
    pod
}

fn generate_name(pod: &mut Child, stem: &str, draw: &Draw) {
    // A name that is cut anywhere need not be valid, and the controllers see to it that theirs is.
    let stem = stem[..stem.floor_char_boundary(LONGEST_PREFIX - 1)].trim_end_matches('.');
    pod.name_after_parent("generateName", format!("{stem}-"));
    if let Some(suffix) = draw.suffix {
        pod.name_after_parent("name", format!("{stem}-{suffix}"));
    }
}

/// Of an indexed Job it is the last pod, whose host name is the longest.
pub(super) fn of_job(job: &Value, draw: &Draw, cluster: &Cluster) -> Child {
    const INDEX: &str = "batch.kubernetes.io/job-completion-index";
    let mut pod = replica(job, "job-controller", draw);
    pod.manifest.child("metadata").push("finalizers", "batch.kubernetes.io/job-tracking");
    if job.get("spec").get("completionMode").str() == "Indexed" {
        let index = (job.get("spec").get("completions").int().max(1) - 1).to_string();
        let host = format!("{}-{index}", name_of(job));
        generate_name(&mut pod, &host, draw);
        pod.manifest.child("spec").set("hostname", host);
        pod.derives(path("spec.hostname"), path("metadata.name"));
        if cluster.is_on(&PodIndexLabel) {
            pod.label(INDEX, index.as_str());
        }
        pod.manifest.child("metadata").child("annotations").set(INDEX, index);
    }
    pod
}

/// The pod waits for these.
pub(super) fn ephemeral_claims(pod: &Value) -> Vec<Child> {
    let claim = |(index, volume): (usize, &Value)| {
        let template = volume.get("ephemeral").get("volumeClaimTemplate").if_set()?;
        let place = [below("spec.volumes", Segment::Index(index)), path("ephemeral.volumeClaimTemplate")].concat();
        let kind = ["v1", "PersistentVolumeClaim"];
        let mut claim = Child::new(kind, Role::Pod, "ephemeral-volume-controller", template, place).owned_by(pod);
        claim.name_after_parent("name", format!("{}-{}", name_of(pod), volume.get("name").str()));
        Some(claim)
    };
    pod.get("spec").get("volumes").items().iter().enumerate().filter_map(claim).collect()
}
