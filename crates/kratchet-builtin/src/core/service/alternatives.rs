//! The addresses, families and ports that the cluster chose for a Service may be those that a later manifest pins.

use kratchet_core::{Alternative, Manifests};
use kratchet_syntax::Value;

use super::cluster_ips::{self, STAND_INS, family_at, family_of};
use super::node_ports::is_stand_in;

pub(super) fn alternatives(Manifests { stored, old, new, .. }: Manifests) -> Vec<Alternative> {
    let (stored, old, new) = (stored.get("spec"), old.get("spec"), new.get("spec"));
    let mut found = Vec::new();
    let wants_ipv6 = family_at(new, 0).or(family_of(new.get("clusterIP"))) == Some("IPv6");
    if wants_ipv6 && is_chosen(stored.get("clusterIP")) && old.get("ipFamilies").is_empty() {
        let condition = "IPv6 is the cluster's first family";
        found.push(Alternative::kinder(&["spec", "ipFamilies"], condition, |it| put_ipv6_first(it.child("spec"))));
    }
    if pinned(new).next().is_some() && stored.get("clusterIPs").items().iter().any(is_chosen) {
        let condition = "the cluster chose this very address for the Service";
        found.push(Alternative::kinder(&["spec", "clusterIP"], condition, |it| pin_addresses(it.child("spec"), new)));
    }
    if is_stand_in(stored.get("healthCheckNodePort")) && new.get("healthCheckNodePort").int() > 0 {
        let condition = "the cluster chose this very port for the Service";
        let pin = |service: &mut Value| service.child("spec").copy_field("healthCheckNodePort", new);
        found.push(Alternative::kinder(&["spec", "healthCheckNodePort"], condition, pin));
    }
    if node_ports(stored).any(is_stand_in) && node_ports(new).any(|number| number.int() > 0) {
        let condition = "the cluster chose these very node ports for the Service";
        found.push(Alternative::kinder(&["spec", "ports"], condition, |it| pin_node_ports(it.child("spec"), new)));
    }
    found
}

fn is_chosen(address: &Value) -> bool {
    STAND_INS.contains(&address.str())
}

fn pinned(spec: &Value) -> impl Iterator<Item = &Value> {
    let addresses = spec.get("clusterIPs").items().iter().chain([spec.get("clusterIP")]);
    addresses.filter(|address| family_of(address).is_some())
}

fn node_ports(spec: &Value) -> impl Iterator<Item = &Value> {
    spec.get("ports").items().iter().map(|port| port.get("nodePort"))
}

fn put_ipv6_first(spec: &mut Value) {
    spec.remove("clusterIP");
    spec.remove("clusterIPs");
    spec.set("ipFamilies", vec![Value::from("IPv6")]);
    cluster_ips::allocate(spec);
}

fn pin_addresses(spec: &mut Value, new: &Value) {
    for chosen in spec.items_mut("clusterIPs").iter_mut().filter(|address| is_chosen(address)) {
        if let Some(address) = pinned(new).find(|address| family_of(address) == family_of(chosen)) {
            *chosen = address.clone();
        }
    }
    if let Some(first) = spec.get("clusterIPs").items().first().cloned() {
        spec.set("clusterIP", first);
    }
}

/// Which port had which number decides nothing, so the new numbers are handed out in turn.
fn pin_node_ports(spec: &mut Value, new: &Value) {
    let mut taken: kratchet_core::Unique<i64> = node_ports(spec).map(Value::int).collect();
    let numbers = node_ports(new).map(Value::int).filter(|number| *number > 0 && taken.insert(*number));
    let open = spec.items_mut("ports").iter_mut().filter(|port| is_stand_in(port.get("nodePort")));
    open.zip(numbers).for_each(|(port, number)| port.set("nodePort", number));
}
