//! Dynamic resource allocation, in the design that it has from 1.31 on.

mod attributes;
mod capacity;
mod claim;
mod claim_spec;
mod claim_status;
mod configuration;
mod counters;
mod device;
mod device_class;
mod lists;
mod names;
mod pool_status;
mod scheduling_context;
mod selector;
mod slice;
mod taints;
mod versions;

pub use claim_spec::ADMIN_ACCESS;

use kratchet_core::Cursor;

use crate::Kind;

kratchet_core::rules! {
    /// The values in a node selector of dynamic resource allocation are label values. A stored fault is not forgiven.
    NODE_SELECTOR_VALUES = "dra-node-selector-values".since(32);
}

pub(crate) static KINDS: &[&Kind] = &[
    &claim::CLAIM,
    &claim::TEMPLATE,
    &device_class::KIND,
    &pool_status::KIND,
    &scheduling_context::KIND,
    &slice::KIND,
    &taints::KIND,
];

const HUB: &str = "resource.k8s.io/v1";
const ALPHA: &str = "resource.k8s.io/v1alpha3";

fn node_selector(selector: Cursor) {
    crate::shared::node_selector::node_selector(selector, &NODE_SELECTOR_VALUES);
}
