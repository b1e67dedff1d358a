//! Finds a name among a few without comparing it with each.

use wide::u8x16;

/// How many names have a tag.
const TAGGED: usize = 15;
/// Stands in the last place if there are more names. No tag has this bit.
const MORE: u8 = 0x80;

/// A byte for each of the first names of a list. One comparison of all tells where a name is, or that it is missing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tags([u8; TAGGED + 1]);

/// For a name that stands in the source, the compiler works this out.
#[inline(always)]
pub(super) fn tag_of(name: &str) -> u8 {
    let (Some(first), Some(last)) = (name.as_bytes().first(), name.as_bytes().last()) else { return 1 };
    let mixed = usize::from(*first) * 5 + usize::from(*last) * 9 + name.len();
    (mixed as u8 & !MORE).max(1)
}

impl Tags {
    pub const NONE: Self = Self([0; TAGGED + 1]);

    pub fn of<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut tags = Self::NONE;
        names.take(TAGGED + 1).enumerate().for_each(|(index, name)| tags.set(index, tag_of(name)));
        tags
    }

    #[inline(always)]
    pub(super) fn set(&mut self, index: usize, tag: u8) {
        if index < TAGGED { self.0[index] = tag } else { self.0[TAGGED] = MORE }
    }

    /// The first index at which this name may stand. It stands at no earlier one.
    #[inline(always)]
    pub fn first_candidate(&self, name: &str) -> Option<usize> {
        let tags = u8x16::from_array(self.0);
        let candidates = (tags.simd_eq(u8x16::splat(tag_of(name))) | tags).to_bitmask();
        (candidates != 0).then(|| candidates.trailing_zeros() as usize)
    }
}
