//! What every kind shares: cursors, the rule table, findings, both kinds of apply, and the pipeline of a write.
//!
//! This crate is an internal part of `kratchet` and has no stable API of its own.

mod alternative;
pub mod apply;
mod arena;
mod claim;
mod cluster;
mod cursor;
mod expected;
mod finding;
pub mod formats;
mod layout;
pub mod meta;
mod model;
pub mod net;
pub mod openapi_formats;
pub mod pipeline;
mod quantity;
mod release;
mod rule;
mod run;
mod secrecy;
pub mod selector;
pub mod server_text;
mod suggest;
pub mod time;
pub mod url;

pub use alternative::{Alternative, Manifests};
pub use arena::Arena;
pub use claim::{Claim, Shortage, Supply};
pub use cluster::{Cluster, Gate};
pub use cursor::{Cursor, Unique};
pub use expected::{Expected, Fix, ValueType};
pub use finding::{Finding, Outcome, Reason, Verdict};
pub use formats::Format;
/// What [`rules!`] enters its rules in the table with.
pub use inventory::submit;
pub use layout::{Layout, ListKey, Merge, Patch, Scalar};
pub use model::{Model, Subresource, Write};
pub use quantity::Quantity;
pub use release::{Release, ReleaseError, Releases};
pub use rule::{Condition, Effect, Policy, Rule, RuleRef, RuleTable};
pub use run::Run;
pub use secrecy::Secrecy;
pub use suggest::{closest, did_you_mean, only_close};
