//! Lists of a Job's completion indexes, like `1,3-5,7`.

use std::ops::RangeInclusive;

use kratchet_core::Cursor;

/// Checks a list and counts its indexes. A malformed one has none.
pub(super) fn checked_count(list: Cursor, completions: i64) -> i64 {
    count(list.str(), completions).unwrap_or_else(|| {
        list.invalid(format_args!("must list indexes below {completions} in rising order, like \"1,3-5\""));
        0
    })
}

fn count(list: &str, completions: i64) -> Option<i64> {
    if list.is_empty() {
        return Some(0);
    }
    let (mut total, mut previous) = (0, -1);
    for part in list.split(',') {
        let range = range(part, completions).filter(|range| *range.start() > previous)?;
        (total, previous) = (total + range.end() - range.start() + 1, *range.end());
    }
    Some(total)
}

/// An index that both lists have, if they are in rising order. Malformed parts are passed over.
pub(super) fn common_index(first: &str, second: &str, completions: i64) -> Option<i64> {
    let [mut first, mut second] =
        [first, second].map(|list| list.split(',').filter_map(move |part| range(part, completions)).peekable());
    loop {
        let (one, other) = (first.peek()?, second.peek()?);
        let later_start = *one.start().max(other.start());
        if one.contains(&later_start) && other.contains(&later_start) {
            return Some(later_start);
        }
        if one.start() <= other.start() {
            first.next()
        } else {
            second.next()
        };
    }
}

fn range(text: &str, completions: i64) -> Option<RangeInclusive<i64>> {
    let index = |text: &str| text.parse().ok().filter(|index| *index < completions);
    match text.split_once('-') {
        Some((first, last)) => Some(index(first)?..=index(last)?).filter(|range| range.start() < range.end()),
        None => index(text).map(|index| index..=index),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_only_rising_lists_within_the_completions() {
        assert_eq!(count("0,2-4,+9", 10), Some(5));
        for list in ["10", "1,1", "2-2", "3-1", "1-2-3", "-1", "1,", " 1", "1-3,3"] {
            assert_eq!(count(list, 10), None, "{list}");
        }
    }

    #[test]
    fn finds_an_overlap_past_malformed_parts() {
        assert_eq!(common_index("0,x,3-6", "1-2,5", 10), Some(5));
        assert_eq!(common_index("0,3-4", "1-2,5", 10), None);
    }
}
