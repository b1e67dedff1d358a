use std::sync::LazyLock;

use kratchet_core::{Release, Releases};
use kratchet_syntax::is_same_name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Node, Shape, Topology, shapes};

/// A built-in kind in one API version.
#[derive(Debug)]
pub struct Resource {
    pub api_version: &'static str,
    pub kind: &'static str,
    pub root: Node,
    pub plural: &'static str,
    pub is_namespaced: bool,
    /// In at least one release.
    pub(crate) has_status: bool,
    /// A request that the server answers without storing it, such as a TokenReview.
    pub is_transient: bool,
    /// Where a server can be told to serve it.
    pub known: Releases,
    /// Where a server with default flags serves it.
    pub served: Releases,
    pub deprecated: Releases,
    /// The `apiVersion` to use in its place.
    pub replacement: Option<&'static str>,
}

impl Resource {
    /// Ordered by kind, then by `apiVersion`.
    pub fn all() -> &'static [Self] {
        static ALL: &[Resource] = include!(concat!(env!("OUT_DIR"), "/kinds.rs"));
        ALL
    }

    /// The versions of a kind, in any group.
    pub fn of_kind(kind: &str) -> &'static [Self] {
        static BY_KIND: LazyLock<FxHashMap<&str, &[Resource]>> = LazyLock::new(|| {
            Resource::all().chunk_by(|left, right| left.kind == right.kind).map(|its| (its[0].kind, its)).collect()
        });
        BY_KIND.get(kind).copied().unwrap_or_default()
    }

    /// The core group is the empty one.
    pub fn has_group(group: &str) -> bool {
        static GROUPS: LazyLock<FxHashSet<&str>> =
            LazyLock::new(|| Resource::all().iter().map(Resource::group).collect());
        GROUPS.contains(group)
    }

    pub fn find(api_version: &str, kind: &str) -> Option<&'static Self> {
        Self::of_kind(kind).iter().find(|resource| is_same_name(resource.api_version, api_version))
    }

    /// A kind can gain or lose its status between releases.
    pub fn has_status_in(&self, release: Release) -> bool {
        self.has_status && matches!(self.root.shape, Shape::Struct(root) if root.field("status", release).is_some())
    }

    /// Empty for the core group.
    pub fn group(&self) -> &'static str {
        self.api_version.split_once('/').map_or("", |(group, _)| group)
    }
}
