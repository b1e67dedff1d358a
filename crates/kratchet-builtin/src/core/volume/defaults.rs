//! The defaults of volumes and their sources.

use kratchet_core::Cluster;
use kratchet_syntax::Value;

use super::downward::default_selectors;
use crate::core::claim;
use crate::core::pod::image::default_pull_policy;

const FILE_MODE: i32 = 0o644;
const TOKEN_SECONDS: i32 = 60 * 60;

/// A volume of a pod.
pub(crate) fn default_volume(volume: &mut Value, cluster: &Cluster) {
    if volume.entries().all(|(name, _)| name == "name") {
        volume.child("emptyDir");
    }
    if let Some(image) = volume.get_mut("image") {
        image.default("pullPolicy", default_pull_policy(image.get("reference").str(), cluster.release));
    }
    default_sources(volume);
}

/// The sources in a pod's volume, or in the spec of a persistent one.
pub(crate) fn default_sources(holder: &mut Value) {
    for (name, source) in holder.as_map_mut().into_iter().flat_map(|map| map.iter_mut()) {
        match name {
            "secret" | "configMap" => source.default("defaultMode", FILE_MODE),
            "downwardAPI" => {
                source.default("defaultMode", FILE_MODE);
                source.items_mut("items").iter_mut().for_each(default_selectors);
            }
            "projected" => {
                source.default("defaultMode", FILE_MODE);
                source.items_mut("sources").iter_mut().for_each(default_projection);
            }
            "ephemeral" => {
                if let Some(template) = source.get_mut("volumeClaimTemplate") {
                    claim::default_spec(template.child("spec"));
                }
            }
            "hostPath" => source.default("type", ""),
            "iscsi" => source.default("iscsiInterface", "default"),
            "rbd" => default_each(source, &[("pool", "rbd"), ("user", "admin"), ("keyring", "/etc/ceph/keyring")]),
            "scaleIO" => default_each(source, &[("storageMode", "ThinProvisioned"), ("fsType", "xfs")]),
            "azureDisk" => {
                default_each(source, &[("cachingMode", "ReadWrite"), ("fsType", "ext4"), ("kind", "Shared")]);
                source.default("readOnly", false);
            }
            _ => {}
        }
    }
}

fn default_each(source: &mut Value, defaults: &[(&str, &str)]) {
    for (name, value) in defaults {
        source.default(name, *value);
    }
}

fn default_projection(source: &mut Value) {
    if let Some(files) = source.get_mut("downwardAPI") {
        files.items_mut("items").iter_mut().for_each(default_selectors);
    }
    if let Some(token) = source.get_mut("serviceAccountToken") {
        token.default("expirationSeconds", TOKEN_SECONDS);
    }
}
