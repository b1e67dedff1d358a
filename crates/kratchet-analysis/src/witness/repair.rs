//! Changes an object, one edit at a time, until the engine has no more causes.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use kratchet_core::{Finding, Segment, Value};
use kratchet_crd::CelRule;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Generator, Hints, edits, put, schema_at, value_at};

/// How many objects one repair may try without coming nearer.
const PATIENCE: usize = 400;
const MOST_TRIES: usize = 4_000;

impl Generator<'_> {
    /// An accepted object near `object` for which `keep` holds. The search is best first, and bounded.
    pub fn repair(&self, object: Value, keep: &dyn Fn(&Value) -> bool) -> Option<Value> {
        if !keep(&object) {
            return None;
        }
        let causes = self.causes(&object);
        if causes.is_empty() {
            return Some(object);
        }
        // A large object costs more to try.
        let price = 1 + object.to_string().len() / 2_000;
        let mut best = distance(&causes);
        let mut seen = FxHashSet::from_iter([FxBuildHasher.hash_one(&object)]);
        let mut open = BTreeMap::from([((best, 0), (object, causes))]);
        let (mut tries, mut limit, mut known) = (0, PATIENCE, FxHashMap::default());
        while let Some((key, (object, causes))) = open.pop_first() {
            let cause = causes.iter().max_by_key(|cause| (!is_of_rule(cause), cause.path.0.len()))?;
            let (path, hints) =
                known.entry((cause.path.clone(), rule_text(cause).to_owned())).or_insert_with(|| self.hints(cause));
            let mut without = object.clone();
            if !path.is_empty() && value_at(&object, path).is_set() {
                put(self.schema(), &mut without, path, None);
            }
            let edited =
                edits(self.schema(), &object, path, hints).into_iter().map(|it| it.applied(self.schema(), &object));
            let mut is_nearer = false;
            for next in edited.chain([without]).filter(|next| seen.insert(FxBuildHasher.hash_one(next))) {
                tries += price;
                if tries > limit {
                    return None;
                }
                if !keep(&next) {
                    continue;
                }
                let causes = self.causes(&next);
                if causes.is_empty() {
                    return Some(next);
                }
                let distance = distance(&causes);
                open.insert((distance, tries), (next, causes));
                if distance < best {
                    (best, limit) = (distance, MOST_TRIES.min(tries + PATIENCE));
                }
                is_nearer = distance < key.0;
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

    fn causes(&self, object: &Value) -> Vec<Finding> {
        let mut causes = self.refusals(object);
        if causes.len() > 1 {
            causes.retain(|cause| cause.rule.id != "cel-skipped");
        }
        causes
    }

    /// Where to edit for a cause, and what to try there.
    fn hints(&self, cause: &Finding) -> (Vec<Segment>, Hints) {
        let (path, release) = (&cause.path.0, self.engine.cluster.release);
        // A rule's `fieldPath` puts its cause below the node that has the rule.
        for above in (0..=path.len()).rev().map(|length| &path[..length]).filter(|_| is_of_rule(cause)) {
            let Some(node) = schema_at(self.schema(), above) else { continue };
            if let Some(rule) = node.rules.iter().find(|rule| is_cause_of(rule, cause)) {
                let mut hints = Hints::default();
                hints.add_rule(rule, node, release);
                return (above.to_vec(), hints);
            }
        }
        let mut hints = schema_at(self.schema(), path).map(|node| Hints::of_node(node, release)).unwrap_or_default();
        // A junctor further up may be what objects to this value.
        let above = (0..path.len()).filter_map(|length| schema_at(self.schema(), &path[..length]));
        above.for_each(|node| hints.add_junctors(node));
        (path.clone(), hints)
    }
}

fn is_of_rule(cause: &Finding) -> bool {
    cause.rule.id.starts_with("cel-")
}

/// The part of a message that quotes the rule, which unlike the rest is the same for every value.
fn rule_text(cause: &Finding) -> &str {
    let quoted = cause.message.split_once('`').and_then(|(_, rest)| rest.rsplit_once('`'));
    quoted.filter(|_| is_of_rule(cause)).map_or("", |(text, _)| text)
}

/// A cause quotes the start of its rule, on one line.
pub(crate) fn is_cause_of(rule: &CelRule, cause: &Finding) -> bool {
    let line: String = rule.rule.split_whitespace().collect::<Vec<_>>().join(" ");
    let quoted = match line.char_indices().nth(200) {
        Some((end, _)) => format!("`{}", &line[..end]),
        None => format!("`{line}`"),
    };
    is_of_rule(cause) && cause.message.contains(&quoted)
}

/// A fault in a keyword hides those in rules, so it weighs most. Trading a fault for deeper ones is progress.
fn distance(causes: &[Finding]) -> u64 {
    let weight = |cause: &Finding| if is_of_rule(cause) { 1 << (40 - 2 * cause.path.0.len().min(20)) } else { 1 << 44 };
    causes.iter().map(weight).fold(0, u64::saturating_add)
}
