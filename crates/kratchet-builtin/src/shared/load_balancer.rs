//! The `status.loadBalancer` of a Service, an Ingress or a custom resource like them.

use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::net::parse_ip;
use kratchet_core::{Cursor, Rule};

use super::ip::{self, LISTED_IP};

/// Each entry's `ip`, in any spelling and under the given rule, and its `hostname`, which is never forgiven.
pub fn addresses(load_balancer: Cursor, ip_rule: &'static Rule) {
    for entry in load_balancer.field("ingress").items() {
        if let Some(address) = entry.optional("ip").filter(|address| !address.is_empty()) {
            address.forgiving(ip_rule, |it| _ = ip::lenient_ip(it));
        }
        if let Some(name) = entry.optional("hostname").filter(|name| !name.is_empty())
            && is_no_ip(name)
        {
            name.check(&DNS_SUBDOMAIN);
        }
    }
}

/// [`addresses`], with what the built-in kinds ask of an address's spelling.
pub(crate) fn built_in_addresses(load_balancer: Cursor) {
    addresses(load_balancer, &LISTED_IP);
    for address in load_balancer.field("ingress").items().filter_map(|entry| entry.optional("ip")) {
        if parse_ip(address.str()).is_some() {
            ip::ratcheted_ip(address, &LISTED_IP);
            ip::warn_of_odd_ip(address);
        }
    }
}

/// A host must not be an IP address, though that has the form of a DNS name. Tells whether it passed.
pub(super) fn is_no_ip(host: Cursor) -> bool {
    let is_ip = parse_ip(host.str()).is_some();
    if is_ip {
        host.invalid("must be a DNS name and not an IP address");
    }
    !is_ip
}
