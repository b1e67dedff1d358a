//! What a pod cannot have on its operating system, and the host processes of Windows.

use kratchet_core::Cursor;
use kratchet_syntax::Value;

use super::{all_containers, container_values};

kratchet_core::rules! {
    /// A pod's `os` is `linux` or `windows`, and the pod has no settings of the other.
    POD_OS = "pod-os";
    /// Either all of a pod's containers are host processes or none is, and such a pod uses the host's network.
    HOST_PROCESS = "host-process";
}

const LINUX_IN_SPEC: [&str; 4] = ["hostUsers", "hostPID", "hostIPC", "shareProcessNamespace"];
const LINUX_IN_POD_CONTEXT: [&str; 10] = [
    "appArmorProfile",
    "seLinuxOptions",
    "seLinuxChangePolicy",
    "seccompProfile",
    "fsGroup",
    "fsGroupChangePolicy",
    "sysctls",
    "runAsUser",
    "runAsGroup",
    "supplementalGroupsPolicy",
];
const LINUX_IN_CONTAINER_CONTEXT: [&str; 10] = [
    "appArmorProfile",
    "seLinuxOptions",
    "seccompProfile",
    "capabilities",
    "readOnlyRootFilesystem",
    "privileged",
    "allowPrivilegeEscalation",
    "procMount",
    "runAsUser",
    "runAsGroup",
];

pub(super) fn operating_system(spec: Cursor) {
    spec.rule(&POD_OS, |spec| {
        let (name, context) = (spec.field("os").field("name"), spec.field("securityContext"));
        if !name.required() || !name.unspelled().one_of(&["linux", "windows"]) {
            return;
        }
        let refuse = |place: Cursor| place.forbidden(format_args!("cannot be set in a pod for {}", name.str()));
        let refuse_all = |holder: Cursor, names: &[&str]| holder.set_fields(names).for_each(|(_, place)| refuse(place));
        let contexts = all_containers(spec).filter_map(|container| container.optional("securityContext"));
        if name.str() == "linux" {
            return contexts.chain([context]).for_each(|it| refuse_all(it, &["windowsOptions"]));
        }
        refuse_all(spec, &LINUX_IN_SPEC);
        refuse_all(context, &LINUX_IN_POD_CONTEXT);
        contexts.for_each(|it| refuse_all(it, &LINUX_IN_CONTAINER_CONTEXT));
        // Even an empty list counts as set here.
        if !context.field("supplementalGroups").value().is_null() {
            refuse(context.field("supplementalGroups"));
        }
    });
}

fn is_host_process(holder: &Value) -> Option<bool> {
    holder.get("securityContext").get("windowsOptions").get("hostProcess").as_bool()
}

pub(super) fn host_processes(spec: Cursor) {
    let of_pod = is_host_process(spec.value());
    let effective = || container_values(spec.value()).map(|it| is_host_process(it).or(of_pod).unwrap_or(false));
    let has_any = effective().any(|it| it);
    if !has_any && of_pod != Some(true) {
        return;
    }
    spec.rule(&HOST_PROCESS, |spec| {
        for container in all_containers(spec) {
            let own = container.field("securityContext").field("windowsOptions").field("hostProcess");
            if own.is_set() && of_pod.is_some_and(|it| it != own.bool()) {
                own.invalid("must equal the pod's hostProcess");
            }
        }
        if has_any && !effective().all(|it| it) {
            spec.invalid("must have only hostProcess containers, since it has one");
        }
        if has_any && !spec.field("hostNetwork").bool() {
            spec.field("hostNetwork").invalid("must be true in a pod with hostProcess containers");
        }
    });
}
