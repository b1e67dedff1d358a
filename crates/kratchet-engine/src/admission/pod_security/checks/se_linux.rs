use super::{Check, Level, Pod};

kratchet_core::rules! {
    /// At the level baseline, SELinux options name no user or role, and only a type that is meant for containers.
    /// v1.31 added `container_engine_t` to those.
    RULE = "pod-security-selinux";
}

pub(super) static CHECK: Check = Check(&RULE, Level::Baseline, 0, check);

const TYPES: [&str; 4] = ["container_t", "container_init_t", "container_kvm_t", "container_engine_t"];

fn check(pod: Pod<'_>) {
    let types = &TYPES[..if pod.version >= 31 { 4 } else { 3 }];
    for options in pod.settings("seLinuxOptions") {
        options.field("user").forbidden_if_set("must not be set");
        options.field("role").forbidden_if_set("must not be set");
        if let Some(kind) = options.optional("type").filter(|kind| !types.contains(&kind.str())) {
            kind.not_supported(types);
        }
    }
}
