//! The ports of containers.

use kratchet_core::formats::PORT_NAME;
use kratchet_core::{Cursor, Reason, Unique};
use kratchet_syntax::Value;

use super::items_of;
use crate::shared::ip::port_number;

kratchet_core::rules! {
    /// A container's port has a number from 1 to 65535 and a known protocol. Its name has at most 15 characters and is
    /// unique in the container.
    PORT = "container-port";
    /// Containers that run together do not ask for the same port of the host.
    HOST_PORT = "host-port";
}

pub(super) fn ports(ports: Cursor) {
    ports.rule(&PORT, |ports| {
        let mut names = Unique::new();
        for port in ports.items() {
            if let Some(name) = port.optional("name").filter(|name| name.check(&PORT_NAME)) {
                names.check(name, name.str());
            }
            let number = port.field("containerPort");
            if number.required() {
                port_number(number);
            }
            port.optional("hostPort").map(port_number);
            port.field("protocol").one_of(&["TCP", "UDP", "SCTP"]);
        }
    });
}

pub(super) fn unique_host_ports(containers: Cursor) {
    let mut ports = containers.value().items().iter().flat_map(|container| container.get("ports").items());
    if ports.any(|port| port.has("hostPort")) {
        let mut taken = Unique::new();
        for port in containers.items().flat_map(|container| items_of(container, "ports")) {
            claim_host_port(port, &mut taken, |place| place);
        }
    }
}

/// Init containers run one at a time. The server reports each as if it were the first.
pub(super) fn unique_init_host_ports(container: Cursor) {
    let mut taken = Unique::new();
    for (index, port) in items_of(container, "ports").enumerate() {
        let first = || container.parent().item(0).field("ports").item(index).field("hostPort");
        claim_host_port(port, &mut taken, |place| place.spelled_like(first()));
    }
}

fn claim_host_port<'a>(port: Cursor<'a>, taken: &mut Unique<[&'a Value; 3]>, spell: impl Fn(Cursor<'a>) -> Cursor<'a>) {
    if let Some(number) = port.optional("hostPort")
        && !taken.insert(["protocol", "hostIP", "hostPort"].map(|name| port.value().get(name)))
    {
        spell(number).rule(&HOST_PORT, |it| {
            it.fail_with_value(Reason::Duplicate, "is taken by an earlier port with the same protocol and hostIP");
        });
    }
}
