use super::{Data, Text, Value, write_text};

/// Up to this many entries a scan beats a search, and the document's order is kept. Larger maps are sorted.
const SMALL: usize = 24;

/// The entries of a JSON object. Unset entries are invisible except to the `written` methods.
#[derive(Clone, Debug, Default)]
pub struct Map {
    entries: Vec<(Text, Value)>,
    /// Has the [`bit_of`] each key. Rules mostly ask for fields that are missing, and this tells so at once.
    names: u64,
}

static EMPTY: Map = Map::new();

/// For a name that stands in the source, the compiler works this out.
#[inline(always)]
fn bit_of(name: &str) -> u64 {
    let (Some(first), Some(last)) = (name.as_bytes().first(), name.as_bytes().last()) else { return 1 };
    1 << ((usize::from(*first) * 5 + usize::from(*last) * 9 + name.len()) % 64)
}

/// Fills a map in its final place, with keys that may repeat.
///
/// A processor stalls where it copies what has just been written piece by piece, so readers move no value.
pub(crate) struct MapBuilder<'a> {
    map: &'a mut Map,
    has_repeat: bool,
}

impl<'a> MapBuilder<'a> {
    #[inline(always)]
    pub fn in_place_of(value: &'a mut Value, capacity: usize) -> Self {
        value.fill(Data::Map(Map { entries: Vec::with_capacity(capacity), names: 0 }));
        Self { map: value.make_map(), has_repeat: false }
    }

    /// A new entry, whose value is null.
    #[inline(always)]
    pub fn add(&mut self, key: &str) -> &mut Value {
        let (bit, index) = (bit_of(key), self.map.entries.len());
        if self.map.names & bit != 0 && index < SMALL {
            self.has_repeat |= self.map.look_up(key).is_some();
        }
        self.map.names |= bit;
        self.map.entries.push(const { (Text::const_new(""), Value::null()) });
        let (name, value) = &mut self.map.entries[index];
        write_text(name, key);
        value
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
        Self { entries: Vec::new(), names: 0 }
    }

    pub fn empty() -> &'static Self {
        &EMPTY
    }

    /// Of entries with one key the last wins; `on_repeat` is given each winner and the value that it replaces.
    pub fn from_entries(entries: Vec<(Text, Value)>, on_repeat: impl FnMut(&str, &Value, &Value)) -> Self {
        let (mut names, mut has_repeat) = (0, false);
        for (index, (key, _)) in entries.iter().enumerate() {
            let is_repeat = || entries[..index].iter().any(|(earlier, _)| is_same_name(earlier, key));
            has_repeat |= names & bit_of(key) != 0 && index < SMALL && is_repeat();
            names |= bit_of(key);
        }
        let mut map = Self { entries, names };
        MapBuilder { map: &mut map, has_repeat }.finish(on_repeat);
        map
    }

    /// For entries that are known to repeat no key.
    pub fn of_distinct<'a>(capacity: usize, distinct: impl Iterator<Item = (&'a str, Value)>) -> Self {
        let (mut entries, mut names) = (Vec::with_capacity(capacity), 0);
        entries.extend(distinct.inspect(|(key, _)| names |= bit_of(key)).map(|(key, value)| (Text::from(key), value)));
        let mut map = Self { entries, names };
        MapBuilder { map: &mut map, has_repeat: false }.finish(|_, _, _| {});
        map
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
    }

    pub fn capacity(&self) -> usize {
        self.entries.capacity()
    }

    #[inline(always)]
    fn may_have(&self, key: &str) -> bool {
        self.names & bit_of(key) != 0
    }

    #[inline]
    fn find(&self, key: &str) -> Result<usize, usize> {
        if self.entries.len() <= SMALL {
            self.entries.iter().position(|(name, _)| is_same_name(name, key)).ok_or(self.entries.len())
        } else {
            self.search(key)
        }
    }

    #[cold]
    #[inline(never)]
    fn search(&self, key: &str) -> Result<usize, usize> {
        self.entries.binary_search_by(|(name, _)| name.as_str().cmp(key))
    }

    #[inline(never)]
    fn look_up(&self, key: &str) -> Option<&Value> {
        if self.entries.len() > SMALL {
            return self.look_up_sorted(key);
        }
        let is_it = |(name, _): &&(Text, Value)| name.len() == key.len() && is_same_name(name, key);
        self.entries.iter().find(is_it).map(|(_, value)| value)
    }

    #[cold]
    #[inline(never)]
    fn look_up_sorted(&self, key: &str) -> Option<&Value> {
        self.search(key).ok().map(|index| &self.entries[index].1)
    }

    #[inline]
    pub fn written(&self, key: &str) -> Option<&Value> {
        if self.may_have(key) { self.look_up(key) } else { None }
    }

    pub fn written_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        self.entries.iter_mut().map(|(key, value)| (key.as_str(), value))
    }

    #[inline]
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.written(key)?.if_set()
    }

    #[inline]
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        if self.may_have(key) { self.look_up_mut(key) } else { None }
    }

    #[inline(never)]
    fn look_up_mut(&mut self, key: &str) -> Option<&mut Value> {
        let index = self.find(key).ok()?;
        Some(&mut self.entries[index].1).filter(|value| value.is_set())
    }

    /// The entry for a key, added as unset if there is none.
    pub(super) fn slot(&mut self, key: &str) -> &mut Value {
        let length = self.entries.len();
        let found = if self.may_have(key) || length > SMALL { self.find(key) } else { Err(length) };
        let index = found.unwrap_or_else(|mut index| {
            if length == SMALL {
                self.sort(&mut |_, _, _| {});
                index = self.entries.partition_point(|(name, _)| name.as_str() < key);
            }
            self.names |= bit_of(key);
            self.entries.push(const { (Text::const_new(""), Value::ABSENT) });
            write_text(&mut self.entries[length].0, key);
            if index < length {
                self.entries[index..].rotate_right(1);
            }
            index
        });
        &mut self.entries[index].1
    }

    pub fn insert(&mut self, key: &str, value: Value) {
        *self.slot(key) = value;
    }

    #[inline]
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        if self.may_have(key) { self.take_out(key) } else { None }
    }

    fn take_out(&mut self, key: &str) -> Option<Value> {
        let index = self.find(key).ok()?;
        Some(self.entries.remove(index).1).filter(Value::is_set)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str, &mut Value) -> bool) {
        self.entries.retain_mut(|(key, value)| !value.is_set() || keep(key, value));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> + Clone {
        self.entries.iter().filter(|(_, value)| value.is_set()).map(|(key, value)| (key.as_str(), value))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        self.written_mut().filter(|(_, value)| value.is_set())
    }

    pub fn into_entries(self) -> impl Iterator<Item = (Text, Value)> {
        self.entries.into_iter().filter(|(_, value)| value.is_set())
    }

    pub fn len(&self) -> usize {
        self.iter().count()
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }
}

/// `==` for the names of fields. Most are so short that a call of `memcmp` would cost more than the comparison, and
/// on an empty one, which points nowhere, some processors take a hundred times as long.
#[inline]
pub fn is_same_name(left: &str, right: &str) -> bool {
    fn have_same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        left.first_chunk::<N>() == right.first_chunk() && left.last_chunk::<N>() == right.last_chunk()
    }
    let (left, right) = (left.as_bytes(), right.as_bytes());
    left.len() == right.len()
        && match left.len() {
            8..=16 => have_same_ends::<8>(left, right),
            4..8 => have_same_ends::<4>(left, right),
            17..=32 => have_same_ends::<16>(left, right),
            length => (0..length).all(|at| left[at] == right[at]),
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
