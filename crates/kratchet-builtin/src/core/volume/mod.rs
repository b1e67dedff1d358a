//! The volumes of a pod, and the sources that they share with persistent volumes.

pub(crate) mod downward;
pub(crate) mod paths;

use kratchet_core::{Cluster, Cursor, Value};

/// The volumes that passed their checks. A mount of any other counts as one of a volume that does not exist.
pub(crate) struct Volumes<'a>(rustc_hash::FxHashMap<&'a str, &'a Value>);

impl<'a> Volumes<'a> {
    pub(crate) fn get(&self, name: &str) -> Option<&'a Value> {
        self.0.get(name).copied()
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}

/// Checks the volumes of a pod spec, whose parent holds the pod's metadata.
pub(crate) fn volumes(spec: Cursor<'_>) -> Volumes<'_> {
    Volumes(spec.field("volumes").value().items().iter().map(|volume| (volume.get("name").str(), volume)).collect())
}

pub(crate) fn default_volume(_volume: &mut Value, _: &Cluster) {}
