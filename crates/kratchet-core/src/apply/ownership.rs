//! Which parts of a stored object an apply may remove.

use std::borrow::Cow;

use super::client_side::LAST_APPLIED;
use crate::{Layout, Merge};
use kratchet_syntax::{Map, Value, View, read};

/// Parts of a stored object, each in the form of a manifest.
#[derive(Clone, Debug)]
pub struct Ownership<'a> {
    /// What the manager that now writes applied last time.
    pub own: Cow<'a, Value>,
    /// What other managers have set.
    pub others: Value,
}

impl<'a> Ownership<'a> {
    pub fn of_manifest(previous: &'a Value) -> Self {
        Self { own: Cow::Borrowed(previous), others: Value::absent().clone() }
    }

    /// Reads the last-applied annotation, or else `managedFields`. Of several appliers there, the one that shares
    /// most with the manifest is taken for its manager.
    pub fn of_stored(layout: &dyn Layout, stored: &Value, manifest: &Value) -> Self {
        let metadata = stored.get("metadata");
        if let Ok(previous) = read::parse_json(metadata.get("annotations").get(LAST_APPLIED).str()) {
            return Self { own: Cow::Owned(previous), others: Value::absent().clone() };
        }
        match main_manager(stored, manifest, is_apply) {
            Some(manager) => of_manager(layout, stored, manager),
            None => Self::of_manifest(Value::absent()),
        }
    }
}

fn is_apply(entry: &Value) -> bool {
    entry.get("operation").str() == "Apply"
}

/// The entry of `managedFields` that shares most with the manifest. An applier wins a tie.
pub(super) fn main_manager<'a>(stored: &'a Value, manifest: &Value, counts: fn(&Value) -> bool) -> Option<&'a Value> {
    let entries = stored.get("metadata").get("managedFields").items().iter();
    let share = |entry: &&Value| (overlap(&extract(None, stored, &[entry.get("fieldsV1")]), manifest), is_apply(entry));
    entries.filter(|entry| counts(entry) && !entry.has("subresource")).max_by_key(share)
}

pub(super) fn of_manager(layout: &dyn Layout, stored: &Value, manager: &Value) -> Ownership<'static> {
    let entries = stored.get("metadata").get("managedFields").items().iter();
    let others: Vec<_> = entries.filter(|entry| !std::ptr::eq(*entry, manager)).map(|it| it.get("fieldsV1")).collect();
    Ownership {
        own: Cow::Owned(extract(Some(layout), stored, &[manager.get("fieldsV1")])),
        others: extract(Some(layout), stored, &others),
    }
}

fn overlap(owned: &Value, manifest: &Value) -> usize {
    let members = owned.entries().filter(|(name, _)| manifest.has(name)).map(|(name, it)| (it, manifest.get(name)));
    members.chain(owned.items().iter().zip(manifest.items())).map(|(owned, its)| 1 + overlap(owned, its)).sum()
}

/// The part of a value that these field sets name. They spell a field `f:NAME`, an item of a keyed list `k:KEYS`
/// and an item of a set `v:VALUE`.
fn extract(layout: Option<&dyn Layout>, value: &Value, sets: &[&Value]) -> Value {
    let names_children = sets.iter().any(|set| set.entries().any(|(key, _)| key != "."));
    match value.view() {
        // What is atomic is owned as a whole, and the set names no part of it.
        View::Map(_) if layout.is_some_and(|it| it.merge() == Merge::AtomicMap) => value.clone(),
        View::Map(map) => {
            let member = |(name, child)| {
                let key = format!("f:{name}");
                let inner: Vec<&Value> = sets.iter().filter_map(|set| set.get(&key).if_set()).collect();
                (!inner.is_empty()).then(|| (name, extract(layout.and_then(|it| it.member(name)), child, &inner)))
            };
            map.iter().filter_map(member).collect::<Map>().into()
        }
        View::List(items) if names_children => extract_items(layout.and_then(Layout::item), items, sets).into(),
        _ => value.clone(),
    }
}

fn extract_items(layout: Option<&dyn Layout>, items: &[Value], sets: &[&Value]) -> Vec<Value> {
    let mut by_identity: rustc_hash::FxHashMap<Value, Vec<&Value>> = rustc_hash::FxHashMap::default();
    let mut key_names: Vec<String> = Vec::new();
    for (key, inner) in sets.iter().flat_map(|set| set.entries()) {
        let Some((tag, Ok(identity))) = key.split_once(':').map(|(tag, text)| (tag, read::parse_json(text))) else {
            continue;
        };
        if tag == "k" && identity.len() > key_names.len() {
            key_names = identity.entries().map(|(name, _)| name.to_owned()).collect();
        }
        by_identity.entry(identity).or_default().push(inner);
    }
    let extract_item = |item: &Value| {
        if key_names.is_empty() {
            return by_identity.contains_key(item).then(|| item.clone());
        }
        let keys: Map = key_names.iter().map(|name| (name.as_str(), item.get(name).clone())).collect();
        let mut part = extract(layout, item, by_identity.get(&keys.into())?);
        key_names.iter().for_each(|name| part.copy_field(name, item));
        Some(part)
    };
    items.iter().filter_map(extract_item).collect()
}
