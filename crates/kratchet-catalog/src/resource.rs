use std::sync::LazyLock;

use kratchet_core::{Release, Releases};
use kratchet_syntax::is_same_name;
use rustc_hash::FxHashSet;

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

static ALL: &[Resource] = include!(concat!(env!("OUT_DIR"), "/kinds.rs"));

/// A stretch of [`ALL`].
#[derive(Clone, Copy)]
struct Versions {
    start: u16,
    count: u8,
}

/// A hash table that the compiler fills. A kind stands in the first free slot from its home on.
static BY_KIND: [Versions; 256] = {
    let (mut table, mut index, mut slot) = ([Versions { start: 0, count: 0 }; 256], 0, 0);
    while index < ALL.len() {
        if index == 0 || !ALL[index].kind.eq_ignore_ascii_case(ALL[index - 1].kind) {
            slot = home_of(ALL[index].kind);
            while table[slot as usize].count > 0 {
                slot = slot.wrapping_add(1);
            }
            table[slot as usize].start = index as u16;
        }
        table[slot as usize].count += 1;
        index += 1;
    }
    table
};

const fn home_of(kind: &str) -> u8 {
    let [first, .., last] = kind.as_bytes() else { return 0 };
    (*first as usize * 37 + *last as usize * 11 + kind.len() * 5) as u8
}

/// The group and the version. The core group is the empty one.
#[inline]
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    let slash = if api_version == "v1" { None } else { memchr::memchr(b'/', api_version.as_bytes()) };
    slash.map_or(("", api_version), |slash| (&api_version[..slash], &api_version[slash + 1..]))
}

impl Resource {
    /// Ordered by kind, then by `apiVersion`.
    pub fn all() -> &'static [Self] {
        ALL
    }

    /// The versions of a kind, in any group.
    pub fn of_kind(kind: &str) -> &'static [Self] {
        let mut slot = home_of(kind);
        loop {
            let Versions { start, count } = BY_KIND[usize::from(slot)];
            match &ALL[usize::from(start)..usize::from(start) + usize::from(count)] {
                [first, ..] if !is_same_name(first.kind, kind) => slot = slot.wrapping_add(1),
                versions => return versions,
            }
        }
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
        split_api_version(self.api_version).0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_has_all_its_versions_and_no_others() {
        for kind in ALL.iter().map(|it| it.kind).chain(["", "P", "pod", "Widget"]) {
            let expected = ALL.iter().filter(|it| it.kind == kind).map(|it| it.api_version);
            assert!(Resource::of_kind(kind).iter().map(|it| it.api_version).eq(expected), "{kind}");
        }
    }
}
