use super::{Check, Level, Pod};

kratchet_core::rules! {
    /// At the level baseline, `procMount` is `Default`. Since v1.35 only the level restricted asks that of a pod
    /// with `hostUsers: false`.
    RULE = "pod-security-proc-mount";
}

pub(super) static CHECK: Check = Check(&RULE, Level::Baseline, 0, check);

fn check(pod: Pod<'_>) {
    let is_relaxed = match pod.spec.cluster().release.minor() {
        // The gate for user namespaces came to cover this check later than the others, and at both levels.
        ..31 => false,
        31..35 => true,
        35.. => !pod.is_restricted,
    };
    if is_relaxed && pod.is_in_user_namespace() {
        return;
    }
    for kind in pod.container_settings("procMount").filter(|kind| kind.is_set() && kind.str() != "Default") {
        kind.invalid("must be Default");
    }
}
