//! The checks of the standard. Each file has one, with the versions in which it changed.

mod app_armor;
mod capabilities;
mod host_namespaces;
mod host_ports;
mod host_probes;
mod host_process;
mod privilege_escalation;
mod privileged;
mod proc_mount;
mod run_as_non_root;
mod run_as_user;
mod se_linux;
mod seccomp;
mod sysctls;
mod volumes;

use kratchet_catalog::gates::UserNamespacesPodSecurityStandards;
use kratchet_core::{Cursor, Finding, Rule, Run};
use kratchet_syntax::Value;

use super::level::{Level, Standard};
use crate::admission::Attributes;

pub(super) const CONTAINER_LISTS: [&str; 3] = ["initContainers", "containers", "ephemeralContainers"];

/// A rule, the lowest level and the first version that have it, and its check.
struct Check(&'static Rule, Level, u64, fn(Pod<'_>));

static CHECKS: [&Check; 15] = [
    &app_armor::CHECK,
    &capabilities::CHECK,
    &host_namespaces::CHECK,
    &host_ports::CHECK,
    &host_probes::CHECK,
    &host_process::CHECK,
    &privilege_escalation::CHECK,
    &privileged::CHECK,
    &proc_mount::CHECK,
    &run_as_non_root::CHECK,
    &run_as_user::CHECK,
    &se_linux::CHECK,
    &seccomp::CHECK,
    &sysctls::CHECK,
    &volumes::CHECK,
];

/// A pod or a template, and what it is held to.
#[derive(Clone, Copy)]
struct Pod<'a> {
    annotations: Cursor<'a>,
    spec: Cursor<'a>,
    is_restricted: bool,
    /// The minor number of the standard's version.
    version: u64,
}

/// `path` leads to the pod in the object. A server knows no version past its own.
pub(super) fn violations(object: &Value, path: &[&str], standard: Standard, request: &Attributes<'_>) -> Vec<Finding> {
    if standard.level == Level::Privileged {
        return Vec::new();
    }
    let run = Run::new(request.cluster(), "v1");
    let template = path.iter().fold(run.cursor(object, None, None), |parent, name| parent.field(name));
    let pod = Pod {
        annotations: template.field("metadata").field("annotations"),
        spec: template.field("spec"),
        is_restricted: standard.level == Level::Restricted,
        version: standard.version.0.min(request.cluster().release.minor().into()),
    };
    for Check(rule, level, since, check) in CHECKS {
        if standard.level >= *level && pod.version >= *since {
            template.rule(rule, |_| check(pod));
        }
    }
    // The chain sets the ignored ones aside again, once they are worded.
    let found = run.finish();
    [found.causes, found.ignored].concat()
}

impl<'a> Pod<'a> {
    fn containers(self) -> impl Iterator<Item = Cursor<'a>> {
        CONTAINER_LISTS.into_iter().filter_map(move |list| self.spec.optional(list)).flat_map(Cursor::items)
    }

    /// A field of the pod's own security context.
    fn setting(self, name: &'a str) -> Cursor<'a> {
        self.spec.field("securityContext").field(name)
    }

    /// A field of each container's security context, set or not.
    fn container_settings(self, name: &'a str) -> impl Iterator<Item = Cursor<'a>> {
        self.containers().map(move |container| container.field("securityContext").field(name))
    }

    /// A field of a security context, wherever it is set.
    fn settings(self, name: &'a str) -> impl Iterator<Item = Cursor<'a>> {
        self.container_settings(name).chain([self.setting(name)]).filter(|setting| setting.is_set())
    }

    /// The containers that have a field neither themselves nor from the pod.
    fn lacking(self, name: &'a str) -> impl Iterator<Item = Cursor<'a>> {
        let is_inherited = self.setting(name).is_set();
        self.container_settings(name).filter(move |setting| !is_inherited && !setting.is_set())
    }

    /// Since v1.25 a pod for Windows need not have the settings that only Linux knows.
    fn needs_linux_settings(self) -> bool {
        self.version < 25 || self.spec.value().get("os").get("name").str() != "windows"
    }

    /// Root in a user namespace is not root on the node. The standard knows that since v1.35, and a gate did before.
    fn is_in_user_namespace(self) -> bool {
        let is_known = self.version >= 35 || self.spec.is_on(&UserNamespacesPodSecurityStandards);
        is_known && self.spec.value().get("hostUsers").as_bool() == Some(false)
    }
}
