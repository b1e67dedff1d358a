//! Remembers where each object first stood. This is all that a run keeps of every object, so it is kept small.

use indexmap::IndexMap;
use indexmap::map::Entry;
use kratchet_core::Release;
use kratchet_engine::Identity;
use kratchet_syntax::Text;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::bundle::BundleId;
use crate::input::Source;

/// Overlays and releases of a chart may be meant for different clusters, so an identity may repeat among them.
pub type Scope<'a> = Option<(&'a BundleId, Release)>;

pub struct Twins<'a> {
    /// A number for each group, kind, namespace and scope.
    families: FxHashMap<([Text; 3], Scope<'a>), usize>,
    /// Unlike a hash map, this has no large empty slots.
    first_seen: IndexMap<(usize, Text), (&'a Source, usize), FxBuildHasher>,
}

impl<'a> Twins<'a> {
    pub fn with_capacity(objects: usize) -> Self {
        Self { families: FxHashMap::default(), first_seen: IndexMap::with_capacity_and_hasher(objects, FxBuildHasher) }
    }

    /// The source and line of an earlier object with this identity. Without one, `place` is noted.
    pub fn earlier(
        &mut self,
        identity: &Identity,
        scope: Scope<'a>,
        place: (&'a Source, usize),
    ) -> Option<(&'a Source, usize)> {
        let (Identity { group, kind, namespace, name }, next) = (identity.clone(), self.families.len());
        let family = *self.families.entry(([group, kind, namespace], scope)).or_insert(next);
        match self.first_seen.entry((family, name)) {
            Entry::Occupied(first) => return Some(*first.get()),
            Entry::Vacant(slot) => slot.insert(place),
        };
        None
    }
}
