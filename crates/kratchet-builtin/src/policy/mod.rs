//! The `policy` API group.

mod disruption_budget;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[&disruption_budget::KIND];
