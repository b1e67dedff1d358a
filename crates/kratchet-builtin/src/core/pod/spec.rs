//! The pod spec as a whole, and its fields that need no file of their own.

use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN, QUALIFIED_NAME};
use kratchet_core::{Cursor, Unique, selector};

use super::{affinity, claims, containers, dns, env, host, os, pod_resources, resources, security, spread};
use crate::core::volume;

kratchet_core::rules! {
    /// The plain fields of a pod spec have valid values: its policies, its deadline and the names that it refers to.
    POD_SPEC = "pod-spec";
    /// Each scheduling gate has a name of its own, which is a qualified name.
    SCHEDULING_GATES = "scheduling-gates".since(27).new_field();
    /// Each scheduling gate has a name of its own, in any format.
    LOOSE_SCHEDULING_GATES = "scheduling-gates-any-name".since(26).until(26).new_field();
    /// A `workloadRef` names a workload and one of its pod groups.
    WORKLOAD_REF = "pod-workload-ref".since(35).until(35).new_field();
    /// A `schedulingGroup` names a pod group.
    SCHEDULING_GROUP = "pod-scheduling-group".since(36).new_field();
    /// A pod outside any scheduling group has at most 10 eviction responders, each with a name of its own under a
    /// domain that is not Kubernetes', and a priority from 1000 to 100000.
    EVICTION_RESPONDERS = "pod-eviction-responders".since(37).new_field();
}

/// A `PodSpec`.
pub(crate) fn spec(spec: Cursor) {
    spec.rule(&POD_SPEC, |spec| {
        let volumes = volume::volumes(spec);
        let claims = claims::pod_claims(spec);
        containers::containers(spec, &volumes, &claims);
        env::across_containers(spec);
        dns::resolver(spec);
        host::namespaces(spec);
        os::host_processes(spec);
        // One pass over what is written costs less than a search for each of some forty fields.
        for (name, value) in spec.value().entries() {
            match name {
                "resources" => pod_resources::pod_resources(spec, &claims),
                "containers" | "initContainers" | "volumes" | "schedulerName" | "terminationGracePeriodSeconds" => {}
                _ => field(spec, name, spec.found_member(name, value)),
            }
        }
    });
}

fn field(spec: Cursor, name: &str, place: Cursor) {
    match name {
        "restartPolicy" => _ = place.one_of(&["Always", "OnFailure", "Never"]),
        "dnsPolicy" => _ = place.one_of(&["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]),
        "preemptionPolicy" => _ = place.required_one_of(&["PreemptLowerPriority", "Never"]),
        "serviceAccountName" | "nodeName" | "priorityClassName" | "runtimeClassName" => _ = place.check(&DNS_SUBDOMAIN),
        "hostname" | "subdomain" => _ = place.check(&DNS_LABEL),
        "activeDeadlineSeconds" => _ = place.in_range(1..=i32::MAX.into()),
        "nodeSelector" => selector::labels(place),
        "securityContext" => security::pod_context(place, spec.value()),
        "affinity" => affinity::affinity(place),
        "topologySpreadConstraints" => spread::constraints(place),
        "tolerations" => super::tolerations(place),
        "hostAliases" => dns::host_aliases(place),
        "hostnameOverride" => dns::hostname_override(place, spec.value()),
        "overhead" => resources::overhead(place),
        "os" => os::operating_system(spec),
        "readinessGates" => place.items().for_each(|gate| _ = gate.field("conditionType").check(&QUALIFIED_NAME)),
        "schedulingGates" => scheduling_gates(place),
        "workloadRef" => place.rule(&WORKLOAD_REF, workload_ref),
        "schedulingGroup" => place.rule(&SCHEDULING_GROUP, |it| _ = it.field("podGroupName").check(&DNS_SUBDOMAIN)),
        "evictionResponders" => place.rule(&EVICTION_RESPONDERS, eviction_responders),
        _ => {}
    }
}

fn scheduling_gates(gates: Cursor) {
    let mut seen = Unique::new();
    for name in gates.items().map(|gate| gate.field("name").unspelled()) {
        name.rule(&SCHEDULING_GATES, |it| _ = (it.check(&QUALIFIED_NAME), seen.check(it, it.str())));
        name.rule(&LOOSE_SCHEDULING_GATES, |it| _ = (it.required(), seen.check(it, it.str())));
    }
}

fn workload_ref(reference: Cursor) {
    reference.field("name").check(&DNS_SUBDOMAIN);
    reference.field("podGroup").check(&DNS_LABEL);
    reference.field("podGroupReplicaKey").check_if_set(&DNS_LABEL);
}

fn eviction_responders(responders: Cursor) {
    if responders.parent().has("schedulingGroup") {
        responders.forbidden("cannot be set together with schedulingGroup");
    }
    if !responders.max_items(10) {
        return;
    }
    let mut seen = Unique::new();
    for responder in responders.items() {
        let (name, priority) = (responder.field("name"), responder.field("priority"));
        seen.check(responder, name.str());
        if name.required_as(&QUALIFIED_NAME) {
            let is_reserved = |domain: &str| {
                domain.rsplit('.').take(2).eq(["io", "k8s"]) || domain.rsplit('.').take(2).eq(["io", "kubernetes"])
            };
            if name.str().split_once('/').is_none_or(|(domain, _)| is_reserved(domain)) {
                name.invalid("must start with a domain outside k8s.io and kubernetes.io, like example.com/drain");
            }
        }
        if priority.required() {
            priority.in_range(1000..=100_000);
        }
    }
}
