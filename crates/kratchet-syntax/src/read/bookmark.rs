//! Finds a document again, for an owner of the text that cannot also hold a borrow of it.

use std::ops::Range;

use super::Document;

/// The place of a document in the text that it was cut from.
#[derive(Clone, Debug)]
pub struct Bookmark {
    bytes: Range<usize>,
    without_text: Document<'static>,
}

impl Document<'_> {
    /// `whole` is the text that this document is a slice of.
    pub fn bookmark(&self, whole: &str) -> Bookmark {
        let start = self.text.as_ptr().addr().wrapping_sub(whole.as_ptr().addr());
        Bookmark { bytes: start..start.wrapping_add(self.text.len()), without_text: Document { text: "", ..*self } }
    }
}

impl Document<'_> {
    /// This item of a list, for positions that come from parsing the `whole` list.
    pub fn as_part_of(self, whole: &Document<'_>) -> Self {
        Self { start: whole.start + self.bookmark(whole.text).bytes.start, ..self }
    }
}

impl Bookmark {
    pub fn bytes(&self) -> Range<usize> {
        self.bytes.clone()
    }

    pub fn open<'a>(&self, whole: &'a str) -> Document<'a> {
        Document { text: whole.get(self.bytes.clone()).unwrap_or_default(), ..self.without_text }
    }
}
