//! The workspace's traits on a real machine. This is the only place that decides what is trusted.
//!
//! This crate is an internal part of `kratchet` and has no stable API of its own.
