//! What expressions cost by the server's reckoning: at most, from the schema, and in fact, from the values.

mod actual;
mod calls;
mod estimate;
mod path;

pub(crate) use actual::{actual, of_comparing};
pub(crate) use estimate::{estimate, most};

use crate::library::{Cost, scaled, scan};
use crate::syntax::Fold;

pub(crate) const LIST_COST: u64 = 10;
pub(crate) const MAP_COST: u64 = 30;
pub(crate) const OBJECT_COST: u64 = 40;
const AUTHORIZE_COST: u64 = 350_000;

/// The most that one evaluation can cost, by the server's reckoning.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Estimate {
    pub cost: u64,
    /// The bounds that would lower the cost, the most helpful first.
    pub missing_bounds: Vec<MissingBound>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingBound {
    /// Such as `self.rules[*].name`.
    pub path: String,
    /// `maxLength`, `maxItems` or `maxProperties`.
    pub keyword: &'static str,
}

fn search(text: u64, pattern: u64) -> u64 {
    scan(text.saturating_add(1)).saturating_mul(scaled(pattern, 0.25))
}

/// Of a call that makes a list, with this much work.
fn new_list(work: u64) -> u64 {
    work.saturating_add(1 + LIST_COST)
}

/// Of comparing a range of so many bytes with an address or another range.
fn within(bytes: u64, is_range: bool) -> u64 {
    scan(2 * bytes) + if is_range { scan(bytes) + 1 } else { 0 }
}

/// The server expands a macro to a loop over an accumulator, and charges for each use of that.
impl Fold {
    pub(crate) fn cost_to_go_on(self) -> u64 {
        match self {
            Self::All => 2,
            Self::Exists => 3,
            _ => 0,
        }
    }

    pub(crate) fn cost_to_gather(self) -> u64 {
        match self {
            Self::All | Self::Exists => 1,
            Self::ExistsOne | Self::MapEntries => 2,
            Self::MapValues => 3,
            Self::List => 2 + LIST_COST,
        }
    }

    pub(crate) fn cost_to_finish(self) -> u64 {
        if self == Self::ExistsOne { 2 } else { 1 }
    }
}
