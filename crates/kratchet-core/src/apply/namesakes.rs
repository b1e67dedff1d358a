//! What `kubectl apply` makes of list items that share their key.
//!
//! It finds the changes item by item, but its patch can name an item only by the key. So all changes land on the first.

use rustc_hash::FxHashMap;

use super::client_side::merge;
use crate::{Layout, Unique};
use kratchet_syntax::Value;

/// Each namesake is merged into the first anew, so more would cost too much. They are taken as written.
const MOST: usize = 16;

/// One list in the stored object, the previous manifest and the new one.
#[derive(Clone, Copy)]
pub(super) struct Lists<'a> {
    /// That of an item.
    pub layout: Option<&'a dyn Layout>,
    pub key: Option<&'a str>,
    pub stored: &'a [Value],
    pub previous: &'a [Value],
    pub applied: &'a [Value],
}

impl<'a> Lists<'a> {
    pub fn identity(self, item: &'a Value) -> &'a Value {
        self.key.map_or(item, |key| item.get(key))
    }

    /// A list that is not stored yet is sent whole.
    pub fn has_namesakes(self) -> bool {
        let repeats = |items: &'a [Value]| {
            let mut seen = Unique::new();
            items.len() > 1 && !items.iter().all(|item| seen.insert(self.identity(item)))
        };
        !self.stored.is_empty() && [self.stored, self.previous, self.applied].into_iter().any(repeats)
    }
}

/// The items that have one of the manifest's keys.
#[derive(Default)]
pub(super) struct Group<'a> {
    layout: Option<&'a dyn Layout>,
    key: &'a str,
    stored: Vec<&'a Value>,
    previous: Vec<&'a Value>,
    applied: Vec<&'a Value>,
    /// The indexes of the applied ones.
    pub places: Vec<usize>,
}

/// In the order in which the manifest first has their keys.
pub(super) fn groups(lists: Lists<'_>) -> Vec<Group<'_>> {
    let mut by_identity: FxHashMap<&Value, Group<'_>> = FxHashMap::default();
    for (place, item) in lists.applied.iter().enumerate() {
        let empty = || Group { layout: lists.layout, key: lists.key.unwrap_or_default(), ..Group::default() };
        let group = by_identity.entry(lists.identity(item)).or_insert_with(empty);
        group.applied.push(item);
        group.places.push(place);
    }
    for item in lists.stored {
        by_identity.entry(lists.identity(item)).and_modify(|group| group.stored.push(item));
    }
    for item in lists.previous {
        by_identity.entry(lists.identity(item)).and_modify(|group| group.previous.push(item));
    }
    let mut groups: Vec<_> = by_identity.into_values().collect();
    groups.sort_by_key(|group| group.places.first().copied());
    groups
}

/// The patch lists changes group by group, and must still follow the manifest's order. The first item that cannot.
pub(super) fn out_of_order(groups: &[Group<'_>]) -> Option<usize> {
    let mut next_free = 0;
    for group in groups {
        let changes = group.beside(&group.stored).filter(|(stored, item)| is_changed(group.layout, stored, item));
        let Some(last) = changes.count().checked_sub(1) else { continue };
        match group.places.iter().filter(|place| **place >= next_free).nth(last) {
            Some(place) => next_free = place + 1,
            None => return group.places.first().copied(),
        }
    }
    None
}

fn is_changed(layout: Option<&dyn Layout>, stored: &Value, applied: &Value) -> bool {
    merge(layout, stored, Value::absent(), applied) != *stored
}

fn loses_part(layout: Option<&dyn Layout>, previous: &Value, applied: &Value) -> bool {
    merge(layout, previous, previous, applied) != merge(layout, previous, Value::absent(), applied)
}

impl<'a> Group<'a> {
    pub fn is_ambiguous(&self) -> bool {
        (2..=MOST).contains(&self.stored.len().max(self.previous.len()).max(self.applied.len()))
    }

    pub fn is_edited(&self) -> bool {
        self.previous != self.applied
    }

    /// Each applied item after its partner among these. kubectl pairs them from the last, and goes in that order.
    fn beside(&self, old: &[&'a Value]) -> impl Iterator<Item = (&'a Value, &'a Value)> {
        let partners = old.iter().rev().copied().chain(std::iter::repeat(Value::absent()));
        partners.zip(self.applied.iter().rev().copied())
    }

    /// The items that the server ends up with.
    pub fn outcome(&self) -> Vec<Value> {
        let is_removed = self.previous.len() > self.applied.len();
        let mut losses = self.beside(&self.previous).filter(|(old, item)| loses_part(self.layout, old, item));
        // The changes join the patch's first entry for the key. If that is the removal, they vanish in it.
        let first_loss = losses.next();
        if is_removed && first_loss.is_none() {
            return Vec::new();
        }
        let mut items: Vec<Value> = self.stored.iter().filter(|_| !is_removed).map(|&item| item.clone()).collect();
        if items.is_empty() {
            items.extend(self.applied.first().map(|item| Value::from([(self.key, item.get(self.key).clone())])));
        }
        if let Some(first) = items.first_mut() {
            first_loss.into_iter().for_each(|(previous, item)| self.take_away(first, previous, item));
            self.beside(&self.stored).for_each(|(stored, item)| self.change(first, stored, item));
            losses.for_each(|(previous, item)| self.take_away(first, previous, item));
        }
        items
    }

    fn take_away(&self, first: &mut Value, previous: &Value, item: &Value) {
        for (name, old) in previous.entries() {
            let (layout, value) = (self.member(name), item.get(name));
            if !value.is_set() {
                first.remove(name);
            } else if loses_part(layout, old, value) {
                first.set(name, merge(layout, first.get(name), old, value));
            }
        }
    }

    fn change(&self, first: &mut Value, stored: &Value, item: &Value) {
        if self.layout.is_some_and(|it| it.patch().retains_keys)
            && stored.is_set()
            && is_changed(self.layout, stored, item)
        {
            first.as_map_mut().into_iter().for_each(|fields| fields.retain(|name, _| item.has(name)));
        }
        for (name, value) in item.entries() {
            if value.is_null() {
                first.remove(name);
            } else if is_changed(self.member(name), stored.get(name), value) {
                first.set(name, merge(self.member(name), first.get(name), Value::absent(), value));
            }
        }
    }

    fn member(&self, name: &str) -> Option<&dyn Layout> {
        self.layout?.member(name)
    }
}
