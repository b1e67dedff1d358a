use super::{Check, Level, Pod};

kratchet_core::rules! {
    /// At the level restricted, `runAsNonRoot` is true for each container, and false nowhere. Since v1.35 a pod with
    /// `hostUsers: false` is free of this.
    RULE = "pod-security-run-as-non-root";
}

pub(super) static CHECK: Check = Check(&RULE, Level::Restricted, 0, check);

fn check(pod: Pod<'_>) {
    if pod.is_in_user_namespace() {
        return;
    }
    pod.settings("runAsNonRoot").filter(|flag| !flag.bool()).for_each(|flag| flag.forbidden("must not be false"));
    pod.lacking("runAsNonRoot").for_each(|flag| flag.missing("must be true, here or in the pod's securityContext"));
}
