//! Small objects that a CRD accepts, made to order.
//!
//! Values are guessed from the schema, and then repaired where the engine objects. Only what the engine has
//! accepted leaves a [`Generator`]; [`sample`] and [`candidates`] are guesses. Every search has a fixed budget, and
//! the way to a field is found once, so visiting each field of a schema costs time in proportion to the schema.

mod candidates;
mod edits;
mod explore;
mod hints;
mod place;
mod probes;
mod repair;
mod sample;
mod shrink;
mod source;
mod strings;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex};

pub use candidates::candidates;
pub(crate) use candidates::{candidates_with, seems_to_fit};
pub(crate) use edits::edits;
pub(crate) use explore::Exploration;
pub(crate) use hints::Hints;
use kratchet_core::{Finding, Model, Subresource, pipeline};
use kratchet_crd::{Definition, Schema, Version, rules};
use kratchet_engine::{Request, Way, World};
use kratchet_syntax::{Path, Segment, Value};
pub use place::{put, schema_at};
pub(crate) use probes::result;
pub(crate) use repair::{fingerprint, is_cause_of, is_of_rule, price};
use rustc_hash::FxHashMap;
pub use sample::{sample, samples};
pub(crate) use sample::{sized_list, sized_map};
pub(crate) use source::{only_version, source_at};
pub(crate) use strings::{lengths, pattern_of, within};

/// Makes objects of one version of a CRD.
///
/// A path names an item of a list by [`Segment::Index`], usually 0, and an entry of a map by any key.
pub struct Generator<'a> {
    pub(crate) world: &'a World,
    version: &'a Version,
    /// What the schema requires, before any repair.
    skeleton: Value,
    reached: Mutex<FxHashMap<Vec<Segment>, Option<Value>>>,
    /// By the address of the rule.
    hints: Mutex<FxHashMap<usize, Arc<Hints>>>,
}

impl<'a> Generator<'a> {
    /// `engine` must have `definition` installed.
    pub fn new(world: &'a World, definition: &Definition, version: &'a Version) -> Self {
        let api_version = format!("{}/{}", definition.group(), version.name());
        let mut skeleton = Value::from([("apiVersion", api_version.into()), ("kind", definition.kind().into())]);
        let name = schema_at(version.schema(), &[Segment::member("metadata"), Segment::member("name")]);
        let is_free = |name: &&Schema| seems_to_fit(name, &"example".into());
        let name = name.filter(|name| !is_free(name)).map_or_else(|| "example".into(), sample);
        skeleton.child("metadata").set("name", name);
        if definition.is_namespaced() {
            skeleton.child("metadata").set("namespace", "default");
        }
        sample(version.schema()).entries().for_each(|(name, value)| skeleton.default(name, value.clone()));
        Self { world, version, skeleton, reached: Mutex::default(), hints: Mutex::default() }
    }

    pub fn schema(&self) -> &'a Schema {
        self.version.schema()
    }

    /// An accepted object with nothing that it can do without.
    pub fn minimal(&self) -> Option<Value> {
        self.reaching(&[])
    }

    /// An accepted object that has some value at `path`.
    pub fn reaching(&self, path: &[Segment]) -> Option<Value> {
        if let Some(known) = self.reached.lock().ok()?.get(path) {
            return known.clone();
        }
        let mut object = self.start_for(path);
        if !object.follow(path).is_set() {
            put(self.schema(), &mut object, path, Some(sample(schema_at(self.schema(), path)?)));
        }
        let found = self.settle(object, &|object| object.follow(path).is_set());
        self.reached.lock().ok()?.insert(path.to_vec(), found.clone());
        found
    }

    /// An accepted object with exactly `value` at `path`. For `None` it has the parent, and lacks the field.
    pub fn with(&self, path: &Path, value: Option<&Value>) -> Option<Value> {
        let (path, parent) = (&path.0[..], path.0.split_last()?.1);
        let mut object = self.start_for(path);
        put(self.schema(), &mut object, path, value.cloned());
        self.settle(object, &|it| it.follow(parent).is_set() && it.follow(path).if_set() == value)
    }

    /// Repairs `object` until it is accepted, and then makes it minimal. `keep` holds at every step.
    pub fn settle(&self, object: Value, keep: &dyn Fn(&Value) -> bool) -> Option<Value> {
        self.repair(object, keep).map(|accepted| self.shrink(accepted, keep))
    }

    /// Whether the object can be stored: created, and given its `status` through the subresource if there is one.
    pub fn accepts(&self, object: &Value) -> bool {
        self.refusals(object).is_empty()
    }

    /// The causes and doubts that keep the object from being stored.
    pub fn refusals(&self, object: &Value) -> Vec<Finding> {
        let of_create = self.send(object, None, Subresource::None);
        if of_create.is_empty() { self.status_refusals(object) } else { of_create }
    }

    /// Those of the write that gives the object its status, if that takes one.
    pub(crate) fn status_refusals(&self, object: &Value) -> Vec<Finding> {
        let is_needed = self.has_status() && object.has("status");
        if is_needed { self.send(object, Some(object), Subresource::Status) } else { Vec::new() }
    }

    fn send(&self, new: &Value, old: Option<&Value>, subresource: Subresource) -> Vec<Finding> {
        let outcome = self.world.judge(Request { new: new.clone(), old, way: Way::Replace, subresource });
        outcome.causes.into_iter().chain(outcome.doubts).filter(|it| !it.is_of(&rules::CEL_SKIPPED)).collect()
    }

    pub(crate) fn has_status(&self) -> bool {
        self.version.has_status(&self.world.cluster)
    }

    /// The object as rules see it: pruned and defaulted.
    pub(crate) fn loaded(&self, object: &Value) -> Value {
        pipeline::load(self.version, object.clone(), &self.world.cluster)
    }

    /// The best object from which to go on to `path`. It need not be an accepted one.
    pub(crate) fn start_for(&self, path: &[Segment]) -> Value {
        let nearest = (0..path.len()).rev().find_map(|length| self.reaching(&path[..length]));
        nearest.unwrap_or_else(|| self.skeleton.clone())
    }
}
