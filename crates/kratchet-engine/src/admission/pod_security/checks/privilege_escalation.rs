use super::{Check, Level, Pod};

kratchet_core::rules! {
    /// At the level restricted, since v1.8, each container sets `allowPrivilegeEscalation` to false. Since v1.25 a
    /// pod for Windows need not.
    RULE = "pod-security-privilege-escalation";
}

pub(super) static CHECK: Check = Check(&RULE, Level::Restricted, 8, check);

fn check(pod: Pod<'_>) {
    for flag in pod.container_settings("allowPrivilegeEscalation") {
        if pod.needs_linux_settings() && (!flag.is_set() || flag.bool()) {
            flag.forbidden("must be set to false");
        }
    }
}
