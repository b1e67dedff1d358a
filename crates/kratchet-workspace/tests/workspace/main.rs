//! Whole checks on files in memory, with no disk and no program.
#![cfg(test)]

mod argo;
mod bundles;
mod context;
mod flux;
mod manifests;
mod memory;
