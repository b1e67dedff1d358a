//! Who may reach a Service, and how its traffic is routed.

use kratchet_catalog::gates::PreferSameTrafficDistribution;
use kratchet_core::formats::QUALIFIED_NAME;
use kratchet_core::{Cluster, Cursor, Reason};
use kratchet_syntax::Value;

use super::Traits;
use crate::shared::ip::{self, LISTED_IP};

kratchet_core::rules! {
    /// The policies for a Service's traffic and sessions have known values, and suit its type.
    TRAFFIC = "service-traffic";
    /// A ClusterIP Service with `externalIPs` has an `externalTrafficPolicy` too.
    EXTERNAL_IPS_POLICY = "service-external-ips-policy".since(29).loosens();
    /// The `externalIPs` of a Service are addresses that other machines can reach.
    EXTERNAL_IPS = "service-external-ips";
    /// `trafficDistribution` can only be `PreferClose`.
    ONLY_PREFER_CLOSE = "service-only-prefer-close".without_gate(&PreferSameTrafficDistribution);
    /// The annotations `topology-mode` and `topology-aware-hints` agree if a Service has both.
    TOPOLOGY_ANNOTATIONS = "service-topology-annotations".since(27);
    /// Only a LoadBalancer has a class, source ranges or `allocateLoadBalancerNodePorts`, and its class never changes.
    LOAD_BALANCER = "service-load-balancer";
    /// A fault in `loadBalancerSourceRanges` is reported at its index, and not at the list.
    INDEXED_SOURCE_RANGES = "service-source-range-index".since(30).restates();
    /// The annotation `load-balancer-source-ranges` is a list of CIDR ranges with commas between them.
    SOURCE_RANGES_ANNOTATION = "service-source-ranges-annotation".since(33).forgive(Unchanged).loosens();
}

pub(super) const TOPOLOGY_HINTS: &str = "service.kubernetes.io/topology-aware-hints";
pub(super) const TOPOLOGY_MODE: &str = "service.kubernetes.io/topology-mode";
const SOURCE_RANGES: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";

const ONLY_LOAD_BALANCER: &str = "must not be set unless the type is LoadBalancer";

pub(super) fn is_reached_from_outside(spec: &Value, cluster: &Cluster) -> bool {
    let has_external_ips = Traits(spec).is("ClusterIP") && spec.has("externalIPs");
    Traits(spec).has_node_ports() || (has_external_ips && EXTERNAL_IPS_POLICY.holds(cluster))
}

pub(super) fn check(service: Cursor) {
    let (spec, annotations) = (service.field("spec"), service.field("metadata").field("annotations"));
    spec.rule(&TRAFFIC, policies);
    spec.field("externalIPs").rule(&EXTERNAL_IPS, external_ips);
    spec.rule(&LOAD_BALANCER, |spec| load_balancer(spec, annotations));
    annotations.rule(&TOPOLOGY_ANNOTATIONS, topology_annotations);
}

fn policies(spec: Cursor) {
    spec.field("sessionAffinity").one_of(&["ClientIP", "None"]);
    if spec.field("sessionAffinity").str() == "ClientIP" {
        spec.field("sessionAffinityConfig").field("clientIP").field("timeoutSeconds").in_range(1..=24 * 60 * 60);
    }
    match spec.optional("externalTrafficPolicy") {
        Some(policy) if is_reached_from_outside(spec.value(), spec.cluster()) => {
            _ = policy.one_of(&["Cluster", "Local"])
        }
        Some(policy) => policy.invalid("must not be set unless the Service is reached from outside the cluster"),
        None => {}
    }
    spec.field("internalTrafficPolicy").one_of_if_set(&["Cluster", "Local"]);
    match spec.optional("trafficDistribution") {
        Some(it) if it.holds(&ONLY_PREFER_CLOSE) => it.rule(&ONLY_PREFER_CLOSE, |it| _ = it.one_of(&["PreferClose"])),
        Some(it) => _ = it.one_of(&["PreferClose", "PreferSameZone", "PreferSameNode"]),
        None => {}
    }
}

fn external_ips(list: Cursor) {
    for address in list.items() {
        if address.passes(|it| ip::ratcheted_ip(it, &LISTED_IP)) {
            ip::routable_ip(address);
        }
    }
}

fn topology_annotations(annotations: Cursor) {
    let (mode, hints) = (annotations.key(TOPOLOGY_MODE), annotations.key(TOPOLOGY_HINTS));
    if mode.is_set() && hints.is_set() && mode.value() != hints.value() {
        mode.invalid(format_args!("must equal the annotation {TOPOLOGY_HINTS}; better remove that one"));
    }
}

fn load_balancer(spec: Cursor, annotations: Cursor) {
    let class = spec.field("loadBalancerClass");
    let listed = spec.optional("loadBalancerSourceRanges").map(|it| it.spelled("LoadBalancerSourceRanges"));
    let ranges = listed.unwrap_or(annotations.key(SOURCE_RANGES));
    if Traits(spec.value()).is_load_balancer() {
        class.check_if_set(&QUALIFIED_NAME);
        if Traits(spec.old_value()).is_load_balancer() && class.is_changed() {
            class.fail_change(Reason::Invalid, "cannot be changed while the Service stays a LoadBalancer");
        }
    } else {
        for field in [class, ranges, spec.field("allocateLoadBalancerNodePorts")] {
            field.forbidden_if_set(ONLY_LOAD_BALANCER);
        }
    }
    if listed.is_none() {
        return ranges.forgiving(&SOURCE_RANGES_ANNOTATION, annotated_source_ranges);
    }
    for range in ranges.items() {
        ip::ratcheted_cidr(if range.holds(&INDEXED_SOURCE_RANGES) { range } else { range.unspelled() }, &LISTED_IP);
    }
}

fn annotated_source_ranges(annotation: Cursor) {
    if !annotation.str().trim().is_empty() {
        annotation.str().split(',').for_each(|range| ip::legacy_cidr(annotation.with_value(&range.trim().into())));
    }
}
