//! What a snippet shows of a document. It is put together from spans, so text that is not asked for cannot get in.

mod writer;

use std::ops::Range;

use kratchet_core::Secrecy;
use kratchet_syntax::Position;
use kratchet_syntax::read::{Form, Span, Spans};
use writer::{LEFT_OUT, Writer};

/// The most bytes of one key or value that are shown.
const LONGEST: usize = 160;
/// How many entries of a mapping are searched for its `kind` or `name`.
const MOST_SIBLINGS: usize = 256;

/// Some lines of a source, with one stretch of the last marked.
pub struct Excerpt {
    /// Each with its number.
    pub lines: Vec<(usize, String)>,
    pub mark: Range<usize>,
    /// `NAME:LINE:COLUMN` of the mark, if the lines are not from the file of the finding.
    pub origin: Option<String>,
}

impl Excerpt {
    /// A whole line of a program's source.
    pub fn of_code(text: &str, number: usize, mark: Range<usize>) -> Self {
        Self { lines: vec![(number, text.to_owned())], mark, origin: None }
    }

    /// The entry at a position and the keys that lead to it, with no other value and no comment.
    ///
    /// `root` is the secrecy of the document. `None` if all of it is secret, or nothing was understood there.
    pub fn of(spans: &Spans<'_>, position: Position, root: Secrecy) -> Option<Self> {
        let text = spans.document().text;
        let found = spans.of(position).filter(|_| root != Secrecy::Secret)?;
        // A mapping with neither key nor bracket is shown by its first entry, whose value may be another than the fault.
        let is_bare = found.form == Form::Map && found.key.is_none() && !has_bracket(text, &found);
        let first_entry = spans.children(&found).next().filter(|_| is_bare);
        let fault = first_entry.unwrap_or(&found);

        let mut way: Vec<&Span> = std::iter::once(fault).chain(spans.ancestors(fault)).collect();
        way.reverse();
        let secrecy = way.windows(2).fold(root, |secrecy, pair| match key(text, pair[1]) {
            Some(key) => secrecy.enter(key, |name| child_text(spans, pair[0], name)),
            None => secrecy,
        });
        let is_other_value = first_entry.is_some() && !matches!(key(text, fault), Some("name" | "apiVersion" | "kind"));

        let mut writer = Writer::new(spans);
        way[..way.len() - 1].iter().for_each(|ancestor| writer.ancestor(ancestor));
        Some(writer.fault(fault, &shown_value(spans, fault, if is_other_value { Secrecy::Secret } else { secrecy })))
    }
}

fn has_bracket(text: &str, span: &Span) -> bool {
    span.is_collection() && text[span.value.start..].starts_with(['[', '{'])
}

fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', '\''])
}

fn key<'a>(text: &'a str, span: &Span) -> Option<&'a str> {
    span.key.clone().map(|key| unquoted(&text[key]))
}

/// Nothing for an alias, since what it stands for is not known here.
fn child_text<'a>(spans: &Spans<'a>, holder: &Span, name: &str) -> &'a str {
    let text = spans.document().text;
    let child = spans.children(holder).take(MOST_SIBLINGS).filter(|child| key(text, child) == Some(name)).last();
    child.filter(|child| child.form == Form::Scalar).map_or("", |child| unquoted(&text[child.value.clone()]))
}

/// A scalar as it was written, a collection in brackets without its values, and nothing of a block.
fn shown_value(spans: &Spans<'_>, fault: &Span, secrecy: Secrecy) -> String {
    let text = spans.document().text;
    let written = &text[fault.value.clone()];
    if !fault.is_collection() {
        let is_hidden = !written.is_empty() && (has_line_end(written) || secrecy.hides_text(written));
        return if is_hidden { LEFT_OUT.into() } else { shortened(written) };
    }
    if !has_bracket(text, fault) {
        return String::new();
    }
    let is_empty = spans.children(fault).next().is_none();
    if written.len() > LONGEST || has_line_end(written) || (secrecy.hides_text("") && !is_empty) {
        return if fault.form == Form::List { format!("[{LEFT_OUT}]") } else { format!("{{{LEFT_OUT}}}") };
    }
    if secrecy == Secrecy::Public {
        return written.into();
    }
    let (mut shown, mut copied) = (String::new(), fault.value.start);
    for scalar in spans.scalars_on_line(copied).take_while(|scalar| scalar.value.end < fault.value.end) {
        shown.extend([&text[copied..scalar.value.start], LEFT_OUT]);
        copied = scalar.value.end;
    }
    shown + &text[copied..fault.value.end]
}

/// YAML ends a line, and so a comment, at each of these.
fn has_line_end(text: &str) -> bool {
    text.contains(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'])
}

fn shortened(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(LONGEST)];
    if kept.len() < text.len() { format!("{kept}{LEFT_OUT}") } else { kept.into() }
}

#[cfg(test)]
mod tests;
