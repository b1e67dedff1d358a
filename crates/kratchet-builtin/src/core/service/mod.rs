//! Service. The server assigns addresses and node ports first, and judges the rest only if that went well.

mod alternatives;
mod cluster_ips;
mod defaults;
mod node_ports;
mod traffic;
mod warnings;

use kratchet_catalog::gates::{AllowServiceLBStatusOnNonLB, LoadBalancerIPMode, MixedProtocolLBService};
use kratchet_core::formats::{DNS_LABEL, DNS_LABEL_FROM_LETTER, DNS_SUBDOMAIN, QUALIFIED_NAME};
use kratchet_core::{Cursor, Reason, Unique, selector};
use kratchet_syntax::Value;

use crate::Kind;
use crate::shared::ip::{PROTOCOLS, port_number, port_number_or_name};
use crate::shared::load_balancer;
use crate::shared::metadata::{finalizer_domains, metadata};

kratchet_core::rules! {
    /// A Service has a known type, and the fields that suit that type.
    SERVICE = "service";
    /// The name of a new Service starts with a letter.
    NAME_FROM_LETTER = "service-name-letter".without_gate(&kratchet_catalog::gates::RelaxedServiceNameValidation);
    /// The name and `generateName` of a Service are checked on updates too.
    NAME_ON_UPDATE = "service-name-on-update".until(33);
    /// The ports of a Service have valid numbers and protocols, no twins, and names if there are several.
    PORTS = "service-ports";
    /// A LoadBalancer does not expose the kubelet's port, 10250.
    KUBELET_PORT = "service-kubelet-port".until(32);
    /// All ports of a LoadBalancer have one protocol.
    ONE_PROTOCOL = "service-one-protocol".without_gate(&MixedProtocolLBService).forgive(OldViolates);
    /// Only a LoadBalancer has load balancer addresses in its status.
    STATUS_TYPE = "service-status-type".since(29).without_gate(&AllowServiceLBStatusOnNonLB);
    /// A load balancer entry in a Service's status has an `ipMode`, `VIP` or `Proxy`, exactly if it has an `ip`.
    IP_MODE = "service-status-ip-mode";
}

pub(super) static KIND: Kind = Kind::new("v1", "Service", &SERVICE, validate)
    .status(validate_status)
    .defaults(defaults::defaults)
    .prepare(defaults::prepare)
    .allocate(defaults::allocate)
    .alternatives(alternatives::alternatives);

/// What follows from a Service's spec.
#[derive(Clone, Copy)]
struct Traits<'a>(&'a Value);

impl Traits<'_> {
    fn is(self, service_type: &str) -> bool {
        self.0.get("type").str() == service_type
    }

    fn is_load_balancer(self) -> bool {
        self.is("LoadBalancer")
    }

    fn has_cluster_ip(self) -> bool {
        !self.is("ExternalName")
    }

    fn is_headless(self) -> bool {
        matches!(self.0.get("clusterIPs").items(), [only] if only.str() == "None")
    }

    /// Such a Service may have both IP families, whichever the cluster has.
    fn is_headless_without_selector(self) -> bool {
        self.0.get("clusterIP").str() == "None" && !self.0.has("selector")
    }

    fn has_node_ports(self) -> bool {
        self.is("NodePort") || self.is_load_balancer()
    }

    fn is_assigned_node_ports(self) -> bool {
        self.is("NodePort") || (self.is_load_balancer() && self.0.get("allocateLoadBalancerNodePorts").bool())
    }

    fn has_health_check(self) -> bool {
        self.is_load_balancer() && self.0.get("externalTrafficPolicy").str() == "Local"
    }
}

fn validate(service: Cursor) {
    let spec = service.field("spec");
    if !spec.passes(cluster_ips::assignment) || !spec.passes(node_ports::assignment) {
        return service.skip_shared_checks();
    }
    if service.is_create() || service.holds(&NAME_ON_UPDATE) {
        metadata(service, if service.holds(&NAME_FROM_LETTER) { &DNS_LABEL_FROM_LETTER } else { &DNS_LABEL });
    } else {
        finalizer_domains(service);
    }
    spec.field("type").one_of(&["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"]);
    if Traits(spec.value()).has_cluster_ip() {
        cluster_ips::check(spec);
    } else {
        external_name(spec);
    }
    spec.rule(&PORTS, ports);
    node_ports::check(spec);
    selector::labels(spec.field("selector"));
    traffic::check(service);
    warnings::warn(service);
}

fn external_name(spec: Cursor) {
    for name in ["clusterIPs", "ipFamilies", "ipFamilyPolicy"] {
        spec.field(name).forbidden_if_set("must not be set for the type ExternalName");
    }
    let name = spec.field("externalName");
    match name.str().strip_suffix('.').unwrap_or(name.str()) {
        "" => name.missing("is required for the type ExternalName"),
        without_root => _ = name.check_text(without_root, &DNS_SUBDOMAIN),
    }
}

fn ports(spec: Cursor) {
    let (ports, traits) = (spec.field("ports"), Traits(spec.value()));
    if ports.is_empty() && traits.has_cluster_ip() && !traits.is_headless() {
        ports.missing("needs at least one port, unless the Service is headless or an ExternalName");
    }
    let (mut names, mut numbers) = (Unique::new(), Unique::new());
    for port in ports.items() {
        let (number, protocol) = (port.field("port"), port.field("protocol"));
        match port.optional("name") {
            Some(name) => _ = name.check(&DNS_LABEL) & names.check(name, name.str()),
            None if ports.len() > 1 => port.field("name").missing("is required when there is more than one port"),
            None => {}
        }
        port_number(number);
        protocol.one_of(PROTOCOLS);
        port_number_or_name(port.field("targetPort"));
        port.field("appProtocol").check_if_set(&QUALIFIED_NAME);
        if !numbers.insert((number.int(), protocol.str())) {
            port.fail(Reason::Duplicate, "has the `port` and `protocol` of an earlier entry");
        }
        if traits.is_load_balancer() && number.int() == 10250 {
            port.rule(&KUBELET_PORT, |it| it.invalid("must not expose 10250, the kubelet's port, on a LoadBalancer"));
        }
    }
    if traits.is_load_balancer() {
        ports.rule(&ONE_PROTOCOL, one_protocol);
    }
}

fn one_protocol(ports: Cursor) {
    if ports.value().items().windows(2).any(|pair| pair[0].get("protocol") != pair[1].get("protocol")) {
        ports.invalid("must all have one protocol on a LoadBalancer");
    }
}

fn validate_status(service: Cursor) {
    finalizer_domains(service);
    let balancer = service.field("status").field("loadBalancer");
    let entries = balancer.field("ingress");
    if !Traits(service.field("spec").value()).is_load_balancer() && entries.is_set() && service.holds(&STATUS_TYPE) {
        return entries.rule(&STATUS_TYPE, |it| it.forbidden("must be empty unless `spec.type` is LoadBalancer"));
    }
    load_balancer::built_in_addresses(balancer);
    entries.items().for_each(|entry| entry.rule(&IP_MODE, ip_mode));
}

fn ip_mode(entry: Cursor) {
    let mode = entry.field("ipMode");
    match (entry.has("ip"), mode.is_set()) {
        (true, true) => _ = mode.one_of(&["Proxy", "VIP"]),
        (true, false) if entry.is_on(&LoadBalancerIPMode) => mode.missing("is required next to `ip`"),
        (false, true) => mode.forbidden("must not be set without `ip`"),
        _ => {}
    }
}

/// Whether a value stands for an address or a node port that the cluster chooses.
pub fn is_allocation_stand_in(value: &Value) -> bool {
    let ports = node_ports::STAND_IN - i64::from(u16::MAX)..=node_ports::STAND_IN;
    cluster_ips::STAND_INS.contains(&value.str()) || ports.contains(&value.int())
}
