//! Searches for an edit that has nothing to do with an object's faults, to see whether these refuse it.

use std::cell::LazyCell;

use kratchet_core::{Finding, Outcome, Subresource};
use kratchet_crd::Schema;
use kratchet_engine::{Held, Way};
use kratchet_syntax::{Path, Segment, Value, View};
use rustc_hash::FxHashMap;

use super::{Faults, real_causes};
use crate::edit::{Edit, child_path, places, shared_steps};
use crate::witness::{sample, schema_at};

/// How many places are looked at, and how many edits are judged.
const PLACES: usize = 200;
const TRIES: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// All but the metadata and the status, since not every kind has a `spec`.
    Spec,
    Status,
}

impl Part {
    fn has(self, name: &str) -> bool {
        match self {
            Self::Spec => !matches!(name, "apiVersion" | "kind" | "metadata" | "status"),
            Self::Status => name == "status",
        }
    }
}

/// Those of the `faults` for which the farthest edit that brings no fault of its own is refused. `stuck` are the
/// ones that refuse even a label.
///
/// An edit of an immutable field brings its own fault, so immutability is never the answer.
pub(super) fn refusal(held: &Held<'_>, part: Part, faults: &[Finding], stuck: &[Finding]) -> Vec<Finding> {
    let is_separate = part == Part::Status && held.has_status();
    let subresource = if is_separate { Subresource::Status } else { Subresource::None };
    let known = Faults::of(faults);
    let judge = |object| held.update(object, Way::Replace, subresource);
    let unchanged = LazyCell::new(|| judge(held.served().clone()));
    let candidates = edits(held, part, faults);
    for object in candidates.iter().take(TRIES).filter_map(|edit| edit.applied_to(held.served())) {
        let outcome = judge(object);
        let is_repair = outcome.causes.is_empty() && faults_in(&outcome) < faults_in(&unchanged);
        if !is_repair && real_causes(&outcome).all(|cause| known.has(cause)) {
            return outcome.causes;
        }
    }
    let has_part = held.served().entries().any(|(name, _)| part.has(name));
    if has_part && !is_separate { stuck.to_vec() } else { Vec::new() }
}

fn faults_in(outcome: &Outcome) -> usize {
    real_causes(outcome).count() + outcome.forgiven.len()
}

/// Small edits, the farthest from any fault first.
fn edits(held: &Held<'_>, part: Part, faults: &[Finding]) -> Vec<Edit> {
    let (object, schema) = (held.served(), held.definition().map(|(_, version)| version.schema()));
    let tops = object.entries().filter(|(name, _)| part.has(name));
    let mut edits = schema.map(|root| additions(&[], object, root)).unwrap_or_default();
    edits.retain(|edit| edit.path.0.first().and_then(Segment::name).is_some_and(|name| part.has(name)));
    for (path, value) in tops.flat_map(|(name, _)| places(object, &[Segment::member(name)], PLACES)) {
        let schema = schema.and_then(|root| schema_at(root, &path));
        edits.extend(others(value, schema).into_iter().map(|other| Edit::set(&path, other)));
        edits.extend(schema.map(|schema| additions(&path, value, schema)).unwrap_or_default());
    }
    let distance = |edit: Edit| {
        let path = edit.path.0.as_slice();
        let shared = |fault: &Finding| shared_steps(path, &fault.path.0);
        // A fault's own value is no unrelated place, and neither is a list that holds it.
        let is_related = |fault: &Finding| {
            shared(fault) == path.len() || path[..shared(fault) + 1].iter().any(|step| step.name().is_none())
        };
        let nearness = faults.iter().map(shared).max().unwrap_or(0);
        (!faults.iter().any(is_related)).then_some(nearness).map(|nearness| (nearness, edit))
    };
    let mut edits: Vec<_> = edits.into_iter().filter_map(distance).collect();
    edits.sort_by_key(|(nearness, _)| *nearness);
    edits.into_iter().map(|(_, edit)| edit).collect()
}

/// Values that may stand in a scalar's place.
fn others(value: &Value, schema: Option<&Schema>) -> Vec<Value> {
    if let Some(schema) = schema.filter(|schema| !schema.choices.is_empty()) {
        return schema.choices.iter().filter(|choice| *choice != value).take(2).cloned().collect();
    }
    match value.view() {
        View::Bool(flag) => vec![(!flag).into()],
        View::Int(number) => vec![number.saturating_add(1).into(), number.saturating_sub(1).into()],
        View::Float(number) => vec![(number / 2.0).into()],
        View::Str(text) => vec![format!("{text}0").into()],
        _ => Vec::new(),
    }
}

/// Sets the first optional fields that an object lacks.
fn additions(path: &[Segment], object: &Value, schema: &Schema) -> Vec<Edit> {
    let missing = schema.properties.iter().filter(|(name, _)| object.as_map().is_some() && !object.has(name));
    let edits = missing.map(|(name, field)| Edit::set(&child_path(path, Segment::member(name)), sample(field)));
    edits.take(PLACES).collect()
}

/// The lists that hold a forgiven fault and refuse, for that fault, any further item.
pub(super) fn frozen_lists(held: &Held<'_>, forgiven: &[Finding]) -> Vec<Path> {
    let (mut lists, mut refusals) = (Vec::<Path>::new(), FxHashMap::default());
    for fault in forgiven.iter().take(TRIES) {
        let steps = fault.path.0.iter().enumerate();
        let mut holders = steps.filter(|(_, step)| step.name().is_none()).map(|(length, _)| &fault.path.0[..length]);
        let is_frozen = |list: &&[Segment]| {
            let causes = refusals.entry(list.to_vec()).or_insert_with(|| refusal_of_longer(held, list));
            Faults::of(causes).has(fault)
        };
        if !lists.iter().any(|list| fault.path.0.starts_with(&list.0)) {
            lists.extend(holders.find(is_frozen).map(|list| Path(list.to_vec())));
        }
    }
    lists
}

/// Why a copy of its last item cannot be appended to a list.
fn refusal_of_longer(held: &Held<'_>, list: &[Segment]) -> Vec<Finding> {
    let items = held.served().follow(list).items();
    let end = child_path(list, Segment::Index(items.len()));
    let longer = items.last().and_then(|last| Edit::set(&end, last.clone()).applied_to(held.served()));
    let is_status = held.has_status() && list.first().and_then(Segment::name) == Some("status");
    let subresource = if is_status { Subresource::Status } else { Subresource::None };
    longer.map(|it| held.update(it, Way::Replace, subresource).causes).unwrap_or_default()
}
