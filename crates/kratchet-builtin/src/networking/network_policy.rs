use kratchet_catalog::gates::NetworkPolicyStatus;
use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::selector::{self, SELECTOR_VALUES, label_selector_with};
use kratchet_core::{Cluster, Cursor, Rule, Unique};
use kratchet_syntax::Value;

use crate::Kind;
use crate::shared::conditions::conditions;
use crate::shared::ip::{self, Network, PROTOCOLS, port_number, port_number_or_name};
use crate::shared::metadata::{finalizer_domains, metadata};

kratchet_core::rules! {
    /// A NetworkPolicy has valid ports and policy types, and each peer is either an IP block or selectors.
    NETWORK_POLICY = "network-policy";
    /// The values in a NetworkPolicy's selectors are label values. All are forgiven if the old `podSelector` has a bad one.
    POD_SELECTOR_VALUES = "network-policy-selector-values".since(26).forgive(OldViolates);
    /// An IP block has a CIDR range, and each exception is a smaller range inside it.
    IP_BLOCK = "network-policy-ip-block";
    /// The exceptions of an IP block are checked only up to the first that is no CIDR range.
    FIRST_BAD_EXCEPTION = "network-policy-first-bad-exception".until(29).restates();
    /// A range in an IP block is valid, unless the old NetworkPolicy has it in any block.
    KEPT_RANGE = "network-policy-kept-range".since(36).forgive(Unchanged).loosens();
    /// The name and `generateName` of a NetworkPolicy are checked on updates too.
    NAME_ON_UPDATE = "network-policy-name-on-update".until(35);
}

pub(super) static KIND: Kind = Kind::new("networking.k8s.io/v1", "NetworkPolicy", &NETWORK_POLICY, validate)
    .status(validate_status)
    .defaults(defaults)
    .counts_generations();

/// Each list of rules, with the field that holds a rule's peers.
const DIRECTIONS: [(&str, &str); 2] = [("ingress", "from"), ("egress", "to")];

fn defaults(policy: &mut Value, _: &Cluster) {
    let spec = policy.child("spec");
    for (direction, _) in DIRECTIONS {
        let ports = spec.items_mut(direction).iter_mut().flat_map(|rule| rule.items_mut("ports"));
        ports.for_each(|port| port.default("protocol", "TCP"));
    }
    if !spec.has("policyTypes") {
        spec.push("policyTypes", "Ingress");
        if spec.has("egress") {
            spec.push("policyTypes", "Egress");
        }
    }
}

/// What the old policy lets a new one get away with.
struct Leeway<'a> {
    selector_values: &'static Rule,
    ranges: Unique<&'a Value>,
}

impl<'a> Leeway<'a> {
    fn of(old_spec: &'a Value) -> Self {
        let is_broken = selector::matches(old_spec.get("podSelector"), Value::absent()).is_none();
        let peers = DIRECTIONS.into_iter().flat_map(|(direction, peers)| {
            old_spec.get(direction).items().iter().flat_map(move |rule| rule.get(peers).items())
        });
        let blocks = peers.map(|peer| peer.get("ipBlock"));
        Self {
            selector_values: if is_broken { &POD_SELECTOR_VALUES } else { &SELECTOR_VALUES },
            ranges: blocks.flat_map(|block| block.get("except").items().iter().chain([block.get("cidr")])).collect(),
        }
    }
}

fn validate(policy: Cursor) {
    if policy.is_create() || policy.holds(&NAME_ON_UPDATE) {
        metadata(policy, &DNS_SUBDOMAIN);
    } else {
        finalizer_domains(policy);
    }
    let spec = policy.field("spec");
    let leeway = Leeway::of(spec.old_value());
    label_selector_with(spec.field("podSelector"), &POD_SELECTOR_VALUES);
    for (direction, peers) in DIRECTIONS {
        for rule in spec.field(direction).items() {
            rule.field("ports").items().for_each(port);
            rule.field(peers).items().for_each(|it| peer(it, &leeway));
        }
    }
    let types = spec.field("policyTypes");
    if types.len() > 2 {
        types.invalid("must have at most two entries, \"Ingress\" and \"Egress\"");
    } else {
        types.items().for_each(|it| _ = it.one_of(&["Ingress", "Egress"]));
    }
}

fn port(entry: Cursor) {
    entry.field("protocol").one_of(PROTOCOLS);
    let port = entry.field("port");
    if port.is_set() {
        port_number_or_name(port);
    }
    match (entry.optional("endPort"), port.value().as_int()) {
        (Some(end), None) => end.invalid("must not be set unless `port` is a number"),
        (Some(end), Some(start)) if end.int() < start => end.invalid("must not be less than `port`"),
        (Some(end), Some(_)) => _ = port_number(end),
        (None, _) => {}
    }
}

fn peer<'a>(peer: Cursor<'a>, leeway: &Leeway<'a>) {
    let mut has_selector = false;
    for (_, selector) in peer.set_fields(&["podSelector", "namespaceSelector"]) {
        label_selector_with(selector, leeway.selector_values);
        has_selector = true;
    }
    match peer.optional("ipBlock") {
        Some(block) => {
            block.rule(&IP_BLOCK, |block| ip_block(block, leeway));
            if has_selector {
                peer.forbidden("must not have a selector next to `ipBlock`; make them two entries");
            }
        }
        None if !has_selector => peer.missing("needs an `ipBlock`, a `podSelector` or a `namespaceSelector`"),
        None => {}
    }
}

fn ip_block<'a>(block: Cursor<'a>, leeway: &Leeway<'a>) {
    let cidr = block.field("cidr");
    let Some(whole) = cidr.required().then(|| range(cidr, leeway)).flatten() else { return };
    for exception in block.field("except").items() {
        match range(exception, leeway) {
            Some(part) if whole.contains(part.address) && written_length(exception) > written_length(cidr) => {}
            Some(_) => exception.invalid(format_args!("must be a smaller range inside {whole}")),
            None if exception.holds(&FIRST_BAD_EXCEPTION) => return,
            None => {}
        }
    }
}

/// The server compares prefix lengths as they are written, also for IPv4 inside IPv6.
fn written_length(range: Cursor) -> Option<u8> {
    kratchet_core::net::parse_cidr(range.str()).map(|(_, length)| length)
}

fn range<'a>(range: Cursor<'a>, leeway: &Leeway<'a>) -> Option<Network> {
    let is_kept = leeway.ranges.contains(&range.value());
    ip::ratcheted_cidr(if is_kept { range.with_old(range.value()) } else { range }, &KEPT_RANGE);
    ip::warn_of_odd_cidr(range);
    Network::parse(range.str())
}

fn validate_status(policy: Cursor) {
    if policy.is_on(&NetworkPolicyStatus) {
        conditions(policy.member("status").member("conditions"));
    }
}
