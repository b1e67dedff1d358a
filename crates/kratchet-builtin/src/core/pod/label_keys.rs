//! `matchLabelKeys` and `mismatchLabelKeys`: labels of the pod itself that are added to a selector.

use kratchet_catalog::gates::{
    MatchLabelKeysInPodAffinity, MatchLabelKeysInPodTopologySpread, MatchLabelKeysInPodTopologySpreadSelectorMerge,
};
use kratchet_core::formats::QUALIFIED_NAME;
use kratchet_core::{Cluster, Cursor, Policy, Unique};
use kratchet_syntax::{Step, Value};
use rustc_hash::FxHashMap;

use super::affinity::{PREFERRED, REQUIRED, TO_PODS};
use super::items_of;

kratchet_core::rules! {
    /// The label keys of an affinity term are valid, need a selector, and are not both matched and mismatched. A
    /// matched key is in the selector at most once, which in a Pod is the expression that the server adds.
    IN_AFFINITY = "affinity-label-keys".since(29).new_field();
    /// The label keys of a spread constraint are valid and not in its selector. From 1.34 an old object that breaks
    /// this is held to `spread-label-keys-merged` instead.
    APART = "spread-label-keys".without_gate(&MatchLabelKeysInPodTopologySpreadSelectorMerge);
    /// A spread constraint with label keys has a selector.
    NEEDS_SELECTOR = "spread-label-keys-selector".since(27);
    /// The label keys of a spread constraint are valid, need a selector and are in it at most once, which in a Pod is
    /// the expression that the server adds. An old object that breaks this is held to `spread-label-keys` instead.
    MERGED = "spread-label-keys-merged".with_gate(&MatchLabelKeysInPodTopologySpreadSelectorMerge).restates();
}

const NO_SELECTOR: &str = "can be set only together with a labelSelector";
const IN_SELECTOR: &str = "must not also be a key in the labelSelector";

pub(super) fn in_affinity(term: Cursor) {
    term.rule(&IN_AFFINITY, |term| {
        merged(term);
        let Some(mismatched) = term.optional("mismatchLabelKeys") else { return };
        keys_with_selector(mismatched, term);
        let mismatched: Unique<_> = mismatched.items().map(Cursor::str).collect();
        for key in items_of(term, "matchLabelKeys").filter(|key| mismatched.contains(&key.str())) {
            key.invalid("must not also be in mismatchLabelKeys");
        }
    });
}

pub(super) fn in_spread(constraint: Cursor) {
    if !constraint.has("matchLabelKeys") {
        return;
    }
    let cluster = constraint.cluster();
    let has_both_ways = cluster.is_on(&MatchLabelKeysInPodTopologySpread)
        && MatchLabelKeysInPodTopologySpreadSelectorMerge.settable.contains(cluster.release);
    let is_merging = merges_in_spread(cluster);
    let is_switched = has_both_ways && constraint.run().old_violates(if is_merging { &MERGED } else { &APART });
    if is_merging == is_switched {
        constraint.rule_with_policy(&APART, Policy::Never, apart);
    } else {
        constraint.rule_with_policy(&MERGED, Policy::Never, merged);
    }
}

fn merges_in_spread(cluster: &Cluster) -> bool {
    MERGED.holds(cluster) && cluster.is_on(&MatchLabelKeysInPodTopologySpread)
}

fn keys_with_selector(keys: Cursor, holder: Cursor) {
    if holder.has("labelSelector") {
        keys.items().for_each(|key| _ = key.check(&QUALIFIED_NAME));
    } else {
        keys.forbidden(NO_SELECTOR);
    }
}

fn merged(holder: Cursor) {
    let Some(keys) = holder.optional("matchLabelKeys") else { return };
    keys_with_selector(keys, holder);
    let indices: FxHashMap<_, _> = keys.items().map(Cursor::str).zip(0..).collect();
    let mut seen = Unique::new();
    for key in selector_keys(holder.value()).filter(|key| !seen.insert(*key)) {
        if let Some(&index) = indices.get(key) {
            keys.item(index).spelled_like(holder.spelled_with(Step::Index(index))).invalid(IN_SELECTOR);
        }
    }
}

fn apart(constraint: Cursor) {
    let keys = constraint.field("matchLabelKeys");
    if !constraint.has("labelSelector") {
        keys.rule(&NEEDS_SELECTOR, |it| it.forbidden(NO_SELECTOR));
    }
    let selected: Unique<_> = selector_keys(constraint.value()).collect();
    for key in keys.items() {
        key.check(&QUALIFIED_NAME);
        if selected.contains(&key.str()) {
            key.invalid(IN_SELECTOR);
        }
    }
}

fn selector_keys(holder: &Value) -> impl Iterator<Item = &str> {
    let selector = holder.get("labelSelector");
    let expressions = selector.get("matchExpressions").items().iter().map(|it| it.get("key").str());
    selector.get("matchLabels").entries().map(|(key, _)| key).chain(expressions)
}

/// Adds a new pod's own labels to the selectors that ask for them.
pub(super) fn merge_into_selectors(spec: &mut Value, labels: &Value, cluster: &Cluster) {
    if merges_in_spread(cluster) {
        spec.items_mut("topologySpreadConstraints").iter_mut().for_each(|it| merge(it, labels));
    }
    let Some(affinity) = spec.get_mut("affinity").filter(|_| cluster.is_on(&MatchLabelKeysInPodAffinity)) else {
        return;
    };
    for name in TO_PODS {
        let Some(terms) = affinity.get_mut(name) else { continue };
        terms.items_mut(REQUIRED).iter_mut().for_each(|it| merge(it, labels));
        let preferred = terms.items_mut(PREFERRED).iter_mut().filter_map(|it| it.get_mut("podAffinityTerm"));
        preferred.for_each(|it| merge(it, labels));
    }
}

fn merge(holder: &mut Value, labels: &Value) {
    for (list, operator) in [("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")] {
        let expression = |key: &Value| {
            let values = vec![labels.get(key.str()).if_set()?.clone()];
            Some(Value::from([("key", key.clone()), ("operator", operator.into()), ("values", values.into())]))
        };
        let expressions: Vec<_> = holder.get(list).items().iter().filter_map(expression).collect();
        if let Some(selector) = holder.get_mut("labelSelector") {
            expressions.into_iter().for_each(|it| selector.push("matchExpressions", it));
        }
    }
}
