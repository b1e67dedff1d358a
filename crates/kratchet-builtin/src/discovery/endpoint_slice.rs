use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN, LABEL_VALUE, QUALIFIED_NAME};
use kratchet_core::net::parse_ip;
use kratchet_core::{Cluster, Cursor, Format, Reason, Unique, Write};
use kratchet_syntax::Value;

use crate::Kind;
use crate::shared::ip::{self, PROTOCOLS};
use crate::shared::metadata::metadata;

kratchet_core::rules! {
    /// An EndpointSlice has addresses of its `addressType`, which never changes, and ports with names of their own.
    ENDPOINT_SLICE = "endpoint-slice";
    /// The endpoints of an EndpointSlice are valid, or all of them are as they were.
    KEPT_ENDPOINTS = "endpoint-slice-kept-endpoints".since(33).forgive(Unchanged).loosens();
    /// An IPv6 address in an EndpointSlice is canonical, and a wrong family is reported at the list of addresses.
    CANONICAL_IPV6 = "endpoint-slice-ipv6".since(33);
    /// The address type `FQDN` is deprecated.
    FQDN = "endpoint-slice-fqdn".since(27).warning();
}

pub(super) static KIND: Kind = Kind::new("discovery.k8s.io/v1", "EndpointSlice", &ENDPOINT_SLICE, validate)
    .defaults(defaults)
    .prepare(prepare)
    .counts_generations();

static FULL_DOMAIN: Format = Format {
    description: "a lower-case DNS name of two or more parts, each of at most 63 characters",
    test: |text| {
        let name = text.strip_suffix('.').unwrap_or(text);
        name.len() <= 253 && name.contains('.') && name.split('.').all(|label| DNS_LABEL.accepts(label))
    },
};

fn defaults(slice: &mut Value, _: &Cluster) {
    for port in slice.items_mut("ports") {
        port.default("name", "");
        port.default("protocol", "TCP");
    }
}

/// `deprecatedTopology` cannot be written, and survives only while no endpoint changes.
fn prepare(slice: &mut Value, write: Write) {
    if write.old.is_none_or(|old| old.get("endpoints") != slice.get("endpoints")) {
        slice.items_mut("endpoints").iter_mut().for_each(|endpoint| drop(endpoint.remove("deprecatedTopology")));
    }
}

fn validate(slice: Cursor) {
    metadata(slice, &DNS_SUBDOMAIN);
    let address_type = slice.field("addressType");
    address_type.required_one_of(&["FQDN", "IPv4", "IPv6"]);
    address_type.immutable();
    if address_type.str() == "FQDN" && slice.is_create() {
        address_type.rule(&FQDN, |it| it.warn("is deprecated; use IPv4 or IPv6"));
    }
    ports(slice.field("ports"));
    slice.field("endpoints").forgiving(&KEPT_ENDPOINTS, |endpoints| {
        if endpoints.max_items(1000) {
            endpoints.items().for_each(|it| endpoint(it, address_type.str()));
        }
    });
}

fn ports(ports: Cursor) {
    if !ports.max_items(20_000) {
        return;
    }
    let mut names = Unique::new();
    for port in ports.items() {
        let name = port.field("name");
        if !name.is_empty() {
            name.check(&DNS_LABEL);
        }
        names.check(name, name.str());
        port.field("protocol").one_of(PROTOCOLS);
        port.field("appProtocol").check_if_set(&QUALIFIED_NAME);
    }
}

fn endpoint(endpoint: Cursor, address_type: &str) {
    let addresses = endpoint.field("addresses");
    addresses.required();
    addresses.max_items(100);
    for address in addresses.items() {
        match address_type {
            "FQDN" => _ = address.required_as(&FULL_DOMAIN),
            "IPv4" | "IPv6" => ip_address(address, address_type),
            _ => {}
        }
        ip::warn_of_odd_ip(address);
    }
    endpoint.field("nodeName").check_if_set(&DNS_SUBDOMAIN);
    endpoint.field("hostname").check_if_set(&DNS_LABEL);
    if let Some(hints) = endpoint.optional("hints")
        && hinted_names(hints.field("forZones"), &LABEL_VALUE)
    {
        hinted_names(hints.field("forNodes"), &DNS_SUBDOMAIN);
    }
}

fn ip_address(address: Cursor, family: &str) {
    let is_readable = address.passes(|it| match family {
        "IPv6" if it.holds(&CANONICAL_IPV6) => it.rule(&CANONICAL_IPV6, ip::canonical_ip),
        _ => ip::legacy_ip(it),
    });
    if !is_readable {
        return;
    }
    if parse_ip(address.str()).is_some_and(|parsed| parsed.is_ipv4() != (family == "IPv4")) {
        let place = if address.holds(&CANONICAL_IPV6) { address.unspelled() } else { address };
        place.fail_with_value(Reason::Invalid, format_args!("must be an {family} address, as `addressType` says"));
    }
    ip::routable_ip(address);
}

/// Tells whether the list was short enough to be looked at.
fn hinted_names(hints: Cursor, format: &Format) -> bool {
    if !hints.max_items(8) {
        return false;
    }
    let mut seen = Unique::new();
    for name in hints.items().map(|hint| hint.field("name")) {
        name.check(format);
        seen.check(name, name.str());
    }
    true
}
