use super::{Text, Value};

/// Up to this many entries a scan beats a search, and the document's order is kept. Larger maps are sorted.
const SMALL: usize = 24;

/// The entries of a JSON object. Unset entries are invisible except to the `written` methods.
#[derive(Clone, Debug, Default)]
pub struct Map {
    entries: Vec<(Text, Value)>,
}

static EMPTY: Map = Map::new();

impl Map {
    pub const fn new() -> Self {
        Self { entries: Vec::new() }
    }

    pub fn empty() -> &'static Self {
        &EMPTY
    }

    /// Of entries with one key the last wins; `on_repeat` is given each winner and the value that it replaces.
    pub fn from_entries(mut entries: Vec<(Text, Value)>, mut on_repeat: impl FnMut(&str, &Value, &Value)) -> Self {
        let is_repeat = |index: usize| entries[..index].iter().any(|(key, _)| is_same_name(key, &entries[index].0));
        if entries.len() > SMALL || (1..entries.len()).any(is_repeat) {
            entries.sort_by(|left, right| left.0.cmp(&right.0));
            entries.dedup_by(|later, earlier| {
                let is_same = later.0 == earlier.0;
                if is_same {
                    on_repeat(&later.0, &later.1, &earlier.1);
                    std::mem::swap(later, earlier);
                }
                is_same
            });
        }
        Self { entries }
    }

    /// For entries that are known to repeat no key.
    pub fn of_distinct<'a>(capacity: usize, distinct: impl Iterator<Item = (&'a str, Value)>) -> Self {
        let mut entries = Vec::with_capacity(capacity);
        entries.extend(distinct.map(|(key, value)| (Text::from(key), value)));
        if entries.len() > SMALL {
            entries.sort_by(|left, right| left.0.cmp(&right.0));
        }
        Self { entries }
    }

    pub fn capacity(&self) -> usize {
        self.entries.capacity()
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
    fn search(&self, key: &str) -> Result<usize, usize> {
        self.entries.binary_search_by(|(name, _)| name.as_str().cmp(key))
    }

    #[inline]
    pub fn written(&self, key: &str) -> Option<&Value> {
        self.find(key).ok().map(|index| &self.entries[index].1)
    }

    pub fn written_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        self.entries.iter_mut().map(|(key, value)| (key.as_str(), value))
    }

    #[inline]
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.written(key)?.if_set()
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        let index = self.find(key).ok()?;
        Some(&mut self.entries[index].1).filter(|value| value.is_set())
    }

    /// The entry for a key, added as unset if there is none.
    pub(super) fn slot(&mut self, key: &str) -> &mut Value {
        let index = self.find(key).unwrap_or_else(|mut index| {
            if self.entries.len() == SMALL {
                self.entries.sort_by(|left, right| left.0.cmp(&right.0));
                index = self.entries.partition_point(|(name, _)| name.as_str() < key);
            }
            self.entries.insert(index, (key.into(), Value::absent().clone()));
            index
        });
        &mut self.entries[index].1
    }

    pub fn insert(&mut self, key: &str, value: Value) {
        *self.slot(key) = value;
    }

    pub fn remove(&mut self, key: &str) -> Option<Value> {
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

/// `==` for the names of fields. Most are so short that a call of `memcmp` would cost more than the comparison.
#[inline]
pub fn is_same_name(left: &str, right: &str) -> bool {
    fn have_same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        left.first_chunk::<N>() == right.first_chunk() && left.last_chunk::<N>() == right.last_chunk()
    }
    let (left, right) = (left.as_bytes(), right.as_bytes());
    left.len() == right.len()
        && match left.len() {
            4..8 => have_same_ends::<4>(left, right),
            8..=16 => have_same_ends::<8>(left, right),
            _ => left == right,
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
        for length in 1..20 {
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
