//! Where each entry of a document starts and ends. Values keep only their start, so this is a pass of its own.

mod gatherer;
mod json;

use std::ops::Range;

pub(super) use gatherer::Gatherer;

use super::place::{self, Place};
use super::{Document, MAX_DOCUMENT, Syntax, yaml};
use crate::Position;

/// How many bytes lie between two places that are kept.
const STRIDE: usize = 256;

/// An entry of a mapping, an item of a list, or a whole document. Its ranges are bytes of the document's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub key: Option<Range<usize>>,
    /// With its anchor, tag, quotes or brackets. It is empty if nothing was written.
    pub value: Range<usize>,
    pub form: Form,
    index: usize,
    parent: Option<usize>,
    /// The index of the first entry that does not lie in this one.
    after: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Scalar,
    Alias,
    List,
    Map,
}

impl Span {
    /// From the key to the end of the value.
    pub fn range(&self) -> Range<usize> {
        self.key.as_ref().unwrap_or(&self.value).start..self.value.end
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.form, Form::List | Form::Map)
    }

    fn position(&self) -> Position {
        self.key.as_ref().map_or(Position::at(self.value.start), |key| Position::at(key.start).of_key())
    }
}

/// The spans of one document, in the order of the text.
#[derive(Debug)]
pub struct Spans<'a> {
    document: Document<'a>,
    entries: Vec<Span>,
    /// The place of every [`STRIDE`]th byte, so that a long line costs no more than a short one.
    places: Vec<Place>,
}

impl<'a> Document<'a> {
    /// Reads the text once more, so it is for documents with findings. Of a text with a fault, and of one that
    /// [`split_at`](Self::split_at) cut in the middle of a list, it has what comes before the fault.
    pub fn spans(&self) -> Spans<'a> {
        let entries = match self.syntax {
            _ if self.text.len() > MAX_DOCUMENT => Vec::new(),
            Syntax::Yaml | Syntax::YamlItem => yaml::spans(self.text),
            Syntax::Json => json::entries(self.text),
            Syntax::BadSeparator | Syntax::StrayMark => Vec::new(),
        };
        let (mut counted, mut reached) = (0, (self.first_line, self.first_column));
        let places = (0..=self.text.len()).step_by(STRIDE).map(|offset| {
            let offset = self.text.floor_char_boundary(offset);
            (reached, counted) = (place::after(reached, self.text, counted..offset), offset);
            reached
        });
        Spans { document: *self, entries, places: places.collect() }
    }
}

impl<'a> Spans<'a> {
    pub fn document(&self) -> Document<'a> {
        self.document
    }

    /// `None` if no entry of this text is there. What an alias or a merge key brings lies under its anchor.
    pub fn of(&self, position: Position) -> Option<Span> {
        let position = position.moved_to(position.offset()?.checked_sub(self.document.start)?);
        let index = self.entries.binary_search_by_key(&position, Span::position).ok()?;
        self.entries.get(index).cloned()
    }

    /// The entries that hold this one, from the nearest outwards.
    pub fn ancestors(&self, span: &Span) -> impl Iterator<Item = &Span> {
        let entry = |index: Option<usize>| self.entries.get(index?);
        std::iter::successors(entry(span.parent), move |child| entry(child.parent))
    }

    /// The entries or items that this one holds.
    pub fn children(&self, span: &Span) -> impl Iterator<Item = &Span> {
        let end = span.after;
        let entry = move |index: usize| self.entries.get(index).filter(|_| index < end);
        std::iter::successors(entry(span.index + 1), move |child| entry(child.after))
    }

    /// The entries with a scalar or an alias for a value that start at this offset or later on its line.
    pub fn scalars_on_line(&self, offset: usize) -> impl Iterator<Item = &Span> {
        let line = self.place(offset).0;
        let later = &self.entries[self.entries.partition_point(|entry| entry.range().start < offset)..];
        let on_line = later.iter().take_while(move |entry| self.place(entry.range().start).0 == line);
        on_line.filter(|entry| !entry.is_collection())
    }

    /// What [`Document::locate`] gives, in constant time.
    pub fn locate(&self, position: Position) -> (usize, usize) {
        self.place(self.document.offset(position))
    }

    /// The line and column that follow the last character of the entry at this position.
    pub fn locate_end(&self, position: Position) -> Option<(usize, usize)> {
        self.of(position).map(|span| self.place(span.value.end))
    }

    /// The line and column of a byte of the text.
    pub fn place(&self, offset: usize) -> (usize, usize) {
        let text = self.document.text;
        let offset = text.floor_char_boundary(offset);
        let kept = offset / STRIDE;
        place::after(self.places[kept], text, text.floor_char_boundary(kept * STRIDE)..offset)
    }
}
