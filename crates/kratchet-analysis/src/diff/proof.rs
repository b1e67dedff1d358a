//! Turns a hit of the search into a minimal witness, and asks the engine what it blocks.

use kratchet_core::{Finding, Subresource};
use kratchet_crd::rules;
use kratchet_engine::{Request, Way};
use kratchet_syntax::{Escapes, Value};

use super::Proof;
use super::search::Search;
use crate::trial::{Operation, Operations, Trial};
use crate::witness::{Generator, is_of_rule};

/// The server stores nothing much larger.
const LARGEST: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    /// Whether the change refuses an object.
    pub is_hit: &'a dyn Fn(&Value) -> bool,
    /// Whether a cause comes from the change.
    pub is_own: &'a dyn Fn(&Finding) -> bool,
}

impl Search<'_> {
    /// A witness that other changes refuse for more than this is left as it is.
    pub const MOST_OTHER_CAUSES: usize = 16;

    /// `found` is accepted by the old edition.
    pub fn prove(&self, found: Value, goal: Goal<'_>) -> Option<Proof> {
        let witness = self.purified(self.old, found, goal);
        let causes = self.causes(&witness);
        let cause = causes.iter().find(|cause| (goal.is_own)(cause)).cloned();
        // Only a fault in a keyword keeps the engine from naming a rule.
        let is_refused = cause.is_some() || causes.iter().any(|cause| !is_of_rule(cause));
        if !is_refused || !self.old.accepts(&witness) || witness.json_size(Escapes::Needed) > LARGEST {
            return None;
        }
        let stored = stored(self.old, &witness)?;
        let trial = Trial::of(self.new.world, &stored);
        let is_other = |other: &Finding| !(goal.is_own)(other) && !is_detail(other, cause.as_ref());
        let has_other_keywords = causes.iter().any(|other| is_other(other) && !is_of_rule(other));
        // One fault can show in several ways, such as a failed merge. A rule's cause may be hidden by another's.
        let counts = |it: &Finding| !is_other(it) || !is_of_rule(it) && (!has_other_keywords || cause.is_none());
        let blocked = blocked_by(&trial, &counts).or(self.refused_writes(&witness, &stored, &counts));
        let has_lost_status = self.old.has_status() && !self.new.has_status();
        let has_other_causes =
            has_lost_status || causes.iter().any(is_other) || trial.causes.iter().any(|it| !counts(&it.finding));
        let freezes_list = !trial.frozen.is_empty();
        Some(Proof { witness, stored: None, blocked, cause, has_other_causes, freezes_list, ratchet: None })
    }

    /// The smallest form of a hit that `source` accepts, and that no other change refuses if that can be helped.
    pub fn purified(&self, source: &Generator<'_>, found: Value, goal: Goal<'_>) -> Value {
        let small = source.shrink(found, goal.is_hit);
        let others = |object: &Value| self.new.refusals(object).iter().filter(|it| !(goal.is_own)(it)).count();
        if !(1..=Self::MOST_OTHER_CAUSES).contains(&others(&small)) {
            return small;
        }
        let keep = |object: &Value| (goal.is_hit)(object) && source.accepts(object);
        match self.new.repair_except(small.clone(), &keep, goal.is_own) {
            Some(pure) => source.shrink(pure, &|object| (goal.is_hit)(object) && others(object) == 0),
            None => small,
        }
    }

    /// A trial works on the object as it is read back. These are the writes of the witness as it is written.
    fn refused_writes(&self, witness: &Value, stored: &Value, counts: &dyn Fn(&Finding) -> bool) -> Operations {
        let without_status = |object: &Value| {
            let mut object = object.clone();
            if self.new.has_status() {
                object.remove("status");
            }
            object
        };
        let refuses = |new: Value, old, way, subresource| {
            let causes = self.new.world.judge(Request { new, old, way, subresource }).causes;
            causes.iter().any(|cause| !cause.is_of(&rules::CEL_SKIPPED) && counts(cause))
        };
        // An unknown field ends the checks, and another change may be to blame for that.
        let mut forms = [witness.clone(), self.new.loaded(witness)].into_iter();
        let create = forms.clone().any(|new| refuses(new, None, Way::Replace, Subresource::None));
        let apply = refuses(without_status(witness), Some(stored), Way::ServerSide, Subresource::None);
        let fresh = without_status(stored);
        let status = self.new.has_status()
            && witness.has("status")
            && forms.any(|new| refuses(new, Some(&fresh), Way::Replace, Subresource::Status));
        let writes = [(create, Operation::Create), (apply, Operation::Apply), (status, Operation::Status)];
        writes.into_iter().filter_map(|(is_refused, operation)| is_refused.then_some(operation)).collect()
    }
}

pub(super) fn blocked_by(trial: &Trial, counts: &dyn Fn(&Finding) -> bool) -> Operations {
    trial.causes.iter().filter(|cause| counts(&cause.finding)).flat_map(|cause| cause.blocks.iter()).collect()
}

/// The object as the cluster holds it once it has been written under this edition.
pub(super) fn stored(generator: &Generator<'_>, object: &Value) -> Option<Value> {
    generator.world.hold(object).ok().map(|held| held.served().clone())
}

/// A junctor's cause comes with those of the alternative that was nearest.
fn is_detail(other: &Finding, own: Option<&Finding>) -> bool {
    own.is_some_and(|own| own.is_of(&rules::ALTERNATIVES) && other.path.0.starts_with(&own.path.0))
}
