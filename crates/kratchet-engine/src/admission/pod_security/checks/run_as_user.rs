use super::{Check, Level, Pod};

kratchet_core::rules! {
    /// At the level restricted, since v1.23, `runAsUser` is not 0. Since v1.35 a pod with `hostUsers: false` is free
    /// of this.
    RULE = "pod-security-run-as-user";
}

pub(super) static CHECK: Check = Check(&RULE, Level::Restricted, 23, check);

fn check(pod: Pod<'_>) {
    if !pod.is_in_user_namespace() {
        pod.settings("runAsUser").filter(|user| user.int() == 0).for_each(|user| user.forbidden("must not be 0"));
    }
}
