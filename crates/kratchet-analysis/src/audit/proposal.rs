//! `audit --with`: policies, limits and namespaces that are tried on what is stored before anyone applies them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::anyhow;
use kratchet_core::{Finding, Subresource};
use kratchet_engine::{ContextError, Identity, Layer, Request, Way, World};
use kratchet_syntax::read::Bookmark;
use kratchet_syntax::{Position, Value};
use kratchet_workspace::context::Parameters;
use kratchet_workspace::input::{self, Item, Source};
use kratchet_workspace::outside::Files;
use kratchet_workspace::{Notices, counted};

use rustc_hash::FxHashMap;

use super::context::{StoredContext, is_context};

pub struct Proposal {
    manifests: Vec<Manifest>,
    /// For those that name none.
    namespace: String,
}

struct Manifest {
    object: Value,
    source: Arc<Source>,
    document: Bookmark,
}

impl Manifest {
    fn place(&self, position: Position) -> String {
        self.source.place(&self.document.open(&self.source.text), position.or(self.object.position))
    }
}

impl Proposal {
    pub fn read(tree: &dyn Files, paths: &[PathBuf], namespace: &str, errors: &mut Vec<anyhow::Error>) -> Self {
        let (earlier_errors, mut manifests) = (errors.len(), Vec::new());
        for piece in input::pieces(&input::read_all(tree, paths, errors)) {
            piece.read(|item| match item {
                Item::Object { document, value: object, .. } => {
                    let document = document.bookmark(&piece.source.text);
                    manifests.push(Manifest { object, source: piece.source.clone(), document });
                }
                Item::Broken(error) => errors.push(anyhow!("cannot read {}: {error}", piece.place(error.position))),
                Item::RefusedList(_) | Item::Skipped(_) => {}
            });
        }
        if let Some(path) = paths.first().filter(|_| manifests.is_empty() && errors.len() == earlier_errors) {
            errors.push(anyhow!("--with {}: found no manifest there", path.display()));
        }
        Self { manifests, namespace: namespace.into() }
    }

    pub fn objects(&self) -> impl Iterator<Item = &Value> {
        self.manifests.iter().map(|it| &it.object)
    }

    /// Leaves only what admission reads. A kind that is misspelled stays, to be refused.
    pub fn narrow(&mut self, stored: &StoredContext, world: &World, notices: &mut Notices) {
        let parameters = Parameters::of(stored.objects().chain(self.objects()));
        let is_idle = |Manifest { object, .. }: &mut Manifest| {
            !is_context(object) && !parameters.include(object) && world.judge(applying(object, None)).causes.is_empty()
        };
        let idle: Vec<_> = self.manifests.extract_if(.., is_idle).collect();
        if let Some(first) = idle.first() {
            let (count, place) = (counted(idle.len(), "object"), first.place(Position::NONE));
            notices.warnings.push(format!("--with: left out {count} that admission does not read, as at {place}"));
        }
    }

    /// `world` has no context yet.
    pub fn layer(&self, world: &World, stored: &StoredContext, faults: &mut BTreeSet<String>) -> Layer {
        let world = world.clone().with_admission(world.admission().clone().returning_objects());
        let identified = stored.objects().map(|object| (Identity::of(object, ""), object));
        let (mut layer, namespaces) = (Layer::default(), identified.filter(|it| it.0.is_namespace()).collect());
        for manifest in &self.manifests {
            let origin = &manifest.place(Position::NONE);
            let source = kratchet_engine::Source { origin, default_namespace: &self.namespace, ..Default::default() };
            let added = as_applied(&manifest.object, &world, &namespaces).and_then(|it| layer.add(&world, &it, source));
            faults.extend(added.err().map(|it| format!("cannot use {}: {it}", manifest.place(it.position))));
        }
        layer
    }
}

fn applying<'a>(manifest: &Value, old: Option<&'a Value>) -> Request<'a> {
    Request { new: manifest.clone(), old, way: Way::AnyApply, subresource: Subresource::None }
}

/// A Namespace keeps the labels and annotations that others gave it. Any other manifest replaces what is stored.
fn as_applied(manifest: &Value, world: &World, stored: &FxHashMap<Identity, &Value>) -> Result<Value, ContextError> {
    let identity = world.identify(manifest, "");
    let mut old = stored.get(&identity).copied().cloned();
    old.iter_mut().for_each(|old| old.child("metadata").default("resourceVersion", "1"));

    let outcome = world.judge(applying(manifest, old.as_ref()));
    if let Some(Finding { field, message, position, .. }) = outcome.causes.into_iter().next() {
        return Err(ContextError { position, message: format!("{identity}: {field} {message}") });
    }
    let Some((mut merged, admitted)) = old.zip(outcome.admitted) else { return Ok(manifest.clone()) };
    for name in ["labels", "annotations"] {
        merged.child("metadata").remove(name);
        merged.child("metadata").copy_field(name, admitted.get("metadata"));
    }
    Ok(merged)
}
