//! Searches for an object that the old CRD stores and the new one does not, on account of one change.

use kratchet_core::{Finding, Release};
use kratchet_crd::{CelRule, Expression, Schema, rules};
use kratchet_syntax::{Segment, Value};

use super::Proof;
use super::change::{Sign, Trigger};
use super::pattern::{agrees, places};
use super::proof::Goal;
use super::prover::Prover;
use super::required::Omissions;
use super::rules::is_same;
use crate::witness::{
    Exploration, Generator, Hints, is_cause_of, is_of_rule, put, result, sample, schema_at, sized_map,
};

/// One version in its two editions.
pub(super) struct Search<'a> {
    /// For a version that is new, the same as `new`.
    pub old: &'a Generator<'a>,
    pub new: &'a Generator<'a>,
    /// The user's objects that the old edition accepts.
    pub objects: Vec<Value>,
    /// Those of them that the new edition refuses.
    pub refused: Vec<Value>,
    pub has_all_rules: bool,
    pub prover: Prover<'a>,
    /// Proves that the new edition still has what an old rule asked for.
    pub converse: Prover<'a>,
    pub omissions: Omissions,
}

impl<'a> Search<'a> {
    pub fn new(old: &'a Generator<'a>, new: &'a Generator<'a>, objects: Vec<Value>, has_all_rules: bool) -> Self {
        let refused = objects.iter().filter(|object| !new.accepts(object)).cloned().collect();
        let prover = Prover::new(old.schema(), new.schema(), &new.world.cluster);
        Self {
            old,
            new,
            objects,
            refused,
            has_all_rules,
            converse: prover.reversed(),
            prover,
            omissions: Omissions::default(),
        }
    }

    pub fn release(&self) -> Release {
        self.new.world.cluster.release
    }

    /// An unknown field ends the checks, so the causes behind one are those of the pruned object.
    pub fn causes(&self, object: &Value) -> Vec<Finding> {
        let mut causes = self.new.refusals(object);
        if causes.iter().any(|cause| cause.is_of(&rules::UNKNOWN_FIELD)) {
            causes.extend(self.new.refusals(&self.new.loaded(object)));
        }
        // A refused create hides the causes in the status.
        let is_in_status = |cause: &Finding| cause.path.0.first().and_then(Segment::name) == Some("status");
        if !causes.is_empty() && !causes.iter().any(is_in_status) {
            causes.extend(self.new.status_refusals(object).into_iter().filter(is_in_status));
        }
        causes
    }

    /// Objects with a value at a place that fits the pattern: a generated one, and then a few of the user's.
    pub fn starts<'s>(
        &'s self,
        generator: &'s Generator<'_>,
        pattern: &'s [Segment],
    ) -> impl Iterator<Item = (Value, Vec<Segment>)> + 's {
        let generated = generator.reaching(pattern).or_else(|| {
            let (mut object, value) = (generator.start_for(pattern), sample(schema_at(generator.schema(), pattern)?));
            if !pattern.is_empty() {
                put(generator.schema(), &mut object, pattern, Some(value));
            }
            Some(object)
        });
        let given = self.objects.iter().filter_map(|it| Some((it.clone(), places(pattern, it).into_iter().next()?)));
        generated.map(|object| (object, pattern.to_vec())).into_iter().chain(given.take(3))
    }

    fn among_objects(&self, goal: Goal<'_>) -> Option<Value> {
        self.refused.iter().find(|object| (goal.is_hit)(object)).cloned()
    }

    /// Puts each value at the path, and repairs the rest.
    fn placed(&self, path: &[Segment], values: &[Option<Value>], goal: Goal<'_>) -> Option<Value> {
        let parent = &path[..path.len().saturating_sub(1)];
        self.starts(self.old, parent).find_map(|(start, place)| {
            let place = [&place[..], &path[parent.len()..]].concat();
            values.iter().find_map(|value| {
                let mut object = start.clone();
                match value {
                    Some(root) if place.is_empty() => {
                        root.entries().for_each(|(name, it)| object.default(name, it.clone()))
                    }
                    None if place.is_empty() => {}
                    _ => put(self.old.schema(), &mut object, &place, value.clone()),
                }
                self.old.repair(object, goal.is_hit)
            })
        })
    }

    /// Varies the value at `path` as the hints suggest.
    fn explored(
        &self,
        path: &[Segment],
        hints: &Hints,
        goal: Goal<'_>,
        is_final: &dyn Fn(&Finding) -> bool,
    ) -> Option<Value> {
        self.starts(self.old, path).find_map(|(start, path)| {
            let signature = &|object: &Value| hints.probes.signature(self.new.loaded(object).follow(&path), None);
            Exploration { generator: self.old, path: &path, hints, signature }.find(start, goal.is_hit, is_final)
        })
    }

    pub fn by_values(&self, path: &[Segment], sign: Sign, values: &[Option<Value>]) -> Option<Proof> {
        let is_own = &|cause: &Finding| is_signed(cause, path, sign);
        let goal = Goal { is_own, is_hit: &|object| self.causes(object).iter().any(is_own) };
        self.prove(self.placed(path, values, goal).or_else(|| self.among_objects(goal))?, goal)
    }

    pub fn by_junctors(&self, path: &[Segment]) -> Option<Proof> {
        let is_own = &|cause: &Finding| is_signed(cause, path, Sign::of(const { &[&rules::ALTERNATIVES] }));
        let goal = Goal { is_own, is_hit: &|object| self.causes(object).iter().any(is_own) };
        let mut hints = Hints::default();
        [self.new, self.old].iter().filter_map(|it| schema_at(it.schema(), path)).for_each(|it| hints.add_junctors(it));
        self.prove(self.explored(path, &hints, goal, is_own).or_else(|| self.among_objects(goal))?, goal)
    }

    pub fn by_rule(&self, path: &[Segment], rule: &CelRule, gone: &[&CelRule]) -> Option<Proof> {
        let program = rule.program(Expression::Rule, schema_at(self.new.schema(), path)?, self.release()).ok()?;
        if program.uses("oldSelf") && !rule.has_optional_old_self {
            return None;
        }
        // The rule is run by itself, since another change can keep the engine from getting to it.
        let is_hit = &|object: &Value| {
            let loaded = self.new.loaded(object);
            let mut values = places(path, &loaded).into_iter().map(|place| loaded.follow(&place));
            values.any(|value| !value.is_null() && result(program, value, None) != Some(true))
        };
        let goal = Goal { is_hit, is_own: &|cause| is_cause_of(rule, cause) };
        let is_final = &|cause: &Finding| gone.iter().any(|rule| is_cause_of(rule, cause));
        let found = self.explored(path, &self.hints(path, rule, gone), goal, is_final);
        self.prove(found.or_else(|| self.among_objects(goal))?, goal)
    }

    pub fn hints(&self, path: &[Segment], rule: &CelRule, gone: &[&CelRule]) -> Hints {
        let (old, new) = (schema_at(self.old.schema(), path), schema_at(self.new.schema(), path));
        let earlier = gone.iter().take(3).filter_map(|rule| Some((*rule, old?)));
        Hints::of_rules(new.map(|node| (rule, node)).into_iter().chain(earlier), self.release())
    }

    pub fn by_meaning(&self, path: &[Segment], trigger: Trigger) -> Option<Proof> {
        let (parent, watchers) = (&path[..path.len().saturating_sub(1)], self.watchers(path));
        let is_own = &|cause: &Finding| match cause.path.0.len().cmp(&path.len()) {
            _ if is_of_rule(cause) => watchers.iter().any(|(_, rule, _)| is_cause_of(rule, cause)),
            _ if !agrees(path, &cause.path.0) => false,
            std::cmp::Ordering::Equal => trigger != Trigger::Any,
            _ if cause.is_of(&rules::SIZE) => cause.path.0.len() == parent.len(),
            order => order.is_lt() && [&rules::ALTERNATIVES, &rules::LIST_TYPE, &rules::ENUM].contains(&&*cause.rule),
        };
        let is_triggered = |object: &Value| {
            let mut values =
                places(parent, object).into_iter().map(|it| object.follow(&it).follow(&path[parent.len()..]));
            values.any(|value| match trigger {
                Trigger::Absent => !value.is_set(),
                Trigger::Null => value.is_set() && value.is_null(),
                Trigger::Any => value.is_set(),
            })
        };
        let goal = Goal { is_own, is_hit: &|object| is_triggered(object) && self.causes(object).iter().any(is_own) };
        let value = match trigger {
            Trigger::Absent => None,
            Trigger::Null => Some(Value::null()),
            Trigger::Any => schema_at(self.old.schema(), path).map(sample),
        };
        let by_rules = || {
            watchers.iter().take(8).find_map(|(depth, rule, node)| {
                let hints = Hints::of_rules([(*rule, *node)], self.release());
                self.explored(&path[..*depth], &hints, goal, &|cause| is_cause_of(rule, cause))
            })
        };
        // A new default is one member too many for a parent that is full.
        let by_size = || {
            let node = schema_at(self.old.schema(), parent)?;
            let full = sized_map(node, usize::try_from(node.property_count.max?).ok()?);
            self.placed(parent, &[Some(full)], goal)
        };
        let found = self.placed(path, &[value], goal).or_else(by_size).or_else(by_rules);
        let by_update = || watchers.iter().take(8).find_map(|(depth, rule, _)| self.by_default(path, *depth, rule));
        found.or_else(|| self.among_objects(goal)).and_then(|found| self.prove(found, goal)).or_else(by_update)
    }

    /// The unchanged rules at and above a field that may read it, the nearest first, each with its depth and node.
    fn watchers(&self, path: &[Segment]) -> Vec<(usize, &'a CelRule, &'a Schema)> {
        let mut watchers = Vec::new();
        for depth in (0..=path.len()).rev() {
            let nodes = schema_at(self.old.schema(), &path[..depth]).zip(schema_at(self.new.schema(), &path[..depth]));
            let Some((old, new)) = nodes else { continue };
            let name =
                path[depth..].iter().rev().find_map(|it| if let Segment::Field(name) = it { Some(name) } else { None });
            let reads = |rule: &&CelRule| {
                name.and_then(|it| kratchet_cel::escape(it)).is_none_or(|it| rule.rule.contains(&*it))
            };
            let unchanged = new.rules.iter().filter(|rule| old.rules.iter().any(|other| is_same(rule, other)));
            watchers.extend(unchanged.filter(reads).map(|rule| (depth, rule, new)));
        }
        watchers
    }
}

pub(super) fn is_signed(cause: &Finding, path: &[Segment], sign: Sign) -> bool {
    (sign.rules.is_empty() || sign.rules.contains(&&*cause.rule))
        && sign.reason.is_none_or(|reason| reason == cause.reason)
        && cause.path.0.len().checked_sub(path.len()).is_some_and(|below| below <= sign.reach)
        && agrees(path, &cause.path.0)
}
