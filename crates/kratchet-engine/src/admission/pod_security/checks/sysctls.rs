use super::{Check, Level, Pod};

kratchet_core::rules! {
    /// At the level baseline, a pod sets only safe sysctls. v1.27, v1.29, v1.32 and v1.37 each added some.
    RULE = "pod-security-sysctls";
}

pub(super) static CHECK: Check = Check(&RULE, Level::Baseline, 0, check);

/// With the version since which each counts as safe.
const SAFE: [(&str, u64); 14] = [
    ("kernel.shm_rmid_forced", 0),
    ("net.ipv4.ip_local_port_range", 0),
    ("net.ipv4.ip_unprivileged_port_start", 0),
    ("net.ipv4.ping_group_range", 0),
    ("net.ipv4.tcp_syncookies", 0),
    ("net.ipv4.ip_local_reserved_ports", 27),
    ("net.ipv4.tcp_fin_timeout", 29),
    ("net.ipv4.tcp_keepalive_intvl", 29),
    ("net.ipv4.tcp_keepalive_probes", 29),
    ("net.ipv4.tcp_keepalive_time", 29),
    ("net.ipv4.tcp_rmem", 32),
    ("net.ipv4.tcp_wmem", 32),
    ("net.ipv4.tcp_notsent_lowat", 37),
    ("net.ipv4.tcp_slow_start_after_idle", 37),
];

fn check(pod: Pod<'_>) {
    for name in pod.setting("sysctls").items().map(|sysctl| sysctl.field("name")) {
        match SAFE.iter().find(|(safe, _)| *safe == name.str()) {
            Some((_, since)) if pod.version >= *since => {}
            Some((_, since)) => name.invalid(format_args!("counts as safe only since v1.{since}")),
            None => name.invalid("must be one of the safe sysctls"),
        }
    }
}
