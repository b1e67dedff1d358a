//! Whole checks on files in memory, with no disk and no program.
#![cfg(test)]

mod bundles;
mod context;
mod manifests;
mod memory;
