//! Writes to a Pod's `/status`.

use kratchet_catalog::gates::ClearingNominatedNodeNameAfterBinding;
use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN, QUALIFIED_NAME};
use kratchet_core::net::parse_ip;
use kratchet_core::{Cursor, Reason, Unique};
use kratchet_syntax::Value;
use rustc_hash::FxHashMap;

use super::{annotations, container_status, eras, items_of};
use crate::core::claim::volume_health;
use crate::shared::ip::{LISTED_IP, ratcheted_ip, warn_of_odd_ip};
use crate::shared::metadata::finalizer_domains;
use crate::shared::resources::is_native;

kratchet_core::rules! {
    /// In a Pod's status the type of a condition is a qualified name, no generation is negative, and a newly nominated
    /// node has a valid name.
    POD_STATUS = "pod-status";
    /// A Pod that is bound to a node gets no new nominated node.
    NOMINATION = "pod-status-nomination".with_gate(&ClearingNominatedNodeNameAfterBinding);
    /// A Pod's `qosClass` does not change.
    QOS_CLASS = "pod-status-qos".since(32);
    /// A Pod and its host each have at most one address of each IP family, and `hostIPs` starts with `hostIP`.
    ADDRESSES = "pod-status-addresses";
    /// No address is in `podIPs` or in `hostIPs` twice.
    REPEATED_ADDRESS = "pod-status-address-repeated".until(32);
    /// The status of a resource claim is about a claim of the Pod, and appears once.
    CLAIM_STATUS = "pod-status-claims".since(28).new_field();
    /// The claim for extended resources has a valid name, and maps only what the Pod's containers request.
    EXTENDED_CLAIM = "pod-status-extended-claim".since(34).new_field();
    /// A resource of a container maps to only one request of the claim for extended resources.
    ONE_REQUEST = "pod-status-extended-claim-one-request".since(34).until(34).new_field();
    /// What a claim takes from the node's allocatable resources is recorded for a claim of the Pod, with its containers
    /// and amounts.
    NODE_ALLOCATABLE = "pod-status-node-allocatable".since(36).until(36).new_field();
    /// Like `pod-status-node-allocatable`, with the amounts in `mapping` and `overhead`, and each claim once.
    NODE_ALLOCATABLE_MAPPED = "pod-status-node-allocatable-mapped".since(37).restates();
    /// The health of a volume is reported once, for a volume of the Pod, with at most 16 complete conditions.
    VOLUME_HEALTH = "pod-status-volume-health".since(37).new_field();
}

pub(super) fn validate(pod: Cursor) {
    let (pod_annotations, spec) = (pod.field("metadata").field("annotations"), pod.field("spec"));
    finalizer_domains(pod);
    annotations::annotations(pod_annotations, spec);
    annotations::update(pod_annotations);
    pod.field("status").rule(&POD_STATUS, |status| {
        conditions(status);
        nominated_node(status.field("nominatedNodeName"), spec.value());
        status.field("observedGeneration").non_negative();
        status.field("qosClass").rule(&QOS_CLASS, |it| _ = it.immutable());
        status.rule(&ADDRESSES, addresses);
        container_status::container_statuses(status, spec.value());
        status.field("resourceClaimStatuses").rule(&CLAIM_STATUS, |it| claim_statuses(it, spec.value()));
        if let Some(claim) = status.optional("extendedResourceClaimStatus") {
            claim.rule(&EXTENDED_CLAIM, |it| extended_claim(it, spec.value()));
        }
        for rule in [&NODE_ALLOCATABLE, &NODE_ALLOCATABLE_MAPPED] {
            status.rule(rule, |it| node_allocatable(it, spec.value()));
        }
        status.field("volumeHealth").rule(&VOLUME_HEALTH, |it| volumes(it, spec.value()));
    });
}

fn conditions(status: Cursor) {
    let is_misplaced = eras::CONDITIONS_UNDER_METADATA.contains(status.cluster().release);
    for condition in items_of(if is_misplaced { status.spelled("metadata") } else { status }, "conditions") {
        condition.field("observedGeneration").non_negative();
        condition.field("type").spelled("Type").check(&QUALIFIED_NAME);
    }
}

fn nominated_node(name: Cursor, spec: &Value) {
    if name.is_set() && name.is_changed() {
        name.check(&DNS_SUBDOMAIN);
        if spec.has("nodeName") {
            name.rule(&NOMINATION, |it| it.forbidden("cannot be set on a pod that is bound to a node"));
        }
    }
}

fn addresses(status: Cursor) {
    if let Some(first) = items_of(status, "hostIPs").next().map(|it| it.field("ip"))
        && first.str() != status.field("hostIP").str()
    {
        first.invalid("must equal hostIP");
    }
    for (_, list) in status.set_fields(&["podIPs", "hostIPs"]) {
        let mut seen = Unique::new();
        for address in list.items().map(|item| item.field("ip")) {
            ratcheted_ip(address.unspelled(), &LISTED_IP);
            address.unspelled().rule(&REPEATED_ADDRESS, |it| _ = seen.check(it, it.str()));
            warn_of_odd_ip(address);
        }
        if list.len() > 1 {
            one_of_each_family(list);
        }
    }
}

fn one_of_each_family(list: Cursor) {
    let is_v4 = |item: &Value| parse_ip(item.get("ip").str()).map(|address| address.to_canonical().is_ipv4());
    let families: Option<Vec<bool>> = list.value().items().iter().map(is_v4).collect();
    if families.is_none() {
        list.fail(Reason::Internal, "must hold only IP addresses, for the server to tell their families");
    }
    if !matches!(families.as_deref(), Some([true, false] | [false, true])) {
        list.invalid("must have at most one IPv4 and one IPv6 address");
    }
}

fn names_in<'a>(list: &'a Value, field: &str) -> Unique<&'a str> {
    list.items().iter().map(|item| item.get(field).str()).collect()
}

fn claim_statuses(statuses: Cursor, spec: &Value) {
    let (known, mut seen) = (names_in(spec.get("resourceClaims"), "name"), Unique::new());
    for status in statuses.items() {
        let (name, claim) = (status.field("name"), status.field("resourceClaimName"));
        if !known.contains(&name.str()) {
            name.invalid("must name one of the pod's resourceClaims");
        }
        seen.check(name, name.str());
        let is_misplaced = eras::CLAIM_STATUS_UNDER_NAME.contains(claim.cluster().release);
        if is_misplaced { claim.spelled("name") } else { claim }.check_if_set(&DNS_SUBDOMAIN);
    }
}

fn extended_claim(claim: Cursor, spec: &Value) {
    let containers = ["initContainers", "containers"].into_iter().flat_map(|list| spec.get(list).items());
    let containers: FxHashMap<_, _> = containers.map(|it| (it.get("name").str(), it)).collect();
    let (mappings, mut seen) = (claim.field("requestMappings"), Unique::new());
    mappings.required();
    for mapping in mappings.items() {
        let parts = ["containerName", "resourceName", "requestName"].map(|name| mapping.field(name));
        let [container, resource, request] = parts;
        match containers.get(container.str()) {
            None => container.invalid("must name one of the pod's containers or init containers"),
            Some(it) if it.get("resources").get("requests").has(resource.str()) => {}
            Some(_) => resource.invalid("must name a resource that the container requests"),
        }
        request.spelled_like(claim.member("requestName")).check(&DNS_LABEL);
        let identity = &parts[..if claim.holds(&ONE_REQUEST) { 2 } else { 3 }];
        if !seen.insert(identity.iter().map(|part| part.str()).collect::<Vec<_>>()) {
            identity.iter().for_each(|part| part.duplicate());
        }
    }
    claim.field("resourceClaimName").required_as(&DNS_SUBDOMAIN);
}

fn node_allocatable(status: Cursor, spec: &Value) {
    let Some(uses) = status.optional("nodeAllocatableResourceClaimStatuses") else { return };
    let claims = [spec.get("resourceClaims"), status.value().get("resourceClaimStatuses")].map(Value::items);
    let known: Unique<_> = claims.into_iter().flatten().filter_map(|it| it.get("resourceClaimName").as_str()).collect();
    let mut seen = Unique::new();
    for item in uses.items() {
        let name = item.field("resourceClaimName");
        name.required();
        if !known.contains(&name.str()) {
            name.invalid("must name a claim that the pod uses");
        }
        if item.holds(&NODE_ALLOCATABLE_MAPPED) {
            seen.check(item, name.str());
            mapped_amounts(item);
        } else {
            item.field("containers").required();
            item.field("resources").required();
            item.field("resources").entries().for_each(|(name, amount)| node_amount(amount, name, amount));
        }
    }
}

fn node_amount(name_place: Cursor, name: &str, amount: Cursor) {
    if !is_native(name) {
        name_place.invalid("must be for a resource of Kubernetes itself, such as cpu or memory");
    }
    if amount.quantity().is_negative() {
        amount.invalid("must not be negative");
    }
}

fn mapped_amounts(item: Cursor) {
    for (list, amounts) in [("mapping", &["quantity"][..]), ("overhead", &["perPod", "perContainer"])] {
        let mut seen = Unique::new();
        for entry in items_of(item, list) {
            let name = entry.field("name");
            name.required();
            seen.check(entry, name.str());
            if entry.set_fields(amounts).inspect(|(_, amount)| node_amount(name, name.str(), *amount)).count() == 0 {
                entry.field(amounts[0]).missing(format_args!("is required: set {}", amounts.join(" or ")));
            }
        }
    }
}

fn volumes(reports: Cursor, spec: &Value) {
    let (known, mut seen) = (names_in(spec.get("volumes"), "name"), Unique::new());
    for report in reports.items() {
        let name = report.field("name");
        if name.required() && !known.contains(&name.str()) {
            name.invalid("must name one of the pod's volumes");
        }
        seen.check(report, name.str());
        volume_health(report.field("healthConditions"));
    }
}
