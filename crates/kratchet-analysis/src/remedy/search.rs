//! Removes an object's faults from the last to the first, each by the mildest edit that the engine takes.

use kratchet_core::{Finding, Outcome, Subresource};
use kratchet_engine::{Held, Way};
use kratchet_syntax::{Segment, Value};

use super::guesses::guesses;
use super::precedents::Precedents;
use super::{Change, Patch, Step};
use crate::edit::shared_steps;
use crate::trial::{Clients, Faults, Operations, Trial, real_causes};

/// How many values the search may pass to the engine in all, and the bounds on how many objects that makes.
const VALUES: usize = 200_000;
const TRIES: (usize, usize) = (8, 400);
/// How often in a row an edit may trade one fault for another, as when it lets the CEL rules run.
const TRADES: usize = 3;
/// Up to this many faults each is mended on its own.
const FEW: usize = 4;

pub(super) struct Search<'a> {
    held: &'a Held<'a>,
    clients: &'a Clients,
    goal: Operations,
    tries_left: usize,
    precedents: Precedents,
    /// How many faults the next leap may mend.
    stride: usize,
    /// Some edit of a faulty value mended it, and was refused as a change.
    pub met_immutable: bool,
}

/// The object after some changes.
struct State {
    object: Value,
    changes: Vec<Change>,
    faults: Vec<Finding>,
    blocked: Operations,
    /// The order in which the parts are written, if the engine allows the writes.
    route: Option<Vec<Subresource>>,
}

impl<'a> Search<'a> {
    pub fn new(held: &'a Held<'a>, clients: &'a Clients) -> Self {
        let (goal, precedents) = Default::default();
        Self { held, clients, goal, tries_left: 0, precedents, stride: TRIES.1, met_immutable: false }
    }

    /// A patch after which none of these operations is refused.
    pub fn freeing(&mut self, goal: Operations, trial: &Trial) -> Option<Patch> {
        let object = self.held.served().clone();
        (self.goal, self.tries_left) = (goal, (VALUES / size(&object)).clamp(TRIES.0, TRIES.1));
        let start = State { object, changes: Vec::new(), faults: self.faults(trial), blocked: goal, route: None };
        let State { changes, blocked, route, .. } = self.descend(start, TRADES)?;
        let step = |subresource| {
            let changes = changes.iter().filter(|change| self.part_of(change) == subresource).cloned().collect();
            Step { subresource, changes }
        };
        Some(Patch { steps: route?.into_iter().map(step).collect(), still_blocked: blocked })
    }

    fn faults(&self, trial: &Trial) -> Vec<Finding> {
        trial.causes.iter().filter(|it| it.blocks.meets(self.goal)).map(|it| it.finding.clone()).collect()
    }

    fn descend(&mut self, state: State, trades_left: usize) -> Option<State> {
        // The last fault first, so that removing an item leaves the indexes of the other faults as they are.
        let Some(fault) = state.faults.iter().max_by_key(|fault| &fault.path) else { return Some(state) };
        if let Some(next) = self.leap(&state) {
            return self.descend(next, TRADES);
        }
        let (mut trades, guesses) = (Vec::new(), guesses(self.held, &state.object, fault));
        for (number, change) in guesses.iter().enumerate() {
            self.tries_left = self.tries_left.checked_sub(1)?;
            let is_at_fault = shared_steps(&change.edit.path.0, &fault.path.0) == fault.path.0.len();
            match self.after(&state, [change], is_at_fault) {
                Some(next) if next.faults.len() < state.faults.len() => {
                    self.precedents.add(fault, &guesses[..=number]);
                    return self.descend(next, TRADES);
                }
                Some(next)
                    if trades.len() < TRADES
                        && !next.faults.iter().any(|it| it.path == fault.path && it.rule == fault.rule) =>
                {
                    trades.push(next);
                }
                _ => {}
            }
        }
        let trades_left = trades_left.checked_sub(1)?;
        trades.into_iter().find_map(|next| self.descend(next, trades_left))
    }

    /// Mends many faults at once, each as one like it was mended. Their milder guesses are tried together too, and count.
    fn leap(&mut self, state: &State) -> Option<State> {
        let (held, mut tries_left) = ((state.faults.len() > FEW).then_some(self.held)?, self.tries_left);
        let plans = self.precedents.plans(&state.faults, |fault| guesses(held, &state.object, fault));
        let is_affordable =
            |plan: &Vec<Change>| tries_left.checked_sub(plan.len()).map(|rest| tries_left = rest).is_some();
        let plans: Vec<_> = plans.take(self.stride).take_while(is_affordable).collect();
        let rounds = plans.iter().map(Vec::len).max().filter(|_| plans.len() > 1)?;
        self.stride = 2.max(plans.len() / 2);
        for round in 1..rounds {
            let milder = plans.iter().filter(|plan| plan.len() > round).map(|plan| &plan[round - 1]);
            self.after(state, milder, false).is_none_or(|next| next.faults.len() >= state.faults.len()).then_some(())?;
        }
        let next = self.after(state, plans.iter().filter_map(|plan| plan.last()), false)?;
        (next.faults.len() + plans.len() <= state.faults.len()).then_some(())?;
        (self.stride, self.tries_left) = (2 * plans.len(), tries_left);
        Some(next)
    }

    /// `None` if the changes are refused for more than the faults that remain.
    fn after<'c>(
        &mut self,
        state: &State,
        more: impl IntoIterator<Item = &'c Change>,
        is_at_fault: bool,
    ) -> Option<State> {
        let (mut object, mut changes) = (state.object.clone(), state.changes.clone());
        for change in more {
            changes.push(Change { before: object.follow(&change.edit.path.0).if_set().cloned(), ..change.clone() });
            change.edit.apply(&mut object)?;
        }
        let changed = self.held.world.hold(&object).ok()?;
        let trial = Trial::of_held(&changed).with_write_back(&changed, self.clients);
        let faults = self.faults(&trial);

        let route = match self.route(&object, &changes) {
            Ok(route) => Some(route),
            Err(refusal) => {
                let remaining = Faults::of(&faults);
                if faults.is_empty() || !real_causes(&refusal).all(|cause| remaining.has(cause)) {
                    self.met_immutable |= is_at_fault && faults.len() < state.faults.len() && refusal.doubts.is_empty();
                    return None;
                }
                None
            }
        };
        trial.doubts.is_empty().then(|| State { object, changes, faults, blocked: trial.blocked(), route })
    }

    fn part_of(&self, change: &Change) -> Subresource {
        let is_status = change.edit.path.0.first().and_then(Segment::name) == Some("status");
        if is_status && self.held.has_status() { Subresource::Status } else { Subresource::None }
    }

    /// The writes that turn the stored object into this one. A status goes through its own subresource.
    fn route(&self, object: &Value, changes: &[Change]) -> Result<Vec<Subresource>, Box<Outcome>> {
        let write = |held: &Held<'_>, part| {
            let outcome = held.update(object.clone(), Way::Replace, part);
            if outcome.causes.is_empty() && outcome.doubts.is_empty() { Ok(()) } else { Err(Box::new(outcome)) }
        };
        let (main, status) = (Subresource::None, Subresource::Status);
        if let Some(only) = [main, status].into_iter().find(|part| changes.iter().all(|it| self.part_of(it) == *part)) {
            return write(self.held, only).map(|()| vec![only]);
        }
        let in_order = |first, second| {
            write(self.held, first)?;
            let stored = self.held.served();
            let (rest, with_status) = if first == status { (stored, object) } else { (object, stored) };
            let mut between = rest.clone();
            between.copy_field("status", with_status);
            let between = self.held.world.hold(&between).map_err(|doubts| Outcome { doubts, ..Outcome::default() })?;
            write(&between, second).map(|()| vec![first, second])
        };
        in_order(status, main).or_else(|_: Box<Outcome>| in_order(main, status))
    }
}

fn size(value: &Value) -> usize {
    1 + value.items().iter().chain(value.entries().map(|(_, member)| member)).map(size).sum::<usize>()
}
