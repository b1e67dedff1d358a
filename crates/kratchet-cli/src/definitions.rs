//! Finds CRDs in files, and offers them to the engine to be parsed when an object needs them.

use std::path::PathBuf;

use anyhow::anyhow;
use kratchet_core::Releases;
use kratchet_engine::{DefinitionError, Definitions, Identity, Offer, Tier};
use kratchet_syntax::Value;
use rayon::prelude::*;

use crate::input::{self, Item, Piece, Role};

const KIND: &str = "CustomResourceDefinition";

/// A CRD in a file.
pub struct Found {
    /// It may lack `spec.versions`.
    pub outline: Value,
    pub file: &'static str,
    origin: String,
    /// Where to read the rest, unless the outline is all of it.
    piece: Option<Piece<'static>>,
}

impl Found {
    /// `refusals` tells the releases that refuse the whole CRD.
    pub fn offer(
        self,
        tier: Tier,
        refusals: impl FnOnce(&Value) -> Releases + Send + 'static,
        definitions: &mut Definitions,
    ) -> anyhow::Result<()> {
        let Self { outline, origin, piece, .. } = self;
        let mut whole = Ok(outline.clone());
        let load = Box::new(move || {
            piece.inspect(|piece| {
                piece.read(|item| match item {
                    Item::Object { value, .. } => whole = Ok(value),
                    Item::Broken(error) => whole = Err(format!("{}: {error}", piece.place(error.position))),
                    Item::NoManifest => {}
                })
            });
            whole.map(|crd| (refusals(&crd), crd)).map(|(refused, crd)| (crd, refused))
        });
        Ok(definitions.add(&outline, Offer { tier, origin, load })?)
    }
}

/// The CRDs in these pieces, in order, and an error for each document that mentions one and does not parse.
pub fn find(pieces: &[Piece<'static>]) -> Vec<anyhow::Result<Found>> {
    let finder = memchr::memmem::Finder::new(KIND);
    let is_built = |piece: &&Piece<'_>| !matches!(piece.source.role, Role::Unbuilt(_));
    let may_hold_one = |piece: &&Piece<'_>| {
        finder.find(piece.document.text.as_bytes()).is_some() || piece.list_kind().starts_with(KIND)
    };
    pieces.par_iter().filter(may_hold_one).filter(is_built).flat_map_iter(find_in).collect()
}

fn find_in(piece: &Piece<'static>) -> Vec<anyhow::Result<Found>> {
    let is_definition = |value: &Value| Identity::of(value, "").is_definition();
    if let Some(outline) = piece.document.outline("versions").filter(is_definition) {
        let origin = piece.place(outline.position);
        return vec![Ok(Found { outline, file: &piece.source.name, origin, piece: Some(piece.clone()) })];
    }
    let mut found = Vec::new();
    piece.read(|item| match item {
        Item::Object { document, value, .. } if is_definition(&value) => {
            let origin = format!("{}:{}", piece.source.name, document.locate(value.position).0);
            found.push(Ok(Found { outline: value, file: &piece.source.name, origin, piece: None }));
        }
        Item::Broken(error) => {
            found.push(Err(anyhow!("cannot read the CRD in {}: {error}", piece.place(error.position))))
        }
        Item::Object { .. } | Item::NoManifest => {}
    });
    found
}

/// Adds the CRDs of `--crd`. A path without any is an error.
pub fn install(
    paths: &[PathBuf],
    definitions: &mut Definitions,
    errors: &mut Vec<anyhow::Error>,
) -> anyhow::Result<()> {
    for path in paths {
        let (sources, unreadable) = input::read_all(std::slice::from_ref(path));
        let found = find(&input::pieces(sources.leak()));
        if found.is_empty() && unreadable.is_empty() {
            errors.push(anyhow!("--crd {}: found no {KIND} there", path.display()));
        }
        errors.extend(unreadable);
        for result in found {
            match result.and_then(|found| found.offer(Tier::Installed, |_| Releases::NONE, definitions)) {
                // With two CRDs for one kind no verdict on it could be trusted.
                Err(error) if matches!(error.downcast_ref(), Some(DefinitionError::Conflict { .. })) => {
                    return Err(error);
                }
                other => errors.extend(other.err()),
            }
        }
    }
    Ok(())
}
