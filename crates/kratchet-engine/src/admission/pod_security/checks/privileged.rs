use super::{Check, Level, Pod};

kratchet_core::rules! {
    /// At the level baseline, no container is `privileged`.
    RULE = "pod-security-privileged";
}

pub(super) static CHECK: Check = Check(&RULE, Level::Baseline, 0, check);

fn check(pod: Pod<'_>) {
    pod.container_settings("privileged").filter(|flag| flag.bool()).for_each(|flag| flag.forbidden("must not be true"));
}
