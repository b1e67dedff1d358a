//! Where kubectl's YAML parser, which descends from an older libyaml, takes more or less than ours.

use libyaml_safer::ScalarStyle;

use super::{Parsed, SyntaxError};
use crate::{Data, Position, Text, Value};

/// Stands for the backslash of `\'`. Between double quotes its `\t` becomes a tab, which tells afterwards where it stood.
const BACKSLASH: &str = "\\t\u{fdd0}";
const BACKSLASH_IN_QUOTES: &str = "\t\u{fdd0}";
/// Stands for a colon that ends a word in brackets, as in `[echo, Result:]`.
const COLON: &str = "\u{fdd1}";

/// Why kubectl refuses a scalar, and where in its text as it was written.
#[inline]
pub(super) fn objection(written: &str, style: ScalarStyle, is_in_brackets: bool) -> Option<(usize, &'static str)> {
    match style {
        ScalarStyle::Plain if is_in_brackets => {
            Some((written.rfind('?')?, "between brackets kubectl takes no `?` in an unquoted value; put it in quotes"))
        }
        ScalarStyle::DoubleQuoted => Some((
            escapes(written, '/').next()?,
            "kubectl knows no escape `\\/` in YAML; drop the backslash, or double it to keep it",
        )),
        _ => None,
    }
}

/// The offsets of the backslashes that would escape this character.
fn escapes(text: &str, escaped: char) -> impl Iterator<Item = usize> {
    let mut taken = 0;
    memchr::memchr_iter(b'\\', text.as_bytes()).filter(move |&offset| {
        let starts_escape = offset >= taken;
        if starts_escape {
            taken = offset + 2;
        }
        starts_escape && text[offset + 1..].starts_with(escaped)
    })
}

/// A text with stand-ins for what only kubectl takes.
pub(super) struct Respelled {
    pub text: String,
    /// Where each stand-in ends, in this text and in the original.
    ends: Vec<(usize, usize)>,
}

impl Respelled {
    /// `None` if there is nothing to respell.
    pub fn of(original: &str) -> Option<Self> {
        // After a quote or a bracket a colon leads to a value, as in JSON.
        let ends_word = |&offset: &usize| {
            original[offset + 1..].starts_with([',', ']', '}'])
                && !original[..offset].ends_with(['"', '\'', ']', '}', ' ', '\t', '\n', '\r', '[', '{', ','])
        };
        let colons = memchr::memchr_iter(b':', original.as_bytes()).filter(ends_word).map(|offset| (offset, COLON));
        let mut places: Vec<_> = escapes(original, '\'').map(|offset| (offset, BACKSLASH)).chain(colons).collect();
        if places.is_empty() || original.contains(['\u{fdd0}', '\u{fdd1}']) {
            return None;
        }
        places.sort_unstable();
        let (mut text, mut ends, mut copied) = (String::new(), vec![(0, 0)], 0);
        for (offset, stand_in) in places {
            text.extend([&original[copied..offset], stand_in]);
            copied = offset + 1;
            ends.push((text.len(), copied));
        }
        text.push_str(&original[copied..]);
        Some(Self { text, ends })
    }

    /// What the original would have given.
    pub fn restore(&self, result: Result<Parsed, SyntaxError>) -> Result<Parsed, SyntaxError> {
        let placed = |error: SyntaxError| SyntaxError { position: self.position(error.position), ..error };
        let Parsed { mut value, dropped, objection } = result.map_err(placed)?;
        self.value(&mut value);
        let dropped = dropped.into_iter().map(|(what, position)| (what, self.position(position))).collect();
        Ok(Parsed { value, dropped, objection: objection.map(placed) })
    }

    fn value(&self, value: &mut Value) {
        value.position = self.position(value.position);
        match &mut value.data {
            Data::Str(text) => *text = restored(text),
            Data::List(items) => items.iter_mut().for_each(|item| self.value(item)),
            Data::Map(map) => {
                map.iter_mut().for_each(|(_, child)| self.value(child));
                *map = std::mem::take(map).into_entries().map(|(key, child)| (restored(&key), child)).collect();
            }
            _ => {}
        }
    }

    fn position(&self, position: Position) -> Position {
        position.offset().map_or(position, |offset| position.moved_to(self.offset(offset)))
    }

    /// Where a byte of this text lies in the original.
    pub fn offset(&self, offset: usize) -> usize {
        let passed = &self.ends[..self.ends.partition_point(|(end, _)| *end <= offset)];
        passed.last().map_or(offset, |(end, original_end)| original_end + offset - end)
    }
}

fn restored(text: &str) -> Text {
    text.replace(BACKSLASH, "\\").replace(BACKSLASH_IN_QUOTES, "").replace(COLON, ":").into()
}
