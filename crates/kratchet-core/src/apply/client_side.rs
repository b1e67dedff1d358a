//! `kubectl apply`: a three-way merge of the stored object, the previous manifest and the new one.

use super::namesakes::{self, Lists};
use super::{Pool, interleave};
use crate::{Finding, Layout, Reason, Rule, Run, meta};
use kratchet_syntax::{Escapes, Map, Trail, Value, View};

crate::rules! {
    /// To change a list that it merges by a key, client-side apply needs that key in every item, old and new.
    MERGE_KEY = "apply-merge-key";
    /// Client-side apply fails to change several items that share a key, and one between them, at once.
    ORDER = "apply-order";
    /// Client-side apply mixes up the items of a list that share a key, such as two protocols on one port.
    MIXED_UP = "apply-mixes-items".warning();
}

/// The annotation in which kubectl keeps the previous manifest.
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// What came up in a merge.
#[derive(Default)]
pub struct Remarks {
    /// These stop the apply before the server validates anything.
    pub obstacles: Vec<Finding>,
    pub warnings: Vec<Finding>,
}

/// What the object becomes: `manifest` wins, what only `previous` had goes, and the rest of `stored` stays.
pub fn merge(layout: Option<&dyn Layout>, stored: &Value, previous: &Value, manifest: &Value) -> Value {
    Remarks::default().merge(layout, [stored, previous, manifest], &Trail::ROOT)
}

/// Like [`merge`], with its remarks.
pub fn apply(layout: &dyn Layout, stored: &Value, previous: &Value, manifest: &Value) -> (Value, Remarks) {
    let mut remarks = Remarks::default();
    (remarks.merge(Some(layout), [stored, previous, manifest], &Trail::ROOT), remarks)
}

impl Remarks {
    fn merge(&mut self, layout: Option<&dyn Layout>, sides: [&Value; 3], trail: &Trail<'_>) -> Value {
        let ([stored, previous, manifest], patch) = (sides, layout.map(Layout::patch).unwrap_or_default());
        let data = match (stored.view(), manifest.view()) {
            (View::Map(stored_map), View::Map(applied)) if !patch.replaces => {
                let keeps_others = !patch.retains_keys || applied.iter().all(|(_, value)| value.is_null());
                let is_kept = |name: &str| keeps_others && !manifest.has(name) && !previous.has(name);
                let kept = stored_map.iter().filter(|(name, _)| is_kept(name)).map(|(name, it)| (name, it.clone()));
                let applied = applied.iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| {
                    if !value.is_collection() {
                        return (name, value.clone());
                    }
                    let member = layout.and_then(|layout| layout.member(name));
                    (name, self.merge(member, [stored.get(name), previous.get(name), value], &trail.field(name)))
                });
                Value::from(Map::of_distinct(stored_map.capacity(), applied.chain(kept)))
            }
            (View::List(stored), View::List(applied)) if patch.merges_items => {
                let (layout, previous) = (layout.and_then(Layout::item), previous.items());
                let lists = Lists { layout, key: patch.key, stored, previous, applied };
                self.require_keys(lists, manifest, trail);
                Value::from(self.merge_items(lists, trail))
            }
            _ => return manifest.clone(),
        };
        Value::new(data, manifest.position)
    }

    fn merge_items(&mut self, lists: Lists<'_>, trail: &Trail<'_>) -> Vec<Value> {
        let identity = |item| lists.identity(item);
        let (mut stored, mut previous) = (Pool::new(lists.stored, identity), Pool::new(lists.previous, identity));
        let merge_item = |(place, item)| {
            let index = stored.take_index(&identity(item));
            let stored_item = index.map_or(Value::absent(), |index| &lists.stored[index]);
            let sides = [stored_item, previous.take(&identity(item)), item];
            (index, self.merge(lists.layout, sides, &trail.index(place)))
        };
        let mut applied: Vec<_> = lists.applied.iter().enumerate().map(merge_item).collect();
        if let Some(key) = lists.key.filter(|_| lists.has_namesakes()) {
            self.mix_up(lists, key, &mut applied, trail);
        }
        // A removal names only the key, and so takes every item that has it.
        let survivors = stored.rest().into_iter().filter(|(_, item)| !previous.has(&identity(item)));
        interleave(applied, survivors.map(|(index, item)| (index, item.clone())).collect())
    }

    /// `merged` has the manifest's items as they would be if kubectl could tell them apart.
    #[cold]
    fn mix_up(&mut self, lists: Lists<'_>, key: &str, merged: &mut Vec<(Option<usize>, Value)>, trail: &Trail<'_>) {
        let groups = namesakes::groups(lists);
        if let Some(place) = namesakes::out_of_order(&groups) {
            let message = format!(
                "changes together with the items before and after it that share a {key}, which client-side apply \
                 cannot send; move those next to each other"
            );
            note(&mut self.obstacles, &ORDER, Reason::Invalid, &trail.index(place), &lists.applied[place], message);
        }
        for group in groups.iter().filter(|group| group.is_ambiguous()) {
            let (mut left, mut differs) = (group.outcome().into_iter(), false);
            for &place in &group.places {
                let item = left.next().map(|item| Value::new(item, lists.applied[place].position));
                let item = item.unwrap_or_else(|| Value::absent().clone());
                differs |= item != merged[place].1;
                merged[place].1 = item;
            }
            if let Some(&place) = group.places.last().filter(|_| differs && group.is_edited()) {
                let message = format!(
                    "shares its {key} with another item, new or old, and client-side apply goes by that alone: it \
                     will merge or drop them, so that the list is not stored as written"
                );
                let item = &lists.applied[place];
                note(&mut self.warnings, &MIXED_UP, Reason::Duplicate, &trail.index(place), item, message);
            }
        }
        merged.retain(|(_, item)| item.is_set());
    }

    fn require_keys(&mut self, lists: Lists<'_>, list: &Value, trail: &Trail<'_>) {
        let Some(key) = lists.key.filter(|_| !(lists.stored.is_empty() && lists.previous.is_empty())) else { return };
        // Of all keys, the server leaves only an empty `name` out of what it sends.
        let is_unnamed = |item: &Value| key == "name" && item.get(key).is_empty();
        if let Some(place) = lists.applied.iter().position(|item| !item.has(key)) {
            let message = format!("has no {key}, which client-side apply needs to merge it into the stored list");
            note(
                &mut self.obstacles,
                &MERGE_KEY,
                Reason::Required,
                &trail.index(place),
                &lists.applied[place],
                message,
            );
        } else if lists.stored.iter().any(is_unnamed) || lists.previous.iter().any(|item| !item.has(key)) {
            let message = format!(
                "cannot be merged by client-side apply, since an item of the old list has no {key}; leave the whole \
                 list out for one apply"
            );
            note(&mut self.obstacles, &MERGE_KEY, Reason::Required, trail, list, message);
        }
    }
}

fn note(findings: &mut Vec<Finding>, rule: &'static Rule, reason: Reason, trail: &Trail<'_>, at: &Value, text: String) {
    if findings.len() <= Run::MOST_FINDINGS {
        findings.push(Finding::new(rule, reason, trail.path(), at.position, text));
    }
}

/// The length of the annotation that kubectl would write for a manifest.
fn last_applied_size(manifest: &Value) -> usize {
    let mut recorded = manifest.get("metadata").clone();
    recorded.child("annotations").remove(LAST_APPLIED);
    let [whole, written, recorded] =
        [manifest, manifest.get("metadata"), &recorded].map(|it| it.json_size(Escapes::Html));
    whole + recorded + "\n".len() - written
}

/// How many bytes the annotations would take with kubectl's own, if that is past the limit.
pub fn oversized_annotations(manifest: &Value) -> Option<usize> {
    // A byte takes at most six in JSON, and an annotation counts twice.
    if 7 * manifest.rough_size() < meta::ANNOTATIONS_LIMIT {
        return None;
    }
    let others = manifest.get("metadata").get("annotations").entries().filter(|(key, _)| *key != LAST_APPLIED);
    let size = others.map(|(key, value)| key.len() + value.len()).sum::<usize>();
    Some(size + LAST_APPLIED.len() + last_applied_size(manifest)).filter(|size| *size > meta::ANNOTATIONS_LIMIT)
}
