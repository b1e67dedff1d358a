//! The security contexts of a pod and of its containers.

use kratchet_catalog::gates::SELinuxMount;
use kratchet_core::{Cursor, Format, Unique};
use kratchet_syntax::Value;

use super::{container_values, host, profiles, windows};

kratchet_core::rules! {
    /// User and group ids are from 0 to 2147483647, policies are known ones, and a container that may not gain
    /// privileges is neither privileged nor has `CAP_SYS_ADMIN`.
    SECURITY_CONTEXT = "security-context";
    /// If the old object has a container that adds `CAP_SYS_ADMIN` and does not allow privilege escalation, any
    /// container may add it while forbidding that.
    KEPT_SYS_ADMIN = "security-context-kept-sys-admin".since(37).forgive(OldViolates).loosens();
    /// An `Unmasked` /proc needs a user namespace: `hostUsers: false`.
    UNMASKED_PROC = "proc-mount-unmasked".since(30);
    /// `seLinuxChangePolicy` is `Recursive` until a gate allows `MountOption`. It is forgiven if the old object has any
    /// policy.
    RECURSIVE_ONLY = "selinux-change-policy".since(32).without_gate(&SELinuxMount).forgive(OldViolates)
        .new_field();
    /// Each sysctl has a valid name of its own.
    SYSCTL = "sysctl";
    /// A pod sets no sysctl of a namespace that it shares with the host.
    HOST_SYSCTL = "sysctl-host-namespace".since(29).forgive(OldViolates);
}

static SYSCTL_NAME: Format = Format {
    description: "at most 253 lower-case letters, digits, '-' and '_' in parts between '.' or '/', with a letter or digit at both ends of each part",
    test: |text| text.len() <= 253 && text.split(['.', '/']).all(is_word_with_underscores),
};

pub(super) fn is_word_with_underscores(word: &str) -> bool {
    !word.is_empty()
        && !word.starts_with(['-', '_'])
        && !word.ends_with(['-', '_'])
        && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
}

pub(super) fn unix_id(id: Cursor) {
    id.in_range(0..=i32::MAX.into());
}

pub(super) fn pod_context(context: Cursor, spec: &Value) {
    each_field(context, |name, place| match name {
        "fsGroup" => unix_id(place),
        "supplementalGroups" => place.items().for_each(unix_id),
        "fsGroupChangePolicy" => _ = place.one_of(&["Always", "OnRootMismatch"]),
        "supplementalGroupsPolicy" => _ = place.one_of(&["Merge", "Strict"]),
        "seLinuxChangePolicy" if place.one_of(&["Recursive", "MountOption"]) => {
            place.rule_forgiven_if(&RECURSIVE_ONLY, || place.old().is_set(), |it| _ = it.one_of(&["Recursive"]));
        }
        "sysctls" => place.rule(&SYSCTL, |it| sysctls(it, spec)),
        _ => {}
    });
}

pub(super) fn container_context(context: Cursor, spec: &Value) {
    each_field(context, |name, place| match name {
        "procMount"
            if place.one_of(&["Default", "Unmasked"]) && place.str() == "Unmasked" && !host::has_own_users(spec) =>
        {
            place.rule(&UNMASKED_PROC, |it| it.invalid("can be Unmasked only in a pod with `hostUsers: false`"));
        }
        "allowPrivilegeEscalation" if !place.bool() => {
            if context.value().get("privileged").bool() {
                place.unspelled().invalid("cannot be false in a privileged container");
            }
            if adds_sys_admin(context.value()) {
                let refuse =
                    |it: Cursor| it.unspelled().invalid("cannot be false in a container that adds CAP_SYS_ADMIN");
                if place.holds(&KEPT_SYS_ADMIN) {
                    place.rule_forgiven_if(&KEPT_SYS_ADMIN, || had_confined_sys_admin(context), refuse);
                } else {
                    refuse(place);
                }
            }
        }
        _ => {}
    });
}

fn adds_sys_admin(context: &Value) -> bool {
    context.get("capabilities").get("add").items().iter().any(|it| it.str() == "CAP_SYS_ADMIN")
}

/// An old container that leaves `allowPrivilegeEscalation` out counts too.
fn had_confined_sys_admin(context: Cursor) -> bool {
    let spec = context.parent().parent().parent().old_value();
    let mut contexts = container_values(spec).map(|container| container.get("securityContext"));
    contexts.any(|it| adds_sys_admin(it) && !it.get("allowPrivilegeEscalation").bool())
}

/// Checks the fields that both contexts have, and hands over the others.
fn each_field<'a>(context: Cursor<'a>, other: impl Fn(&str, Cursor<'a>)) {
    context.rule(&SECURITY_CONTEXT, |context| {
        for (name, _) in context.value().entries() {
            let place = context.member(name);
            match name {
                "runAsUser" | "runAsGroup" => unix_id(place),
                "seccompProfile" => profiles::seccomp_field(place),
                "appArmorProfile" => profiles::apparmor_field(place),
                "windowsOptions" => windows::options(place),
                _ => other(name, place),
            }
        }
    });
}

fn sysctls(sysctls: Cursor, spec: &Value) {
    let mut seen = Unique::new();
    for name in sysctls.items().map(|sysctl| sysctl.field("name")) {
        if name.required_as(&SYSCTL_NAME) {
            seen.check(name, name.str());
        }
        if let Some(shared) = host_switch_of(name.str()).filter(|switch| spec.get(switch).bool()) {
            name.rule(&HOST_SYSCTL, |it| it.invalid(format_args!("cannot be set in a pod with `{shared}: true`")));
        }
    }
}

/// The field of the pod spec that shares this sysctl's namespace with the host.
fn host_switch_of(sysctl: &str) -> Option<&'static str> {
    const IPC: [&str; 10] =
        ["sem", "shm", "shmall", "shmmax", "shmmni", "shm_rmid_forced", "msg", "msgmax", "msgmnb", "msgmni"];
    let name = sysctl.split('*').next()?;
    // The first separator is the one that counts in the whole name.
    let separator = name.chars().find(|it| matches!(it, '.' | '/'))?;
    match name.split_once(separator)? {
        ("net", _) => Some("hostNetwork"),
        ("kernel", rest) if IPC.contains(&rest) => Some("hostIPC"),
        ("fs", rest) if rest.strip_prefix("mqueue").is_some_and(|it| it.starts_with(separator)) => Some("hostIPC"),
        _ => None,
    }
}
