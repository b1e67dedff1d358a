//! Checks that several API groups share.

pub mod conditions;
pub(crate) mod empty_map;
pub(crate) mod event;
pub mod expression;
pub mod ingress;
pub mod int_or_percent;
pub mod ip;
pub mod load_balancer;
pub mod metadata;
pub mod node_labels;
pub mod node_selector;
pub mod resources;
pub mod signer;
pub mod webhook;
