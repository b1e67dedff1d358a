use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN, QUALIFIED_NAME};
use kratchet_core::{Cluster, Cursor};
use kratchet_syntax::Value;

use crate::Kind;
use crate::shared::ip::{self, PROTOCOLS};
use crate::shared::metadata::metadata;

kratchet_core::rules! {
    /// Each subset of an Endpoints has addresses that other machines can reach, and valid ports.
    ENDPOINTS = "endpoints";
    /// The subsets of an Endpoints are valid, or all of them are as they were.
    KEPT_SUBSETS = "endpoints-kept-subsets".since(33).forgive(Unchanged).loosens();
}

pub(super) static KIND: Kind = Kind::new("v1", "Endpoints", &ENDPOINTS, validate).defaults(defaults);

fn defaults(endpoints: &mut Value, _: &Cluster) {
    let ports = endpoints.items_mut("subsets").iter_mut().flat_map(|subset| subset.items_mut("ports"));
    ports.for_each(|port| port.default("protocol", "TCP"));
}

fn validate(endpoints: Cursor) {
    metadata(endpoints, &DNS_SUBDOMAIN);
    endpoints.field("subsets").forgiving(&KEPT_SUBSETS, |subsets| subsets.items().for_each(subset));
}

fn subset(subset: Cursor) {
    let (ready, not_ready) = (subset.field("addresses"), subset.field("notReadyAddresses"));
    if ready.is_empty() && not_ready.is_empty() {
        subset.missing("needs `addresses` or `notReadyAddresses`");
    }
    ready.items().chain(not_ready.items()).for_each(address);
    let ports = subset.field("ports");
    for port in ports.items() {
        if ports.len() > 1 && !port.has("name") {
            port.field("name").missing("is required when there is more than one port");
        }
        port.field("name").check_if_set(&DNS_LABEL);
        ip::port_number(port.field("port"));
        port.field("protocol").one_of(PROTOCOLS);
        port.field("appProtocol").check_if_set(&QUALIFIED_NAME);
    }
}

fn address(entry: Cursor) {
    let address = entry.field("ip");
    ip::legacy_ip(address);
    ip::routable_ip(address);
    ip::warn_of_odd_ip(address);
    entry.field("hostname").check_if_set(&DNS_LABEL);
    entry.field("nodeName").check_if_set(&DNS_SUBDOMAIN);
}
