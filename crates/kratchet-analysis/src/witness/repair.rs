//! Changes an object, one edit at a time, until the engine has no more causes.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use kratchet_core::{Expected, Finding};
use kratchet_crd::{CelRule, Schema, rules};
use kratchet_syntax::{Segment, Value};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Generator, Hints, edits, put, schema_at};

/// How many objects one repair may try without coming nearer.
const PATIENCE: usize = 300;
const MOST_TRIES: usize = 4_000;

impl Generator<'_> {
    /// An accepted object near `object` for which `keep` holds. The search is best first, and bounded.
    pub fn repair(&self, object: Value, keep: &dyn Fn(&Value) -> bool) -> Option<Value> {
        self.repair_except(object, keep, &|_| false)
    }

    /// A repair that leaves the causes that are `wanted`.
    pub(crate) fn repair_except(
        &self,
        object: Value,
        keep: &dyn Fn(&Value) -> bool,
        is_wanted: &dyn Fn(&Finding) -> bool,
    ) -> Option<Value> {
        let causes_of = |object: &Value| self.refusals(object).into_iter().filter(|it| !is_wanted(it)).collect();
        let causes: Vec<_> = keep(&object).then(|| causes_of(&object))?;
        if causes.is_empty() {
            return Some(object);
        }
        let (mut best, mut tries, mut limit) = (self.distance(&causes), 0, PATIENCE);
        let (mut seen, mut signatures) = (FxHashSet::from_iter([fingerprint(&object)]), FxHashSet::default());
        // Of two objects that are as near, one that took a new way through the rule goes first.
        let mut open = BTreeMap::from([((best, false, 0), (object, causes))]);
        while let Some((key, (object, causes))) = open.pop_first() {
            let cause = causes.iter().max_by_key(|cause| (!is_of_rule(cause), self.depth(cause)))?;
            let (path, hints) = self.hints(cause);
            let mut without = object.clone();
            if !path.is_empty() && object.follow(path).is_set() {
                put(self.schema(), &mut without, path, None);
            }
            let edited = edits(self.schema(), &object, path, &hints).into_iter();
            let edited = edited.map(|edit| edit.applied(self.schema(), &object)).chain([without]);
            let mut is_nearer = false;
            for next in edited.filter(|next| seen.insert(fingerprint(next))) {
                tries += price(&next);
                if tries > limit {
                    return None;
                }
                let Some(causes) = keep(&next).then(|| causes_of(&next)) else { continue };
                if causes.is_empty() {
                    return Some(next);
                }
                let distance = self.distance(&causes);
                if distance < best {
                    (best, limit) = (distance, MOST_TRIES.min(tries + PATIENCE));
                }
                is_nearer = distance < key.0;
                let is_new = is_nearer
                    || signatures.insert((distance, hints.probes.signature(self.loaded(&next).follow(path), None)));
                open.insert((distance, !is_new, tries), (next, causes));
                if is_nearer {
                    break;
                }
            }
            if is_nearer {
                open.insert(key, (object, causes));
            }
        }
        None
    }

    /// A fault in a keyword hides those in rules, so it weighs most. Trading a fault for deeper ones is progress.
    fn distance(&self, causes: &[Finding]) -> u64 {
        let weight = |cause| if is_of_rule(cause) { 1 << (40 - 2 * self.depth(cause).min(20)) } else { 1 << 44 };
        causes.iter().map(weight).fold(0, u64::saturating_add)
    }

    /// The depth of the node that objects, which a rule's `fieldPath` hides.
    fn depth(&self, cause: &Finding) -> usize {
        let path = &cause.path.0;
        let points_here = |rule: &CelRule| !rule.field_path.is_empty() && is_cause_of(rule, cause);
        let objects = |node: &Schema| node.rules.iter().any(points_here);
        (0..path.len())
            .find(|depth| schema_at(self.schema(), &path[..*depth]).is_some_and(objects))
            .unwrap_or(path.len())
    }

    /// Where to edit for a cause, and what to try there.
    fn hints<'c>(&self, cause: &'c Finding) -> (&'c [Segment], Arc<Hints>) {
        let (path, release) = (&cause.path.0[..], self.world.cluster.release);
        // A rule's `fieldPath` puts its cause below the node that has the rule.
        for above in (0..=path.len()).rev().map(|length| &path[..length]).filter(|_| is_of_rule(cause)) {
            let Some(node) = schema_at(self.schema(), above) else { continue };
            if let Some(rule) = node.rules.iter().find(|rule| is_cause_of(rule, cause)) {
                return (above, self.hints_of_rule(rule, node));
            }
        }
        let mut hints = schema_at(self.schema(), path).map(|node| Hints::of_node(node, release)).unwrap_or_default();
        // A junctor further up may be what objects to this value.
        let above = (0..path.len()).filter_map(|length| schema_at(self.schema(), &path[..length]));
        above.for_each(|node| hints.add_junctors(node));
        (path, Arc::new(hints))
    }

    fn hints_of_rule(&self, rule: &CelRule, node: &Schema) -> Arc<Hints> {
        let make = || Arc::new(Hints::of_rules([(rule, node)], self.world.cluster.release));
        let address = std::ptr::from_ref(rule).addr();
        self.hints.lock().map_or_else(|_| make(), |mut known| Arc::clone(known.entry(address).or_insert_with(make)))
    }
}

pub(crate) fn fingerprint(object: &Value) -> u64 {
    FxBuildHasher.hash_one(object)
}

/// What trying an object takes from a search's budget.
pub(crate) fn price(object: &Value) -> usize {
    fn size(value: &Value) -> usize {
        let children = value.items().iter().chain(value.entries().map(|(_, member)| member));
        1 + value.str().len() / 256 + children.map(size).sum::<usize>()
    }
    1 + size(object) / 100
}

pub(crate) fn is_of_rule(cause: &Finding) -> bool {
    rules::OF_CEL.contains(&&*cause.rule)
}

pub(crate) fn is_cause_of(rule: &CelRule, cause: &Finding) -> bool {
    matches!(cause.expected.as_deref(), Some(Expected::Expression(source)) if *source == rule.rule)
}
