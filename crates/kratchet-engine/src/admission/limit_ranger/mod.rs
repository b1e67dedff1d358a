//! LimitRanger: gives containers a namespace's default resources, and holds pods and claims within its bounds.

mod bounds;

use kratchet_core::{Finding, Outcome};
use kratchet_syntax::Value;

use super::{Attributes, Round, Step};
use crate::context::LIMIT_RANGE;

pub(super) static STEP: Step = Step::new("LimitRanger", handles).mutates(give_defaults).validates(bounds::validate);

const NOTE: &str = "kubernetes.io/limit-ranger";

fn handles(request: &Attributes<'_>) -> bool {
    let is_deleted = || request.old.is_some_and(|old| old.get("metadata").has("deletionTimestamp"));
    (request.creates("", "Pod") || (request.writes("", "PersistentVolumeClaim") && !is_deleted()))
        && request.context().has_any(LIMIT_RANGE, request.namespace)
}

fn give_defaults(pod: &mut Value, request: &Attributes<'_>, _: &mut Round, _: &mut Outcome) {
    if request.target.kind != "Pod" {
        return;
    }
    for range in request.context().list(LIMIT_RANGE, request.namespace) {
        let limits = range.object.get("spec").get("limits").items();
        let Some(limit) = limits.iter().find(|limit| limit.get("type").str() == "Container") else { continue };
        let mut notes = Vec::new();
        for (list, noun) in [("containers", "container"), ("initContainers", "init container")] {
            for container in pod.child("spec").items_mut(list) {
                for (source, target, word) in
                    [("defaultRequest", "requests", "request"), ("default", "limits", "limit")]
                {
                    let filled = fill(container, target, limit.get(source));
                    if !filled.is_empty() {
                        notes.push(format!("{} {word} for {noun} {}", filled.join(", "), container.get("name").str()));
                    }
                }
            }
        }
        if !notes.is_empty() {
            let note = format!("LimitRanger plugin set: {}", notes.join("; "));
            pod.child("metadata").child("annotations").set(NOTE, note);
        }
    }
}

/// Returns the sorted names of the resources that it added.
fn fill<'a>(container: &mut Value, list: &str, defaults: &'a Value) -> Vec<&'a str> {
    let own = container.get("resources").get(list);
    let mut lacking: Vec<&str> = defaults.entries().map(|(name, _)| name).filter(|name| !own.has(name)).collect();
    lacking.sort_unstable();
    lacking.iter().for_each(|name| container.child("resources").child(list).copy_field(name, defaults));
    lacking
}

/// A default limit can be below a container's own request, and validation then speaks of a limit that nobody wrote.
pub(super) fn explain(pod: &Value, causes: &mut [Finding]) {
    for cause in causes.iter_mut().filter(|cause| cause.path.0.iter().any(|it| it.name() == Some("resources"))) {
        if let Some(note) = pod.get("metadata").get("annotations").get(NOTE).if_set() {
            cause.message = format!("{}; {}", cause.message, note.str());
        }
    }
}
