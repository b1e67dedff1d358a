//! From files to bundles to outcomes. It does no I/O: all that lies outside comes through the traits of [`outside`].
//!
//! This crate is an internal part of `kratchet` and has no stable API of its own.

pub mod baseline;
pub mod bundle;
pub mod change;
pub mod check;
pub mod context;
mod crowd;
pub mod definitions;
pub mod fix;
mod gitops;
pub mod input;
mod lexicon;
pub mod live;
mod notices;
pub mod outside;
pub mod packs;
mod pairing;
mod schemas;
mod selection;
pub mod settings;
mod subtrees;
mod target;
mod workspace;

pub use notices::{Faults, Notices, counted};
pub use selection::{Inputs, Moves};
pub use target::{ClusterOptions, Target, Version};
pub use workspace::Workspace;
