//! Reads the CRDs of one side of a comparison, and the user's objects.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::anyhow;
use kratchet_crd::Definition;
use kratchet_engine::Identity;
use kratchet_syntax::Value;
use kratchet_syntax::read::Document;
use kratchet_workspace::definitions;
use kratchet_workspace::input::{self, Item, Piece, Source};
use kratchet_workspace::outside::Files;
use rayon::prelude::*;

/// An object with the text that it was read from.
#[derive(Clone)]
pub struct Crd<'a> {
    pub file: &'a str,
    pub document: Document<'a>,
    pub value: Value,
}

/// By name.
pub type Editions<'a> = BTreeMap<String, Crd<'a>>;

impl Crd<'_> {
    fn place(&self) -> String {
        format!("{}:{}", self.file, self.document.locate(self.value.position).0)
    }
}

fn read<'a>(pieces: &[Piece<'a>], errors: &mut Vec<anyhow::Error>) -> Vec<Crd<'a>> {
    let read = |piece: &Piece<'a>| {
        let mut found = Vec::new();
        piece.read(|item| match item {
            Item::Object { document, value, .. } => found.push(Ok(Crd { file: &piece.source.name, document, value })),
            Item::Broken(error) => found.push(Err(anyhow!("cannot read {}: {error}", piece.place(error.position)))),
            Item::RefusedList(_) | Item::Skipped(_) => {}
        });
        found
    };
    let results: Vec<_> = pieces.par_iter().flat_map_iter(read).collect();
    results.into_iter().filter_map(|result| result.map_err(|error| errors.push(error)).ok()).collect()
}

pub fn crds<'a>(sources: &'a [Arc<Source>], errors: &mut Vec<anyhow::Error>) -> Editions<'a> {
    let pieces: Vec<_> = definitions::candidates(&input::pieces(sources)).cloned().collect();
    let mut editions = Editions::new();
    for crd in read(&pieces, errors).into_iter().filter(|crd| Identity::of(&crd.value, "").is_definition()) {
        let name = crd.value.get("metadata").get("name").str().to_owned();
        let fault = Definition::new(crd.value.clone()).err().map(|error| error.to_string());
        match (fault.or_else(|| name.is_empty().then(|| "it has no metadata.name".into())), editions.get(&name)) {
            (Some(fault), _) => errors.push(anyhow!("cannot compare the CRD at {}: {fault}", crd.place())),
            (None, Some(first)) if first.value.get("spec") != crd.value.get("spec") => {
                let (first, second) = (first.place(), crd.place());
                errors.push(anyhow!(
                    "{first} and {second} are two different CRDs for {name}; give only one on each side"
                ));
            }
            (None, _) => drop(editions.insert(name, crd)),
        }
    }
    editions
}

/// A path without any object is an error.
pub fn objects(files: &dyn Files, paths: &[PathBuf], errors: &mut Vec<anyhow::Error>) -> Vec<Value> {
    let mut objects = Vec::new();
    for path in paths {
        let mut faults = Vec::new();
        let sources = input::read_all(files, std::slice::from_ref(path), &mut faults);
        let found = read(&input::pieces(&sources), &mut faults);
        if found.is_empty() && faults.is_empty() {
            errors.push(anyhow!("--objects {}: found no object there", path.display()));
        }
        errors.extend(faults);
        objects.extend(found.into_iter().map(|object| object.value));
    }
    objects
}
