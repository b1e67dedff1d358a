//! The parts of a scalar as it is written.

use std::ops::Range;

use crate::{Value, read};

/// One whose content stands on a single line.
pub(super) struct Scalar {
    pub style: Style,
    /// Without its anchor, its tag, its quotes or the header of its block.
    pub content: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Plain,
    Quoted,
    Block,
}

impl Scalar {
    pub fn at(text: &str, written: Range<usize>) -> Option<Self> {
        let (_, body) = split_properties(text.get(written.clone())?);
        let from = |rest: &str| written.end - rest.len();
        let (style, content) = match body.as_bytes() {
            [] | [b'*', ..] => return None,
            [b'"', .., b'"'] | [b'\'', .., b'\''] => (Style::Quoted, from(body) + 1..written.end - 1),
            [b'|' | b'>', ..] => (Style::Block, from(after_line(body).trim_start())..written.end),
            _ => (Style::Plain, from(body)..written.end),
        };
        (!text[content.clone()].contains(['\n', '\r'])).then_some(Self { style, content })
    }

    /// What makes it hold another string, in the same style if that can say it.
    pub fn holding(&self, text: &str) -> Option<(Range<usize>, String)> {
        let is_simple = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte));
        let reads_back = || read::parse(text).is_ok_and(|value| value.as_str() == Some(text));
        let Range { start, end } = self.content;
        match self.style {
            Style::Plain if is_simple && reads_back() => Some((start..end, text.into())),
            Style::Quoted | Style::Block if is_simple => Some((start..end, text.into())),
            Style::Plain => Some((start..end, Value::from(text).to_string())),
            Style::Quoted => Some((start - 1..end + 1, Value::from(text).to_string())),
            Style::Block => None,
        }
    }
}

/// The name of the anchor that a value starts with.
pub(super) fn anchor(written: &str) -> Option<&str> {
    split_properties(written).0
}

/// A value's anchor, and what follows that, its tag, and the comments between them.
fn split_properties(mut written: &str) -> (Option<&str>, &str) {
    let mut anchor = None;
    while written.starts_with(['&', '!', '#']) {
        let (word, rest) = written.split_at(written.find([' ', '\t', '\n', '\r']).unwrap_or(written.len()));
        anchor = anchor.or(word.strip_prefix('&'));
        written = if word.starts_with('#') { after_line(rest) } else { rest }.trim_ascii_start();
    }
    (anchor, written)
}

fn after_line(text: &str) -> &str {
    &text[text.find(['\n', '\r']).unwrap_or(text.len())..]
}
