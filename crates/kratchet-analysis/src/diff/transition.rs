//! Rules with `oldSelf`: the objects that they leave stuck, and the updates that they refuse.

use kratchet_cel::Program;
use kratchet_core::{Finding, Subresource, Verdict};
use kratchet_crd::{CelRule, Expression};
use kratchet_engine::{Request, Way};
use kratchet_syntax::{Segment, Value};

use super::Proof;
use super::pattern::places;
use super::proof::{Goal, blocked_by, stored};
use super::rules::is_same;
use super::search::Search;
use crate::trial::{Operation, Operations, Trial};
use crate::witness::{Exploration, Generator, Hints, is_cause_of, put, result, samples, schema_at};

/// How many objects an update may start from, and how many changes of each are looked at and repaired.
const ORIGINS: usize = 8;
const STEPS: usize = 200;
const REPAIRS: usize = 12;

/// A rule as one edition runs it.
#[derive(Clone, Copy)]
struct Transition<'a> {
    edition: &'a Generator<'a>,
    path: &'a [Segment],
    program: &'a Program,
}

impl<'a> Transition<'a> {
    fn of(edition: &'a Generator<'a>, path: &'a [Segment], rule: &CelRule) -> Option<Self> {
        let node = schema_at(edition.schema(), path)?;
        let own = node.rules.iter().find(|own| is_same(own, rule))?;
        let program = own.program(Expression::Rule, node, edition.world.cluster.release).ok()?;
        program.uses("oldSelf").then_some(Self { edition, path, program })
    }

    fn refuses(self, before: &Value, after: &Value) -> bool {
        let (before, after) = (&self.edition.loaded(before), &self.edition.loaded(after));
        places(self.path, after).iter().any(|place| {
            let (old, new) = (before.follow(place), after.follow(place));
            !old.is_null() && !new.is_null() && result(self.program, new, Some(old)) != Some(true)
        })
    }
}

impl Search<'_> {
    /// An object that can be stored, and whose every update the rule then refuses.
    ///
    /// Unless `counts_known`, an object that was stuck before the change is none.
    pub fn stuck(&self, path: &[Segment], rule: &CelRule, counts_known: bool) -> Option<Proof> {
        let transition = Transition::of(self.new, path, rule)?;
        let is_added = std::ptr::eq(self.old, self.new);
        let earlier = Transition::of(self.old, path, rule).filter(|_| !counts_known && !is_added);
        let was_stuck = |object: &Value| {
            earlier.is_some_and(|it| it.refuses(object, object) && self.old.accepts(&self.old.loaded(object)))
        };
        let hints = self.hints(path, rule, &[]);
        let has_path = !is_added && schema_at(self.old.schema(), path).is_some();
        has_path.then_some(self.old).into_iter().chain([self.new]).find_map(|source| {
            let is_hit = &|object: &Value| {
                let held = source.loaded(object);
                transition.refuses(&held, &held) && !was_stuck(object)
            };
            let generated = self.starts(source, path).find_map(|(start, path)| {
                let signature = &|object: &Value| {
                    let loaded = self.new.loaded(object);
                    hints.probes.signature(loaded.follow(&path), Some(loaded.follow(&path)))
                };
                Exploration { generator: source, path: &path, hints: &hints, signature }.find(start, is_hit, &|_| false)
            });
            let found =
                generated.or_else(|| self.objects.iter().find(|it| is_hit(it) && source.accepts(it)).cloned())?;
            let is_own = &|cause: &Finding| is_cause_of(rule, cause);
            let witness = self.purified(source, found, Goal { is_hit, is_own });
            let trial = Trial::of(self.new.world, &stored(source, &witness)?);
            let cause = Some(trial.causes_of(Operation::Metadata).find(|cause| is_own(cause))?.clone());
            let has_other_causes = trial.causes.iter().any(|cause| !is_own(&cause.finding));
            Some(Proof {
                witness,
                stored: None,
                blocked: blocked_by(&trial, is_own),
                cause,
                has_other_causes,
                freezes_list: false,
                ratchet: None,
            })
        })
    }

    /// An update that the old edition accepts and the rule refuses.
    pub fn by_update(&self, path: &[Segment], rule: &CelRule, gone: &[&CelRule]) -> Option<Proof> {
        let (transition, hints) = (Transition::of(self.new, path, rule)?, self.hints(path, rule, gone));
        self.starts(self.old, path).find_map(|(start, place)| {
            let mut repairs = 0..REPAIRS;
            self.origins(start, &place, &hints).into_iter().find_map(|origin| {
                let loaded = self.new.loaded(&origin);
                let signature = &|object: &Value| {
                    hints.probes.signature(self.new.loaded(object).follow(&place), Some(loaded.follow(&place)))
                };
                let exploration = Exploration { generator: self.old, path: &place, hints: &hints, signature };
                exploration.walk(origin.clone(), STEPS, |varied, _| {
                    [true, false].into_iter().find_map(|is_forward| {
                        let is_hit = |other: &Value| match is_forward {
                            true => transition.refuses(&origin, other),
                            false => transition.refuses(other, &origin),
                        };
                        let is_worth = is_hit(varied) && (self.old.accepts(varied) || repairs.next().is_some());
                        let other = is_worth.then(|| self.old.repair(varied.clone(), &is_hit))??;
                        let (before, after) =
                            if is_forward { (origin.clone(), other) } else { (other, origin.clone()) };
                        self.prove_update(before, after, transition, rule)
                    })
                })
            })
        })
    }

    /// An update that leaves a field out, and that a rule `depth` steps from the top refuses for the new default.
    pub fn by_default(&self, field: &[Segment], depth: usize, rule: &CelRule) -> Option<Proof> {
        let (transition, node) =
            (Transition::of(self.new, &field[..depth], rule)?, schema_at(self.old.schema(), field)?);
        let start = self.old.reaching(field)?;
        let with = |value| {
            let mut object = start.clone();
            put(self.old.schema(), &mut object, field, value);
            object
        };
        let mut origins = samples(node, 2).into_iter().map(|value| with(Some(value))).filter(|it| self.old.accepts(it));
        origins.find_map(|before| self.prove_update(before, with(None), transition, rule))
    }

    /// Accepted objects on which the rule's conditions end in different ways.
    fn origins(&self, start: Value, place: &[Segment], hints: &Hints) -> Vec<Value> {
        let signature = &|object: &Value| hints.probes.signature(object.follow(place), Some(object.follow(place)));
        let mut origins = Vec::new();
        Exploration { generator: self.old, path: place, hints, signature }.walk(start, STEPS, |object, alike| {
            if alike < 2 {
                origins.extend(self.old.repair(object.clone(), &|other| signature(other) == signature(object)));
            }
            (origins.len() == ORIGINS).then_some(())
        });
        origins
    }

    fn prove_update(&self, before: Value, after: Value, transition: Transition<'_>, rule: &CelRule) -> Option<Proof> {
        // The new edition's causes for an update that the old one accepts.
        let causes = |before: &Value, after: &Value| -> Option<Vec<Finding>> {
            let stored = stored(self.old, before).filter(|stored| transition.refuses(stored, after))?;
            let is_status = self.old.has_status() && before.get("status") != after.get("status");
            let subresource = if is_status { Subresource::Status } else { Subresource::None };
            let send = |edition: &Generator<'_>| {
                edition.world.judge(Request { new: after.clone(), old: Some(&stored), way: Way::Replace, subresource })
            };
            let causes = (send(self.old).verdict() == Verdict::Allowed).then(|| send(self.new).causes)?;
            causes.iter().any(|cause| is_cause_of(rule, cause)).then_some(causes)
        };
        causes(&before, &after)?;
        let before = self.old.shrink(before, &|smaller| causes(smaller, &after).is_some());
        let after = self.old.shrink(after, &|smaller| causes(&before, smaller).is_some());
        let (own, others): (Vec<_>, Vec<_>) =
            causes(&before, &after)?.into_iter().partition(|it| is_cause_of(rule, it));
        let is_status = self.old.has_status() && before.get("status") != after.get("status");
        Some(Proof {
            blocked: Operations::from_iter([if is_status { Operation::Status } else { Operation::Spec }]),
            witness: after,
            stored: Some(before),
            cause: own.into_iter().next(),
            has_other_causes: !others.is_empty(),
            freezes_list: false,
            ratchet: None,
        })
    }
}
