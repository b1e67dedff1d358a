//! Makes a case as small as it can be while it shows the same difference.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value as Json;

use super::answer::Difference;
use super::custom::SCHEMA;
use super::edit::{Edit, Place, Step, at, below, children, edited};
use super::stored::Stored;
use super::subject::Home;
use super::tally::Fault;
use super::trial::{Case, Sides};

/// Attempts for each part of a case.
pub const BUDGET: usize = 100;

struct Shrinker<'a> {
    sides: &'a Sides<'a>,
    difference: &'a Difference,
    fault: &'a mut Fault,
    budget: usize,
}

pub fn shrink(sides: &Sides<'_>, difference: &Difference, fault: &mut Fault) -> Result<()> {
    let case = fault.case.clone();
    sides.ready_for(&case, |sides| Shrinker { sides, difference, fault, budget: BUDGET }.shrink_edits())?;
    let subject = &mut fault.case.subject;
    if case.origin.is_none() {
        subject.object = edited(&subject.object, &std::mem::take(&mut fault.case.edits));
    }
    // Without its selectors, a stored webhook would no longer be inert.
    if case.origin.is_none() || subject.may_be_stored_edited() || subject.is_definition() {
        Shrinker { sides, difference, fault, budget: BUDGET }.prune(None, |case| Some(&mut case.subject.object))?;
    }
    Shrinker { sides, difference, fault, budget: BUDGET }.prune(None, |case| match &mut case.subject.home {
        Home::Custom(definition) => Arc::make_mut(definition).pointer_mut(SCHEMA),
        Home::BuiltIn(_) => None,
    })
}

impl Shrinker<'_> {
    fn shrink_edits(&mut self) -> Result<()> {
        let Case { subject, origin, edits, .. } = &self.fault.case;
        let count = edits.len();
        let mut stored = origin.map(|origin| Stored::new(self.sides, subject, origin)).transpose()?.flatten();
        for index in (0..count).rev() {
            let mut smaller = self.fault.case.clone();
            smaller.edits.remove(index);
            self.adopt(smaller, stored.as_mut())?;
        }
        for index in 0..self.fault.case.edits.len() {
            self.prune(stored.as_mut(), |case| case.edits[index].value.as_mut())?;
        }
        Ok(())
    }

    /// Removes what it can from one value of the case, large parts first.
    fn prune(
        &mut self,
        mut stored: Option<&mut Stored<'_>>,
        part: impl Fn(&mut Case) -> Option<&mut Json>,
    ) -> Result<()> {
        let mut parents = VecDeque::from([Place::new()]);
        while let Some(parent) = parents.pop_front() {
            for step in self.steps(&part, &parent).into_iter().rev() {
                let (place, mut smaller) = (below(&parent, step), self.fault.case.clone());
                if let Some(value) = part(&mut smaller).filter(|value| !is_identity(value, &place)) {
                    Edit { place, value: None }.apply(value);
                    self.adopt(smaller, stored.as_deref_mut())?;
                }
            }
            parents.extend(self.steps(&part, &parent).into_iter().map(|step| below(&parent, step)));
        }
        Ok(())
    }

    fn steps(&mut self, part: impl Fn(&mut Case) -> Option<&mut Json>, parent: &[Step]) -> Vec<Step> {
        let value = part(&mut self.fault.case).and_then(|value| at(value, parent)).filter(|_| self.budget > 0);
        value.map(children).unwrap_or_default().into_iter().map(|(step, _)| step).collect()
    }

    /// Takes the case if it still shows the difference, with the same verdicts and no further cause.
    fn adopt(&mut self, case: Case, stored: Option<&mut Stored<'_>>) -> Result<()> {
        let Some(rest) = self.budget.checked_sub(1) else { return Ok(()) };
        self.budget = rest;
        let trial = if stored.is_some() { self.sides.run(&case, stored)?.ok() } else { self.sides.repeat(&case)? };
        let before = &self.fault.trial;
        let trial = trial.filter(|trial| {
            let keeps_verdicts =
                before.server.verdict == before.engine.verdict || trial.server.verdict != trial.engine.verdict;
            let adds_nothing = trial.server.causes.len() <= before.server.causes.len().max(1);
            keeps_verdicts && adds_nothing && trial.differences.contains(self.difference)
        });
        if let Some(trial) = trial {
            (self.fault.case, self.fault.trial) = (case, trial);
        }
        Ok(())
    }
}

pub fn is_identity(value: &Json, place: &[Step]) -> bool {
    let names: Vec<&str> = place.iter().map(|step| step.name().unwrap_or_default()).collect();
    let is_object = value.get("apiVersion").is_some();
    // No schema is valid without its type, and each attempt at a schema is slow.
    let is_type = names.last() == Some(&"type")
        && (value.get("properties").is_some() || value["kind"] == "CustomResourceDefinition");
    is_type
        || is_object && matches!(names[..], ["apiVersion" | "kind" | "metadata"] | ["metadata", "name" | "namespace"])
}
