//! Lines and columns. A line ends with a line feed, a carriage return, or both.

use std::ops::Range;

use memchr::memrchr2;

use super::search::count_lines;

/// A line, and a column in characters.
pub(super) type Place = (usize, usize);

/// The place at the end of a stretch of the text, given that at its start.
pub(super) fn after((line, column): Place, text: &str, stretch: Range<usize>) -> Place {
    if stretch.is_empty() {
        return (line, column);
    }
    let splits_line_end = text[..stretch.end].ends_with('\r') && text[stretch.end..].starts_with('\n');
    let passed = &text[stretch];
    let passed = passed.strip_suffix('\r').filter(|_| splits_line_end).unwrap_or(passed);
    match memrchr2(b'\n', b'\r', passed.as_bytes()) {
        Some(last) => (line + count_lines(passed.as_bytes()), passed[last..].chars().count()),
        None => (line, column + passed.chars().count()),
    }
}
