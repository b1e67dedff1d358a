//! The two kinds of apply: each merges a manifest into the stored object, and yields the body of a PUT.

pub mod client_side;
mod ownership;
pub mod server_side;

use std::collections::VecDeque;
use std::hash::Hash;

pub use ownership::Ownership;
use rustc_hash::FxHashMap;

use crate::Value;

/// The items of a list by identity, to be taken one at a time. Items that share an identity come in order.
struct Pool<'a, K> {
    items: &'a [Value],
    waiting: FxHashMap<K, VecDeque<usize>>,
}

impl<'a, K: Eq + Hash> Pool<'a, K> {
    fn new(items: &'a [Value], identity: impl Fn(&'a Value) -> K) -> Self {
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for (index, item) in items.iter().enumerate() {
            waiting.entry(identity(item)).or_default().push_back(index);
        }
        Self { items, waiting }
    }

    fn take_index(&mut self, identity: &K) -> Option<usize> {
        self.waiting.get_mut(identity)?.pop_front()
    }

    fn take(&mut self, identity: &K) -> &'a Value {
        self.take_index(identity).map_or(Value::absent(), |index| &self.items[index])
    }

    /// The items that nobody took, in their order and with their indexes.
    fn rest(self) -> Vec<(usize, &'a Value)> {
        let mut indexes: Vec<usize> = self.waiting.into_values().flatten().collect();
        indexes.sort_unstable();
        indexes.into_iter().map(|index| (index, &self.items[index])).collect()
    }
}

/// Orders a merged list: the manifest's items as it has them, and each surviving stored item before the first of
/// them that followed it in the stored list. Both come with their index there.
fn interleave(applied: Vec<(Option<usize>, Value)>, survivors: Vec<(usize, Value)>) -> Vec<Value> {
    let mut survivors = survivors.into_iter().peekable();
    let mut merged = Vec::with_capacity(applied.len());
    for (stored_index, item) in applied {
        while let Some((_, survivor)) = survivors.next_if(|(index, _)| Some(*index) < stored_index) {
            merged.push(survivor);
        }
        merged.push(item);
    }
    merged.extend(survivors.map(|(_, survivor)| survivor));
    merged
}
