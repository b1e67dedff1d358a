//! The node ports of a Service, with the one for health checks.

use std::ops::RangeInclusive;

use kratchet_core::{Cluster, Cursor, Reason, Unique};
use kratchet_syntax::Value;
use rustc_hash::FxHashMap;

use super::Traits;
use crate::shared::ip::port_number;

kratchet_core::rules! {
    /// A node port serves one port of a Service, and a Service of the type ClusterIP has none.
    NODE_PORTS = "service-node-ports";
    /// Only a LoadBalancer with local external traffic has a `healthCheckNodePort`, which never changes.
    HEALTH_CHECK = "service-health-check-port";
    /// An update keeps omitted node ports even if `allocateLoadBalancerNodePorts` is false.
    KEEPS_UNASSIGNED = "service-keeps-node-ports".until(29).loosens();
    /// A node port is from 30000 to 32767, the range of a cluster with the usual flags.
    USUAL_RANGE = "service-node-port-range".warning();
}

const USUAL_PORTS: RangeInclusive<i64> = 30000..=32767;

/// Numbers from here downward stand for node ports that the cluster chooses. Messages never show them.
pub(super) const STAND_IN: i64 = -1_000_000;

pub(super) fn is_stand_in(number: &Value) -> bool {
    number.int() <= STAND_IN
}

fn numbers(spec: &Value) -> impl Iterator<Item = i64> {
    spec.get("ports").items().iter().filter_map(|port| Some(port.get("nodePort").if_set()?.int()))
}

/// On a create, entries with one `port` share a node port: the first that any of them asks for.
pub(super) fn prepare_create(spec: &mut Value) {
    if !Traits(spec).is_assigned_node_ports() {
        return;
    }
    let mut shared = FxHashMap::default();
    for port in spec.get("ports").items().iter().filter(|port| port.has("nodePort")) {
        shared.entry(port.get("port").int()).or_insert(port.get("nodePort").int());
    }
    for (port, index) in spec.items_mut("ports").iter_mut().zip(1..) {
        port.default("nodePort", *shared.entry(port.get("port").int()).or_insert(STAND_IN - index));
    }
}

pub(super) fn prepare_update(spec: &mut Value, old: &Value, cluster: &Cluster) {
    let keeps = |spec| Traits(spec).is_assigned_node_ports() || KEEPS_UNASSIGNED.holds(cluster);
    match (Traits(old).has_node_ports(), Traits(spec).has_node_ports()) {
        (true, true) if keeps(old) && keeps(spec) => keep_by_name(spec, old),
        (true, false) => drop_unless_new(spec, old),
        _ => {}
    }
    if Traits(old).has_health_check() && Traits(spec).has_health_check() && !spec.has("healthCheckNodePort") {
        spec.copy_field("healthCheckNodePort", old);
    }
}

/// A port that names no node port keeps that of its old namesake, unless another port asks for it.
fn keep_by_name(spec: &mut Value, old: &Value) {
    let asked_for: Unique<i64> = numbers(spec).collect();
    let old_ports = old.get("ports").items().iter();
    let by_name: FxHashMap<_, _> = old_ports.map(|port| (port.get("name").str(), port.get("nodePort").int())).collect();
    for port in spec.items_mut("ports") {
        if let Some(&kept) = by_name.get(port.get("name").str()).filter(|&it| *it != 0 && !asked_for.contains(it)) {
            port.default("nodePort", kept);
        }
    }
}

fn drop_unless_new(spec: &mut Value, old: &Value) {
    let held: Unique<i64> = numbers(old).collect();
    if numbers(spec).all(|number| held.contains(&number)) {
        spec.items_mut("ports").iter_mut().for_each(|port| drop(port.remove("nodePort")));
    }
}

pub(super) fn allocate(spec: &mut Value) {
    if Traits(spec).has_health_check() {
        spec.default("healthCheckNodePort", STAND_IN);
    }
    if Traits(spec).is_assigned_node_ports() {
        let lowest = numbers(spec).filter(|it| *it > STAND_IN - i64::from(u16::MAX)).fold(STAND_IN, i64::min);
        let lacking = spec.items_mut("ports").iter_mut().filter(|port| !port.has("nodePort"));
        lacking.zip(1..).for_each(|(port, index)| port.default("nodePort", lowest - index));
    }
}

/// What must hold for the server to assign node ports. It stops at the first that is taken.
pub(super) fn assignment(spec: Cursor) {
    let (new, old) = (Traits(spec.value()), Traits(spec.old_value()));
    if !new.has_node_ports() {
        return;
    }
    let taken = if spec.is_create() { first_claimed_twice(spec) } else { claim_on_health_check_port(spec) };
    let health_check = spec.optional("healthCheckNodePort").filter(|it| {
        let is_node_port = || numbers(new.0).chain(numbers(old.0)).any(|number| number == it.int());
        new.has_health_check() && !old.has_health_check() && is_node_port()
    });
    if let Some(number) = taken.or(health_check) {
        number.rule(&NODE_PORTS, |it| it.invalid("is taken by another port of this Service"));
    }
}

fn first_claimed_twice(spec: Cursor) -> Option<Cursor> {
    let (mut shared, mut taken) = (FxHashMap::default(), Unique::new());
    spec.field("ports").items().find_map(|port| {
        let (key, number) = (port.field("port").int(), port.optional("nodePort")?);
        let is_shared = shared.get(&key) == Some(&number.int());
        shared.entry(key).or_insert(number.int());
        (!is_shared && !taken.insert(number.int())).then_some(number)
    })
}

fn claim_on_health_check_port(spec: Cursor) -> Option<Cursor> {
    let held = spec.old_value().get("healthCheckNodePort").if_set()?;
    spec.field("ports").items().filter_map(|port| port.optional("nodePort")).find(|number| number.value() == held)
}

/// What the server checks after it has assigned node ports.
pub(super) fn check(spec: Cursor) {
    spec.rule(&NODE_PORTS, node_ports);
    spec.rule(&HEALTH_CHECK, health_check_port);
}

fn node_ports(spec: Cursor) {
    let (traits, mut seen) = (Traits(spec.value()), Unique::new());
    let held: Unique<i64> = numbers(spec.old_value()).collect();
    for port in spec.field("ports").items() {
        let Some(number) = port.optional("nodePort") else { continue };
        if traits.is("ClusterIP") {
            number.forbidden("must not be set for the type ClusterIP; use the type NodePort or LoadBalancer");
        } else if traits.has_node_ports() && !held.contains(&number.int()) {
            warn_if_unusual(number);
        }
        if !seen.insert((number.int(), port.field("protocol").str())) {
            number.fail(Reason::Duplicate, "is also the node port of an earlier entry with this protocol");
        }
    }
}

fn health_check_port(spec: Cursor) {
    let Some(number) = spec.optional("healthCheckNodePort") else { return };
    if !Traits(spec.value()).has_health_check() {
        return number.invalid("must not be set, except on a LoadBalancer with `externalTrafficPolicy: Local`");
    }
    if number.is_unchanged() {
        return;
    }
    match number.old_value().if_set().map(Value::int) {
        Some(STAND_IN) => {
            let message = "cannot be changed after the cluster chose a port for this Service";
            number.fail_difference(Reason::Forbidden, message, None);
        }
        Some(_) => number.fail_change(Reason::Forbidden, "cannot be changed once it is set"),
        None => {}
    }
    if port_number(number) {
        warn_if_unusual(number);
    }
}

fn warn_if_unusual(number: Cursor) {
    if number.int() > STAND_IN && !USUAL_PORTS.contains(&number.int()) {
        let (first, last) = USUAL_PORTS.into_inner();
        number.rule(&USUAL_RANGE, |it| match u16::try_from(it.int()) {
            Ok(_) => it.warn(format_args!("is refused unless the cluster allows node ports outside {first} to {last}")),
            Err(_) => it.warn(format_args!("is no port, and passes only a dry run; use one from {first} to {last}")),
        });
    }
}
