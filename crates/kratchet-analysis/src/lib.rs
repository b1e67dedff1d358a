//! Questions about stored objects and changed rules. This crate has no stable API.
//!
//! It holds no validation: each analysis proposes requests, and the engine's verdicts prove its findings.

pub mod audit;
pub mod compare;
pub mod diff;
pub mod edit;
pub mod go_clients;
pub mod go_types;
pub mod lifted;
pub mod remedy;
pub mod roundtrip;
pub mod suites;
pub mod trial;
pub mod witness;
