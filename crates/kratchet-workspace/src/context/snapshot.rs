//! What a cluster holds, from files or from the cluster itself. Of the kinds that it covers, what it lacks does not exist.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::anyhow;
use kratchet_engine::{Context, Coverage, Definitions, Identity, Layer, World};
use kratchet_syntax::Value;

use super::counted::Counted;
use super::index::group_and_kind;
use super::saved::{SnapshotFiles, is_saved, restore_as_context};
use super::{Capture, ContextKinds};
use crate::bundle::Gathered;
use crate::input::{self, Item, Omission, Role, Skipped, Source};
use crate::outside::Files;
use crate::{Notices, definitions};

pub struct Snapshot {
    pub(crate) sources: Vec<Arc<Source>>,
    /// What came from a running cluster.
    captured: Vec<Value>,
    coverage: Coverage,
    pub(crate) counted: Counted,
    dumps: Vec<PathBuf>,
}

impl Capture {
    pub const ORIGIN: &str = "the cluster";

    pub fn coverage(&self) -> Coverage {
        Coverage::Only(self.listed().map(|kind| group_and_kind(kind)).collect())
    }
}

impl Snapshot {
    pub fn read(tree: &dyn Files, files: SnapshotFiles, errors: &mut Vec<anyhow::Error>) -> Self {
        let (SnapshotFiles { files, coverage, counted, dumps, .. }, mut unreadable) = (files, Vec::new());
        let sources = input::read_files(tree, files, &mut unreadable).into_iter().map(Arc::new).collect();
        let coverage = if unreadable.is_empty() { coverage } else { Coverage::Nothing };
        errors.extend(unreadable.into_iter().map(Into::into));
        Self { sources, captured: Vec::new(), coverage, counted: Counted::Saved(counted), dumps }
    }

    pub fn of_cluster(capture: Capture, notices: &mut Notices) -> Self {
        notices.warnings.extend(capture.warning());
        let (coverage, counted) = (capture.coverage(), Counted::in_cluster(&capture));
        let captured = capture.objects.into_values().collect();
        Self { sources: Vec::new(), captured, coverage, counted, dumps: Vec::new() }
    }

    /// Nobody sends a snapshot that lies among the inputs: this one, or any that kratchet saved.
    pub(crate) fn leave_out<'p>(
        &self,
        gathered: &mut Gathered,
        tree: &dyn Files,
        roots: impl Iterator<Item = &'p PathBuf>,
    ) {
        let roots: Vec<_> = roots.filter(|_| !self.dumps.is_empty()).map(|root| tree.resolve(root)).collect();
        let is_asked_for = |dump: &PathBuf| roots.iter().any(|root| root.starts_with(dump));
        let dumps: Vec<_> = self.dumps.iter().filter(|dump| !is_asked_for(dump)).collect();
        let is_part = |source: &mut Arc<Source>| {
            matches!(source.role, Role::Found | Role::Unsent(_) | Role::Unbuilt(_))
                && (is_saved(source) || dumps.iter().any(|dump| tree.resolve(source.path()).starts_with(dump)))
        };
        for source in gathered.sources.extract_if(.., is_part) {
            gathered.skipped.push(Skipped { path: source.path().to_owned(), line: None, omission: Omission::Snapshot });
        }
    }

    pub fn add_definitions(&self, known: &mut Definitions) {
        let found = definitions::find(&input::pieces(&self.sources));
        found.into_iter().flatten().for_each(|(_, crd)| crd.offer_as_stored(known));
    }

    /// Lets `kinds` learn from its policies.
    pub fn teach(&self, kinds: &mut ContextKinds, world: &World) {
        kinds.find(&input::pieces(&self.sources), world, "default");
        self.captured.iter().for_each(|object| _ = kinds.learn_from(object));
    }

    /// What could not be read may be anything, so then the layer is not complete.
    pub fn layer(&self, kinds: &ContextKinds, world: &World, errors: &mut Vec<anyhow::Error>) -> Layer {
        let (mut layer, earlier_errors) = (Layer::default(), errors.len());
        let mut add = |object: &Value, origin: &str| {
            layer.add(world, object, kratchet_engine::Source { origin, is_stored: true, ..Default::default() }).err()
        };
        let unusable = self.captured.iter().filter_map(|object| add(object, Capture::ORIGIN));
        errors.extend(unusable.map(|it| anyhow!("cannot use an object of the cluster: {it}")));
        for piece in input::pieces(&self.sources) {
            piece.read(|item| match item {
                Item::Object { document, mut value, .. } => {
                    let Identity { group, kind, .. } = Identity::of(&value, "");
                    let is_stored_kind = Context::STORED_KINDS.contains(&(&group, &kind));
                    if is_stored_kind || kind.is_empty() || kinds.contains(&group, &kind) {
                        restore_as_context(piece.source, &mut value);
                        let placed = |position| piece.source.place(&document, position);
                        let fault = add(&value, &placed(value.position));
                        errors.extend(fault.map(|it| anyhow!("cannot use {}: {it}", placed(it.position))));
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

    /// Tells the errors of [`layer`](Self::layer). What a cluster holds is no fault of the user's files.
    pub fn tell(&self, errors: Vec<anyhow::Error>, notices: &mut Notices) {
        if self.captured.is_empty() {
            notices.errors.extend(errors);
        } else {
            notices.warnings.extend(errors.iter().map(ToString::to_string));
        }
    }
}
