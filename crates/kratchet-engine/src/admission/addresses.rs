//! The node ports and cluster IPs that a Service asks for. The server's allocators give each to one Service.

use std::net::IpAddr;

use kratchet_builtin::is_allocation_stand_in;
use kratchet_core::{Claim, Finding, Outcome, Quantity, Reason, Supply};
use kratchet_syntax::{Path, Position, Trail, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Attributes;
use crate::context::SERVICE;
use crate::{Identity, Layer};

kratchet_core::rules! {
    /// No two Services of a cluster have the same node port or the same cluster IP.
    TAKEN = "service-address-taken";
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Address {
    NodePort(i64),
    ClusterIp(IpAddr),
}

/// The stored Service that has each address.
struct Holders(FxHashMap<Address, Identity>);

pub(super) fn claim(service: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    if !request.writes("", "Service") {
        return;
    }
    let (wanted, had) = (addresses(service), request.old.map(addresses).unwrap_or_default());
    if wanted.is_empty() && had.is_empty() {
        return;
    }
    let [is_wanted, was_had] = [&wanted, &had].map(|all| all.iter().map(|it| it.0).collect::<FxHashSet<_>>());
    let layers = || request.context().layers_with(|kind| kind == SERVICE).rev();
    let holder_of = |address| layers().find_map(|layer| layer.memo.get_or_make(|| holders(layer)).0.get(&address));
    let is_self =
        |it: &Identity| it.namespace == request.namespace && it.name == service.get("metadata").get("name").str();
    let mut seen = FxHashSet::default();
    for (address, path, position) in wanted.into_iter().chain(had).filter(|it| seen.insert(it.0)) {
        let holder = holder_of(address);
        let is_held = was_had.contains(&address) || holder.is_some_and(is_self);
        let [amount, held] = [is_wanted.contains(&address), is_held].map(|flag| Quantity::from_int(flag.into()));
        let pool = match address {
            Address::NodePort(number) => format!("node port {number}"),
            Address::ClusterIp(ip) => format!("cluster IP {ip}"),
        };
        let supply = holder.map_or(Supply::Free, |holder| Supply::Taken(holder.to_string()));
        let finding = Finding::new(&TAKEN, Reason::Invalid, path, position, "");
        outcome.claims.push(Claim::new(pool, supply, amount, held, finding));
    }
}

fn holders(layer: &Layer) -> Holders {
    let services = layer.entries_of(|kind| kind == SERVICE);
    let held =
        services.flat_map(|it| addresses(&it.object).into_iter().map(|(address, ..)| (address, it.identity.clone())));
    Holders(held.collect())
}

fn addresses(service: &Value) -> Vec<(Address, Path, Position)> {
    let (spec, root) = (service.get("spec"), Trail::ROOT);
    let (at_spec, mut found) = (root.field("spec"), Vec::new());
    let mut add_port = |number: &Value, trail: Trail<'_>| {
        found.extend(is_real(number).then(|| (Address::NodePort(number.int()), trail.path(), number.position)));
    };
    for (index, port) in spec.get("ports").items().iter().enumerate() {
        add_port(port.get("nodePort"), at_spec.field("ports").index(index).field("nodePort"));
    }
    add_port(spec.get("healthCheckNodePort"), at_spec.field("healthCheckNodePort"));
    for (index, text) in spec.get("clusterIPs").items().iter().enumerate() {
        let Some(ip) = text.str().parse().ok().filter(|_| is_real(text)) else { continue };
        let position = text.position.or(spec.get("clusterIP").position);
        found.push((Address::ClusterIp(ip), at_spec.field("clusterIPs").index(index).path(), position));
    }
    found
}

fn is_real(value: &Value) -> bool {
    value.is_set() && !is_allocation_stand_in(value)
}

pub(super) fn forget_made_up(spec: &mut Value) {
    let forget = |holder: &mut Value, name: &str| {
        let value = holder.get(name);
        if is_allocation_stand_in(value) || value.items().iter().any(is_allocation_stand_in) {
            holder.remove(name);
        }
    };
    ["clusterIP", "clusterIPs", "healthCheckNodePort"].iter().for_each(|name| forget(spec, name));
    spec.items_mut("ports").iter_mut().for_each(|port| forget(port, "nodePort"));
}
