//! What a pod takes of a quota.

use kratchet_builtin::shared::resources::{is_extended, is_huge_pages};
use kratchet_core::{Cluster, Outcome, Quantity};
use kratchet_syntax::Value;

use crate::admission::Attributes;
use crate::admission::resources::{self, containers, is_pod_level, quantity};
use crate::context::Entry;

kratchet_core::rules! {
    /// Where a ResourceQuota counts requests or limits of CPU or memory, each container states them, or the pod does.
    STATED = "quota-needs-resources";
}

/// The list and the resource of a container that a name in a quota is about.
pub(super) fn counted(name: &str) -> Option<(&'static str, &str)> {
    let is_native = |resource| matches!(resource, "cpu" | "memory" | "ephemeral-storage");
    match name.split_once('.') {
        Some(("limits", resource)) => is_native(resource).then_some(("limits", resource)),
        Some(("requests", it)) => (is_native(it) || is_huge_pages(it) || is_extended(it)).then_some(("requests", it)),
        _ => (is_native(name) || is_huge_pages(name)).then_some(("requests", name)),
    }
}

pub(super) fn usage(pod: &Value, name: &str, cluster: &Cluster) -> Option<Quantity> {
    if matches!(pod.get("status").get("phase").str(), "Succeeded" | "Failed") {
        return None;
    }
    if name == "pods" {
        return Some(Quantity::from_int(1));
    }
    let ((list, resource), spec) = (counted(name)?, pod.get("spec"));
    let own = resources::of_pod(spec, list, resource, cluster).unwrap_or_default();
    // A pod without a limit has none with its overhead either.
    let is_unlimited = list == "limits" && own.is_zero();
    Some(own + quantity(spec.get("overhead").get(resource)).filter(|_| !is_unlimited).unwrap_or_default())
}

pub(super) fn must_state_resources(pod: &Value, quota: &Entry, request: &Attributes<'_>, outcome: &mut Outcome) {
    let mut own =
        ["requests", "limits"].into_iter().flat_map(|list| pod.get("spec").get("resources").get(list).entries());
    if own.any(|(resource, _)| is_pod_level(resource, request.cluster())) {
        return;
    }
    request.inspect(pod, outcome, &STATED, |pod| {
        let names = quota.object.get("spec").get("hard").entries().filter_map(|(name, _)| counted(name));
        for (list, resource) in names.filter(|(_, resource)| matches!(*resource, "cpu" | "memory")) {
            let places = containers(pod.field("spec")).map(|it| it.field("resources").field(list).key(resource));
            for place in places.filter(|place| !place.is_set()) {
                place.missing(format_args!("is required, since {} at {} counts it", quota.identity, quota.origin));
            }
        }
    });
}
