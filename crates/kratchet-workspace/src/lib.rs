//! From files to bundles to outcomes. It does no I/O: all that lies outside comes through the traits of [`outside`].
//!
//! This crate is an internal part of `kratchet` and has no stable API of its own.

pub mod outside;
pub mod settings;
