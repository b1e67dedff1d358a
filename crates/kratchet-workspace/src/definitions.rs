//! Finds CRDs, and offers them to the engine to be parsed when an object needs them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;
use kratchet_core::Releases;
use kratchet_engine::{DefinitionError, Definitions, Identity, Offer, Tier};
use kratchet_syntax::Value;
use kratchet_syntax::read::{self, Bookmark};
use rayon::prelude::*;

use crate::input::{self, Item, Piece, Source};
use crate::outside::Files;

const KIND: &str = "CustomResourceDefinition";

/// A CRD of which the names have been read.
pub struct Found {
    /// It may lack `spec.versions`.
    pub outline: Value,
    /// Such as a file and line, for messages.
    pub origin: String,
    whole: Whole,
}

/// Text takes a fraction of the memory of a tree, and most CRDs are never needed.
enum Whole {
    InSource(Arc<Source>, Bookmark),
    Json(String),
    Outline,
}

impl Found {
    /// For a CRD that has been parsed already, and whose source need not be kept.
    pub fn of(mut crd: Value, origin: String) -> Self {
        crd.child("metadata").remove("annotations");
        let whole = Whole::Json(crd.to_string());
        crd.child("spec").remove("versions");
        Self { outline: crd, origin, whole }
    }

    /// Adds it as what the cluster holds. One that is of no use is left out, and is told of where it is judged.
    pub fn offer_as_stored(self, definitions: &mut Definitions) {
        let _ = self.offer(Tier::Stored, |_| Releases::NONE, definitions);
    }

    /// `refusals` tells the releases that refuse the whole CRD.
    pub fn offer(
        self,
        tier: Tier,
        refusals: impl FnOnce(&Value) -> Releases + Send + 'static,
        definitions: &mut Definitions,
    ) -> Result<(), DefinitionError> {
        let Self { outline, origin, whole } = self;
        let copy = outline.clone();
        let load = Box::new(move || {
            let crd = whole.read()?.unwrap_or(copy);
            let refused = refusals(&crd);
            Ok((crd, refused))
        });
        definitions.add(&outline, Offer { tier, origin, load })
    }
}

impl Whole {
    fn read(self) -> Result<Option<Value>, String> {
        match self {
            Self::Outline => Ok(None),
            Self::Json(json) => read::parse_json(&json).map(Some).map_err(|error| error.to_string()),
            Self::InSource(source, bookmark) => {
                let document = bookmark.open(&source.text);
                let placed = |error: read::SyntaxError| format!("{}: {error}", source.place(&document, error.position));
                document.parse_manifest().map(|parsed| Some(parsed.value)).map_err(placed)
            }
        }
    }
}

pub fn is_mentioned_in(text: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), KIND.as_bytes()).is_some()
}

/// The pieces that may hold a CRD, told without parsing them.
pub fn candidates<'p, 'a>(pieces: &'p [Piece<'a>]) -> impl ParallelIterator<Item = &'p Piece<'a>> {
    let finder = memchr::memmem::Finder::new(KIND);
    pieces.par_iter().filter(move |piece| piece.mentions(&finder) && piece.source.role.is_sent())
}

/// The CRDs in these pieces, in order, and an error for each document that mentions one and does not parse.
pub(crate) fn find<'a>(pieces: &[Piece<'a>]) -> Vec<anyhow::Result<(&'a Source, Found)>> {
    candidates(pieces).flat_map_iter(find_in).collect()
}

fn find_in<'a>(piece: &Piece<'a>) -> Vec<anyhow::Result<(&'a Source, Found)>> {
    let (source, is_definition) = (piece.source, |value: &Value| Identity::of(value, "").is_definition());
    let outline = source.role.is_sent_as_written().then(|| piece.document.outline("versions")).flatten();
    if let Some(outline) = outline.filter(is_definition) {
        let whole = Whole::InSource(source.clone(), piece.document.bookmark(&source.text));
        return vec![Ok((source, Found { origin: piece.place(outline.position), outline, whole }))];
    }
    let mut found = Vec::new();
    piece.read(|item| match item {
        Item::Object { document, value, .. } if is_definition(&value) => {
            let origin = source.place(&document, value.position);
            found.push(Ok((&**source, Found { outline: value, origin, whole: Whole::Outline })));
        }
        Item::Broken(error) => {
            found.push(Err(anyhow!("cannot read the CRD in {}: {error}", piece.place(error.position))))
        }
        _ => {}
    });
    found
}

/// Adds the CRDs under a path as installed. A path without any is an error.
pub(crate) fn install(
    files: &dyn Files,
    path: &Path,
    definitions: &mut Definitions,
    errors: &mut Vec<anyhow::Error>,
) -> anyhow::Result<()> {
    let earlier_errors = errors.len();
    let sources = input::read_all(files, &[PathBuf::from(path)], errors);
    let found = find(&input::pieces(&sources));
    if found.is_empty() && errors.len() == earlier_errors {
        errors.push(anyhow!("--crd {}: found no {KIND} there", path.display()));
    }
    for result in found {
        match result.map(|(_, found)| found.offer(Tier::Installed, |_| Releases::NONE, definitions)) {
            // With two CRDs for one kind no verdict on it could be trusted.
            Ok(Err(conflict @ DefinitionError::Conflict { .. })) => return Err(conflict.into()),
            Ok(offered) => errors.extend(offered.err().map(Into::into)),
            Err(error) => errors.push(error),
        }
    }
    Ok(())
}
