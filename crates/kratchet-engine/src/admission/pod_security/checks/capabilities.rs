use super::{Check, Level, Pod};

kratchet_core::rules! {
    /// At the level baseline, a container adds only capabilities that runtimes give by default, but not `NET_RAW`.
    /// At the level restricted, since v1.22, it drops `ALL` and adds at most `NET_BIND_SERVICE`; since v1.25 a pod
    /// for Windows is free of both.
    RULE = "pod-security-capabilities";
}

pub(super) static CHECK: Check = Check(&RULE, Level::Baseline, 0, check);

const USUAL: [&str; 13] = [
    "AUDIT_WRITE",
    "CHOWN",
    "DAC_OVERRIDE",
    "FOWNER",
    "FSETID",
    "KILL",
    "MKNOD",
    "NET_BIND_SERVICE",
    "SETFCAP",
    "SETGID",
    "SETPCAP",
    "SETUID",
    "SYS_CHROOT",
];

fn check(pod: Pod<'_>) {
    let is_strict = pod.is_restricted && pod.version >= 22;
    if is_strict && !pod.needs_linux_settings() {
        return;
    }
    for capabilities in pod.container_settings("capabilities") {
        let dropped = capabilities.field("drop");
        if is_strict && dropped.items().all(|it| it.str() != "ALL") {
            dropped.missing("must include ALL");
        }
        for added in capabilities.field("add").items() {
            if is_strict && added.str() != "NET_BIND_SERVICE" {
                added.invalid("can only be NET_BIND_SERVICE");
            } else if !USUAL.contains(&added.str()) {
                added.not_supported(&USUAL);
            }
        }
    }
}
