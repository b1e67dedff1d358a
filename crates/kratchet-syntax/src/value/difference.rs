use std::fmt;

use super::{Data, Position, Value};
use crate::{Path, Segment};

/// The first place where two values differ. Displays as `port was 0 and is now absent`.
#[derive(Debug)]
pub struct Difference<'a> {
    /// From the compared values down.
    pub path: Path,
    pub old: &'a Value,
    pub new: &'a Value,
    /// Of the new value, or of its nearest ancestor that was written.
    pub position: Position,
}

impl<'a> Difference<'a> {
    pub fn between(old: &'a Value, new: &'a Value) -> Option<Self> {
        if old == new {
            return None;
        }
        let mut difference = Self { path: Path::default(), old, new, position: new.position };
        while let Some((segment, old, new)) = differing_child(difference.old, difference.new) {
            difference.path.0.push(segment);
            difference = Self { old, new, position: new.position.or(difference.position), ..difference };
        }
        Some(difference)
    }
}

fn differing_child<'a>(old: &'a Value, new: &'a Value) -> Option<(Segment, &'a Value, &'a Value)> {
    match (&old.data, &new.data) {
        (Data::Map(old_map), Data::Map(new_map)) => {
            let keys = new_map.iter().chain(old_map.iter()).map(|(key, _)| key);
            let key = keys.filter(|key| old.get(key) != new.get(key)).min()?;
            Some((Segment::member(key), old.get(key), new.get(key)))
        }
        (Data::List(old_items), Data::List(new_items)) => {
            let item = |items: &'a [Value], index: usize| items.get(index).unwrap_or(Value::absent());
            (0..old_items.len().max(new_items.len()))
                .map(|index| (Segment::Index(index), item(old_items, index), item(new_items, index)))
                .find(|(_, old, new)| old != new)
        }
        _ => None,
    }
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = if self.path.0.is_empty() { "it".into() } else { self.path.to_string() };
        write!(formatter, "{place} was {} and is now {}", self.old.brief(), self.new.brief())
    }
}
