//! Audits the objects of a batch in parallel, and keeps only what is to be reported.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;

use crate::remedy::Remedy;
use crate::trial::{Clients, Operation, Trial};
use kratchet_engine::{Identity, World};
use kratchet_syntax::{Text, Value};
use kratchet_workspace::input::{self, Item};
use kratchet_workspace::settings::{Kinds, Patterns};
use rayon::prelude::*;

use super::dump::Chunk;
use super::problem::{Problem, Subject};
use super::{Audit, stored_crds};

pub enum Examined {
    Object {
        /// The same for each copy of one object.
        fingerprint: u64,
        file: Arc<str>,
        identity: Identity,
        uid: Text,
        /// One for each set of releases that has the same.
        problems: Vec<Problem>,
    },
    Skipped,
    Unreadable(anyhow::Error),
}

pub struct Examiner<'a> {
    worlds: &'a [World],
    clients: &'a Clients,
    skipped_kinds: Kinds,
    ignored_rules: Vec<(Patterns, &'a [String])>,
    hasher: RandomState,
    has_baseline: bool,
}

impl<'a> Examiner<'a> {
    pub fn new(Audit { workspace, options, worlds, clients, .. }: &'a Audit<'_>) -> anyhow::Result<Self> {
        let (tree, settings) = (workspace.tree, &workspace.settings);
        let overrides = settings.overrides.iter().filter(|it| !it.ignore_rules.is_empty());
        let ignored = overrides.map(|it| Ok((Patterns::new(tree, &settings.folder, &it.paths)?, &it.ignore_rules[..])));
        Ok(Self {
            worlds,
            clients,
            skipped_kinds: settings.skipped_kinds(&options.skip_kinds),
            ignored_rules: ignored.collect::<anyhow::Result<_>>()?,
            hasher: RandomState::new(),
            has_baseline: options.baseline.is_some(),
        })
    }

    pub fn batch(&self, batch: Vec<anyhow::Result<Chunk>>) -> Vec<Examined> {
        let entries =
            |chunk: anyhow::Result<Chunk>| chunk.map_or_else(|it| vec![Examined::Unreadable(it)], |it| self.chunk(&it));
        batch.into_par_iter().flat_map_iter(entries).collect()
    }

    fn chunk(&self, chunk: &Chunk) -> Vec<Examined> {
        let file: Arc<str> = chunk.source.name.as_str().into();
        let worlds = self.worlds_for(Path::new(&*file));
        let pieces = input::pieces(std::slice::from_ref(&chunk.source));
        let entries = pieces.par_iter().flat_map_iter(|piece| {
            let mut entries = Vec::new();
            piece.read(|item| match item {
                Item::Object { value, .. } if is_empty_list(&value) => {}
                Item::Object { document, mut value, .. } => {
                    // Often half of an object, they would be copied for each try. Only a CRD's update reads them.
                    if !Identity::of(&value, "").is_definition() {
                        value.get_mut("metadata").and_then(|metadata| metadata.remove("managedFields"));
                    }
                    let spans = LazyCell::new(|| document.spans());
                    let locate = |position| chunk.extent(&spans, position);
                    entries.push(self.object(&worlds, Subject { file: &file, object: &value, locate: &locate }));
                }
                Item::Broken(error) => entries.push(Examined::Unreadable(chunk.unreadable(piece, &error))),
                Item::RefusedList(_) | Item::Skipped(_) => {}
            });
            entries
        });
        entries.collect()
    }

    fn worlds_for(&self, file: &Path) -> Cow<'a, [World]> {
        let matching = self.ignored_rules.iter().filter(|(paths, _)| paths.matches(file, false));
        match matching.flat_map(|(_, rules)| rules.iter().cloned()).collect::<Vec<_>>() {
            rules if rules.is_empty() => self.worlds.into(),
            rules => self.worlds.iter().map(|world| world.ignoring(&rules)).collect(),
        }
    }

    fn object(&self, worlds: &[World], subject: Subject<'_>) -> Examined {
        let (object, metadata) = (subject.object, subject.object.get("metadata"));
        let identity = Identity::of(object, "");
        if is_computed(&identity) || self.skipped_kinds.contains(object.get("apiVersion").str(), &identity.kind) {
            return Examined::Skipped;
        }
        let fingerprint = match metadata.get("uid").if_set() {
            Some(uid) => self.hasher.hash_one((
                uid,
                metadata.get("resourceVersion"),
                &identity.kind,
                &identity.namespace,
                &identity.name,
            )),
            None => self.hasher.hash_one(object.to_string()),
        };
        let mut problems: Vec<Problem> = Vec::new();
        let examine = |world: &World| examine(world, self.clients, subject, &identity);
        for (world, mut problem) in worlds.iter().filter_map(|world| Some((world, examine(world)?))) {
            if self.has_baseline {
                look_behind(&mut problem, world, examine);
            }
            match problems.iter_mut().find(|earlier| earlier.diagnosis == problem.diagnosis) {
                Some(earlier) => earlier.releases = earlier.releases.or(problem.releases),
                None => problems.push(problem),
            }
        }
        Examined::Object {
            fingerprint,
            file: subject.file.clone(),
            identity,
            uid: metadata.get("uid").str().into(),
            problems,
        }
    }
}

/// Some servers leave out the `items` of an empty list, and kubectl then prints that list among the objects.
fn is_empty_list(value: &Value) -> bool {
    value.get("kind").str().ends_with("List") && !value.get("metadata").has("name") && !value.has("items")
}

/// What a server lists, but makes up on request and does not store.
fn is_computed(Identity { group, kind, .. }: &Identity) -> bool {
    group.ends_with("metrics.k8s.io") || (group.is_empty() && kind == "ComponentStatus")
}

fn examine(world: &World, clients: &Clients, subject: Subject<'_>, identity: &Identity) -> Option<Problem> {
    let held = world.hold(subject.object);
    let mut trial = match &held {
        Ok(held) => Trial::of_held(held).with_write_back(held, clients),
        Err(doubts) => Trial { doubts: doubts.clone(), ..Trial::default() },
    };
    let held = held.ok().filter(|_| !trial.causes.is_empty());
    let mut remedy = held.as_ref().map(|held| Remedy::of(held, &trial, clients)).unwrap_or_default();
    if identity.is_definition() {
        add_update(world, subject.object, &mut trial, &mut remedy);
    }
    (!trial.is_clean()).then(|| Problem::new(subject, identity, world.cluster.release, trial, remedy, held.as_ref()))
}

/// The server stops after a stage that fails, so an accepted cause would hide what the later stages say.
fn look_behind(Problem { diagnosis, .. }: &mut Problem, world: &World, examine: impl Fn(&World) -> Option<Problem>) {
    let mut passed_over = world.cluster.ignored_rules.clone();
    let mut looked_at = 0;
    while diagnosis.causes[looked_at..].iter().any(|cause| !cause.is_doubt()) {
        passed_over.extend(diagnosis.causes[looked_at..].iter().map(|cause| cause.rule.id.to_string()));
        looked_at = diagnosis.causes.len();
        let further = examine(&world.ignoring(&passed_over)).map(|it| it.diagnosis.causes).unwrap_or_default();
        diagnosis.causes.extend(further.into_iter().filter(|cause| !passed_over.iter().any(|id| *id == cause.rule.id)));
    }
}

/// The causes are about the new CRD, so no patch of the stored one stands for them.
fn add_update(world: &World, stored: &Value, trial: &mut Trial, remedy: &mut Remedy) {
    let Some(mut outcome) = stored_crds::update(world, stored) else { return };
    if !outcome.causes.is_empty() {
        remedy.advice.push("The server refuses to replace this CRD with the one from --crd; correct that one.".into());
    }
    outcome.causes.iter_mut().for_each(|cause| cause.message += " (in the CRD from --crd)");
    trial.record(Operation::Apply, outcome.clone());
    trial.record(Operation::Spec, outcome);
}
