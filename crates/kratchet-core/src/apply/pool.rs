//! Pairs the items of two lists.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use kratchet_syntax::Value;

/// Up to this many items a scan beats a table.
const SHORT: usize = 8;

/// The items of a list by identity, to be taken one at a time. Items that share an identity come in order.
pub(super) struct Pool<'a, K> {
    pub items: &'a [Value],
    waiting: Waiting<K>,
}

enum Waiting<K> {
    /// The identity of each item, until it is taken.
    Few([Option<K>; SHORT]),
    Many(FxHashMap<K, VecDeque<usize>>),
}

impl<'a, K: Eq + Hash> Pool<'a, K> {
    pub fn new(items: &'a [Value], identity: impl Fn(&'a Value) -> K) -> Self {
        if items.len() <= SHORT {
            return Self { items, waiting: Waiting::Few(std::array::from_fn(|index| items.get(index).map(&identity))) };
        }
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for (index, item) in items.iter().enumerate() {
            waiting.entry(identity(item)).or_default().push_back(index);
        }
        Self { items, waiting: Waiting::Many(waiting) }
    }

    pub fn take_index(&mut self, identity: &K) -> Option<usize> {
        match &mut self.waiting {
            Waiting::Few(few) => {
                few[..self.items.len()].iter_mut().position(|it| it.take_if(|it| it == identity).is_some())
            }
            Waiting::Many(many) => many.get_mut(identity)?.pop_front(),
        }
    }

    /// Whether one is left to take.
    pub fn has(&self, identity: &K) -> bool {
        match &self.waiting {
            Waiting::Few(few) => few.iter().flatten().any(|it| it == identity),
            Waiting::Many(many) => many.get(identity).is_some_and(|waiting| !waiting.is_empty()),
        }
    }

    pub fn take(&mut self, identity: &K) -> &'a Value {
        self.take_index(identity).map_or(Value::absent(), |index| &self.items[index])
    }

    /// The items that nobody took, in their order and with their indexes.
    pub fn rest(self) -> Vec<(usize, &'a Value)> {
        let mut indexes: Vec<usize> = match self.waiting {
            Waiting::Few(few) => (0..SHORT).filter(|index| few[*index].is_some()).collect(),
            Waiting::Many(many) => many.into_values().flatten().collect(),
        };
        indexes.sort_unstable();
        indexes.into_iter().map(|index| (index, &self.items[index])).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namesakes_come_in_order_in_short_and_long_lists() {
        for length in [SHORT, SHORT + 1] {
            let items: Vec<_> = (0..length).map(|index| Value::from(index as i64 % 3)).collect();
            let mut pool = Pool::new(&items, Value::int);
            assert_eq!(std::iter::from_fn(|| pool.take_index(&1)).collect::<Vec<_>>(), [1, 4, 7]);
            assert_eq!(pool.take_index(&3), None);
            let rest: Vec<_> = pool.rest().into_iter().map(|(index, _)| index).collect();
            assert_eq!(rest, (0..length).filter(|index| index % 3 != 1).collect::<Vec<_>>());
        }
    }
}
