//! Reads manifests as kubectl does: a stream is cut into documents, and each is parsed on its own.

mod bookmark;
mod json;
mod list;
mod outline;
mod place;
mod scalar;
mod search;
mod spans;
mod split;
mod yaml;

pub use bookmark::Bookmark;
pub use list::{Cutter, Listing};
pub use scalar::unquoted;
pub use spans::{Form, Span, Spans};
pub use split::{Documents, documents};

use crate::{Position, Text, Value};

/// How deep values may nest.
pub const MAX_DEPTH: usize = 400;
/// The most text that is parsed at once. A `List` that [`Document::cut_list`] can cut may be larger.
const MAX_DOCUMENT: usize = 16 << 20;

/// The text of one document, not yet parsed.
#[derive(Clone, Copy, Debug)]
pub struct Document<'a> {
    pub text: &'a str,
    /// The line of the stream on which it starts, from 1.
    pub first_line: usize,
    first_column: usize,
    /// The offset that positions give to the start of the text; more than 0 after [`split_at`](Self::split_at).
    start: usize,
    syntax: Syntax,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Syntax {
    Yaml,
    /// One item of a block list, with its dash.
    YamlItem,
    Json,
    /// A line that starts with `---` and goes on with more than a comment.
    BadSeparator,
    /// A byte order mark after a `---` that ends no document.
    StrayMark,
}

#[derive(Debug)]
pub struct Parsed {
    /// Null for an empty document.
    pub value: Value,
    pub dropped: Vec<(Dropped, Position)>,
    /// Why kubectl refuses the text, though it is sound YAML.
    pub objection: Option<SyntaxError>,
}

/// Text that kubectl passes over without a word.
#[derive(Debug, PartialEq)]
pub enum Dropped {
    /// The earlier of two equal keys. The position is that of the one that counts.
    RepeatedKey(Text),
    /// All from where the YAML document ends to the next `---` that follows a line feed.
    Rest,
}

/// Why a document cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub message: String,
    pub position: Position,
}

impl SyntaxError {
    fn new(message: impl ToString, position: Position) -> Self {
        Self { message: message.to_string(), position }
    }

    fn too_deep(position: Position) -> Self {
        Self::new(format_args!("values nest deeper than the limit of {MAX_DEPTH} levels"), position)
    }
}

impl Document<'_> {
    /// Like [`parse`](Self::parse), for text that has to get past kubectl.
    pub fn parse_manifest(&self) -> Result<Parsed, SyntaxError> {
        let mut parsed = self.parse()?;
        parsed.objection.take().map_or(Ok(parsed), Err)
    }

    pub fn parse(&self) -> Result<Parsed, SyntaxError> {
        match self.syntax {
            _ if self.text.len() > MAX_DOCUMENT => Err(SyntaxError::new(
                format_args!("the document is larger than the limit of {} MiB", MAX_DOCUMENT >> 20),
                Position::at(0),
            )),
            Syntax::Yaml => yaml::parse(self.text),
            Syntax::YamlItem => yaml::parse(self.text).map(|mut parsed| {
                parsed.value = parsed.value.as_list_mut().and_then(Vec::pop).unwrap_or(Value::null());
                parsed
            }),
            Syntax::Json => json::parse(self.text),
            Syntax::BadSeparator => Err(SyntaxError::new(
                "kubectl takes nothing but a space and a comment after `---`; start the document on the next line",
                Position::at(0),
            )),
            Syntax::StrayMark => Err(SyntaxError::new(
                "kubectl reads a byte order mark after this `---` as a part of the first key; remove one of the two",
                Position::at(0),
            )),
        }
    }

    /// The line in the stream and the column in characters, both from 1. For many positions, ask [`Spans`].
    pub fn locate(&self, position: Position) -> (usize, usize) {
        place::after((self.first_line, self.first_column), self.text, 0..self.offset(position))
    }

    /// Where a position lies in the text. One before the text, as an alias can give, lies at its start.
    pub fn offset(&self, position: Position) -> usize {
        self.text.floor_char_boundary(position.offset().unwrap_or(0).saturating_sub(self.start))
    }

    /// The text before a list item at this position, and the text from it on. Positions stay valid in both.
    pub fn split_at(&self, position: Position) -> (Self, Self) {
        let before = &self.text[..self.offset(position)];
        // The item keeps its dash and indentation.
        let bare = before.trim_end_matches([' ', '-']);
        let cut = if bare.ends_with(['\n', '\r']) { bare.len() } else { before.len() };
        let (first_line, first_column) = self.locate(Position::at(self.start + cut));
        let rest = Self { text: &self.text[cut..], first_line, first_column, start: self.start + cut, ..*self };
        (Self { text: &self.text[..cut], ..*self }, rest)
    }
}

/// The first value in a YAML or JSON text.
pub fn parse(text: &str) -> Result<Value, SyntaxError> {
    let mut values = documents(text).map(|document| document.parse().map(|parsed| parsed.value));
    values.find(|value| !value.as_ref().is_ok_and(Value::is_null)).unwrap_or(Ok(Value::null()))
}

/// A text that must be JSON, such as an annotation's value.
pub fn parse_json(text: &str) -> Result<Value, SyntaxError> {
    let mut value = json::parse(text)?.value;
    value.detach();
    Ok(value)
}
