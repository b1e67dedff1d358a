//! Finds a document again, for an owner of the text that cannot also hold a borrow of it.

use std::ops::Range;

use super::{Document, Syntax};

/// The place of a document in the text that it was cut from. No text that is read has more than 2 GiB.
#[derive(Clone, Copy, Debug)]
pub struct Bookmark {
    offset: u32,
    length: u32,
    first_line: u32,
    first_column: u32,
    start: u32,
    syntax: Syntax,
}

impl Document<'_> {
    /// `whole` is the text that this document is a slice of.
    pub fn bookmark(&self, whole: &str) -> Bookmark {
        let offset = self.text.as_ptr().addr().wrapping_sub(whole.as_ptr().addr());
        let [offset, length, first_line, first_column, start] =
            [offset, self.text.len(), self.first_line, self.first_column, self.start]
                .map(|number| u32::try_from(number).unwrap_or(u32::MAX));
        Bookmark { offset, length, first_line, first_column, start, syntax: self.syntax }
    }

    /// This item of a list, for positions that come from parsing the `whole` list.
    pub fn as_part_of(self, whole: &Document<'_>) -> Self {
        Self { start: whole.start + self.bookmark(whole.text).bytes().start, ..self }
    }
}

impl Bookmark {
    pub fn bytes(&self) -> Range<usize> {
        self.offset as usize..self.offset as usize + self.length as usize
    }

    #[inline]
    pub fn open<'a>(&self, whole: &'a str) -> Document<'a> {
        let [first_line, first_column, start] = [self.first_line, self.first_column, self.start].map(|it| it as usize);
        Document {
            text: whole.get(self.bytes()).unwrap_or_default(),
            first_line,
            first_column,
            start,
            syntax: self.syntax,
        }
    }
}
