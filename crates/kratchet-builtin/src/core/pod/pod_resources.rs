//! `spec.resources`: the budget that a pod's containers share.

use std::collections::BTreeMap;

use kratchet_catalog::gates::{PodLevelResources, PodLevelResourcesFixDefaulting};
use kratchet_core::{Cluster, Cursor, Quantity, Reason};
use kratchet_syntax::{Step, Value};

use super::claims::ClaimNames;
use super::{container_values, eras, is_sidecar, is_windows, resources};
use crate::shared::resources::{is_huge_pages, resource_name};

kratchet_core::rules! {
    /// A pod's own resources are `cpu`, `memory` and, from 1.33, huge pages. Its requests cover the sum of its
    /// containers', and no container's limit is above the pod's.
    POD_RESOURCES = "pod-resources".with_gate(&PodLevelResources).new_field();
    /// A pod with resources of its own has a request for everything that its containers request.
    REQUESTS_ALL = "pod-resources-request-all".since(32).until(33).new_field();
    /// A pod's limit of huge pages covers the sum of its containers'.
    HUGE_PAGE_LIMITS = "pod-resources-huge-pages".since(34).new_field();
    /// A Windows pod has no resources of its own.
    NOT_ON_WINDOWS = "pod-resources-windows".since(34).new_field();
}

pub(super) fn pod_resources(spec: Cursor, claims: &ClaimNames) {
    spec.field("resources").rule(&POD_RESOURCES, |own| {
        if is_windows(spec.value()) && own.holds(&NOT_ON_WINDOWS) {
            return own.rule(&NOT_ON_WINDOWS, |it| it.forbidden("cannot be set on a Windows pod"));
        }
        if !own.field("claims").value().is_null() {
            own.field("claims").forbidden("can be set only in the resources of a container");
        }
        resources::requirements(own, pod_resource_name, claims);
        for (name, total) in totals(spec.value(), "requests") {
            let request = own.field("requests").key(name);
            if request.is_set() {
                covers(request, total);
            } else {
                request.rule(&REQUESTS_ALL, |it| covers(it, total));
            }
        }
        for (name, total) in totals(spec.value(), "limits").into_iter().filter(|(name, _)| is_huge_pages(name)) {
            if let Some(limit) = own.field("limits").key(name).if_set() {
                limit.rule(&HUGE_PAGE_LIMITS, |it| covers(it, total));
            }
        }
        container_limits(spec, own);
    });
}

fn is_pod_resource(name: &str, cluster: &Cluster) -> bool {
    matches!(name, "cpu" | "memory") || (is_huge_pages(name) && eras::POD_HUGE_PAGES.contains(cluster.release))
}

fn pod_resource_name(place: Cursor, name: &str) {
    if resource_name(place, name) && !is_pod_resource(name, place.cluster()) {
        place.fail(
            Reason::NotSupported,
            "can be set only on a container; a pod takes cpu, memory and, from 1.33, huge pages",
        );
    }
}

fn covers(amount: Cursor, total: Quantity) {
    if amount.quantity() < total {
        amount.invalid(format_args!("must be at least {total}, which the containers need together"));
    }
}

fn container_limits(spec: Cursor, own: Cursor) {
    for (index, container) in spec.field("containers").items().enumerate() {
        for (name, limit) in container.field("resources").field("limits").entries() {
            if let Some(most) = own.field("limits").key(name).if_set().filter(|it| it.quantity() < limit.quantity()) {
                let steps = [Step::Field("containers"), Step::Index(index), Step::Key(name), Step::Field("limits")];
                let place = limit.spelled_like(steps.into_iter().fold(own, Cursor::spelled_with));
                place.invalid(format_args!("must be at most the pod's limit, {}", most.str()));
            }
        }
    }
}

pub(super) fn amounts<'a>(holder: &'a Value, list: &str) -> impl Iterator<Item = (&'a str, Quantity)> + use<'a> {
    let entries = holder.get("resources").get(list).entries();
    entries.map(|(name, amount)| (name, Quantity::parse(amount.str()).unwrap_or_default()))
}

/// The most that the containers need at one time. An init container runs beside the sidecars that start before it.
fn totals<'a>(spec: &'a Value, list: &str) -> BTreeMap<&'a str, Quantity> {
    let (mut running, mut peaks) = (BTreeMap::<_, Quantity>::new(), BTreeMap::<_, Quantity>::new());
    let mut reach =
        |name, amount: Quantity| _ = peaks.entry(name).and_modify(|it| *it = amount.max(*it)).or_insert(amount);
    for container in spec.get("initContainers").items() {
        for (name, amount) in amounts(container, list) {
            let amount = amount + running.get(name).copied().unwrap_or_default();
            reach(name, amount);
            if is_sidecar(container) {
                running.insert(name, amount);
            }
        }
    }
    for (name, amount) in spec.get("containers").items().iter().flat_map(|container| amounts(container, list)) {
        running.entry(name).and_modify(|sum| *sum = *sum + amount).or_insert(amount);
    }
    running.into_iter().for_each(|(name, amount)| reach(name, amount));
    peaks
}

/// In a Pod, what `spec.resources` leaves out follows from the containers, or else from the pod's limits.
pub(super) fn default_pod_resources(spec: &mut Value, cluster: &Cluster) {
    let own = spec.get("resources");
    if !(own.has("limits") || own.has("requests")) || !cluster.is_on(&PodLevelResources) {
        return;
    }
    let mut filled = own.clone();
    for (name, total) in totals(spec, "limits") {
        let is_open = !own.get("requests").has(name) || eras::POD_HUGE_PAGES_OVER_REQUEST.contains(cluster.release);
        if is_huge_pages(name) && is_pod_resource(name, cluster) && is_open {
            filled.child("limits").default(name, total.to_string());
        }
    }
    let (limits, is_thorough) = (filled.get("limits").clone(), cluster.is_on(&PodLevelResourcesFixDefaulting));
    if limits.is_set() || is_thorough {
        for (name, total) in totals(spec, "requests").into_iter().filter(|it| matches!(it.0, "cpu" | "memory")) {
            filled.child("requests").default(name, total.to_string());
        }
        for (name, limit) in limits.entries().filter(|(name, _)| is_pod_resource(name, cluster)) {
            filled.child("requests").default(name, limit.clone());
        }
    }
    if is_thorough {
        default_limits(&mut filled, spec, cluster);
    }
    spec.set("resources", filled);
}

/// A requested resource that every container limits gets their sum for a limit, or the request if that is more.
fn default_limits(own: &mut Value, spec: &Value, cluster: &Cluster) {
    for (name, total) in totals(spec, "limits").into_iter().filter(|(name, _)| is_pod_resource(name, cluster)) {
        if let Some(request) = Quantity::parse(own.get("requests").get(name).str())
            && container_values(spec).all(|it| it.get("resources").get("limits").has(name))
        {
            own.child("limits").default(name, total.max(request).to_string());
        }
    }
}
