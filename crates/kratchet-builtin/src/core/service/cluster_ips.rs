//! The cluster IPs of a Service and their IP families.

use kratchet_core::net::parse_ip;
use kratchet_core::{Cursor, Reason, Unique};
use kratchet_syntax::Value;

use super::Traits;
use crate::shared::ip::{LISTED_IP, ratcheted_ip};

kratchet_core::rules! {
    /// `clusterIPs` starts with `clusterIP`, and is `None` or one address for each entry of `ipFamilies`.
    CLUSTER_IPS = "service-cluster-ips";
    /// `ipFamilies` names each family at most once, and as many as `ipFamilyPolicy` allows.
    IP_FAMILIES = "service-ip-families";
    /// The cluster IPs of a Service and its first IP family never change, except by way of the type ExternalName.
    CLUSTER_IP_CHANGE = "service-cluster-ip-change";
    /// A Service needs IPv6, which a cluster with the usual flags lacks.
    NEEDS_IPV6 = "service-needs-ipv6".warning();
}

/// What stands for the address of each family that the cluster gave an old manifest. Nobody assigns or writes these.
pub(super) const STAND_INS: [&str; 2] = ["0.47.113.201", "::2f:71c9"];

pub(super) fn family_of(address: &Value) -> Option<&'static str> {
    parse_ip(address.str()).map(|address| if address.is_ipv4() { "IPv4" } else { "IPv6" })
}

/// The family at this place, as it is declared or else as the address there shows.
pub(super) fn family_at(spec: &Value, index: usize) -> Option<&str> {
    let declared = spec.get("ipFamilies").items().get(index).map(Value::str);
    declared.or_else(|| family_of(spec.get("clusterIPs").items().get(index)?))
}

fn is_single_stack(spec: &Value) -> bool {
    spec.get("ipFamilyPolicy").str() == "SingleStack"
}

pub(super) fn prepare_create(spec: &mut Value) {
    if !spec.has("clusterIPs") {
        list_cluster_ip(spec);
    }
    if Traits(spec).has_cluster_ip() {
        default_policy(spec);
    }
}

pub(super) fn prepare_update(spec: &mut Value, old: &Value) {
    let keeps_addresses = Traits(old).has_cluster_ip() && Traits(spec).has_cluster_ip();
    if keeps_addresses && !spec.has("clusterIP") {
        spec.copy_field("clusterIP", old);
    }
    let is_same_address = spec.get("clusterIP") == old.get("clusterIP");
    if !spec.has("clusterIPs") && (keeps_addresses || is_same_address) {
        spec.copy_field("clusterIPs", old);
    }
    // A client that knows only the single field means the list too.
    if spec.get("clusterIPs") == old.get("clusterIPs") && !(is_same_address && spec.has("clusterIPs")) {
        list_cluster_ip(spec);
    }
    if !Traits(spec).has_cluster_ip() {
        return;
    }
    if !spec.has("ipFamilyPolicy") {
        spec.copy_field("ipFamilyPolicy", old);
    }
    default_policy(spec);
    for name in ["clusterIPs", "ipFamilies"] {
        if is_single_stack(spec)
            && spec.get(name) == old.get(name)
            && let Some(list) = spec.get_mut(name).and_then(Value::as_list_mut)
        {
            list.truncate(1);
        }
    }
}

fn list_cluster_ip(spec: &mut Value) {
    spec.remove("clusterIPs");
    if let Some(address) = spec.get("clusterIP").if_set() {
        let mut list = Value::from(vec![address.clone()]);
        list.position = address.position;
        spec.set("clusterIPs", list);
    }
}

fn default_policy(spec: &mut Value) {
    let policy = if Traits(spec).is_headless_without_selector() { "RequireDualStack" } else { "SingleStack" };
    spec.default("ipFamilyPolicy", policy);
}

/// Completes an old manifest as a cluster would whose first family is IPv4, with a second family only if required.
pub(super) fn allocate(spec: &mut Value) {
    if !Traits(spec).has_cluster_ip() {
        return;
    }
    let first = family_at(spec, 0).unwrap_or("IPv4");
    let families = if first == "IPv6" { ["IPv6", "IPv4"] } else { ["IPv4", "IPv6"] };
    let has_both = family_at(spec, 1).is_some()
        || spec.get("ipFamilyPolicy").str() == "RequireDualStack"
        || (Traits(spec).is_headless_without_selector() && !is_single_stack(spec));
    for (index, family) in families.into_iter().enumerate().take(1 + usize::from(has_both)) {
        if spec.get("ipFamilies").len() == index {
            spec.push("ipFamilies", family);
        }
        if spec.get("clusterIPs").len() == index && !Traits(spec).is_headless() {
            let stand_in = STAND_INS[usize::from(family == "IPv6")];
            spec.default("clusterIP", stand_in);
            spec.push("clusterIPs", stand_in);
        }
    }
}

/// What must hold for the server to assign addresses.
pub(super) fn assignment(spec: Cursor) {
    if Traits(spec.value()).has_cluster_ip() {
        spec.rule(&IP_FAMILIES, families);
        spec.rule(&CLUSTER_IPS, addresses);
        if spec.is_clean() {
            spec.rule(&IP_FAMILIES, policy_suits_lists);
        }
    }
}

fn families(spec: Cursor) {
    let mut seen = Unique::new();
    for family in spec.field("ipFamilies").items() {
        family.one_of(&["IPv4", "IPv6"]);
        seen.check(family, family.str());
    }
    spec.field("ipFamilyPolicy").one_of(&["PreferDualStack", "RequireDualStack", "SingleStack"]);
}

fn addresses(spec: Cursor) {
    let list = spec.field("clusterIPs");
    if list.item(0).str() != spec.field("clusterIP").str() || list.is_set() != spec.has("clusterIP") {
        list.invalid("must start with the value of `clusterIP`; set both fields or only `clusterIP`");
    }
    if list.len() > 2 {
        list.invalid("must have at most one address for each IP family");
    }
    if !list.passes(each_address) {
        return;
    }
    if matches!(list.value().items(), [first, second] if family_of(first) == family_of(second)) {
        list.invalid("must have at most one address for each IP family");
    }
    for (address, family) in list.items().zip(spec.field("ipFamilies").items()) {
        let is_known = matches!(family.str(), "IPv4" | "IPv6");
        if is_known && family_of(address.value()).is_some_and(|its| its != family.str()) {
            address.fail(Reason::Invalid, format_args!("must be an {} address, as `ipFamilies` says", family.str()));
        }
    }
}

fn each_address(list: Cursor) {
    let is_headless = list.item(0).str() == "None";
    if is_headless && list.len() > 1 {
        list.invalid("must have nothing after \"None\"");
    }
    list.items().skip(is_headless.into()).for_each(|address| ratcheted_ip(address, &LISTED_IP));
}

fn policy_suits_lists(spec: Cursor) {
    let policy = spec.field("ipFamilyPolicy");
    for name in ["clusterIPs", "ipFamilies"] {
        let list = spec.field(name);
        if is_single_stack(spec.value()) && list.len() == 2 {
            policy.invalid(format_args!("must be PreferDualStack or RequireDualStack when `{name}` has two entries"));
        } else if !is_single_stack(spec.value()) && list.is_set() && list.len() < list.old_value().len() {
            policy.fail_difference(
                Reason::Invalid,
                format_args!("must be SingleStack to give up the second entry of `{name}`"),
                None,
            );
        }
    }
}

/// What the server checks after it has assigned addresses.
pub(super) fn check(spec: Cursor) {
    let (new, old) = (Traits(spec.value()), Traits(spec.old_value()));
    if new.is_headless() && new.has_node_ports() {
        let address = spec.field("clusterIPs").item(0);
        address.rule(&CLUSTER_IPS, |it| it.invalid("must not be \"None\" for the types NodePort and LoadBalancer"));
    }
    if spec.is_update() && old.has_cluster_ip() {
        spec.rule(&CLUSTER_IP_CHANGE, unchanged);
    }
    if !new.is_headless_without_selector() && spec.is_create() {
        spec.rule(&NEEDS_IPV6, warn_of_ipv6);
    }
}

fn unchanged(spec: Cursor) {
    let list = spec.field("clusterIPs");
    let compared = if list.len() == list.old_value().len() { list.len() } else { 1 };
    for address in list.items().take(compared).filter(|it| it.old_value().is_set() && it.is_changed()) {
        if STAND_INS.contains(&address.old_value().str()) {
            let message = "cannot be changed after creation, when the cluster chose an address for this Service";
            address.fail_difference(Reason::Invalid, message, None);
        } else {
            address.immutable();
        }
    }
    if let (Some(old), Some(new)) = (family_at(spec.old_value(), 0), family_at(spec.value(), 0))
        && old != new
        && !Traits(spec.value()).is_headless()
        && !Traits(spec.old_value()).is_headless()
    {
        let message = format_args!("cannot be changed after creation, and was {old}");
        spec.field("ipFamilies").item(0).fail_difference(Reason::Invalid, message, None);
    }
}

fn warn_of_ipv6(spec: Cursor) {
    let policy = spec.field("ipFamilyPolicy");
    if policy.str() == "RequireDualStack" {
        policy.warn("is refused unless the cluster has both IPv4 and IPv6; PreferDualStack works on any cluster");
    } else if (0..2).any(|index| family_at(spec.value(), index) == Some("IPv6")) {
        let list = spec.optional("ipFamilies").unwrap_or(spec.field("clusterIPs"));
        list.warn("is refused unless the cluster has IPv6");
    }
}
