//! The objects that admission reads, in layers.

mod disputes;
mod kinds;
mod layer;
mod memo;
mod search;

use std::sync::Arc;

pub(crate) use kinds::*;
use kratchet_syntax::Value;
use layer::Shelved;
pub use layer::{ContextError, Coverage, Layer, Load, Member, Source};
pub(crate) use memo::Memo;

use crate::Identity;

/// Namespaces, limits, quotas, classes, accounts, policies and their parameters. A clone shares them.
#[derive(Clone, Default)]
pub struct Context {
    /// The uppermost first.
    layers: Arc<[Arc<Layer>]>,
    /// Otherwise a disputed object counts as unseen. No step has to know: see [`disputes`].
    believes_disputed: bool,
    /// For what is worked out from the whole context, such as an index of its policies.
    pub(crate) memo: Arc<Memo>,
}

/// One object of the context.
pub(crate) struct Entry {
    pub identity: Identity,
    /// Decoded and defaulted, and without positions. A built-in kind is in its hub version.
    pub object: Value,
    /// Where it was read, for messages.
    pub origin: String,
    /// It comes from a cluster. Otherwise what the server adds to it, such as a `uid`, is made up.
    pub is_stored: bool,
    is_disputed: bool,
    /// For what is worked out from this object alone, such as compiled expressions. All contexts share it.
    pub memo: Memo,
}

/// What is known of an object that is asked for by name.
#[derive(Clone, Copy)]
pub(crate) enum Lookup<'a> {
    Found(&'a Entry),
    /// It may exist, with any content, so nothing can be denied for it.
    Unseen,
    /// It does not exist.
    Missing,
}

impl<'a> Lookup<'a> {
    pub fn found(self) -> Option<&'a Entry> {
        if let Self::Found(entry) = self { Some(entry) } else { None }
    }
}

impl Entry {
    pub fn kind(&self) -> Kind<'_> {
        (&self.identity.group, &self.identity.kind)
    }

    pub fn name(&self) -> &str {
        &self.identity.name
    }
}

impl Context {
    /// The same context with a layer on top. Pass an `Arc` to use one layer in several.
    pub fn with(&self, layer: impl Into<Arc<Layer>>) -> Self {
        let layer = layer.into();
        if layer.is_empty() {
            return self.clone();
        }
        Self { layers: [layer].into_iter().chain(self.layers.iter().cloned()).collect(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// `namespace` is empty for a cluster-scoped kind.
    pub(crate) fn get(&self, kind: Kind<'_>, namespace: &str, name: &str) -> Lookup<'_> {
        match self.editions(kind, namespace, name).next() {
            Some(entry) if self.believes(entry) => Lookup::Found(entry),
            None if self.is_covered(kind) && !is_built_in(kind, name) => Lookup::Missing,
            _ => Lookup::Unseen,
        }
    }

    /// The objects of a kind in one namespace, by name.
    pub(crate) fn list(&self, kind: Kind<'_>, namespace: &str) -> Vec<&Entry> {
        let mut entries = self.uppermost(kind, namespace);
        entries.retain(|entry| self.believes(entry));
        entries
    }

    /// Whether [`list`](Self::list) may have anything. This is quicker.
    #[inline(always)]
    pub(crate) fn has_any(&self, kind: Kind<'_>, namespace: &str) -> bool {
        self.layers.iter().any(|layer| layer.shelf(kind, namespace).is_some())
    }

    pub(crate) fn has_policies(&self) -> bool {
        self.has_any(VALIDATING_BINDING, "") || self.has_any(MUTATING_BINDING, "")
    }

    /// Whether there is an object of this kind in any namespace.
    pub(crate) fn has_kind(&self, kind: Kind<'_>) -> bool {
        self.layers.iter().any(|layer| layer.place_of(kind).is_some())
    }

    /// Whether [`list`](Self::list) has all that exist.
    pub(crate) fn is_complete(&self, kind: Kind<'_>, namespace: &str) -> bool {
        let believes_all = || self.uppermost(kind, namespace).iter().all(|entry| self.believes(entry));
        self.is_covered(kind) && (!self.layers.iter().any(|layer| layer.has_dispute()) || believes_all())
    }

    /// One object as each layer has it, the uppermost first.
    pub(crate) fn editions(&self, kind: Kind<'_>, namespace: &str, name: &str) -> impl Iterator<Item = &Entry> {
        self.layers.iter().filter_map(move |layer| layer.shelf(kind, namespace)?.get(name)?.entry())
    }

    /// The objects of some kinds in every layer, in no order.
    pub(crate) fn entries_of(&self, is_wanted: impl Fn(Kind<'_>) -> bool + Copy) -> impl Iterator<Item = &Entry> {
        self.layers.iter().flat_map(move |layer| layer.entries_of(is_wanted))
    }

    /// The layers that have an object of some kinds, the uppermost first.
    pub(crate) fn layers_with(
        &self,
        is_wanted: impl Fn(Kind<'_>) -> bool + Copy,
    ) -> impl DoubleEndedIterator<Item = &Arc<Layer>> {
        self.layers.iter().filter(move |layer| layer.entries_of(is_wanted).next().is_some())
    }

    fn uppermost(&self, kind: Kind<'_>, namespace: &str) -> Vec<&Entry> {
        let shelves = self.layers.iter().filter_map(|layer| layer.shelf(kind, namespace));
        let mut entries: Vec<&Entry> = shelves.flat_map(|shelf| shelf.values()).filter_map(Shelved::entry).collect();
        entries.sort_by_key(|entry| entry.name());
        entries.dedup_by_key(|entry| entry.name());
        entries
    }

    fn is_covered(&self, kind: Kind<'_>) -> bool {
        self.layers.iter().any(|layer| layer.covers(kind))
    }

    fn believes(&self, entry: &Entry) -> bool {
        self.believes_disputed || !entry.is_disputed
    }
}

/// What Kubernetes makes by itself.
fn is_built_in(kind: Kind<'_>, name: &str) -> bool {
    match kind {
        NAMESPACE => matches!(name, "default" | "kube-system" | "kube-public" | "kube-node-lease"),
        ACCOUNT => name == "default",
        PRIORITY_CLASS => matches!(name, "system-cluster-critical" | "system-node-critical"),
        ("", "ConfigMap") => name == "kube-root-ca.crt",
        _ => false,
    }
}
