//! What a pod asks for in all.

use kratchet_builtin::shared::resources::is_huge_pages;
use kratchet_catalog::gates::PodLevelResources;
use kratchet_core::{Cluster, Cursor, Quantity};
use kratchet_syntax::Value;

/// The lists of the containers that a pod is created with.
pub(super) const CONTAINER_LISTS: [&str; 2] = ["containers", "initContainers"];

pub(super) fn containers(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    CONTAINER_LISTS.into_iter().flat_map(move |list| spec.field(list).items())
}

pub(super) fn quantity(value: &Value) -> Option<Quantity> {
    Quantity::parse(value.if_set()?.str())
}

/// What a container, or a pod as a whole, has in its `requests` or `limits`.
pub(super) fn amount(holder: &Value, list: &str, resource: &str) -> Option<Quantity> {
    quantity(holder.get("resources").get(list).get(resource))
}

/// The most that the pod needs at one time, without its overhead. `None` if nothing names the resource.
pub(super) fn of_pod(spec: &Value, list: &str, resource: &str, cluster: &Cluster) -> Option<Quantity> {
    if let Some(own) = amount(spec, list, resource).filter(|_| is_pod_level(resource, cluster)) {
        return Some(own);
    }
    let plus = |left: Option<Quantity>, right: Option<Quantity>| left.into_iter().chain(right).reduce(|a, b| a + b);
    let (mut sidecars, mut while_starting) = (None, None);
    for container in spec.get("initContainers").items() {
        let running = plus(sidecars, amount(container, list, resource));
        if container.get("restartPolicy").str() == "Always" {
            sidecars = running;
        }
        while_starting = while_starting.max(running);
    }
    let main = spec.get("containers").items().iter().map(|container| amount(container, list, resource));
    main.fold(sidecars, plus).max(while_starting)
}

pub(super) fn is_pod_level(resource: &str, cluster: &Cluster) -> bool {
    (matches!(resource, "cpu" | "memory") || is_huge_pages(resource)) && cluster.is_on(&PodLevelResources)
}

/// The place to edit for less of a resource: where the pod asks for the most of it, or else its first container.
pub(super) fn largest<'a>(spec: Cursor<'a>, list: &'a str, resource: &'a str) -> Cursor<'a> {
    let holders = std::iter::once(spec).chain(containers(spec));
    let naming = holders.filter_map(|holder| Some((amount(holder.value(), list, resource)?, holder)));
    let most = naming.min_by_key(|(amount, _)| std::cmp::Reverse(*amount));
    let holder = most.map_or_else(|| spec.field("containers").item(0), |(_, holder)| holder);
    holder.field("resources").field(list).key(resource)
}
