//! Counts of pods that are written as a number or as a percentage.

use kratchet_core::Cursor;

/// A number that is not negative, or digits and a '%'.
pub fn count(place: Cursor) {
    if place.value().as_str().is_none() {
        place.non_negative();
    } else if percentage(place).is_none() {
        place.invalid("must be a number without quotes, or a percentage like \"25%\"");
    }
}

/// A [`count`] of at most 100%.
pub fn share(place: Cursor) {
    count(place);
    if percentage(place).is_some_and(|percent| percent > 100) {
        place.invalid("must be at most 100%");
    }
}

/// The server reads a malformed text as zero, unless it is a number in quotes.
pub fn is_zero(place: Cursor) -> bool {
    match place.value().as_str() {
        Some(text) => percentage(place).or_else(|| text.parse().ok()).unwrap_or(0) == 0,
        None => place.int() == 0,
    }
}

fn percentage(place: Cursor) -> Option<i64> {
    let digits = place.str().strip_suffix('%')?;
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(i64::MAX))
}
