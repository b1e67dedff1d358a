//! What the cluster holds, and which old object goes with an input.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use anyhow::anyhow;
use kratchet_engine::{Identity, World};
use kratchet_syntax::{Value, read};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::gitops::stand_in_for_decryption;
use super::live::Gaps;
use crate::input::{self, Item, Piece, Role, Source, absolute};
use crate::render::Unit;

#[derive(Default)]
pub struct OldObjects {
    held: FxHashMap<Identity, Vec<Old>>,
    pub gaps: Gaps,
}

pub struct Old {
    pub file: Arc<str>,
    unit: Option<Unit>,
    /// Compact JSON takes a fraction of the memory of a tree.
    pub json: Box<str>,
}

impl Old {
    fn new(source: &Source, mut object: Value) -> Self {
        stand_in_for_decryption(&mut object);
        let unit = source.rendering().map(|it| it.unit.clone());
        Self { file: source.name.as_str().into(), unit, json: object.to_string().into() }
    }

    pub fn object(&self) -> Option<Value> {
        read::parse_json(&self.json).ok()
    }
}

impl OldObjects {
    /// Returns an error for each document that does not parse.
    pub fn add(&mut self, sources: &[Source], namespace: &str) -> Vec<anyhow::Error> {
        let read = |piece: &Piece<'_>| {
            let mut found = Vec::with_capacity(1);
            piece.read(|item| match item {
                // What a kustomization would have made of it is not known.
                _ if matches!(piece.source.role, Role::Unbuilt(_)) => {}
                Item::Object { value, .. } => {
                    found.push(Ok((
                        Identity::of(&value, piece.source.namespace(namespace)),
                        Old::new(piece.source, value),
                    )));
                }
                Item::Broken(error) => {
                    found.push(Err(anyhow!("cannot read an old object in {}: {error}", piece.place(error.position))));
                }
                Item::NoManifest => {}
            });
            found
        };
        let (pieces, mut errors) = (input::pieces(sources), Vec::new());
        self.held.reserve(pieces.len());
        for result in pieces.par_iter().flat_map_iter(read).collect::<Vec<_>>() {
            match result {
                Ok((identity, old)) => self.insert(identity, old),
                Err(error) => errors.push(error),
            }
        }
        errors
    }

    /// Of two objects with one identity in one file the later counts, as it would after applying both.
    fn insert(&mut self, identity: Identity, old: Old) {
        if !identity.name.is_empty() {
            let namesakes = self.held.entry(identity).or_insert_with(|| Vec::with_capacity(1));
            namesakes.pop_if(|other| other.file == old.file && other.unit == old.unit);
            namesakes.push(old);
        }
    }

    /// Takes the namespace from cluster-scoped objects, which cannot be told before the CRDs are known.
    pub fn rescope(&mut self, world: &World) {
        for (identity, namesakes) in self.held.extract_if(|it, _| !world.is_namespaced(it)).collect::<Vec<_>>() {
            let identity = Identity { namespace: "".into(), ..identity };
            namesakes.into_iter().for_each(|old| self.insert(identity.clone(), old));
        }
    }

    /// The old objects of this identity that lie nearest to the input. More than one is a tie.
    pub fn partners(&self, identity: &Identity, source: &Source) -> Vec<&Old> {
        match self.held.get(identity).map_or(&[][..], Vec::as_slice) {
            [] => Vec::new(),
            [only] => vec![only],
            namesakes => {
                let (path, unit) = (absolute(Path::new(&source.name)), source.rendering().map(|it| &it.unit));
                let is_same_chart = |old: &Old| matches!(unit, Some(Unit::Chart(_))) && old.unit.as_ref() == unit;
                let rank = |old| (is_same_chart(old), nearness(&path, &absolute(Path::new(&*old.file))));
                let ranked: Vec<_> = namesakes.iter().map(|old| (rank(old), old)).collect();
                let best = ranked.iter().map(|(rank, _)| *rank).max();
                ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, old)| old).collect()
            }
        }
    }

    /// The CustomResourceDefinitions, by name.
    pub fn definitions(&self) -> FxHashMap<&str, &Old> {
        let crds = self.held.iter().filter(|(identity, _)| identity.is_definition());
        crds.filter_map(|(identity, namesakes)| Some((identity.name.as_str(), namesakes.last()?))).collect()
    }
}

/// How many parts two paths share at the start, at the end and anywhere; then the shorter path is the nearer.
fn nearness(path: &Path, other: &Path) -> (usize, usize, usize, Reverse<usize>) {
    let at_start = path.iter().zip(other).take_while(|(left, right)| left == right).count();
    let at_end = path.iter().rev().zip(other.iter().rev()).take_while(|(left, right)| left == right).count();
    let anywhere = other.iter().filter(|part| path.iter().any(|own| own == *part)).count();
    (at_start, at_end, anywhere, Reverse(other.iter().count()))
}
