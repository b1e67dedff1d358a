//! What admission reads in an audit. Of a dump or a cluster, only this stays in memory.

use std::collections::BTreeSet;

use kratchet_engine::{Context, Coverage, Definitions, Identity, Layer, Source, World};
use kratchet_syntax::Value;
use kratchet_workspace::Notices;
use kratchet_workspace::context::{Capture, Need, Parameters, restore_as_context};
use kratchet_workspace::input::{self, Item, Piece};
use kratchet_workspace::live::LiveCluster;
use memchr::memmem::Finder;
use rayon::prelude::*;

use super::dump::{Chunk, Dump};
use super::proposal::Proposal;
use super::stored_crds;

/// Stored objects, each with where it was read.
#[derive(Default)]
pub struct StoredContext {
    objects: Vec<(Value, String)>,
    coverage: Coverage,
}

impl StoredContext {
    /// Adds the CRDs on the way. Parameters take another pass, if there are any. A later dump counts before an earlier.
    pub fn of_dumps(dumps: &[&Dump<'_>], coverage: Coverage, proposal: &Proposal, known: &mut Definitions) -> Self {
        let kinds = Context::STORED_KINDS.iter().filter(|(group, kind)| Context::reads(group, kind));
        let (kinds, mut objects) = (Vec::from_iter(kinds.map(|it| it.1)), Vec::new());
        for dump in dumps {
            let found = dump.digest(|batch| {
                let chunks = readable(batch);
                stored_crds::add(&chunks, known);
                find(&chunks, &kinds, &is_context)
            });
            objects.extend(found.flatten());
        }
        let parameters = Parameters::of(objects.iter().map(|(object, _)| object).chain(proposal.objects()));
        let kinds = parameters.kinds();
        if !kinds.is_empty() {
            let is_wanted = |object: &Value| !is_context(object) && parameters.include(object);
            let found = dumps.iter().flat_map(|dump| dump.digest(|batch| find(&readable(batch), &kinds, &is_wanted)));
            objects.extend(found.flatten());
        }
        Self { objects, coverage }
    }

    pub fn of_cluster(
        live: &dyn LiveCluster,
        namespace: Option<&str>,
        proposal: &Proposal,
        known: &mut Definitions,
        notices: &mut Notices,
    ) -> anyhow::Result<Self> {
        let namespaces = BTreeSet::from([namespace.unwrap_or_default().to_owned()]);
        let need = Need { namespaces, policies: proposal.objects().cloned().collect(), ..Need::default() };
        let capture = Capture::for_run(live, &need, known)?;
        notices.warnings.extend(capture.warning());
        let coverage = capture.coverage();
        Ok(Self { objects: capture.objects.into_values().map(|it| (it, Capture::ORIGIN.into())).collect(), coverage })
    }

    pub fn objects(&self) -> impl DoubleEndedIterator<Item = &Value> {
        self.objects.iter().map(|(object, _)| object)
    }

    /// An object that is no use may be anything, so then the layer is not complete.
    pub fn layer(&self, world: &World, faults: &mut BTreeSet<String>) -> Layer {
        let (mut layer, mut is_whole) = (Layer::default(), true);
        for (object, origin) in &self.objects {
            if let Err(error) = layer.add(world, object, Source { origin, is_stored: true, ..Source::default() }) {
                faults.insert(format!("admission is judged without an object in {origin}: {error}"));
                is_whole = false;
            }
        }
        if is_whole {
            layer.cover(without_namespaces(self.coverage.clone()));
        }
        layer
    }
}

/// A stored object shows that its namespace exists, though that may be younger than the context.
fn without_namespaces(mut coverage: Coverage) -> Coverage {
    let namespaces = (String::new(), "Namespace".to_owned());
    match &mut coverage {
        Coverage::Nothing => {}
        Coverage::Only(kinds) => kinds.retain(|kind| *kind != namespaces),
        Coverage::AllBut(kinds) => kinds.push(namespaces),
    }
    coverage
}

pub fn is_context(object: &Value) -> bool {
    let Identity { group, kind, .. } = Identity::of(object, "");
    Context::reads(&group, &kind)
}

fn readable(batch: Vec<anyhow::Result<Chunk>>) -> Vec<Chunk> {
    batch.into_iter().flatten().collect()
}

/// Parses only what names one of the kinds.
fn find(chunks: &[Chunk], kinds: &[&str], is_wanted: &(dyn Fn(&Value) -> bool + Sync)) -> Vec<(Value, String)> {
    let key = Finder::new("kind");
    let is_named = |word: &str| kinds.contains(&word.strip_suffix("List").unwrap_or(word));
    let may_hold_one = |piece: &&Piece<'_>| piece.words_after(&key).any(is_named);
    let in_piece = |chunk: &Chunk, piece: &Piece<'_>| {
        let mut found = Vec::new();
        piece.read(|item| match item {
            Item::Object { document, mut value, .. } if is_wanted(&value) => {
                restore_as_context(&chunk.source, &mut value);
                // Only the apply of a proposed Namespace reads them.
                if value.get("kind").str() != "Namespace" {
                    value.get_mut("metadata").and_then(|metadata| metadata.remove("managedFields"));
                }
                let origin = format!("{}:{}", chunk.source.name, chunk.locate(&document, value.position).0);
                found.push((value, origin));
            }
            _ => {}
        });
        found
    };
    let in_chunk = |chunk: &Chunk| -> Vec<_> {
        let pieces = input::pieces(std::slice::from_ref(&chunk.source));
        pieces.par_iter().filter(may_hold_one).flat_map_iter(|piece| in_piece(chunk, piece)).collect()
    };
    let is_worth_cutting = |chunk: &&Chunk| input::words_after(&chunk.source.text, &key).any(is_named);
    chunks.par_iter().filter(is_worth_cutting).flat_map_iter(in_chunk).collect()
}
