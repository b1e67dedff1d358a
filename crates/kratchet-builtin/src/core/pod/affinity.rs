//! A pod's affinity to nodes and to other pods.

use kratchet_core::formats::{DNS_LABEL, QUALIFIED_NAME};
use kratchet_core::{Cursor, selector};

use super::{items_of, label_keys};
use crate::shared::node_selector;

kratchet_core::rules! {
    /// Node affinity has well-formed terms, at least one if it is required, and weights from 1 to 100.
    NODE_AFFINITY = "node-affinity";
    /// The values in the required node affinity of a pod are label values.
    NODE_VALUES = "node-affinity-values".since(33).forgive(OldViolates);
    /// A term of pod affinity has well-formed selectors, a topology key, valid namespaces and a weight from 1 to 100.
    POD_AFFINITY = "pod-affinity";
    /// The values in the selectors of pod affinity are label values.
    POD_VALUES = "pod-affinity-values".since(26).forgive(OldViolates);
}

pub(super) const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
pub(super) const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
pub(super) const TO_PODS: [&str; 2] = ["podAffinity", "podAntiAffinity"];

pub(super) fn affinity(affinity: Cursor) {
    affinity.field("nodeAffinity").rule(&NODE_AFFINITY, |to_nodes| {
        if let Some(required) = to_nodes.optional(REQUIRED) {
            node_selector::node_selector(required, &NODE_VALUES);
        }
        for preferred in items_of(to_nodes, PREFERRED) {
            weight(preferred);
            node_selector::term_with_any_values(preferred.field("preference"));
        }
    });
    affinity.rule(&POD_AFFINITY, |affinity| {
        affinity.set_fields(&TO_PODS).flat_map(|(_, it)| items_of(it, PREFERRED)).for_each(weight);
        pod_terms(affinity).for_each(pod_term);
    });
}

/// The terms of affinity and anti-affinity to pods, both required and preferred.
pub(super) fn pod_terms(affinity: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    affinity.set_fields(&TO_PODS).flat_map(|(_, it)| {
        items_of(it, REQUIRED).chain(items_of(it, PREFERRED).map(|weighted| weighted.field("podAffinityTerm")))
    })
}

fn weight(preferred: Cursor) {
    preferred.field("weight").in_range(1..=100);
}

fn pod_term(term: Cursor) {
    for (_, selector) in term.set_fields(&["labelSelector", "namespaceSelector"]) {
        selector::label_selector_with(selector, &POD_VALUES);
    }
    for namespace in items_of(term, "namespaces") {
        namespace.unspelled().spelled("namespace").check(&DNS_LABEL);
    }
    label_keys::in_affinity(term);
    let key = term.field("topologyKey");
    key.required();
    key.check(&QUALIFIED_NAME);
}
