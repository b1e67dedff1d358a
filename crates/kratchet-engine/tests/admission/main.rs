//! Admission and the children of workloads. `cases.rs` says how the files in `cases/` are read.
#![cfg(test)]

mod cases;
mod context;
mod ledger;
mod pod_security;
mod shorthand;
mod stored;
