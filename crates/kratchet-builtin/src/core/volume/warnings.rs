//! What the server accepts in a volume, but warns of.

use kratchet_core::Cursor;

use super::projected::all_file_paths;

kratchet_core::rules! {
    /// A pod uses a volume plugin that is deprecated, or already removed from the kubelet.
    RETIRED = "volume-retired".warning();
    /// A pod uses the `cephfs` or the `rbd` plugin, which do not work from 1.31 on.
    RETIRED_CEPH = "volume-retired-ceph".since(28).warning();
    /// One file of a volume has the path of another, or lies below it.
    OVERLAP = "volume-path-overlap".since(32).warning();
    /// An entry in the `sources` of a projected volume is empty.
    EMPTY_PROJECTION = "volume-projection-empty".since(32).warning();
}

/// Warns if the source in this field is one that Kubernetes has given up.
pub(crate) fn retired_source(name: &str, source: Cursor) {
    let removal = match name {
        "photonPersistentDisk" => "1.16",
        "scaleIO" => "1.22",
        "flocker" | "storageos" | "quobyte" => "1.25",
        "glusterfs" => "1.26",
        "cephfs" | "rbd" => "1.31",
        "gitRepo" => return source.warn("is deprecated, and off by default from 1.33 on; clone in an init container"),
        _ => return,
    };
    source.warn(format_args!("does not work from Kubernetes {removal} on; use a CSI driver"));
}

pub(super) fn pod_volume(volume: Cursor) {
    for (name, _) in volume.value().entries() {
        let source = volume.field(name);
        match name {
            "name" => {}
            "secret" | "configMap" | "downwardAPI" => {
                if source.value().get("items").len() > 1 {
                    source.rule(&OVERLAP, |it| overlaps(it.field("items").items().map(|item| item.field("path"))));
                }
            }
            "projected" => {
                source.rule(&OVERLAP, |it| overlaps(all_file_paths(it)));
                for entry in source.field("sources").items().filter(|entry| entry.is_empty()) {
                    entry.rule(&EMPTY_PROJECTION, |it| it.warn("is empty, and adds no file"));
                }
            }
            "cephfs" | "rbd" => source.rule(&RETIRED_CEPH, |it| retired_source(name, it)),
            _ => source.rule(&RETIRED, |it| retired_source(name, it)),
        }
    }
}

fn overlaps<'a>(paths: impl Iterator<Item = Cursor<'a>>) {
    let mut paths: Vec<_> =
        paths.map(|it| (it.str().trim_end_matches('/'), it)).filter(|it| !it.0.is_empty()).collect();
    // In this order whatever lies below a path follows it directly.
    paths.sort_by(|left, right| left.0.split('/').cmp(right.0.split('/')));
    paths.dedup_by(|(inner, place), (outer, _)| {
        let is_inside = inner.strip_prefix(*outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        if is_inside {
            place.warn(format_args!("collides with the file {outer:?} of the same volume"));
        }
        is_inside
    });
}
