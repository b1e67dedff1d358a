use super::{Check, Level, Pod};

kratchet_core::rules! {
    /// At the level baseline, since v1.34, no probe or lifecycle hook names a `host`.
    RULE = "pod-security-host-probes";
}

pub(super) static CHECK: Check = Check(&RULE, Level::Baseline, 34, check);

fn check(pod: Pod<'_>) {
    for container in pod.containers() {
        let probes = ["livenessProbe", "readinessProbe", "startupProbe"].map(|name| container.optional(name));
        let hooks = ["postStart", "preStop"].map(|name| container.optional("lifecycle")?.optional(name));
        for handler in probes.into_iter().chain(hooks).flatten() {
            for action in ["httpGet", "tcpSocket"] {
                handler.field(action).field("host").forbidden_if_set("must not be set");
            }
        }
    }
}
