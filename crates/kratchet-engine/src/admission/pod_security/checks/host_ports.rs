use super::{Check, Level, Pod};

kratchet_core::rules! {
    /// At the level baseline, no container has a `hostPort`.
    RULE = "pod-security-host-ports";
}

pub(super) static CHECK: Check = Check(&RULE, Level::Baseline, 0, check);

fn check(pod: Pod<'_>) {
    for port in pod.containers().flat_map(|container| container.field("ports").items()) {
        port.field("hostPort").forbidden_if_set("must not be set");
    }
}
