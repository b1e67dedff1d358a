//! What expressions cost by the server's reckoning: at most, from the schema, and in fact, from the values.

mod actual;
mod calls;
mod estimate;
mod path;

pub(crate) use actual::actual;
pub(crate) use estimate::{estimate, most};

use crate::syntax::Fold;

pub(crate) const LIST_COST: u64 = 10;
pub(crate) const MAP_COST: u64 = 30;
const OBJECT_COST: u64 = 40;

/// How a function is priced. Each has one arm in [`calls`] and one in [`actual`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cost {
    Unit,
    Dyn,
    Index,
    Equality,
    Comparison,
    Membership,
    AddTexts,
    AddLists,
    Encode,
    Decode,
    /// Reads its first argument. Earlier releases charge 1.
    Scan {
        since: u8,
    },
    ScanTwice,
    /// Reads a string and gives one that is no longer.
    Rewrite,
    Url,
    Quote,
    Affix,
    Contains,
    Match,
    Find,
    Replace,
    Split,
    Join,
    Traverse,
    /// Compares all items of two lists, so many times.
    Pairs(u64),
    Slice,
    Range,
    Reverse,
    Flatten,
    Distinct,
    Sort,
    /// Whether a CIDR range holds an address or a range, which may still be a string.
    Within {
        is_range: bool,
        is_text: bool,
    },
    Validate,
    Selector,
    Authorize,
}

/// In doubles and rounded up, as the server does it.
fn scaled(size: u64, factor: f64) -> u64 {
    (size as f64 * factor).ceil() as u64
}

/// Of reading a string.
#[inline]
pub(crate) fn scan(size: u64) -> u64 {
    if size <= 10 { size.min(1) } else { scaled(size, 0.1) }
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
