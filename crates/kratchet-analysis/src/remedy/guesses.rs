//! The edits that may remove one fault, the mildest first.

use kratchet_core::{Finding, Reason, Release, Secrecy};
use kratchet_crd::Schema;
use kratchet_engine::Held;
use kratchet_syntax::{Segment, Value};

use super::{Change, Effect, demands, spellings};
use crate::edit::{Edit, child_path, places};
use crate::witness::{candidates, schema_at};

/// How many places below a fault are varied, and how many values each gets.
const PLACES: usize = 60;
const VALUES: usize = 8;
/// How far above a fault a patch may cut.
const LEVELS: usize = 5;

pub(super) fn guesses(held: &Held<'_>, object: &Value, fault: &Finding) -> Vec<Change> {
    let path = fault.path.0.as_slice();
    if is_identity(path) {
        return Vec::new();
    }
    let root = held.definition().map(|(_, version)| version.schema());
    let (demanded, release) = (demands::values(fault), held.world.cluster.release);
    let mut guesses = Guesses { object, root, fault, demanded, release, changes: Vec::new() };
    let value = object.follow(path);
    if fault.reason == Reason::Duplicate {
        guesses.drop_repeat(path);
    }
    // A new value that was made from a Secret's, or from what a finding says of it, could give it away.
    if !held.hides_values() {
        guesses.set(path, spellings::equivalent(value, guesses.schema(path)), Effect::Respells);
        guesses.set(path, demands::fixed(fault), Effect::Invents);
        guesses.adjust(path);
        if value.as_map().is_some() || value.as_list().is_some() {
            guesses.vary_inside(path);
        }
    }
    guesses.drop(path);
    if !held.hides_values() {
        guesses.invent(path);
    }
    (path.len().saturating_sub(LEVELS)..path.len()).rev().for_each(|length| guesses.drop(&path[..length]));
    guesses.changes
}

/// The places that say which object it is.
pub(super) fn is_identity(path: &[Segment]) -> bool {
    let names: Vec<_> = path.iter().map(|step| step.name().unwrap_or_default()).collect();
    matches!(names[..], ["apiVersion" | "kind"] | ["metadata", "name" | "namespace" | "uid"])
}

struct Guesses<'a> {
    object: &'a Value,
    root: Option<&'a Schema>,
    fault: &'a Finding,
    /// The values that the fault points to.
    demanded: Vec<Value>,
    release: Release,
    changes: Vec<Change>,
}

impl<'a> Guesses<'a> {
    fn schema(&self, path: &[Segment]) -> Option<&'a Schema> {
        schema_at(self.root?, path)
    }

    fn add(&mut self, edit: Edit, effect: Effect) {
        let is_change = edit.value.as_ref() != self.object.follow(&edit.path.0).if_set();
        if is_change
            && !self.gives_secret_away(&edit)
            && !edit.path.0.is_empty()
            && !self.changes.iter().any(|change| change.edit == edit)
        {
            self.changes.push(Change { edit, effect, before: None });
        }
    }

    /// A patch is printed, and its new value may be made from the old one.
    fn gives_secret_away(&self, edit: &Edit) -> bool {
        let (secrecy, old) = (Secrecy::Open.along(&edit.path, self.object), self.object.follow(&edit.path.0));
        edit.value.as_ref().is_some_and(|new| secrecy.hides(new) || (!old.is_collection() && secrecy.hides(old)))
    }

    fn set(&mut self, path: &[Segment], values: impl IntoIterator<Item = Value>, effect: Effect) {
        values.into_iter().take(VALUES).for_each(|value| self.add(Edit::set(path, value), effect));
    }

    /// No patch removes a whole part of the object, a container or a finalizer.
    fn drop(&mut self, path: &[Segment]) {
        let holder = path.iter().rev().find_map(Segment::name).unwrap_or_default();
        let is_part = path.len() == 1 && (path != self.fault.path.0 || matches!(holder, "spec" | "metadata"));
        let is_vital = matches!(holder, "containers" | "initContainers" | "volumeClaimTemplates" | "template" | "spec")
            || (holder == "finalizers" && path.len() <= 3);
        if !is_part && !is_vital {
            self.add(Edit::remove(path), Effect::Drops);
        }
    }

    fn drop_repeat(&mut self, path: &[Segment]) {
        let Some((Segment::Index(index), list)) = path.split_last() else { return };
        let (earlier, item) = (self.object.follow(list).items().iter().take(*index), self.object.follow(path));
        // Of two variables with one name, a container gets the later.
        if list.last().and_then(Segment::name) == Some("env")
            && let Some(shadowed) = earlier.clone().position(|other| other.get("name") == item.get("name"))
        {
            self.drop(&child_path(list, Segment::Index(shadowed)));
        }
        self.drop(path);
    }

    /// Keeps as much of the value as it can.
    fn adjust(&mut self, path: &[Segment]) {
        let (value, schema) = (self.object.follow(path), self.schema(path));
        self.set(path, spellings::equivalent(value, schema), Effect::Respells);
        self.set(path, spellings::nearest(value, schema), Effect::Invents);
        let most = schema.and_then(|schema| usize::try_from(schema.item_count.max?).ok());
        if let Some(kept) = most.and_then(|most| value.items().get(..most)).filter(|kept| kept.len() < value.len()) {
            self.set(path, [kept.to_vec().into()], Effect::Drops);
        }
        if value.as_int().is_some() {
            let near = |bound: i64| [bound, bound.saturating_add(1), bound.saturating_sub(1)].map(Value::from);
            let near_bounds: Vec<_> = self.demanded.iter().filter_map(Value::as_int).flat_map(near).collect();
            self.set(path, near_bounds, Effect::Invents);
        }
    }

    fn invent(&mut self, path: &[Segment]) {
        let (value, schema) = (self.object.follow(path), self.schema(path));
        self.set(path, schema.and_then(|schema| schema.default.clone()), Effect::Invents);
        self.set(path, value.as_bool().map(|flag| (!flag).into()), Effect::Invents);
        let mut offered = schema.map(|schema| candidates(schema, self.release)).unwrap_or_default();
        // An empty string or a null would pass for a value, and hide that somebody has to choose one.
        offered.sort_by_key(|value| value.as_str() == Some("") || value.is_null());
        let is_alike = |literal: &&Value| match offered.first().or(value.if_set()) {
            Some(example) => literal.type_name() == example.type_name(),
            None => true,
        };
        let named: Vec<_> = self.demanded.iter().filter(is_alike).cloned().collect();
        self.set(path, named, Effect::Invents);
        self.set(path, offered, Effect::Invents);
    }

    /// For a rule about an object or a list as a whole. The fields that its expression names come first, and alone if
    /// it names any.
    fn vary_inside(&mut self, path: &[Segment]) {
        let mut inside: Vec<_> = places(self.object, path, PLACES * 4).into_iter().map(|(place, _)| place).collect();
        for place in inside.clone().iter().filter(|place| self.object.follow(place).as_map().is_some()) {
            let declared = self.schema(place).into_iter().flat_map(|schema| schema.properties.keys());
            let missing = declared.filter(|name| !self.object.follow(place).has(name));
            inside.extend(missing.map(|name| child_path(place, Segment::member(name))));
        }
        let is_metadata =
            |place: &[Segment]| path.is_empty() && place.first().and_then(Segment::name) == Some("metadata");
        inside.retain(|place| place != path && !is_identity(place) && !is_metadata(place));
        let words = demands::names(self.fault);
        let is_named =
            |place: &Vec<Segment>| place.iter().rev().find_map(Segment::name).is_some_and(|it| words.contains(&it));
        if inside.iter().any(is_named) {
            inside.retain(is_named);
        }
        inside.truncate(PLACES);
        let object = self.object;
        let is_scalar = |place: &&Vec<Segment>| {
            let value = object.follow(place);
            value.is_set() && value.as_map().is_none() && value.as_list().is_none()
        };
        let scalars: Vec<_> = inside.iter().filter(is_scalar).collect();
        for place in &scalars {
            // A rule often compares two fields.
            let others = scalars.iter().map(|other| object.follow(other));
            let alike = others.filter(|other| other.as_float().is_some() && object.follow(place).as_float().is_some());
            self.set(place, alike.cloned(), Effect::Invents);
            self.adjust(place);
        }
        inside.iter().filter(|place| !object.follow(place).is_set()).for_each(|place| self.invent(place));
        scalars.iter().rev().for_each(|place| self.drop(place));
        scalars.iter().for_each(|place| self.invent(place));
        inside.iter().rev().for_each(|place| self.drop(place));
    }
}
