//! How much an object takes of what a quota names.

use kratchet_catalog::gates::RecoverVolumeExpansionFailure;
use kratchet_core::{Cursor, Quantity};
use kratchet_syntax::Value;

use super::pods;
use crate::admission::Attributes;
use crate::admission::default_storage_class::class_of;
use crate::admission::resources::{self, amount, quantity};

/// The resources that a quota can count without the prefix `count/`. Pods have a rule of their own.
const COUNTED_BY_NAME: [&str; 6] =
    ["configmaps", "persistentvolumeclaims", "replicationcontrollers", "resourcequotas", "secrets", "services"];
/// What a request for all devices is charged: the most that one claim can get.
const ALL_DEVICES: i64 = 32;
const ONE: Quantity = Quantity::from_int(1);

pub(super) fn of(object: &Value, name: &str, request: &Attributes<'_>) -> Option<Quantity> {
    let (group, resource) = (request.target.group.as_str(), request.resource());
    let counted = name.strip_prefix("count/").or(COUNTED_BY_NAME.contains(&name).then_some(name));
    if let Some(counted) = counted {
        return (counted.split_once('.').unwrap_or((counted, "")) == (resource, group)).then_some(ONE);
    }
    match (group, resource) {
        ("", "pods") => pods::usage(object, name, request.cluster()),
        ("", "services") => of_service(object.get("spec"), name).map(|count| Quantity::from_int(count as i64)),
        ("", "persistentvolumeclaims") => of_claim(object, name, request),
        ("resource.k8s.io", "resourceclaims") => of_devices(object.get("spec").get("devices"), name),
        _ => None,
    }
}

/// The place to edit for less of it.
pub(super) fn place<'a>(object: Cursor<'a>, name: &'a str) -> Cursor<'a> {
    let spec = object.field("spec");
    match (object.field("kind").str(), pods::counted(name)) {
        ("Pod", Some((list, resource))) => resources::largest(spec, list, resource),
        _ if name.ends_with("requests.storage") => spec.field("resources").field("requests").key("storage"),
        _ if name.starts_with("services.") => spec.field("type"),
        _ => object.field("metadata").field("name"),
    }
}

fn of_service(spec: &Value, name: &str) -> Option<usize> {
    let ports = spec.get("ports").items();
    match (name, spec.get("type").str()) {
        ("services.loadbalancers", "LoadBalancer") => Some(1),
        ("services.nodeports", "LoadBalancer") if !spec.get("allocateLoadBalancerNodePorts").bool() => {
            Some(ports.iter().filter(|port| port.has("nodePort")).count())
        }
        ("services.nodeports", "LoadBalancer" | "NodePort") => Some(ports.len()),
        _ => None,
    }
}

fn of_claim(claim: &Value, name: &str, request: &Attributes<'_>) -> Option<Quantity> {
    let name = match name.split_once(".storageclass.storage.k8s.io/") {
        Some((class, name)) => (class_of(claim) == Some(class)).then_some(name)?,
        None => name,
    };
    match name {
        "persistentvolumeclaims" => Some(ONE),
        "requests.storage" => {
            let allocated = quantity(claim.get("status").get("allocatedResources").get("storage"));
            let allocated = allocated.filter(|_| request.cluster().is_on(&RecoverVolumeExpansionFailure));
            let bytes = amount(claim.get("spec"), "requests", "storage").max(allocated)?.units();
            Some(Quantity::from_int(i64::try_from(bytes).unwrap_or(i64::MAX)))
        }
        _ => None,
    }
}

fn of_devices(devices: &Value, name: &str) -> Option<Quantity> {
    let class = name.strip_suffix(".deviceclass.resource.k8s.io/devices")?;
    let count = |demand: &Value| match demand.get("allocationMode").str() {
        _ if demand.get("deviceClassName").str() != class => 0,
        "All" => ALL_DEVICES,
        _ => demand.get("count").int(),
    };
    // Any one of a request's alternatives may be chosen.
    let most = |request: &Value| {
        request.get("firstAvailable").items().iter().chain([request.get("exactly"), request]).map(count).max()
    };
    Some(Quantity::from_int(devices.get("requests").items().iter().filter_map(most).fold(0, i64::saturating_add)))
}
