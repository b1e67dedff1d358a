/// Where a value was written in its document: at its key, or at itself in a list.
///
/// A mapping without brackets starts where its first key does, so the lowest bit tells a key from what holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(u32);

impl Position {
    /// The position of what no document holds, such as a default.
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn at(offset: usize) -> Self {
        Self(u32::try_from((offset + 1) << 1).unwrap_or(0))
    }

    /// Like [`at`](Self::at), in a document that is no larger than the parser takes.
    #[inline(always)]
    pub(crate) fn in_document(offset: usize) -> Self {
        Self(((offset + 1) << 1) as u32)
    }

    /// The position of the entry whose key starts here.
    pub(crate) fn of_key(self) -> Self {
        Self(self.0 | 1)
    }

    /// The same key or item at another offset.
    pub(crate) fn moved_to(self, offset: usize) -> Self {
        Self(Self::at(offset).0 | (self.0 & 1))
    }

    /// The byte offset in the document.
    pub fn offset(self) -> Option<usize> {
        (self.0 as usize >> 1).checked_sub(1)
    }

    pub fn or(self, other: Self) -> Self {
        if self == Self::NONE { other } else { self }
    }
}
