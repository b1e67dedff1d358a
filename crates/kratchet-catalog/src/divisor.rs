//! The one quantity whose spelling decides a verdict: the `divisor` of a `resourceFieldRef`.

use kratchet_core::Quantity;
use kratchet_syntax::{Text, View};

/// The divisor as written, if it amounts to one unit and the server would not print it as that unit.
///
/// The server keeps the notation (`1024` never becomes `1Ki`), and keeps the very text of a number that is a bare 1.
pub(crate) fn odd_spelling(data: View<'_>) -> Option<Text> {
    let text: Text = match data {
        View::Str(text) => text.trim_matches(' ').into(),
        View::Int(number) => compact_str::format_compact!("{number}"),
        _ => return None,
    };
    let (amount, usual) = Quantity::parse(&text).map(|amount| (amount, amount.to_string()))?;
    let unit = usual.strip_prefix('1').filter(|unit| !unit.contains(|c: char| c.is_ascii_digit()))?;
    let (number, suffix) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let is_bare_one = number.trim_start_matches(['+', '0']).trim_end_matches('.') == "1";
    let is_other_notation = match (suffix.ends_with('i'), unit.ends_with('i')) {
        (true, is_binary) => !is_binary && amount >= Quantity::from_int(1024),
        (false, is_binary) => is_binary || (suffix.len() > 1 && !unit.is_empty()),
    };
    (text != usual && (is_bare_one || is_other_notation)).then_some(text)
}
