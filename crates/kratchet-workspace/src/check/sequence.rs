//! What can only be told of an object in the order of the input: judging itself is parallel.

use indexmap::IndexMap;
use indexmap::map::Entry as Seen;
use kratchet_core::{Finding, Reason, Release};
use kratchet_engine::{Identity, World};
use kratchet_syntax::{Path, Text};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Batch, Check, Entry, Judged, Summary};
use crate::bundle::BundleId;
use crate::packs::Hints;
use crate::schemas::SCHEMA_ONLY;

kratchet_core::rules! {
    /// Two inputs are the same object in a cluster, so the later one overwrites the earlier.
    SAME_IDENTITY = "same-identity".warning();
}

/// Overlays and releases of a chart may be meant for different clusters, so an identity may repeat among them.
type Scope<'a> = Option<(&'a BundleId, Release)>;

pub struct Sequence<'a> {
    pub summary: Summary,
    /// The file and line at which each object first stood. Unlike a hash map, this has no large empty slots.
    first_seen: IndexMap<(Identity, Scope<'a>), (&'a str, usize), FxBuildHasher>,
    schema_only_kinds: FxHashSet<(Text, Text)>,
    pack_hints: Hints<'a>,
}

impl<'a> Sequence<'a> {
    pub fn new(check: &'a Check<'_>, documents: usize) -> Self {
        Self {
            summary: Summary::new(check),
            first_seen: IndexMap::with_capacity_and_hasher(documents, FxBuildHasher),
            schema_only_kinds: FxHashSet::default(),
            pack_hints: Hints::new(check.worlds.first().map(World::packs).unwrap_or_default()),
        }
    }

    pub fn follow(&mut self, judged: Vec<Vec<Entry<'a>>>, progress: (usize, usize)) -> Batch<'a> {
        let mut batch = Batch { entries: Vec::with_capacity(judged.len()), notes: Vec::new(), progress };
        for mut entry in judged.into_iter().flatten() {
            if let Entry::Judged(judged) = &mut entry {
                self.warn_of_twin(judged);
                self.note_schema_only(judged);
                self.pack_hints.meet(&judged.identity, &mut batch.notes);
            }
            self.summary.add(&entry);
            batch.entries.push(entry);
        }
        batch
    }

    fn warn_of_twin(&mut self, judged: &mut Judged<'a>) {
        let source = judged.source;
        if judged.identity.name.is_empty() || !source.role.is_sent() {
            return;
        }
        let scope =
            judged.releases.iter().next().filter(|_| !source.bundle.is_folder()).map(|it| (&source.bundle.id, it));
        match self.first_seen.entry((judged.identity.clone(), scope)) {
            Seen::Vacant(slot) => drop(slot.insert((&source.name, judged.line()))),
            Seen::Occupied(slot) => {
                let message = format!("is the same object as the one at {}:{}", slot.get().0, slot.get().1);
                let warning =
                    Finding::new(&SAME_IDENTITY, Reason::Duplicate, Path::default(), judged.position, message);
                judged.outcomes.iter_mut().for_each(|outcome| outcome.warnings.push(warning.clone()));
            }
        }
    }

    fn note_schema_only(&mut self, judged: &mut Judged<'_>) {
        let (api_version, kind) = (&judged.api_version, &judged.identity.kind);
        if judged.is_schema_only && self.schema_only_kinds.insert((api_version.clone(), kind.clone())) {
            let message = format!("every {kind} of {api_version} is checked without a CRD");
            judged.notes.push(Finding::new(&SCHEMA_ONLY, Reason::NotFound, Path::default(), judged.position, message));
        }
    }
}
