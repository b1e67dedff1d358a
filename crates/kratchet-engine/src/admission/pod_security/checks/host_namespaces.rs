use super::{Check, Level, Pod};

kratchet_core::rules! {
    /// At the level baseline, a pod shares no network, process or IPC namespace with its node.
    RULE = "pod-security-host-namespaces";
}

pub(super) static CHECK: Check = Check(&RULE, Level::Baseline, 0, check);

fn check(pod: Pod<'_>) {
    let flags = ["hostNetwork", "hostPID", "hostIPC"].map(|name| pod.spec.field(name));
    flags.into_iter().filter(|flag| flag.bool()).for_each(|flag| flag.forbidden("must not be true"));
}
