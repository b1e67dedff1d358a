//! Tries on a stored object what people and controllers do with it, and tells what the server refuses.

mod manifest;
mod unrelated;
mod write_back;

use kratchet_core::apply::server_side;
use kratchet_core::{Finding, Outcome, Reason, Subresource};
use kratchet_crd::rules;
use kratchet_engine::{Held, Way, World};
use kratchet_syntax::{Path, Value};
pub(crate) use manifest::kind_of;
use rustc_hash::{FxHashMap, FxHashSet};
use unrelated::Part;
pub use write_back::Clients;

/// What can be refused, from the least harm to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operation {
    /// Restoring it from a backup, or creating it anew.
    Create,
    /// A server-side apply of what it already is.
    Apply,
    /// Its controller's creation of children.
    Pods,
    /// An edit that has nothing to do with the fault.
    Spec,
    Status,
    /// A change of labels or finalizers.
    Metadata,
}

impl Operation {
    /// In the order in which they are reported.
    pub const ALL: [Self; 6] = [Self::Create, Self::Pods, Self::Spec, Self::Status, Self::Apply, Self::Metadata];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Pods => "pods",
            Self::Spec => "spec",
            Self::Status => "status",
            Self::Apply => "apply",
            Self::Metadata => "metadata",
        }
    }
}

/// A set of operations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Operations(u8);

impl Operations {
    pub fn contains(self, operation: Operation) -> bool {
        self.0 & (1 << operation as u8) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Operation> {
        Operation::ALL.into_iter().filter(move |operation| self.contains(*operation))
    }

    pub fn names(self) -> Vec<&'static str> {
        self.iter().map(Operation::as_str).collect()
    }

    pub fn worst(self) -> Option<Operation> {
        self.iter().max()
    }
}

impl FromIterator<Operation> for Operations {
    fn from_iter<I: IntoIterator<Item = Operation>>(operations: I) -> Self {
        Self(operations.into_iter().fold(0, |bits, operation| bits | 1 << operation as u8))
    }
}

/// A fault of a stored object, and the operations that are refused for it. Its path is one in that object.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub finding: Finding,
    pub blocks: Operations,
}

/// What came of trying every operation. Findings have no positions; [`crate::edit::position_at`] finds them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trial {
    pub causes: Vec<Cause>,
    /// What could not be judged.
    pub doubts: Vec<Finding>,
    /// Lists that hold a forgiven fault, which is forgiven no more once an item is appended.
    pub frozen: Vec<Path>,
    /// What is refused only because a Go client changes the object.
    pub refused_to_client: Operations,
}

impl Trial {
    /// `stored` is an object from a dump, or a manifest that is taken to have been stored under looser rules.
    pub fn of(world: &World, stored: &Value) -> Self {
        world.hold(stored).map_or_else(|doubts| Self { doubts, ..Self::default() }, |held| Self::of_held(&held))
    }

    pub fn of_held(held: &Held<'_>) -> Self {
        let mut trial = Self::default();
        let recreation = manifest::to_recreate(held.served()).map(|manifest| held.recreate(manifest));
        let takes_updates = recreation.as_ref().is_some_and(|outcome| held.takes_updates_at_a_glance(outcome));
        trial.record(Operation::Create, recreation.unwrap_or_default());
        trial.record(Operation::Pods, held.children(!trial.causes.is_empty()));
        if takes_updates && trial.is_clean() && held.is_mergeable() {
            debug_assert_eq!(Self::default().with_updates(held), trial, "the glance has missed this");
            return trial;
        }
        trial.with_updates(held)
    }

    fn with_updates(mut self, held: &Held<'_>) -> Self {
        let object = held.served();
        let mut relabelled = object.clone();
        manifest::touch_metadata(&mut relabelled);
        let mut forgiven = self.record(Operation::Metadata, held.update(relabelled, Way::Replace, Subresource::None));
        if self.blocked().contains(Operation::Metadata) || !held.is_mergeable() {
            let manifest = manifest::to_apply(object, held.has_status());
            let mut outcome = held.update(manifest, Way::ServerSide, Subresource::None);
            // A wrong type stands in the manifest and in the stored object alike.
            let mut places = FxHashSet::default();
            outcome.causes.retain(|cause| *cause.rule != server_side::TYPES || places.insert(cause.path.clone()));
            self.record(Operation::Apply, outcome);
        }
        if held.has_status() {
            let outcome = held.update(object.clone(), Way::Replace, Subresource::Status);
            forgiven.extend(self.record(Operation::Status, outcome));
        }
        // Without a fault, all that can refuse an edit is the edit itself.
        if !self.causes.is_empty() || !forgiven.is_empty() {
            self.try_edits(held, &forgiven);
        }
        self
    }

    fn try_edits(&mut self, held: &Held<'_>, forgiven: &[Finding]) {
        let faults: Vec<Finding> = self.causes.iter().map(|it| &it.finding).chain(forgiven).cloned().collect();
        let stuck: Vec<Finding> = self.causes_of(Operation::Metadata).cloned().collect();
        for (operation, part) in [(Operation::Spec, Part::Spec), (Operation::Status, Part::Status)] {
            let causes = unrelated::refusal(held, part, &faults, &stuck);
            self.record(operation, Outcome { causes, ..Outcome::default() });
        }
        if !self.blocked().contains(Operation::Spec) {
            self.frozen = unrelated::frozen_lists(held, forgiven);
        }
    }

    pub fn blocked(&self) -> Operations {
        self.causes.iter().fold(Operations::default(), |all, cause| all.or(cause.blocks))
    }

    pub fn causes_of(&self, operation: Operation) -> impl Iterator<Item = &Finding> {
        self.causes.iter().filter(move |cause| cause.blocks.contains(operation)).map(|cause| &cause.finding)
    }

    pub fn is_clean(&self) -> bool {
        self.causes.is_empty() && self.doubts.is_empty()
    }

    /// Adds the answer to an operation, and returns what it forgave.
    pub fn record(&mut self, operation: Operation, outcome: Outcome) -> Vec<Finding> {
        let blocks = Operations::from_iter([operation]);
        if !outcome.causes.is_empty() {
            let key = |it: &Finding| (it.rule.id.clone(), it.path.to_string(), it.message.clone());
            let known: FxHashMap<_, _> = self.causes.iter().map(|it| key(&it.finding)).zip(0..).collect();
            for finding in outcome.causes.into_iter().filter(|finding| !finding.is_of(&rules::CEL_SKIPPED)) {
                match known.get(&key(&finding)).and_then(|index: &usize| self.causes.get_mut(*index)) {
                    Some(cause) => cause.blocks = cause.blocks.or(blocks),
                    None => self.causes.push(Cause { finding, blocks }),
                }
            }
        } else if self.doubts.is_empty() {
            self.doubts = outcome.doubts;
        }
        outcome.forgiven
    }
}

/// Tells whether a finding is about one of some faults, whatever they say of its value.
pub(crate) struct Faults<'a>(FxHashSet<(&'a str, Reason, &'a Path)>);

impl<'a> Faults<'a> {
    pub fn of(findings: &'a [Finding]) -> Self {
        Self(findings.iter().map(|it| (&*it.rule.id, it.reason, &it.path)).collect())
    }

    pub fn has(&self, finding: &Finding) -> bool {
        self.0.contains(&(&finding.rule.id, finding.reason, &finding.path))
    }
}

/// The causes that say what is wrong.
pub(crate) fn real_causes(outcome: &Outcome) -> impl Iterator<Item = &Finding> {
    outcome.causes.iter().filter(|cause| !cause.is_of(&rules::CEL_SKIPPED))
}
