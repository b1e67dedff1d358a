//! `kubectl apply`: a three-way merge of the stored object, the previous manifest and the new one.

use super::{Pool, interleave};
use crate::{Data, Layout, Map, Value, meta};

/// The annotation in which kubectl keeps the previous manifest.
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// What the object becomes: `manifest` wins, what only `previous` had goes, and the rest of `stored` stays.
pub fn merge(layout: Option<&dyn Layout>, stored: &Value, previous: &Value, manifest: &Value) -> Value {
    let patch = layout.map(Layout::patch).unwrap_or_default();
    let data = match (&stored.data, &manifest.data) {
        (Data::Map(stored_map), Data::Map(applied)) if !patch.replaces => {
            let keeps_others = !patch.retains_keys || applied.iter().all(|(_, value)| value.is_null());
            let is_kept = |name: &str| keeps_others && !manifest.has(name) && !previous.has(name);
            let kept = stored_map.iter().filter(|(name, _)| is_kept(name)).map(|(name, value)| (name, value.clone()));
            let applied = applied.iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| {
                if !value.is_collection() {
                    return (name, value.clone());
                }
                let member = layout.and_then(|layout| layout.member(name));
                (name, merge(member, stored.get(name), previous.get(name), value))
            });
            Data::Map(Map::of_distinct(stored_map.capacity(), applied.chain(kept)))
        }
        (Data::List(stored), Data::List(applied)) if patch.merges_items => {
            Data::List(merge_items(layout.and_then(Layout::item), patch.key, stored, previous.items(), applied))
        }
        _ => return manifest.clone(),
    };
    Value::new(data, manifest.position)
}

fn merge_items<'a>(
    layout: Option<&dyn Layout>,
    key: Option<&str>,
    stored: &'a [Value],
    previous: &'a [Value],
    applied: &'a [Value],
) -> Vec<Value> {
    let identity = |item: &'a Value| key.map_or(item, |key| item.get(key));
    let (mut stored_items, mut previous_items) = (Pool::new(stored, identity), Pool::new(previous, identity));
    let merge_item = |item: &'a Value| {
        let index = stored_items.take_index(&identity(item));
        let stored_item = index.map_or(Value::absent(), |index| &stored[index]);
        (index, merge(layout, stored_item, previous_items.take(&identity(item)), item))
    };
    let applied = applied.iter().map(merge_item).collect();
    let survivors = stored_items.rest().into_iter().filter(|(_, item)| !previous_items.take(&identity(item)).is_set());
    interleave(applied, survivors.map(|(index, item)| (index, item.clone())).collect())
}

/// The annotation's text for a manifest, as long as kubectl would write it.
pub fn last_applied(manifest: &Value) -> String {
    let mut recorded = manifest.clone();
    recorded.child("metadata").child("annotations").remove(LAST_APPLIED);
    let text = recorded.to_string();
    text.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026") + "\n"
}

/// How many bytes the annotations would take with kubectl's own, if that is past the limit.
pub fn oversized_annotations(manifest: &Value) -> Option<usize> {
    // A byte takes at most six in JSON, and an annotation counts twice.
    if 7 * manifest.rough_size() < meta::ANNOTATIONS_LIMIT {
        return None;
    }
    let others = manifest.get("metadata").get("annotations").entries().filter(|(key, _)| *key != LAST_APPLIED);
    let size = others.map(|(key, value)| key.len() + value.len()).sum::<usize>();
    Some(size + LAST_APPLIED.len() + last_applied(manifest).len()).filter(|size| *size > meta::ANNOTATIONS_LIMIT)
}
