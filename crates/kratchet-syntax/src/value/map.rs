use std::iter::once_with;

use super::tags::{Tags, tag_of};
use super::{Data, Text, Value, spares, write_text};

/// Up to this many entries a scan beats a search, and the document's order is kept. Larger maps are sorted.
const SMALL: usize = 24;

/// The entries of a JSON object. Unset entries are invisible except to the `written` methods.
#[derive(Clone, Debug, Default)]
pub struct Map {
    entries: Vec<(Text, Value)>,
    /// Those of the keys.
    tags: Tags,
}

static EMPTY: Map = Map::new();

/// Fills a map in its final place, with keys that may repeat.
///
/// A processor stalls where it copies what has just been written piece by piece, so readers move no value.
pub(crate) struct MapBuilder<'a> {
    map: &'a mut Map,
    /// A bit for each tag so far.
    seen: u64,
    has_repeat: bool,
}

/// How much memory a new map gets.
#[derive(Clone, Copy)]
pub(crate) enum Room {
    /// For a block of a manifest, which is soon defaulted and dropped.
    Ample,
    /// For what stands in braces. That is often empty, or a schema that is kept.
    AsNeeded,
}

impl<'a> MapBuilder<'a> {
    #[inline(always)]
    pub fn in_place_of(value: &'a mut Value, room: Room) -> Self {
        let entries = match room {
            Room::Ample => spares::take(),
            Room::AsNeeded => Vec::new(),
        };
        value.fill(Data::Map(Map { entries, tags: Tags::NONE }));
        Self { map: value.make_map(), seen: 0, has_repeat: false }
    }

    /// A new entry, whose value is null.
    #[inline(always)]
    pub fn add(&mut self, key: &str) -> &mut Value {
        let tag = tag_of(key);
        let bit = 1 << (tag % 64);
        if self.seen & bit != 0 {
            self.has_repeat |= self.map.has_among_few(key);
        }
        self.seen |= bit;
        self.map.append::<true>(key, tag)
    }

    /// Of entries with one key the last wins; `on_repeat` is given each winner and the value that it replaces.
    #[inline(always)]
    pub fn finish(self, mut on_repeat: impl FnMut(&str, &Value, &Value)) {
        if self.has_repeat || self.map.entries.len() > SMALL {
            self.map.sort(&mut on_repeat);
        }
    }
}

impl Map {
    pub const fn new() -> Self {
        Self { entries: Vec::new(), tags: Tags::NONE }
    }

    #[inline(always)]
    fn with_capacity(capacity: usize) -> Self {
        let entries =
            if (1..=spares::CAPACITY).contains(&capacity) { spares::take() } else { Vec::with_capacity(capacity) };
        Self { entries, tags: Tags::NONE }
    }

    pub fn empty() -> &'static Self {
        &EMPTY
    }

    /// Of entries with one key the last wins; `on_repeat` is given each winner and the value that it replaces.
    pub fn from_entries(entries: Vec<(Text, Value)>, on_repeat: impl FnMut(&str, &Value, &Value)) -> Self {
        let mut map = Self { entries, tags: Tags::NONE };
        map.tag_anew();
        let is_repeat = |(index, (key, _)): (usize, &(Text, Value))| map.index_of(key) != Some(index);
        let has_repeat = map.entries.len() <= SMALL && map.entries.iter().enumerate().any(is_repeat);
        MapBuilder { map: &mut map, seen: 0, has_repeat }.finish(on_repeat);
        map
    }

    /// For entries that are known to repeat no key.
    #[inline]
    pub fn of_distinct<'a>(capacity: usize, distinct: impl Iterator<Item = (&'a str, Value)>) -> Self {
        let mut map = Self::with_capacity(capacity);
        distinct.for_each(|(key, value)| *map.append::<true>(key, tag_of(key)) = value);
        MapBuilder { map: &mut map, seen: 0, has_repeat: false }.finish(|_, _, _| {});
        map
    }

    /// Adds a null, which is written in its place.
    #[inline(always)]
    fn append<const IS_SET: bool>(&mut self, key: &str, tag: u8) -> &mut Value {
        let index = self.entries.len();
        self.tags.set(index, tag);
        // `push` would build it on the stack first.
        self.entries.extend(once_with(|| const { (Text::const_new(""), Value::blank(IS_SET)) }));
        let (name, value) = &mut self.entries[index];
        write_text(name, key);
        value
    }

    fn tag_anew(&mut self) {
        self.tags = Tags::of(self.entries.iter().map(|(key, _)| key.as_str()));
    }

    #[cold]
    fn sort(&mut self, on_repeat: &mut dyn FnMut(&str, &Value, &Value)) {
        self.entries.sort_by(|left, right| left.0.cmp(&right.0));
        self.entries.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                on_repeat(&later.0, &later.1, &earlier.1);
                std::mem::swap(later, earlier);
            }
            is_same
        });
        self.tag_anew();
    }

    pub fn capacity(&self) -> usize {
        self.entries.capacity()
    }

    /// A larger map is sorted in the end, which finds its repeats.
    #[cold]
    fn has_among_few(&self, key: &str) -> bool {
        self.entries.len() < SMALL && self.entries.iter().any(|(name, _)| is_same_name(name, key))
    }

    #[inline(always)]
    fn index_of(&self, key: &str) -> Option<usize> {
        self.index_from(self.tags.first_candidate(key)?, key)
    }

    #[inline(always)]
    fn index_from(&self, candidate: usize, key: &str) -> Option<usize> {
        let (name, _) = self.entries.get(candidate)?;
        if is_same_short_name(name, key) { Some(candidate) } else { self.search_from(candidate, key) }
    }

    #[inline(never)]
    fn search_from(&self, first: usize, key: &str) -> Option<usize> {
        if self.entries.len() > SMALL {
            return self.entries.binary_search_by(|(name, _)| name.as_str().cmp(key)).ok();
        }
        (first..self.entries.len()).find(|index| is_same_name(&self.entries[*index].0, key))
    }

    #[inline(never)]
    fn look_up(&self, candidate: usize, key: &str) -> Option<&Value> {
        match self.entries.get(candidate)? {
            (name, value) if is_same_short_name(name, key) => Some(value),
            _ => self.look_up_further(candidate, key),
        }
    }

    #[cold]
    #[inline(never)]
    fn look_up_further(&self, candidate: usize, key: &str) -> Option<&Value> {
        self.search_from(candidate, key).map(|index| &self.entries[index].1)
    }

    #[inline(always)]
    pub fn written(&self, key: &str) -> Option<&Value> {
        self.look_up(self.tags.first_candidate(key)?, key)
    }

    pub fn written_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        self.entries.iter_mut().map(|(key, value)| (key.as_str(), value))
    }

    #[inline(always)]
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.written(key)?.if_set()
    }

    #[inline(always)]
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.look_up_mut(self.tags.first_candidate(key)?, key)
    }

    #[inline(never)]
    fn look_up_mut(&mut self, candidate: usize, key: &str) -> Option<&mut Value> {
        let index = self.index_from(candidate, key)?;
        Some(&mut self.entries[index].1).filter(|value| value.is_set())
    }

    /// The entry for a key, added as unset if there is none.
    #[inline]
    pub(super) fn slot(&mut self, key: &str) -> &mut Value {
        match self.index_of(key) {
            Some(index) => &mut self.entries[index].1,
            None if self.entries.capacity() == 0 => {
                self.entries = spares::take();
                self.append::<false>(key, tag_of(key))
            }
            None if self.entries.len() < SMALL => self.append::<false>(key, tag_of(key)),
            None => self.insert_sorted(key),
        }
    }

    #[cold]
    fn insert_sorted(&mut self, key: &str) -> &mut Value {
        if self.entries.len() == SMALL {
            self.sort(&mut |_, _, _| {});
        }
        let index = self.entries.partition_point(|(name, _)| name.as_str() < key);
        self.entries.insert(index, (key.into(), Value::ABSENT));
        self.tag_anew();
        &mut self.entries[index].1
    }

    pub fn insert(&mut self, key: &str, value: Value) {
        *self.slot(key) = value;
    }

    #[inline(always)]
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.take_out(self.tags.first_candidate(key)?, key)
    }

    fn take_out(&mut self, candidate: usize, key: &str) -> Option<Value> {
        let (_, value) = self.entries.remove(self.index_from(candidate, key)?);
        self.tag_anew();
        Some(value).filter(Value::is_set)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str, &mut Value) -> bool) {
        self.entries.retain_mut(|(key, value)| !value.is_set() || keep(key, value));
        self.tag_anew();
    }

    /// See [`Value::working_copy`].
    #[inline(never)]
    pub(super) fn working_copy(&self) -> Self {
        let mut copy = Self::with_capacity(self.entries.len());
        copy.entries.extend(self.entries.iter().map(|(key, value)| (key.clone(), value.working_copy())));
        copy.tags = self.tags;
        copy
    }

    /// See [`Value::rough_size`].
    #[inline(never)]
    pub(super) fn rough_size(&self) -> usize {
        let mut size = 0;
        for (key, value) in &self.entries {
            size += if value.is_set() { key.len() + value.rough_size() } else { 0 };
        }
        size
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> + Clone {
        self.entries.iter().filter(|(_, value)| value.is_set()).map(|(key, value)| (key.as_str(), value))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        self.written_mut().filter(|(_, value)| value.is_set())
    }

    pub fn into_entries(mut self) -> impl Iterator<Item = (Text, Value)> {
        std::mem::take(&mut self.entries).into_iter().filter(|(_, value)| value.is_set())
    }

    pub fn len(&self) -> usize {
        self.iter().count()
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }
}

/// `==` for names and values. Most are so short that a call of `memcmp` would cost more than the comparison, and
/// on an empty one, which points nowhere, some processors take a hundred times as long.
#[inline(always)]
pub fn is_same_name(left: &str, right: &str) -> bool {
    if left.len() > LONGEST_SHORT_NAME { left == right } else { is_same_short_name(left, right) }
}

const LONGEST_SHORT_NAME: usize = 32;

/// False for longer ones. It calls nothing, so a caller has no registers to save.
#[inline(always)]
fn is_same_short_name(left: &str, right: &str) -> bool {
    #[inline(always)]
    fn have_same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        left.first_chunk::<N>() == right.first_chunk() && left.last_chunk::<N>() == right.last_chunk()
    }
    let (left, right) = (left.as_bytes(), right.as_bytes());
    left.len() == right.len()
        && match left.len() {
            8..=16 => have_same_ends::<8>(left, right),
            4..8 => have_same_ends::<4>(left, right),
            17..=LONGEST_SHORT_NAME => have_same_ends::<16>(left, right),
            2..4 => have_same_ends::<2>(left, right),
            length => length < 2 && left.first() == right.first(),
        }
}

impl Drop for Map {
    #[inline]
    fn drop(&mut self) {
        spares::keep(&mut self.entries);
    }
}

impl<K: Into<Text>> FromIterator<(K, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        Self::from_entries(entries.into_iter().map(|(key, value)| (key.into(), value)).collect(), |_, _, _| {})
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        let mut in_order = other.iter();
        // Two editions of a map mostly have their keys in one order, which saves the search.
        let has_equal = |(key, value)| match in_order.next() {
            Some((name, twin)) if is_same_name(name, key) => twin == value,
            Some(_) => other.get(key) == Some(value),
            None => false,
        };
        self.iter().all(has_equal) && in_order.next().is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_key_while_growing_past_the_small_size() {
        let mut map = Map::new();
        for number in (0..3 * SMALL as i64).rev() {
            map.insert(&number.to_string(), number.into());
            for earlier in number..3 * SMALL as i64 {
                assert_eq!(map.get(&earlier.to_string()), Some(&earlier.into()));
            }
        }
    }

    #[test]
    fn finds_the_keys_that_are_left_while_shrinking() {
        // These share their first letter, their last and their length, and so their tag.
        let key = |number: usize| format!("a{number:03}z");
        let mut map: Map = (0..2 * SMALL).map(|number| (key(number), Value::from(number as i64))).collect();
        for gone in 0..2 * SMALL {
            if gone % 2 == 0 {
                drop(map.remove(&key(gone)))
            } else {
                map.retain(|name, _| name != key(gone))
            }
            for number in 0..2 * SMALL {
                assert_eq!(map.get(&key(number)).map(Value::int), (number > gone).then_some(number as i64));
            }
        }
    }

    #[test]
    fn names_differ_at_any_place() {
        for length in 1..40 {
            let name = "a".repeat(length);
            assert!(is_same_name(&name, &name.clone()) && !is_same_name(&name, &name[1..]));
            assert!((0..length).all(|at| !is_same_name(&name, &format!("{}b{}", &name[..at], &name[at + 1..]))));
        }
    }

    #[test]
    fn equality_ignores_order_and_unset_entries() {
        let mut left: Map = [("a", 1.into()), ("b", 2.into()), ("c", 0.into())].into_iter().collect();
        let right: Map = [("b", 2.into()), ("a", 1.into())].into_iter().collect();
        assert_ne!(left, right);
        left.get_mut("c").unwrap().unset();
        assert_eq!(left, right);
    }

    #[test]
    fn a_map_differs_from_one_with_more_or_other_keys() {
        let map = |keys: &str| keys.split(' ').map(|key| (key, Value::from(1))).collect::<Map>();
        for other in ["a", "b", "a b c", "c a b", "a c", "c a"] {
            assert_ne!(map("a b"), map(other));
            assert_ne!(map(other), map("a b"));
        }
    }
}
