//! Faults that are alike are mended alike, so that a hundred of them need not take a hundred trials.

use kratchet_core::{Finding, RuleRef};

use super::{Change, Effect};
use crate::edit::shared_steps;

/// What the guesses were like up to the one that mended a fault, for each kind of fault so far.
#[derive(Default)]
pub(super) struct Precedents(Vec<(RuleRef, Vec<Manner>)>);

/// A guess without its place and its value.
#[derive(PartialEq)]
struct Manner {
    effect: Effect,
    removes: bool,
    /// The lengths of its path and of the fault's.
    depths: [usize; 2],
}

fn manners(fault: &Finding, guesses: &[Change]) -> Vec<Manner> {
    let manner = |Change { edit, effect, .. }: &Change| Manner {
        effect: *effect,
        removes: edit.value.is_none(),
        depths: [edit.path.0.len(), fault.path.0.len()],
    };
    guesses.iter().map(manner).collect()
}

impl Precedents {
    /// The last of the guesses has mended the fault, and the others did not.
    pub fn add(&mut self, fault: &Finding, guesses: &[Change]) {
        let precedent = (fault.rule.clone(), manners(fault, guesses));
        self.0.retain(|known| *known != precedent);
        self.0.push(precedent);
    }

    /// For the last faults of an object, the guesses up to the one that should mend each. It stops at a fault without
    /// a precedent, and at one that the edit before may reach.
    pub fn plans(
        &self,
        faults: &[Finding],
        guesses: impl Fn(&Finding) -> Vec<Change>,
    ) -> impl Iterator<Item = Vec<Change>> {
        let mut faults: Vec<_> = faults.iter().filter(|_| !self.0.is_empty()).collect();
        faults.sort_by_key(|fault| &fault.path);
        let mut last: Option<Change> = None;
        faults.into_iter().rev().map_while(move |fault| {
            let mut plan = guesses(fault);
            let own = manners(fault, &plan);
            let (_, known) = self.0.iter().rfind(|(rule, known)| *rule == fault.rule && own.starts_with(known))?;
            plan.truncate(known.len());
            let is_reached = last.as_ref().is_some_and(|last| lies_on_way(last, fault));
            (!is_reached && plan.iter().all(|guess| lies_on_way(guess, fault))).then_some(())?;
            last = plan.last().cloned();
            Some(plan)
        })
    }
}

/// Whether it edits the place of the fault, or one above or below that.
fn lies_on_way(change: &Change, fault: &Finding) -> bool {
    let (own, its) = (&change.edit.path.0, &fault.path.0);
    shared_steps(own, its) == own.len().min(its.len())
}
