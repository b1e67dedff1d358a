//! What the server accepts in a Service, but warns of.

use kratchet_core::Cursor;
use kratchet_core::net::parse_ip;

use super::Traits;
use super::traffic::{TOPOLOGY_HINTS, TOPOLOGY_MODE};
use crate::shared::ip::{cidr_spelling, ip_spelling};

kratchet_core::rules! {
    /// The addresses and ranges of a Service are spelled in the one way that all programs read alike.
    SPELLING = "service-ip-spelling".since(27).warning();
    /// `loadBalancerIP` is an IP address. The server only warns of one that is not, and not in all releases.
    LOAD_BALANCER_IP = "service-load-balancer-ip".since(27).until(32).warning();
    /// The annotation `service.kubernetes.io/topology-aware-hints` is deprecated.
    HINTS_ANNOTATION = "service-topology-hints".since(27).warning();
    /// `externalName` has no effect unless the type is ExternalName, and `externalIPs` have none if it is.
    IGNORED_BY_TYPE = "service-ignored-by-type".since(28).warning();
    /// `loadBalancerIP`, `externalIPs` and session affinity have no effect on a headless Service.
    IGNORED_IF_HEADLESS = "service-ignored-if-headless".since(34).warning();
    /// The traffic distribution `PreferClose` is deprecated.
    PREFER_CLOSE = "service-prefer-close".since(35).warning();
    /// `externalIPs` is deprecated.
    EXTERNAL_IPS = "service-external-ips-deprecated".since(36).warning();
}

pub(super) fn warn(service: Cursor) {
    let spec = service.field("spec");
    let traits = Traits(spec.value());
    if let Some(hints) = service.field("metadata").field("annotations").key(TOPOLOGY_HINTS).if_set() {
        hints.rule(&HINTS_ANNOTATION, |it| it.warn(format_args!("is deprecated; use {TOPOLOGY_MODE}")));
    }
    spec.rule(&SPELLING, spellings);
    if let Some(address) = spec.optional("loadBalancerIP").filter(|it| parse_ip(it.str()).is_none()) {
        address.rule(&LOAD_BALANCER_IP, |it| it.warn("should be an IP address"));
    }
    if let Some(ignored) = spec.optional(if traits.has_cluster_ip() { "externalName" } else { "externalIPs" }) {
        let service_type = spec.field("type").str();
        ignored.rule(&IGNORED_BY_TYPE, |it| it.warn(format_args!("has no effect with the type {service_type}")));
    }
    if traits.is_headless() {
        spec.rule(&IGNORED_IF_HEADLESS, ignored_if_headless);
    } else if let Some(addresses) = spec.optional("externalIPs").filter(|_| traits.has_cluster_ip()) {
        addresses.rule(&EXTERNAL_IPS, |it| it.warn("is deprecated, and some clusters ignore it"));
    }
    if let Some(distribution) = spec.optional("trafficDistribution").filter(|it| it.str() == "PreferClose") {
        distribution.rule(&PREFER_CLOSE, |it| it.warn("is deprecated; PreferSameZone means the same"));
    }
}

fn spellings(spec: Cursor) {
    spec.field("clusterIPs").items().chain(spec.field("externalIPs").items()).for_each(ip_spelling);
    spec.optional("loadBalancerIP").into_iter().for_each(ip_spelling);
    spec.field("loadBalancerSourceRanges").items().for_each(cidr_spelling);
}

fn ignored_if_headless(spec: Cursor) {
    let affinity = spec.optional("sessionAffinity").filter(|it| it.str() != "None");
    for field in spec.set_fields(&["loadBalancerIP", "externalIPs"]).map(|(_, field)| field).chain(affinity) {
        field.warn("has no effect on a headless Service");
    }
}
