//! What the policy `InOldList` asks: whether the old object has a value at the same path, under any list index.

use std::cell::RefCell;

use kratchet_syntax::{Step, Text, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Cursor;

/// The address of an old object, and a path in it from the end. `None` stands for any index.
type Pattern = (usize, Vec<Option<Text>>);

/// The old values at each pattern that has been asked for.
#[derive(Default)]
pub(crate) struct OldLists(RefCell<FxHashMap<Pattern, FxHashSet<Value>>>);

impl Cursor<'_> {
    pub(crate) fn is_in_old_list(self) -> bool {
        let Some(old) = self.object().0.old else { return false };
        let name = |step| if let Step::Field(name) | Step::Key(name) = step { Some(Text::from(name)) } else { None };
        let pattern = (std::ptr::from_ref(old).addr(), self.steps_upward().map(name).collect());
        let mut known = self.run().old_lists.0.borrow_mut();
        known.entry(pattern).or_insert_with_key(|(_, steps)| values_at(old, steps)).contains(self.value())
    }
}

fn values_at(old: &Value, steps_upward: &[Option<Text>]) -> FxHashSet<Value> {
    let found = steps_upward.iter().rfold(vec![old], |holders, step| match step {
        Some(name) => holders.into_iter().map(|holder| holder.get(name)).collect(),
        None => holders.into_iter().flat_map(Value::items).collect(),
    });
    found.into_iter().cloned().collect()
}
