//! What a client would send for a stored object, without what the server made.

use kratchet_catalog::split_api_version;
use kratchet_syntax::{Map, Value};

/// What the server sets in every object's metadata.
const SYSTEM_FIELDS: [&str; 8] = [
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "selfLink",
    "uid",
];

const JOB_LABELS: [&str; 4] =
    ["controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"];

/// The group and kind.
pub(crate) fn kind_of(object: &Value) -> (&str, &str) {
    (split_api_version(object.get("apiVersion").str()).0, object.get("kind").str())
}

fn without(value: &Value, names: &[&str]) -> Value {
    let kept = value.entries().filter(|(name, _)| !names.contains(name));
    kept.map(|(name, member)| (name, member.clone())).collect::<Map>().into()
}

fn authored(object: &Value, keeps_status: bool) -> Value {
    let mut manifest = without(object, if keeps_status { &["metadata"] } else { &["metadata", "status"] });
    manifest.set("metadata", without(object.get("metadata"), &SYSTEM_FIELDS));
    manifest
}

/// Adds a label and removes the finalizers.
pub(super) fn touch_metadata(object: &mut Value) {
    let metadata = object.child("metadata");
    metadata.remove("finalizers");
    metadata.child("labels").set("kratchet-trial", "1");
}

pub(super) fn to_apply(object: &Value, has_status: bool) -> Value {
    let mut manifest = authored(object, !has_status);
    // An apply records its manager, so even one that changes nothing else changes the metadata.
    touch_metadata(&mut manifest);
    manifest
}

/// `None` for what nobody creates twice.
pub(super) fn to_recreate(object: &Value) -> Option<Value> {
    let mut manifest = authored(object, true);
    match kind_of(object) {
        ("" | "events.k8s.io", "Event") => return None,
        ("batch", "Job") if !object.get("spec").get("manualSelector").bool() => forget_selector(manifest.child("spec")),
        ("", "Pod") => {
            forget_debugging(&mut manifest);
            unmerge_label_keys(manifest.child("spec"));
        }
        _ => {}
    }
    Some(manifest)
}

fn forget_debugging(pod: &mut Value) {
    for container in pod.child("spec").remove("ephemeralContainers").iter().flat_map(Value::items) {
        let key = format!("container.apparmor.security.beta.kubernetes.io/{}", container.get("name").str());
        pod.child("metadata").child("annotations").remove(&key);
    }
}

fn forget_selector(spec: &mut Value) {
    spec.remove("selector");
    let labels = spec.child("template").child("metadata").child("labels");
    JOB_LABELS.iter().for_each(|label| drop(labels.remove(label)));
}

/// The server adds an expression to a selector for each of its label keys, and would add it again.
fn unmerge_label_keys(spec: &mut Value) {
    spec.items_mut("topologySpreadConstraints").iter_mut().for_each(unmerge);
    let Some(affinity) = spec.get_mut("affinity") else { return };
    for name in ["podAffinity", "podAntiAffinity"] {
        let Some(terms) = affinity.get_mut(name) else { continue };
        terms.items_mut("requiredDuringSchedulingIgnoredDuringExecution").iter_mut().for_each(unmerge);
        let preferred = terms.items_mut("preferredDuringSchedulingIgnoredDuringExecution").iter_mut();
        preferred.filter_map(|it| it.get_mut("podAffinityTerm")).for_each(unmerge);
    }
}

fn unmerge(term: &mut Value) {
    for (list, operator) in [("mismatchLabelKeys", "NotIn"), ("matchLabelKeys", "In")] {
        for key in term.get(list).items().to_vec().iter().rev() {
            let selector = term.get_mut("labelSelector");
            let expressions = selector.and_then(|it| it.get_mut("matchExpressions")).and_then(Value::as_list_mut);
            let is_merged = |it: &mut Value| {
                it.get("key") == key && it.get("operator").str() == operator && it.get("values").len() == 1
            };
            expressions.and_then(|expressions| expressions.pop_if(is_merged));
        }
    }
}
