//! What the server fills in, carries over and drops before it judges a Service.

use kratchet_catalog::gates::{LoadBalancerIPMode, ServiceInternalTrafficPolicy};
use kratchet_core::{Cluster, Subresource, Write};
use kratchet_syntax::Value;

use super::{Traits, cluster_ips, node_ports, traffic};

pub(super) fn defaults(service: &mut Value, cluster: &Cluster) {
    let spec = service.child("spec");
    spec.default("type", "ClusterIP");
    default_session_affinity(spec);
    spec.items_mut("ports").iter_mut().for_each(default_port);
    if traffic::is_reached_from_outside(spec, cluster) {
        spec.default("externalTrafficPolicy", "Cluster");
    }
    if (Traits(spec).is("ClusterIP") || Traits(spec).has_node_ports()) && cluster.is_on(&ServiceInternalTrafficPolicy) {
        spec.default("internalTrafficPolicy", "Cluster");
    }
    // The server keeps the spaces around a range, but ignores them wherever it reads or compares one.
    for range in spec.items_mut("loadBalancerSourceRanges") {
        range.assign(Value::from(range.str().trim()));
    }
    if Traits(spec).is_load_balancer() {
        spec.default("allocateLoadBalancerNodePorts", true);
        if cluster.is_on(&LoadBalancerIPMode) {
            default_ip_modes(service);
        }
    }
}

fn default_session_affinity(spec: &mut Value) {
    spec.default("sessionAffinity", "None");
    match spec.get("sessionAffinity").str() {
        "None" => drop(spec.remove("sessionAffinityConfig")),
        "ClientIP" => spec.child("sessionAffinityConfig").child("clientIP").default("timeoutSeconds", 3 * 60 * 60),
        _ => {}
    }
}

fn default_port(port: &mut Value) {
    port.default("protocol", "TCP");
    if !port.has("targetPort") || port.get("targetPort").as_str() == Some("") {
        port.set("targetPort", port.get("port").int());
    }
}

fn default_ip_modes(service: &mut Value) {
    if let Some(balancer) = service.get_mut("status").and_then(|status| status.get_mut("loadBalancer")) {
        for entry in balancer.items_mut("ingress").iter_mut().filter(|entry| entry.has("ip")) {
            entry.default("ipMode", "VIP");
        }
    }
}

pub(super) fn prepare(service: &mut Value, write: Write) {
    let spec = service.child("spec");
    match write.old.map(|old| old.get("spec")) {
        _ if write.subresource == Subresource::Status => {}
        None => {
            cluster_ips::prepare_create(spec);
            node_ports::prepare_create(spec);
        }
        Some(old) => {
            cluster_ips::prepare_update(spec, old);
            node_ports::prepare_update(spec, old, write.cluster);
            drop_leftovers(spec, old, write.cluster);
        }
    }
}

/// When a Service stops needing a field, the server drops it, unless the update also changes it.
fn drop_leftovers(spec: &mut Value, old: &Value, cluster: &Cluster) {
    let mut drop_unless_needed = |is_needed: &dyn Fn(&Value) -> bool, names: &[&str]| {
        if is_needed(old) && !is_needed(spec) && names.iter().all(|name| spec.get(name) == old.get(name)) {
            names.iter().for_each(|name| drop(spec.remove(name)));
        }
    };
    for names in [&["clusterIP", "clusterIPs"][..], &["ipFamilies"], &["ipFamilyPolicy"]] {
        drop_unless_needed(&|it| Traits(it).has_cluster_ip(), names);
    }
    for name in ["allocateLoadBalancerNodePorts", "loadBalancerClass"] {
        drop_unless_needed(&|it| Traits(it).is_load_balancer(), &[name]);
    }
    drop_unless_needed(&|it| Traits(it).has_health_check(), &["healthCheckNodePort"]);
    drop_unless_needed(&|it| traffic::is_reached_from_outside(it, cluster), &["externalTrafficPolicy"]);
}

pub(super) fn allocate(service: &mut Value, _: &Cluster) {
    let spec = service.child("spec");
    cluster_ips::allocate(spec);
    node_ports::allocate(spec);
}
