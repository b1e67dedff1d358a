//! Proves that a CEL rule of the new edition passes every write that the old edition accepts.
//!
//! The rule is run on an object of which only the old schema is known. Wherever the run needs more, such as whether a
//! field is there, it splits into cases. A case in which the rule does not pass must contradict itself or a rule of
//! the old edition. What is not understood gets every result that it could have, so a proof can fail but not be wrong.

mod access;
mod alike;
mod calls;
mod case;
mod duties;
mod loops;
mod numbers;
mod places;
mod terms;
mod texts;

use std::sync::{Arc, Mutex, OnceLock};

pub(super) use alike::chains;
use case::{Case, Edition, Outcome, Stop, Val};
use duties::{Premise, Premises};
use kratchet_catalog::gates;
use kratchet_cel::{Budget, Form, Program, Term};
use kratchet_core::Cluster;
use kratchet_crd::{CelRule, Expression, Schema};
use kratchet_pattern::Pattern;
use kratchet_syntax::{Segment, Text};
use places::{Found, Step};
use rustc_hash::{FxHashMap, FxHashSet};
use texts::Language;

use crate::witness::schema_at;

/// How many terms one attempt may run, over all its cases.
const STEPS: usize = 120_000;

pub(super) struct Prover<'a> {
    old: &'a Schema,
    new: &'a Schema,
    cluster: &'a Cluster,
    /// The addresses of the new nodes at or below which one write reads differently in the two editions.
    altered: OnceLock<FxHashSet<usize>>,
    /// By the address of the old node.
    premises: Memory<usize, Arc<[Premise]>>,
    /// By the address of the rule.
    proven: Memory<usize, bool>,
    patterns: Memory<Text, Option<Arc<Pattern>>>,
    empty_languages: Memory<Language, bool>,
}

struct Memory<K, V>(Mutex<FxHashMap<K, V>>);

/// The simple attempts are the quick ones.
#[derive(Clone, Copy)]
struct Attempt {
    premises: Premises,
    /// Whether a choice between two summands counts as any number between them, and not as two cases.
    blurs_sums: bool,
}

const ATTEMPTS: [Attempt; 3] = [
    Attempt { premises: Premises::Replaced, blurs_sums: true },
    Attempt { premises: Premises::Replaced, blurs_sums: false },
    Attempt { premises: Premises::All, blurs_sums: false },
];

impl<'a> Prover<'a> {
    pub fn new(old: &'a Schema, new: &'a Schema, cluster: &'a Cluster) -> Self {
        let (premises, proven, patterns, empty_languages) =
            (Memory::new(), Memory::new(), Memory::new(), Memory::new());
        Self { old, new, cluster, altered: OnceLock::new(), premises, proven, patterns, empty_languages }
    }

    /// With the editions swapped.
    pub fn reversed(&self) -> Self {
        Self::new(self.new, self.old, self.cluster)
    }

    /// `rule` is one of the new node at `path`.
    pub fn proves(&self, path: &[Segment], rule: &CelRule) -> bool {
        self.proven.recall(address(rule), || self.prove(path, rule).is_some())
    }

    fn prove(&self, path: &[Segment], rule: &CelRule) -> Option<()> {
        let (old, new) = (schema_at(self.old, path)?, schema_at(self.new, path)?);
        let goal = Premise::of(rule, new, self.cluster.release)?;
        let is_kept = self.premises(old, new).iter().any(|it| it.is_same(&goal));
        if is_kept && self.reads_alike(&goal.term, old, new) && self.arrives_alike(path) {
            return Some(());
        }
        // A rule also fails by running too long.
        let cost =
            |rule: &CelRule, node| Some(rule.program(Expression::Rule, node, self.cluster.release).ok()?.max_cost());
        let affordable = old.rules.iter().filter_map(|it| cost(it, old)).fold(Budget::PER_CALL, u64::max);
        let must_be_cheap = cost(rule, new)? > affordable;
        self.passes_always(path, &goal, must_be_cheap).then_some(())
    }

    /// For a condition on `self` that is no rule, and so costs nothing.
    pub fn implies(&self, path: &[Segment], condition: &Program) -> bool {
        self.passes_always(path, &Premise::about_self(condition.term()), false)
    }

    fn passes_always(&self, path: &[Segment], goal: &Premise, must_be_cheap: bool) -> bool {
        ATTEMPTS.iter().filter(|it| !it.blurs_sums || has_sum(&goal.term)).any(|attempt| {
            let steps = std::cell::Cell::new(STEPS);
            Case::new(self, *attempt, &steps).in_every_case(|case| match case.passes(path, goal)? {
                true if must_be_cheap && case.has_costly_call => Err(Stop::GiveUp),
                true => Ok(()),
                false => case.seek_contradiction(goal).and(Err(Stop::GiveUp)),
            })
        })
    }

    fn has_optional_old_self(&self) -> bool {
        self.cluster.is_on(&gates::CRDValidationRatcheting)
    }
}

impl Case<'_> {
    /// Whether the new rule passes, or does not run, at some place that fits the pattern.
    fn passes(&mut self, pattern: &[Segment], goal: &Premise) -> Outcome<bool> {
        let mut place = places::SENT;
        for segment in pattern {
            match self.found(place, Edition::New)? {
                Found::Missing | Found::Null => return Ok(true),
                Found::Value(Some(Val::Place(_))) => {}
                _ => return Err(Stop::GiveUp),
            }
            place = match segment {
                Segment::Field(name) => self.below(place, Step::Field(name.clone())),
                Segment::Key(_) | Segment::Index(_) => self.some_item(place)?,
            }
            .ok_or(Stop::GiveUp)?;
        }
        self.goal_place = place;
        self.run(goal, place, Edition::New)?.ok_or(Stop::GiveUp)
    }
}

impl<K: Eq + std::hash::Hash, V: Clone> Memory<K, V> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn recall(&self, key: K, find: impl FnOnce() -> V) -> V {
        self.0.lock().ok().and_then(|known| known.get(&key).cloned()).unwrap_or_else(|| {
            let found = find();
            drop(self.0.lock().map(|mut known| known.insert(key, found.clone())));
            found
        })
    }
}

fn has_sum(term: &Term) -> bool {
    matches!(&term.form, Form::Call(name, _) if name == "+") || term.parts.iter().any(has_sum)
}

fn address<T>(it: &T) -> usize {
    std::ptr::from_ref(it).addr()
}
