//! The `clusterConfiguration` of a control plane or its template.

use kratchet_core::{Cursor, Reason};

use super::Era;
use super::version::{self, Version};

kratchet_core::rules! {
    /// Pack cluster-api: image tags have only the characters of a tag, that of CoreDNS is a version, and etcd is either
    /// local or external.
    CLUSTER = "capi-cluster-configuration";
    /// Pack cluster-api: a control plane does not change between local and external etcd.
    ETCD_CHANGE = "capi-etcd-change";
    /// Pack cluster-api: CoreDNS is only upgraded, between versions whose Corefile Cluster API can migrate.
    COREDNS_CHANGE = "capi-coredns-change";
}

const SKIP_COREDNS: &str = "controlplane.cluster.x-k8s.io/skip-coredns";

/// For each minor version of CoreDNS 1, from 1.1 on, the patches that `corefile-migration` knows.
const MIGRATABLE: [&[u64]; 14] = [
    &[3, 4],
    &[0, 1, 2, 3, 4, 5, 6],
    &[0, 1],
    &[0],
    &[0, 1, 2],
    &[0, 1, 2, 3, 4, 5, 6, 7, 9],
    &[0, 1],
    &[0, 3, 4, 5, 6, 7],
    &[0, 1, 2, 3, 4],
    &[0, 1],
    &[0, 1, 3, 4],
    &[0, 1, 2, 3, 4],
    &[0, 1, 2],
    &[0, 1, 2, 3, 4, 5, 6],
];

pub(super) fn check(cluster: Cursor, era: Era) {
    let (coredns, etcd) = (cluster.field("dns").field("imageTag"), cluster.field("etcd"));
    cluster.rule(&CLUSTER, |_| {
        image_tag(coredns);
        image_tag(etcd.field("local").field("imageTag"));
        if let (false, Err(why)) = (coredns.is_empty(), version::of_image(coredns.str(), era)) {
            coredns.invalid(format_args!("must be a version of CoreDNS such as v1.8.6, but the new tag {why}"));
        }
        if etcd.has("local") && etcd.has("external") {
            etcd.field("local").forbidden("must not be set next to `external`");
        }
    });
    if cluster.is_update() {
        etcd.rule(&ETCD_CHANGE, |etcd| etcd_change(etcd, era));
        coredns.rule(&COREDNS_CHANGE, |coredns| coredns_change(coredns, era));
    }
}

fn image_tag(tag: Cursor) {
    if !tag.str().bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.')) {
        tag.fail_with_value(Reason::Forbidden, "must have only letters, digits, '-', '_' and '.'");
    }
}

fn etcd_change(etcd: Cursor, era: Era) {
    let refuse = |name| {
        etcd.field(name).fail_difference(Reason::Forbidden, "cannot change between local and external etcd", None)
    };
    if era != Era::Of2022 {
        if etcd.has("external") != etcd.old().has("external") {
            refuse("external");
        }
        return;
    }
    for (name, other) in [("external", "local"), ("local", "external")] {
        if etcd.has(name) && etcd.old().has(other) {
            refuse(name);
        }
    }
}

fn coredns_change(tag: Cursor, era: Era) {
    if tag.is_empty() || tag.old().is_empty() {
        return;
    }
    let (old, new) = match (version::of_image(tag.old().str(), era), version::of_image(tag.str(), era)) {
        (Ok(old), Ok(new)) => (old, new),
        (Err(why), _) => {
            let message = format_args!(
                "cannot be compared with the old tag {}, which {why}; remove the tag first",
                tag.old_value().brief()
            );
            return tag.fail_difference(Reason::Invalid, message, None);
        }
        // `check` has told what is wrong with the new tag.
        (_, Err(_)) => return,
    };
    let is_unmanaged = era != Era::Of2022 && tag.object().value().get("metadata").get("annotations").has(SKIP_COREDNS);
    if old == new || is_unmanaged {
        return;
    }
    let newest = if era == Era::Of2022 { Version(1, 8, 6) } else { Version(1, 14, 6) };
    let is_known = |version @ Version(major, minor, patch)| {
        let patches = usize::try_from(minor).ok().and_then(|minor| MIGRATABLE.get(minor.checked_sub(1)?));
        major == 1 && version <= newest && patches.is_some_and(|patches| patches.contains(&patch))
    };
    match [old, new].into_iter().find(|version| !is_known(*version)) {
        Some(unknown) => {
            let message = format_args!(
                "cannot change, since Cluster API cannot migrate CoreDNS {unknown}; the newest that it knows is {newest}"
            );
            tag.fail_change(Reason::Forbidden, message);
        }
        None if new < old => tag.fail_change(Reason::Forbidden, "cannot be downgraded"),
        None => {}
    }
}
