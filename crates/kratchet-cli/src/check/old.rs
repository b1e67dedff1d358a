//! The objects given with `--old`.

use std::path::PathBuf;

use anyhow::anyhow;
use kratchet::engine::{Engine, Identity};
use kratchet_core::Value;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::input::{self, Item, Piece};

pub struct OldObjects(FxHashMap<Identity, Value>);

impl OldObjects {
    /// Of two objects with one identity the later counts, as it would after applying both.
    pub fn read(paths: &[PathBuf], engine: &Engine, namespace: &str, errors: &mut Vec<anyhow::Error>) -> Self {
        let (sources, unreadable) = input::read_all(paths);
        errors.extend(unreadable);
        let read = |piece: &Piece<'_>| {
            let mut found = Vec::new();
            piece.read(|item| match item {
                Item::Object { value, .. } => found.push(Ok((engine.identify(&value, namespace), value))),
                Item::Broken(error) => {
                    let (line, _) = piece.document.locate(error.position);
                    found.push(Err(anyhow!("cannot read an old object in {}:{line}: {error}", piece.source.name)));
                }
                Item::NoManifest => {}
            });
            found
        };
        let mut objects = FxHashMap::default();
        for result in input::pieces(&sources).par_iter().flat_map_iter(read).collect::<Vec<_>>() {
            match result {
                Ok((identity, _)) if identity.name.is_empty() => {}
                Ok((identity, value)) => drop(objects.insert(identity, value)),
                Err(error) => errors.push(error),
            }
        }
        Self(objects)
    }

    pub fn partner(&self, identity: &Identity) -> Option<&Value> {
        self.0.get(identity)
    }
}
