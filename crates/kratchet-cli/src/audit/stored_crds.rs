//! The CRDs that a dump holds, and the update that `--crd` means for them.

use kratchet_core::{Outcome, Releases, Subresource};
use kratchet_engine::{Definitions, Identity, Offer, Request, Tier, Way, World};
use kratchet_syntax::{Value, read};
use rayon::prelude::*;

use super::dump::Chunk;
use crate::input::{self, Item, Piece};

const KIND: &str = "CustomResourceDefinition";

/// Each is kept as text until an object needs it. One that is of no use is reported when it is audited in its turn.
pub fn add(chunks: &[Chunk], definitions: &mut Definitions) {
    let finder = memchr::memmem::Finder::new(KIND);
    let is_in = |text: &str| finder.find(text.as_bytes()).is_some();
    let find = |chunk: &Chunk| -> Vec<_> {
        let pieces = input::pieces(std::slice::from_ref(&chunk.source));
        let candidates = pieces.par_iter().filter(|it| is_in(it.document.text) || it.list_kind().starts_with(KIND));
        candidates.flat_map_iter(|piece| offers(chunk, piece)).collect()
    };
    let found: Vec<_> = chunks.par_iter().filter(|chunk| is_in(&chunk.source.text)).flat_map_iter(find).collect();
    for (outline, offer) in found {
        let _ = definitions.add(&outline, offer);
    }
}

fn offers(chunk: &Chunk, piece: &Piece<'_>) -> Vec<(Value, Offer)> {
    let mut found = Vec::new();
    piece.read(|item| {
        if let Item::Object { document, mut value, .. } = item
            && Identity::of(&value, "").is_definition()
        {
            let origin = format!("{}:{}", chunk.source.name, chunk.locate(&document, value.position).0);
            value.child("metadata").remove("annotations");
            let json = value.to_string();
            value.child("spec").remove("versions");
            let load = Box::new(move || Ok((read::parse_json(&json).map_err(|it| it.to_string())?, Releases::NONE)));
            found.push((value, Offer { tier: Tier::Stored, origin, load }));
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
