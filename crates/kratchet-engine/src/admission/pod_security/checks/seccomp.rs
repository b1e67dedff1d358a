use rustc_hash::FxHashSet;

use super::{Check, Level, Pod};

kratchet_core::rules! {
    /// At the level baseline, a seccomp profile is the runtime's default or one from the node; before v1.19 that is
    /// read from annotations. At the level restricted, since v1.19, each container has a profile; since v1.25 a pod
    /// for Windows need not.
    RULE = "pod-security-seccomp";
}

pub(super) static CHECK: Check = Check(&RULE, Level::Baseline, 0, check);

fn check(pod: Pod<'_>) {
    if pod.version < 19 {
        return annotations(pod);
    }
    if pod.is_restricted && !pod.needs_linux_settings() {
        return;
    }
    for kind in pod.settings("seccompProfile").map(|profile| profile.field("type")) {
        if !matches!(kind.str(), "RuntimeDefault" | "Localhost") {
            kind.invalid("must be RuntimeDefault or Localhost");
        }
    }
    for profile in pod.lacking("seccompProfile").filter(|_| pod.is_restricted) {
        profile.missing("must have the type RuntimeDefault or Localhost, here or in the pod's securityContext");
    }
}

fn annotations(pod: Pod<'_>) {
    let names: FxHashSet<_> = pod.containers().map(|container| container.field("name").str()).collect();
    let is_about_it = |key: &str| match key.strip_prefix("container.seccomp.security.alpha.kubernetes.io/") {
        Some(name) => names.contains(name),
        None => key == "seccomp.security.alpha.kubernetes.io/pod",
    };
    for (_, profile) in pod.annotations.entries().filter(|(key, _)| is_about_it(key)) {
        if !matches!(profile.str(), "runtime/default" | "docker/default") && !profile.str().starts_with("localhost/") {
            profile.invalid("must be runtime/default, or start with localhost/");
        }
    }
}
