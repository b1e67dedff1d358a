//! Checks that several API groups share.

pub mod metadata;
