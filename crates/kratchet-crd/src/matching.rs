//! Which old value belongs to a new one, and when the two count as unchanged.

use std::hash::{Hash, Hasher};

use kratchet_core::Cursor;
use kratchet_syntax::{Step, Text, Value, View};
use rustc_hash::FxHashMap;

use crate::{ListType, Schema};

/// An item of a list, compared by its keys; without keys, as a whole.
#[derive(Clone, Copy)]
pub(crate) struct Identity<'a> {
    pub keys: &'a [Text],
    pub item: &'a Value,
}

impl<'a> Identity<'a> {
    fn parts(self) -> impl Iterator<Item = &'a Value> {
        self.keys.iter().map(|key| self.item.get(key)).chain(self.keys.is_empty().then_some(self.item))
    }

    fn is_complete(self) -> bool {
        self.parts().all(|part| !matches!(part.view(), View::Null | View::List(_) | View::Map(_)))
    }
}

impl PartialEq for Identity<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.parts().eq(other.parts())
    }
}

impl Eq for Identity<'_> {}

impl Hash for Identity<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().for_each(|part| part.hash(state));
    }
}

/// Finds the old partner of an item. Only the items of a keyed list have one; of two with one key, it is the first.
fn partners<'a>(list: &'a Schema, old: &'a Value) -> impl Fn(&'a Value) -> Option<&'a Value> {
    let (keys, candidates) = match &list.list_type {
        ListType::Map(keys) => (keys.as_slice(), old.items()),
        _ => Default::default(),
    };
    let identities = candidates.iter().rev().map(|item| Identity { keys, item });
    let by_key: FxHashMap<_, _> = identities.filter(|it| it.is_complete()).map(|it| (it, it.item)).collect();
    move |item| by_key.get(&Identity { keys, item }).copied()
}

/// The items of a list, each with its old partner.
pub(crate) fn items<'a>(list: &'a Schema, place: Cursor<'a>) -> impl Iterator<Item = Cursor<'a>> {
    let partner = place.is_update().then(|| partners(list, place.old_value()));
    place.value().items().iter().enumerate().map(move |(index, item)| {
        place.child(Step::Index(index), item, partner.as_ref().map(|find| find(item).unwrap_or(Value::absent())))
    })
}

/// The members of an object whose schemas pass the test, with the keys of a map spelled as `[key]`.
pub(crate) fn members<'a>(
    schema: &'a Schema,
    place: Cursor<'a>,
    is_wanted: impl Fn(&Schema) -> bool,
) -> impl Iterator<Item = (&'a str, &'a Schema, Cursor<'a>)> {
    members_among(place.value().entries(), schema, place, is_wanted)
}

/// Those of [`members`] that are lists or objects.
pub(crate) fn collections<'a>(
    schema: &'a Schema,
    place: Cursor<'a>,
    is_wanted: impl Fn(&Schema) -> bool,
) -> impl Iterator<Item = (&'a str, &'a Schema, Cursor<'a>)> {
    members_among(place.value().entries().filter(|(_, value)| value.is_collection()), schema, place, is_wanted)
}

fn members_among<'a>(
    entries: impl Iterator<Item = (&'a str, &'a Value)>,
    schema: &'a Schema,
    place: Cursor<'a>,
    is_wanted: impl Fn(&Schema) -> bool,
) -> impl Iterator<Item = (&'a str, &'a Schema, Cursor<'a>)> {
    entries.filter_map(move |(name, value)| {
        let child = schema.child(name).filter(|child| is_wanted(child))?;
        let step = if schema.values().is_some() { Step::Key(name) } else { Step::Field(name) };
        Some((name, child, place.child(step, value, place.is_update().then(|| place.old_value().get(name)))))
    })
}

/// Equality as ratcheting sees it. The order of a keyed list does not count, and a field that the schema does not
/// declare counts as changed, unless it lies in a list without keys.
pub(crate) fn is_unchanged(schema: &Schema, new: &Value, old: &Value) -> bool {
    match (new.view(), old.view(), schema.items.as_deref()) {
        (View::Map(new_map), View::Map(old_map), _) => {
            let is_same = |(name, new)| schema.child(name).is_some_and(|it| is_unchanged(it, new, old.get(name)));
            old.is_set() && new_map.len() == old_map.len() && new_map.iter().all(is_same)
        }
        (View::List(new_items), View::List(old_items), Some(item)) if matches!(schema.list_type, ListType::Map(_)) => {
            let partner = partners(schema, old);
            new_items.len() == old_items.len()
                && new_items.iter().all(|new| partner(new).is_some_and(|old| is_unchanged(item, new, old)))
        }
        _ => new == old,
    }
}
