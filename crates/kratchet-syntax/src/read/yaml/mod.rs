//! Reads one YAML document as kubectl does, in one pass from bytes to the tree.
//!
//! Each function that reads a node leaves the scanner at the next token, past blanks and comments. It writes the node
//! into a null that already has its place in the tree.

mod block;
mod block_scalar;
mod brackets;
mod document;
mod fault;
mod nodes;
mod plain;
mod properties;
mod quoted;
mod whitespace;

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::search::Padded;
use super::spans::{Gatherer, Span};
use super::{Dropped, MAX_DEPTH, Parsed, SyntaxError};
use crate::{Position, Value};

/// The fault is boxed so that what the quick paths return stays small.
type Result<T> = std::result::Result<T, Box<SyntaxError>>;

/// The column of a block's keys or dashes.
type Indent = isize;

/// The indent around the root, and the column of whatever ends a document.
const OUTSIDE: Indent = -1;

struct Scanner<'a> {
    /// It ends with a line feed.
    text: &'a str,
    /// The text, and zeros.
    padded: Padded<'a>,
    at: usize,
    line_start: usize,
    /// Whether a key or a `-` may stand here: at the start of a line, or after a `-`.
    may_open_block: bool,
    /// Where the latest scalar or bracket started that stood where a key could.
    key_place: Option<usize>,
    /// The innermost one.
    open_bracket: usize,
    /// `None` while the anchor's own value is being read.
    anchors: FxHashMap<&'a str, Option<Value>>,
    /// What `%TAG` has declared.
    tag_prefixes: Vec<(&'a str, &'a str)>,
    /// The bytes that anchors and aliases have copied.
    expansion: usize,
    dropped: Vec<(Dropped, Position)>,
    objection: Option<SyntaxError>,
    spans: Option<Gatherer>,
    /// From this depth on a node needs a span or a refusal.
    first_depth_with_duties: usize,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str, padded: &'a [u8], spans: Option<Gatherer>) -> Self {
        Self {
            text,
            padded: Padded(padded),
            at: 0,
            line_start: 0,
            may_open_block: true,
            key_place: None,
            open_bracket: 0,
            anchors: FxHashMap::default(),
            tag_prefixes: Vec::new(),
            expansion: 0,
            dropped: Vec::new(),
            objection: None,
            first_depth_with_duties: if spans.is_some() { 0 } else { MAX_DEPTH + 1 },
            spans,
        }
    }
}

pub(super) fn parse(text: &str) -> std::result::Result<Parsed, SyntaxError> {
    let ended = with_last_line_feed(text);
    let padded = Padded::bytes_of(&ended);
    let mut scanner = Scanner::new(&ended, &padded, None);
    let value = scanner.document().map_err(|error| fault::explained(*error, text))?;
    Ok(Parsed { value, dropped: scanner.dropped, objection: scanner.objection })
}

/// The spans up to the first fault.
pub(super) fn spans(text: &str) -> Vec<Span> {
    let ended = with_last_line_feed(text);
    let padded = Padded::bytes_of(&ended);
    let mut scanner = Scanner::new(&ended, &padded, Some(Gatherer::within(text.len())));
    let _ = scanner.document();
    scanner.spans.map(Gatherer::finish).unwrap_or_default()
}

/// kubectl ends every line, the last one too, which decides how a final block scalar ends.
fn with_last_line_feed(text: &str) -> Cow<'_, str> {
    if text.ends_with('\n') { Cow::Borrowed(text) } else { Cow::Owned(format!("{text}\n")) }
}
