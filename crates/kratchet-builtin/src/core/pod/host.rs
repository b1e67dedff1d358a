//! The namespaces that a pod shares with its host, and what follows from sharing them.

use kratchet_catalog::gates::UserNamespacesHostNetworkSupport;
use kratchet_core::Cursor;
use kratchet_syntax::Value;

use super::{all_containers, is_in_pod, items_of};

kratchet_core::rules! {
    /// On the host's network each `hostPort` equals its `containerPort`. A template may leave it out.
    HOST_NETWORK_PORTS = "host-network-ports".since(28).restates();
    /// On the host's network each `containerPort` equals its `hostPort`, which defaults to it.
    HOST_NETWORK_CONTAINER_PORTS = "host-network-container-ports".until(27);
    /// A pod shares either the host's process namespace or one of its own.
    PROCESS_NAMESPACE = "process-namespace";
    /// A pod with `hostUsers: false` shares neither the host's processes nor its IPC.
    USER_NAMESPACE = "user-namespace";
    /// A pod with `hostUsers: false` is not on the host's network.
    USERS_AND_NETWORK = "user-namespace-host-network".until(34);
    /// Like `user-namespace-host-network`, until a gate allows it.
    USERS_AND_NETWORK_GATED = "user-namespace-host-network-gated".since(35)
        .without_gate(&UserNamespacesHostNetworkSupport).forgive(OldViolates).restates();
    /// A pod with `hostUsers: false` has only volumes that hold no lasting state.
    STATELESS_VOLUMES = "user-namespace-volumes".until(27);
    /// A pod with `hostUsers: false` has no block devices.
    USERS_AND_DEVICES = "user-namespace-devices".since(34).forgive(OldViolates);
}

const WITH_OWN_USERS: &str = "cannot be set in a pod with `hostUsers: false`";

pub(super) fn has_own_users(spec: &Value) -> bool {
    spec.get("hostUsers").as_bool() == Some(false)
}

pub(super) fn namespaces(spec: Cursor) {
    if spec.has("hostNetwork") {
        host_network_ports(spec);
    }
    if spec.has("hostPID") && spec.field("shareProcessNamespace").bool() {
        let spelling = spec.field("securityContext").member("shareProcessNamespace");
        let place = spec.field("shareProcessNamespace").spelled_like(spelling);
        place.rule(&PROCESS_NAMESPACE, |it| it.invalid("cannot be true together with hostPID"));
    }
    if has_own_users(spec.value()) {
        spec.rule(&USER_NAMESPACE, user_namespace);
    }
}

fn host_network_ports(spec: Cursor) {
    for port in items_of(spec, "containers").flat_map(|container| items_of(container, "ports")) {
        let (outer, inner) = (port.field("hostPort"), port.field("containerPort"));
        if outer.int() != inner.int() && (outer.is_set() || is_in_pod(spec)) {
            outer.rule(&HOST_NETWORK_PORTS, |it| it.invalid("must equal containerPort on the host's network"));
            inner.rule(&HOST_NETWORK_CONTAINER_PORTS, |it| it.invalid("must equal hostPort on the host's network"));
        }
    }
}

fn user_namespace(spec: Cursor) {
    for rule in [&USERS_AND_NETWORK, &USERS_AND_NETWORK_GATED] {
        spec.field("hostNetwork").rule(rule, |it| _ = it.forbidden_if_set(WITH_OWN_USERS));
    }
    spec.field("hostPID").spelled("HostPID").forbidden_if_set(WITH_OWN_USERS);
    spec.field("hostIPC").spelled("HostIPC").forbidden_if_set(WITH_OWN_USERS);
    for devices in all_containers(spec).filter_map(|container| container.optional("volumeDevices")) {
        devices.rule(&USERS_AND_DEVICES, |it| it.forbidden(WITH_OWN_USERS));
    }
    spec.field("volumes").rule(&STATELESS_VOLUMES, |volumes| {
        const STATELESS: [&str; 5] = ["emptyDir", "secret", "downwardAPI", "configMap", "projected"];
        for volume in volumes.items().filter(|volume| volume.set_fields(&STATELESS).next().is_none()) {
            volume.forbidden(format_args!("must be one of {} with `hostUsers: false`", STATELESS.join(", ")));
        }
    });
}
