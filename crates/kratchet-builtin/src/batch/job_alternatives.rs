//! What a Job's manifest leaves open: the uid in its selector, and whether it has run.

use kratchet_core::{Alternative, Manifests, pipeline};
use kratchet_syntax::Value;

const UID_LABELS: [&str; 2] = ["batch.kubernetes.io/controller-uid", "controller-uid"];

pub(super) fn alternatives(Manifests { stored, old, new, .. }: Manifests) -> Vec<Alternative> {
    let (spec, mut found) = (new.get("spec"), Vec::new());
    let pinned = [spec.get("selector").get("matchLabels"), spec.get("template").get("metadata").get("labels")];
    let uid = pinned.iter().flat_map(|labels| UID_LABELS.map(|key| labels.get(key).str())).find(|uid| !uid.is_empty());
    if let Some(uid) = uid.filter(|_| !stored.get("spec").get("manualSelector").bool()) {
        let condition = "the server drew the very uid that the labels name";
        found.push(Alternative::drawn(&["spec", "selector"], condition, pipeline::UID, uid));
    }
    if stored.get("spec").get("suspend").bool() && old.get("spec").get("template") != spec.get("template") {
        let path = &["spec", "template"];
        found.push(Alternative::kinder(path, "the Job's controller has marked it as suspended", mark_suspended));
        found.push(Alternative::harsher(path, "the Job had started before it was suspended", |job| {
            mark_suspended(job);
            job.child("status").set("startTime", pipeline::CREATED);
        }));
    }
    found
}

fn mark_suspended(job: &mut Value) {
    job.child("status").push("conditions", [("type", "Suspended".into()), ("status", "True".into())]);
}
