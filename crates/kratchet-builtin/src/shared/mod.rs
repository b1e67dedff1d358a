//! Checks that several API groups share.

pub mod conditions;
pub mod int_or_percent;
pub mod expression;
pub(crate) mod event;
pub mod ingress;
pub mod ip;
pub mod load_balancer;
pub mod metadata;
pub mod node_labels;
pub mod node_selector;
pub mod resources;
pub mod signer;
pub mod url;
pub mod webhook;
