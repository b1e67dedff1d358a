//! Checks that several API groups share.

pub mod conditions;
pub mod ip;
pub mod metadata;
pub mod node_selector;
pub mod resources;
pub mod url;
pub mod webhook;
