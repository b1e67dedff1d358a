//! A cluster's objects in files. It is complete: what it lacks does not exist.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::anyhow;
use kratchet_engine::{Context, Coverage, Definitions, Identity, Layer, World};

use super::ContextKinds;
use crate::definitions;
use crate::input::{self, Item, Source};
use crate::outside::Files;

#[derive(Default)]
pub struct Snapshot {
    pub(crate) sources: Vec<Arc<Source>>,
    coverage: Coverage,
}

impl Snapshot {
    pub fn read(files: &dyn Files, paths: &[PathBuf], errors: &mut Vec<anyhow::Error>) -> Self {
        let earlier_errors = errors.len();
        let sources = input::read_all(files, paths, errors);
        let is_whole = !paths.is_empty() && errors.len() == earlier_errors;
        let secrets = vec![(String::new(), "Secret".into())];
        Self { sources, coverage: if is_whole { Coverage::AllBut(secrets) } else { Coverage::Nothing } }
    }

    pub fn add_definitions(&self, known: &mut Definitions) {
        let found = definitions::find(&input::pieces(&self.sources));
        found.into_iter().flatten().for_each(|(_, crd)| crd.offer_as_stored(known));
    }

    /// Lets `kinds` learn from its policies.
    pub fn teach(&self, kinds: &mut ContextKinds, world: &World) {
        kinds.find(&input::pieces(&self.sources), world, "default");
    }

    /// What could not be read may be anything, so then the layer is not complete.
    pub fn layer(&self, kinds: &ContextKinds, world: &World, errors: &mut Vec<anyhow::Error>) -> Layer {
        let (mut layer, earlier_errors) = (Layer::default(), errors.len());
        for piece in input::pieces(&self.sources) {
            piece.read(|item| match item {
                Item::Object { document, value, .. } => {
                    let Identity { group, kind, .. } = Identity::of(&value, "");
                    let is_stored_kind = Context::STORED_KINDS.contains(&(&group, &kind));
                    if is_stored_kind || kind.is_empty() || kinds.contains(&group, &kind) {
                        let origin = &piece.source.place(&document, value.position);
                        let source = kratchet_engine::Source { origin, is_stored: true, ..Default::default() };
                        let placed = |position| piece.source.place(&document, position);
                        let added = layer.add(world, &value, source);
                        errors.extend(added.err().map(|it| anyhow!("cannot use {}: {it}", placed(it.position))));
                    }
                }
                Item::Broken(error) => errors.push(anyhow!("cannot read {}: {error}", piece.place(error.position))),
                Item::RefusedList(_) | Item::Skipped(_) => {}
            });
        }
        if errors.len() == earlier_errors {
            layer.cover(self.coverage.clone());
        }
        layer
    }
}
