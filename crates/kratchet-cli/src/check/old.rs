//! The objects given with `--old`.

use std::path::PathBuf;

use anyhow::anyhow;
use kratchet::engine::{Engine, Identity};
use kratchet_core::{Value, read};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::input::{self, Item, Piece};

/// Each is kept as compact JSON, which takes a fraction of the memory of a tree.
pub struct OldObjects {
    objects: FxHashMap<Identity, Box<str>>,
    /// Those that are CRDs.
    definitions: Vec<Identity>,
}

impl OldObjects {
    /// Of two objects with one identity the later counts, as it would after applying both.
    pub fn read(paths: &[PathBuf], namespace: &str, errors: &mut Vec<anyhow::Error>) -> Self {
        let (sources, unreadable) = input::read_all(paths);
        errors.extend(unreadable);
        let read = |piece: &Piece<'_>| {
            let mut found = Vec::new();
            piece.read(|item| match item {
                Item::Object { value, .. } => {
                    found.push(Ok((Identity::of(&value, namespace), value.to_string().into())))
                }
                Item::Broken(error) => {
                    found.push(Err(anyhow!("cannot read an old object in {}: {error}", piece.place(error.position))));
                }
                Item::NoManifest => {}
            });
            found
        };
        let mut objects = FxHashMap::<Identity, _>::default();
        for result in input::pieces(&sources).par_iter().flat_map_iter(read).collect::<Vec<_>>() {
            match result {
                Ok((identity, _)) if identity.name.is_empty() => {}
                Ok((identity, json)) => drop(objects.insert(identity, json)),
                Err(error) => errors.push(error),
            }
        }
        let definitions = objects.keys().filter(|identity| identity.is_definition()).cloned().collect();
        Self { objects, definitions }
    }

    /// Takes the namespace from cluster-scoped objects, which cannot be told before the CRDs are known.
    pub fn rescope(&mut self, engine: &Engine) {
        let moved: Vec<_> = self.objects.extract_if(|identity, _| !engine.is_namespaced(identity)).collect();
        self.objects.extend(moved.into_iter().map(|(it, json)| (Identity { namespace: "".into(), ..it }, json)));
    }

    pub fn partner(&self, identity: &Identity) -> Option<Value> {
        read::parse_json(self.objects.get(identity)?).ok()
    }

    /// The JSON of each CustomResourceDefinition, until [`rescope`](Self::rescope).
    pub fn definitions(&self) -> impl Iterator<Item = (&Identity, &str)> {
        self.definitions.iter().filter_map(|identity| Some((identity, &**self.objects.get(identity)?)))
    }
}
