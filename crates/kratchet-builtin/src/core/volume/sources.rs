//! The disks and shares that both pods and persistent volumes can have.

use kratchet_core::formats::DNS_LABEL;
use kratchet_core::{Cursor, Reason};
use kratchet_syntax::is_same_name;

use super::paths::WITHOUT_BACKSTEPS;

/// The field that holds a source, and its check.
pub(crate) type Source = (&'static str, fn(Cursor));

/// Checks the first source that is set and refuses the others, unless the server `overlooks` that they come second.
/// Returns the name of the first.
pub(crate) fn exactly_one(holder: Cursor, sources: &[Source], overlooks: &[&str]) -> Option<&'static str> {
    // Most volumes have a name and one source, and then the order of the thirty kinds does not count.
    let mut written = holder.value().entries().filter(|(name, _)| !is_same_name(name, "name"));
    let only = written.next().filter(|_| written.next().is_none());
    let only = only.and_then(|(written, _)| sources.iter().find(|(name, _)| is_same_name(name, written)));
    let sources = only.map_or(sources, std::slice::from_ref);
    let mut present = sources.iter().filter_map(|(name, check)| Some((*name, check, holder.optional(name)?)));
    let Some((first, check, source)) = present.next() else {
        holder.missing("needs a source, such as csi, nfs or hostPath");
        return None;
    };
    check(source);
    for (name, check, source) in present {
        if overlooks.contains(&name) {
            check(source);
            continue;
        }
        let spelling = match name {
            "cephfs" => "cephFS",
            "downwardAPI" => "downwarAPI",
            _ => name,
        };
        source.spelled(spelling).forbidden(format_args!("cannot be set beside {first}: a volume has one source"));
    }
    Some(first)
}

/// Each of these fields must be set and not empty.
pub(crate) fn all_required(source: Cursor, names: &[&str]) {
    for name in names {
        source.field(name).required();
    }
}

/// If the source has a `secretRef`, it needs these parts.
pub(crate) fn secret_parts(source: Cursor, parts: &[&str]) {
    if let Some(reference) = source.optional("secretRef") {
        all_required(reference, parts);
    }
}

pub(crate) fn host_path(source: Cursor) {
    const TYPES: [&str; 8] =
        ["", "DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"];
    let path = source.field("path");
    if path.required() {
        path.check(&WITHOUT_BACKSTEPS);
        source.field("type").one_of(&TYPES);
    }
}

pub(crate) fn gce_disk(source: Cursor) {
    partitioned_disk(source.spelled("persistentDisk"), "pdName");
}

pub(crate) fn aws_disk(source: Cursor) {
    partitioned_disk(source, "volumeID");
}

fn partitioned_disk(source: Cursor, identity: &str) {
    source.field(identity).required();
    source.field("partition").in_range(0..=255);
}

pub(crate) fn nfs(source: Cursor) {
    all_required(source, &["server", "path"]);
    let path = source.field("path");
    if !path.str().starts_with('/') {
        path.invalid("must start with '/'");
    }
}

pub(crate) fn glusterfs(source: Cursor) {
    all_required(source, &["endpoints", "path"]);
    source.member("endpointsNamespace").check_if_set(&DNS_LABEL);
}

pub(crate) fn flocker(source: Cursor) {
    let name = source.field("datasetName");
    match (name.is_set(), source.has("datasetUUID")) {
        (false, false) => source.missing("needs datasetName or datasetUUID"),
        (true, true) => source.invalid("takes only one of datasetName and datasetUUID"),
        _ => {}
    }
    if name.str().contains('/') {
        name.invalid("must not contain '/'");
    }
}

pub(crate) fn rbd(source: Cursor) {
    all_required(source, &["monitors", "image"]);
}

pub(crate) fn cephfs(source: Cursor) {
    source.field("monitors").required();
}

pub(crate) fn cinder(source: Cursor) {
    source.field("volumeID").required();
    secret_parts(source, &["name"]);
}

pub(crate) fn quobyte(source: Cursor) {
    let (registry, tenant) = (source.field("registry"), source.field("tenant"));
    if registry.required() {
        if tenant.len() > 64 {
            tenant.missing("must be a UUID of at most 64 characters");
        } else if !registry.str().split(',').all(is_host_and_port) {
            registry.invalid("must be host:port, or several of these joined by commas");
        }
    }
    source.field("volume").required();
}

/// Only the punctuation counts: either part may be empty or nonsense.
fn is_host_and_port(address: &str) -> bool {
    address.rsplit_once(':').is_some_and(|(host, port)| {
        let in_brackets = host.strip_prefix('[').and_then(|host| host.strip_suffix(']'));
        !port.contains(['[', ']']) && in_brackets.map_or(!host.contains([':', '[', ']']), |it| !it.contains(['[', ']']))
    })
}

pub(crate) fn fibre_channel(source: Cursor) {
    let (targets, lun) = (source.field("targetWWNs"), source.field("lun"));
    match (targets.is_set(), source.has("wwids")) {
        (false, false) => targets.missing("is required, unless wwids is set"),
        (true, true) => targets.invalid("cannot be set beside wwids"),
        _ => {}
    }
    if targets.is_set() && lun.required() {
        lun.in_range(0..=255);
    }
}

pub(crate) fn flex(source: Cursor) {
    source.field("driver").required();
    for (key, option) in source.field("options").entries() {
        let domain = key.split('/').next().unwrap_or_default().to_lowercase();
        let is_under = |reserved| domain.strip_suffix(reserved).is_some_and(|it| it.is_empty() || it.ends_with('.'));
        if is_under("kubernetes.io") || is_under("k8s.io") {
            option.fail(Reason::Invalid, "is under kubernetes.io or k8s.io, which are reserved");
        }
    }
}

pub(crate) fn azure_file(source: Cursor) {
    all_required(source, &["secretName", "shareName"]);
    if let Some(namespace) = source.member("secretNamespace").if_set() {
        namespace.required();
    }
}

pub(crate) fn azure_disk(source: Cursor) {
    all_required(source, &["diskName", "diskURI"]);
    source.field("cachingMode").one_of(&["None", "ReadOnly", "ReadWrite"]);
    let (kind, uri) = (source.field("kind"), source.field("diskURI"));
    kind.one_of(&["Shared", "Dedicated", "Managed"]);
    let start = if kind.str() == "Managed" { "/subscriptions/" } else { "https://" };
    if !uri.str().starts_with(start) {
        uri.fail_with_value(
            Reason::NotSupported,
            format_args!("must start with {start} for the kind {:?}", kind.str()),
        );
    }
}

pub(crate) fn vsphere(source: Cursor) {
    source.field("volumePath").required();
}

pub(crate) fn photon(source: Cursor) {
    source.field("pdID").required();
}

pub(crate) fn portworx(source: Cursor) {
    source.field("volumeID").required();
}

pub(crate) fn scale_io(source: Cursor) {
    all_required(source, &["gateway", "system", "volumeName"]);
}

pub(crate) fn storageos(source: Cursor) {
    source.field("volumeName").required_as(&DNS_LABEL);
    source.field("volumeNamespace").check_if_set(&DNS_LABEL);
    secret_parts(source, &["name"]);
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_host_and_port_is_split_as_go_splits_it() {
        for address in ["registry:7861", ":", "[::1]:80", "a:http"] {
            assert!(super::is_host_and_port(address), "{address}");
        }
        for address in ["", "registry", "::1:80", "[::1]", "[a]b:80", "a:8]"] {
            assert!(!super::is_host_and_port(address), "{address}");
        }
    }
}
