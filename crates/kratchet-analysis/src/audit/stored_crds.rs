//! The CRDs that a dump holds, and the update that `--crd` means for them.

use kratchet_core::{Outcome, Subresource};
use kratchet_engine::{Definitions, Identity, Request, Way, World};
use kratchet_syntax::Value;
use kratchet_workspace::definitions::{self, Found};
use kratchet_workspace::input::{self, Item, Piece};
use rayon::prelude::*;

use super::dump::Chunk;

pub fn add(chunks: &[Chunk], definitions: &mut Definitions) {
    let find = |chunk: &Chunk| -> Vec<_> {
        let pieces = input::pieces(std::slice::from_ref(&chunk.source));
        definitions::candidates(&pieces).flat_map_iter(|piece| found_in(chunk, piece)).collect()
    };
    let may_hold_one = |chunk: &&Chunk| definitions::is_mentioned_in(&chunk.source.text);
    let found: Vec<_> = chunks.par_iter().filter(may_hold_one).flat_map_iter(find).collect();
    found.into_iter().for_each(|crd| crd.offer_as_stored(definitions));
}

fn found_in(chunk: &Chunk, piece: &Piece<'_>) -> Vec<Found> {
    let mut found = Vec::new();
    piece.read(|item| {
        if let Item::Object { document, value, .. } = item
            && Identity::of(&value, "").is_definition()
        {
            let origin = format!("{}:{}", chunk.source.name, chunk.locate(&document, value.position).0);
            found.push(Found::of(value, origin));
        }
    });
    found
}

/// The answer to applying the CRD that takes this stored one's place, if there is one.
pub fn update(world: &World, stored: &Value) -> Option<Outcome> {
    let spec = stored.get("spec");
    let next = world.definitions.installed(spec.get("group").str(), spec.get("names").get("kind").str())?;
    let mut new = next.source().clone();
    // It may come from another cluster.
    for name in ["uid", "resourceVersion", "managedFields"] {
        new.child("metadata").remove(name);
    }
    let is_same = new.get("metadata").get("name") == stored.get("metadata").get("name");
    is_same.then(|| world.judge(Request { new, old: Some(stored), way: Way::AnyApply, subresource: Subresource::None }))
}
