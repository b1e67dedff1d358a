//! What can only be told of an object in the order of the input: judging itself is parallel.

use indexmap::IndexMap;
use indexmap::map::Entry as Seen;
use kratchet_core::{Finding, Reason, Release};
use kratchet_engine::{Identity, Ledger, World};
use kratchet_syntax::{Path, Text};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::worlds::{Company, Worlds};
use super::{Batch, Check, Entry, Judged, Operation, Summary};
use crate::bundle::BundleId;
use crate::input::Piece;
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
    worlds: &'a Worlds,
    pieces: &'a [Piece<'a>],
    ledgers: FxHashMap<(Company, Release), Ledger>,
    /// The file and line at which each object first stood. Unlike a hash map, this has no large empty slots.
    first_seen: IndexMap<(Identity, Scope<'a>), (&'a str, usize), FxBuildHasher>,
    schema_only_kinds: FxHashSet<(Text, Text)>,
    pack_hints: Hints<'a>,
}

impl<'a> Sequence<'a> {
    pub fn new(check: &'a Check<'_>, pieces: &'a [Piece<'a>]) -> Self {
        Self {
            summary: Summary::new(check),
            worlds: &check.worlds,
            pieces,
            ledgers: FxHashMap::default(),
            first_seen: IndexMap::with_capacity_and_hasher(pieces.len(), FxBuildHasher),
            schema_only_kinds: FxHashSet::default(),
            pack_hints: Hints::new(check.worlds.bare.first().map(World::packs).unwrap_or_default()),
        }
    }

    pub fn follow(&mut self, judged: Vec<Vec<Entry<'a>>>, progress: (usize, usize)) -> Batch<'a> {
        let mut batch = Batch { entries: Vec::with_capacity(judged.len()), notes: Vec::new(), progress };
        for mut entry in judged.into_iter().flatten() {
            if let Entry::Judged(judged) = &mut entry {
                self.enter_claims(judged);
                self.warn_of_twin(judged);
                self.note_schema_only(judged);
                self.pack_hints.meet(&judged.identity, &mut batch.notes);
            }
            self.summary.add(&entry);
            batch.entries.push(entry);
        }
        batch
    }

    /// Node ports, addresses and quota are taken in the order of sending.
    fn enter_claims(&mut self, judged: &mut Judged<'_>) {
        let (bundle, releases) = (&judged.source.bundle, judged.releases);
        if judged.outcomes.iter().all(|outcome| outcome.claims.is_empty()) {
            return;
        }
        let worlds = self.worlds.of(bundle).iter().filter(|world| releases.contains(world.cluster.release));
        for (world, outcome) in worlds.zip(&mut judged.outcomes) {
            let key = (self.worlds.company(bundle, self.pieces), world.cluster.release);
            self.ledgers.entry(key).or_insert_with(|| Ledger::new(world)).enter(&judged.identity, outcome);
        }
    }

    fn warn_of_twin(&mut self, judged: &mut Judged<'a>) {
        let source = judged.source;
        if judged.identity.name.is_empty() || !source.role.is_sent() || judged.operation == Operation::Render {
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
