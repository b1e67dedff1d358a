//! Edits that change one key or scalar and no other byte. None of them adds or removes a line.
//!
//! They go by how a scalar is written, not by what is around it, so read the result before you trust it.

mod scalar;

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use scalar::{Scalar, Style};

use crate::read::{Document, Form, Span, Spans};
use crate::{Position, Text};

/// A stretch of a text, and what takes its place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub bytes: Range<usize>,
    /// The same stretch in lines and columns, as [`Document::locate`] counts them.
    pub start: (usize, usize),
    pub end: (usize, usize),
    pub text: String,
}

/// What is to become of an entry or an item.
#[derive(Clone, Copy, Debug)]
pub enum Change<'a> {
    Quote,
    Unquote,
    /// Another string for its value.
    Text(&'a str),
    Key(&'a str),
    /// Its digits were meant as octal, and stand for this number.
    Octal(i64),
}

/// Makes the edits for one document.
pub struct Editor<'a> {
    spans: Spans<'a>,
    /// The scalars under each anchor's name, in the order of the text.
    anchors: OnceCell<FxHashMap<Text, Vec<Span>>>,
}

/// The text with these edits, of which equal ones count once. `None` if two of them collide.
pub fn apply<'e>(text: &str, edits: impl IntoIterator<Item = &'e Edit>) -> Option<String> {
    let mut edits: Vec<_> = edits.into_iter().map(|edit| (edit.bytes.start, edit.bytes.end, &edit.text)).collect();
    edits.sort_unstable();
    edits.dedup();
    if edits.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        return None;
    }
    let (mut edited, mut copied) = (String::with_capacity(text.len() + 2 * edits.len()), 0);
    for (start, end, replacement) in edits {
        edited.extend([text.get(copied..start)?, replacement]);
        copied = end;
    }
    Some(edited + text.get(copied..)?)
}

impl<'a> Editor<'a> {
    pub fn new(document: Document<'a>) -> Self {
        Self { spans: document.spans(), anchors: OnceCell::new() }
    }

    /// Their bytes are those of the document's text. The value of an alias is changed at its anchor.
    pub fn edits(&self, position: Position, change: Change<'_>) -> Option<Vec<Edit>> {
        let scalar = match change {
            Change::Key(_) => Scalar::at(self.text(), self.spans.of(position)?.key?)?,
            _ => self.value(position)?,
        };
        let Range { start, end } = scalar.content;
        let replacements = match (change, scalar.style) {
            (Change::Quote, Style::Plain) => vec![(start..start, "\"".into()), (end..end, "\"".into())],
            (Change::Unquote, Style::Quoted) => vec![(start - 1..start, String::new()), (end..end + 1, String::new())],
            (Change::Octal(number), Style::Plain) if self.is_in_json(position) => {
                vec![(start..end, number.to_string())]
            }
            (Change::Octal(_), Style::Plain) => vec![(start..start, "0".into())],
            (Change::Text(text) | Change::Key(text), _) => vec![scalar.holding(text)?],
            _ => return None,
        };
        let edit = |(bytes, text): (Range<usize>, String)| {
            let [start, end] = [bytes.start, bytes.end].map(|offset| self.spans.place(offset));
            Edit { bytes, start, end, text }
        };
        Some(replacements.into_iter().map(edit).collect())
    }

    /// A value without quotes as it is written, which is the string that quotes make of it.
    pub fn unquoted(&self, position: Position) -> Option<&'a str> {
        self.value(position).filter(|scalar| scalar.style == Style::Plain).map(|scalar| &self.text()[scalar.content])
    }

    /// Whether an alias could stand for this value, or for one around it.
    pub fn is_anchored(&self, position: Position) -> bool {
        let Some(span) = self.spans.of(position) else { return false };
        let has_anchor = |it: &Span| it.form == Form::Alias || scalar::anchor(self.written(it)).is_some();
        has_anchor(&span) || self.spans.ancestors(&span).any(has_anchor)
    }

    fn text(&self) -> &'a str {
        self.spans.document().text
    }

    fn written(&self, span: &Span) -> &'a str {
        &self.text()[span.value.clone()]
    }

    fn value(&self, position: Position) -> Option<Scalar> {
        let span = self.spans.of(position)?;
        let written = match span.form {
            Form::Scalar => span.value,
            Form::Alias => self.anchor_of(&span)?.value.clone(),
            Form::List | Form::Map => return None,
        };
        Scalar::at(self.text(), written)
    }

    fn anchor_of(&self, alias: &Span) -> Option<&Span> {
        let anchors = self.anchors.get_or_init(|| {
            let mut anchors = FxHashMap::default();
            self.spans.ancestors(alias).last().inspect(|root| self.gather_anchors(root, &mut anchors));
            anchors
        });
        let namesakes = anchors.get(self.written(alias).strip_prefix('*')?)?;
        namesakes[..namesakes.partition_point(|anchor| anchor.value.start < alias.value.start)].last()
    }

    fn gather_anchors(&self, span: &Span, anchors: &mut FxHashMap<Text, Vec<Span>>) {
        if let Some(name) = scalar::anchor(self.written(span)).filter(|_| span.form == Form::Scalar) {
            anchors.entry(name.into()).or_default().push(span.clone());
        }
        self.spans.children(span).for_each(|child| self.gather_anchors(child, anchors));
    }

    /// JSON has no octal. A quoted key in braces is taken for JSON wherever it stands, since decimal is never wrong.
    fn is_in_json(&self, position: Position) -> bool {
        let Some(span) = self.spans.of(position) else { return false };
        let has_quoted_key = span.key.as_ref().is_some_and(|key| self.text()[key.start..].starts_with('"'));
        has_quoted_key && self.spans.ancestors(&span).next().is_some_and(|holder| self.written(holder).starts_with('{'))
    }
}

#[cfg(test)]
mod tests;
