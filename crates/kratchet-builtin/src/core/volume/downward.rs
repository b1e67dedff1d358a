//! The downward API: the selectors that files and environment variables share.

use kratchet_catalog::gates::{DownwardAPIHugePages, PodHostIPs};
use kratchet_core::formats::QUALIFIED_NAME;
use kratchet_core::{Cursor, did_you_mean};
use kratchet_syntax::Value;

kratchet_core::rules! {
    /// A `fieldRef` names a field of the pod that a file, or an environment variable, can show.
    FIELD = "downward-field";
    /// `status.hostIPs` is no field that a `fieldRef` can name.
    HOST_IPS_UNKNOWN = "downward-host-ips-unknown".until(27);
    /// A `fieldRef` names `status.hostIPs` only while its gate is on.
    HOST_IPS_GATED = "downward-host-ips".since(28).without_gate(&PodHostIPs).forgive(OldViolates).restates();
    /// A `resourceFieldRef` names a request or a limit, and its divisor is one unit of that resource.
    RESOURCE = "downward-resource";
    /// A `resourceFieldRef` names huge pages only while their gate is on.
    HUGE_PAGES_GATED = "downward-huge-pages".without_gate(&DownwardAPIHugePages).forgive(OldViolates);
}

const FILE_FIELDS: [&str; 5] =
    ["metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations"];
const ENV_FIELDS: [&str; 9] = [
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];
/// The server knows these, and offers them nowhere.
const WITHHELD_FIELDS: [&str; 3] = ["spec.restartPolicy", "spec.schedulerName", "status.phase"];

const RESOURCES: [&str; 6] = [
    "limits.cpu",
    "limits.memory",
    "limits.ephemeral-storage",
    "requests.cpu",
    "requests.memory",
    "requests.ephemeral-storage",
];
const CPU_UNITS: [&str; 2] = ["1m", "1"];
const BYTE_UNITS: [&str; 13] = ["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];

/// The `fieldRef` of an environment variable.
pub(crate) fn env_field_ref(selector: Cursor) {
    selector.rule(&FIELD, |it| field_ref(it, &ENV_FIELDS));
}

pub(super) fn file_field_ref(selector: Cursor) {
    selector.rule(&FIELD, |it| field_ref(it, &FILE_FIELDS));
}

fn field_ref(selector: Cursor, offered: &[&str]) {
    let (path, version) = (selector.field("fieldPath"), selector.field("apiVersion"));
    if !path.required() {
        return;
    }
    if path.str() == "status.hostIPs" {
        selector.rule(&HOST_IPS_GATED, |it| it.forbidden("can name status.hostIPs only with the gate PodHostIPs"));
        if !path.passes(|it| it.rule(&HOST_IPS_UNKNOWN, |it| it.invalid("needs Kubernetes 1.28 or later"))) {
            return;
        }
    }
    if version.str() != "v1" {
        return version.spelled_like(path).invalid("must be v1");
    }
    match path.str().strip_suffix("']").and_then(|rest| rest.split_once("['")) {
        Some(("metadata.labels", key)) => _ = path.unspelled().check_text(key, &QUALIFIED_NAME),
        Some(("metadata.annotations", key)) => _ = path.unspelled().check_text(&key.to_lowercase(), &QUALIFIED_NAME),
        Some(_) => path.invalid("can have ['key'] only after metadata.labels and metadata.annotations"),
        None => whole_field(path, offered),
    }
}

fn whole_field(path: Cursor, offered: &[&str]) {
    let name = if path.str() == "spec.host" { "spec.nodeName" } else { path.str() };
    if offered.contains(&name) {
        return;
    }
    if [&FILE_FIELDS[..], &ENV_FIELDS, &WITHHELD_FIELDS].iter().any(|known| known.contains(&name)) {
        path.not_supported(offered);
    } else {
        let (choices, hint) = (offered.join(", "), did_you_mean(name, offered.iter().copied()));
        path.invalid(format_args!(
            "must be metadata.labels['key'], metadata.annotations['key'] or one of {choices}{hint}"
        ));
    }
}

/// The `resourceFieldRef` of an environment variable.
pub(crate) fn env_resource_field_ref(selector: Cursor) {
    selector.rule(&RESOURCE, |selector| {
        resource(selector.field("resource"));
        divisor(selector);
    });
}

pub(super) fn file_resource_field_ref(selector: Cursor) {
    selector.rule(&RESOURCE, |selector| {
        if selector.field("containerName").required() {
            resource(selector.field("resource"));
        }
        divisor(selector);
    });
}

fn resource(name: Cursor) {
    if is_huge_pages(name.str()) {
        name.rule(&HUGE_PAGES_GATED, |it| it.not_supported(&RESOURCES));
    } else {
        name.required_one_of(&RESOURCES);
    }
}

fn is_huge_pages(resource: &str) -> bool {
    resource.starts_with("limits.hugepages-") || resource.starts_with("requests.hugepages-")
}

fn divisor(selector: Cursor) {
    let Some(divisor) = selector.optional("divisor") else { return };
    match selector.field("resource").str() {
        "limits.cpu" | "requests.cpu" => _ = divisor.invalid_unless_one_of(&CPU_UNITS),
        name if RESOURCES.contains(&name) || is_huge_pages(name) => _ = divisor.invalid_unless_one_of(&BYTE_UNITS),
        _ => {}
    }
}

/// Defaults the selectors in a file or in the `valueFrom` of an environment variable.
pub(crate) fn default_selectors(holder: &mut Value) {
    if let Some(selector) = holder.get_mut("fieldRef") {
        selector.default("apiVersion", "v1");
    }
}
