//! The ways in which functions are priced.

/// How a function is priced. The `cost` module has an estimate and an actual price for each.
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
pub(crate) fn scaled(size: u64, factor: f64) -> u64 {
    (size as f64 * factor).ceil() as u64
}

/// Of reading a string.
#[inline]
pub(crate) fn scan(size: u64) -> u64 {
    if size <= 10 { size.min(1) } else { scaled(size, 0.1) }
}
