use super::{Check, Level, Pod};

kratchet_core::rules! {
    /// At the level baseline, no Windows container is a `hostProcess`.
    RULE = "pod-security-host-process";
}

pub(super) static CHECK: Check = Check(&RULE, Level::Baseline, 0, check);

fn check(pod: Pod<'_>) {
    let flags = pod.settings("windowsOptions").map(|options| options.field("hostProcess"));
    flags.filter(|flag| flag.bool()).for_each(|flag| flag.forbidden("must not be true"));
}
