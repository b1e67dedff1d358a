//! `kubectl apply --server-side --force-conflicts`.

use std::hash::{Hash, Hasher};

use super::{Ownership, Pool, interleave};
use crate::{Cluster, Finding, Layout, ListKey, Merge, Reason, Run, Scalar, Unique};
use kratchet_syntax::{Map, Trail, Value, View};

crate::rules! {
    /// Server-side apply needs the items of a keyed list to have keys and those of a set to be scalars, all different.
    pub LIST_KEYS = "apply-list-keys";
    /// Server-side apply needs an item of a list with several keys to have each of them.
    EVERY_KEY = "apply-every-list-key".until(33);
    /// Server-side apply needs the manifest and the stored object to have the types of the schema.
    pub TYPES = "apply-types";
}

/// What identifies an item of a set or a keyed list. A key that it lacks is missing here too.
#[derive(Clone, Copy)]
pub(super) struct Identity<'a> {
    keys: &'a [ListKey<'a>],
    item: &'a Value,
}

pub(super) fn identity<'a>(keys: &'a [ListKey<'a>], item: &'a Value) -> Identity<'a> {
    Identity { keys, item }
}

impl<'a> Identity<'a> {
    fn part(self, key: &'a ListKey<'a>) -> &'a Value {
        self.item.get(key.name).if_set().or(key.default.as_ref()).unwrap_or(Value::absent())
    }
}

/// For two items of one list.
impl PartialEq for Identity<'_> {
    fn eq(&self, other: &Self) -> bool {
        if self.keys.is_empty() {
            self.item == other.item
        } else {
            self.keys.iter().all(|it| self.part(it) == other.part(it))
        }
    }
}

impl Eq for Identity<'_> {}

impl Hash for Identity<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        if self.keys.is_empty() {
            self.item.hash(state)
        } else {
            self.keys.iter().for_each(|it| self.part(it).hash(state))
        }
    }
}

/// The keys of a list that merges by item; a set has none.
pub(super) fn list_keys<'a>(merge: &'a Merge<'a>) -> Option<&'a [ListKey<'a>]> {
    match merge {
        Merge::Set => Some(&[]),
        Merge::Keyed(keys) => Some(keys),
        _ => None,
    }
}

/// How much of what the server asks of an object before merging is to be checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scrutiny {
    /// For a manifest that is decoded anyway.
    Keys,
    /// For a stored object of a built-in kind, whose keys the server may write even where they are empty.
    Types,
    /// For a stored custom resource, whose lists may repeat a key.
    TypesAndIdentities,
    KeysAndTypes,
}

/// Finds what keeps the server from reading an object by its schema.
pub fn obstacles(layout: &dyn Layout, object: &Value, scrutiny: Scrutiny, cluster: &Cluster) -> Vec<Finding> {
    let mut inspector = Inspector { scrutiny, needs_every_key: EVERY_KEY.holds(cluster), faults: Vec::new() };
    inspector.value(layout, object, &Trail::ROOT);
    inspector.faults
}

struct Inspector {
    scrutiny: Scrutiny,
    needs_every_key: bool,
    faults: Vec<Finding>,
}

impl Inspector {
    fn value(&mut self, layout: &dyn Layout, value: &Value, trail: &Trail<'_>) {
        let checks_types = self.scrutiny != Scrutiny::Keys;
        if checks_types && let Some(expected) = mismatch(&layout.merge(), value) {
            let message = format_args!("must be {expected} for server-side apply, but is {}", value.type_name());
            return self.faults.push(Finding::new(&TYPES, Reason::TypeInvalid, trail.path(), value.position, message));
        }
        if !checks_types && !layout.may_merge_items() {
            return;
        }
        let may_hold_list = |child: &Value| child.as_list().is_some() || child.entries().any(|it| it.1.is_collection());
        let is_relevant = |child: &Value| checks_types || may_hold_list(child);
        match value.view() {
            View::Map(map) => {
                for (name, child) in map.iter().filter(|(_, child)| is_relevant(child)) {
                    if let Some(member) = layout.member(name) {
                        self.value(member, child, &trail.field(name));
                    }
                }
            }
            View::List(items) => {
                if let Some(keys) = list_keys(&layout.merge()).filter(|_| self.scrutiny != Scrutiny::Types) {
                    self.keys(keys, items, trail);
                }
                for (index, item) in items.iter().enumerate().filter(|(_, item)| is_relevant(item)) {
                    if let Some(layout) = layout.item() {
                        self.value(layout, item, &trail.index(index));
                    }
                }
            }
            _ => {}
        }
    }

    fn keys(&mut self, keys: &[ListKey<'_>], items: &[Value], trail: &Trail<'_>) {
        let mut seen = Unique::new();
        for (index, item) in items.iter().enumerate() {
            if self.faults.len() > Run::MOST_FINDINGS {
                return;
            }
            let lacks = |key: &ListKey<'_>| key.default.is_none() && !item.has(key.name);
            let (rule, reason, fault) = if item.is_null() {
                (&LIST_KEYS, Reason::Required, "is null, and server-side apply identifies items here by their")
            } else if keys.is_empty() && item.is_collection() {
                (&LIST_KEYS, Reason::TypeInvalid, "is in a set, where server-side apply takes only a scalar")
            } else if keys.iter().any(lacks) && (self.needs_every_key || keys.iter().all(lacks)) {
                let rule = if keys.iter().all(lacks) { &LIST_KEYS } else { &EVERY_KEY };
                (rule, Reason::Required, "cannot be identified by server-side apply without its")
            } else if self.scrutiny != Scrutiny::TypesAndIdentities
                && items.len() > 1
                && !seen.insert(identity(keys, item))
            {
                (&LIST_KEYS, Reason::Duplicate, "is refused by server-side apply, since an earlier item has the same")
            } else {
                continue;
            };
            let names: Vec<&str> = keys.iter().map(|key| key.name).collect();
            let message = format!("{fault} {}", if names.is_empty() { "value".into() } else { names.join(" and ") });
            self.faults.push(Finding::new(rule, reason, trail.index(index).path(), item.position, message));
        }
    }
}

fn mismatch(merge: &Merge<'_>, value: &Value) -> Option<&'static str> {
    match (merge, value.view()) {
        (_, View::Null)
        | (Merge::Untyped | Merge::Opaque, _)
        | (Merge::Scalar(Scalar::String | Scalar::Any), View::Str(_))
        | (Merge::Scalar(Scalar::Number | Scalar::Any), View::Int(_) | View::Float(_))
        | (Merge::Scalar(Scalar::Boolean | Scalar::Any), View::Bool(_))
        | (Merge::Fields | Merge::AtomicMap, View::Map(_))
        | (Merge::AtomicList | Merge::Set | Merge::Keyed(_), View::List(_)) => None,
        (Merge::Scalar(Scalar::String), _) => Some("a string"),
        (Merge::Scalar(Scalar::Number), _) => Some("a number"),
        (Merge::Scalar(Scalar::Boolean), _) => Some("a boolean"),
        (Merge::Scalar(Scalar::Any), _) => Some("a string or a number"),
        (Merge::Fields | Merge::AtomicMap, _) => Some("an object"),
        (Merge::AtomicList | Merge::Set | Merge::Keyed(_), _) => Some("a list"),
    }
}

/// What the object becomes: `manifest` wins, and what its manager alone had applied before and now omits goes.
pub fn merge(layout: &dyn Layout, stored: &Value, ownership: &Ownership<'_>, manifest: &Value) -> Value {
    merge_value(Some(layout), Sides { stored, previous: &ownership.own, others: &ownership.others, manifest })
}

/// One place in the four trees that decide a merge.
#[derive(Clone, Copy)]
struct Sides<'a> {
    stored: &'a Value,
    previous: &'a Value,
    others: &'a Value,
    manifest: &'a Value,
}

impl Sides<'_> {
    fn member(self, name: &str) -> Self {
        let Self { stored, previous, others, manifest } = self;
        Self {
            stored: stored.get(name),
            previous: previous.get(name),
            others: others.get(name),
            manifest: manifest.get(name),
        }
    }
}

/// Whether applying a value makes its manager the owner of anything. An empty list that merges by item does not.
fn claims(layout: Option<&dyn Layout>, value: &Value) -> bool {
    match (layout, value.view()) {
        (Some(layout), View::List([])) => list_keys(&layout.merge()).is_none(),
        (Some(layout), View::Map(map)) if !map.is_empty() && layout.merge() == Merge::Fields => {
            map.iter().any(|(name, member)| layout.is_entry(name) || claims(layout.member(name), member))
        }
        _ => value.is_set(),
    }
}

fn merge_value(layout: Option<&dyn Layout>, sides: Sides<'_>) -> Value {
    let Sides { stored, previous, manifest, .. } = sides;
    let replaced = || manifest.if_set().unwrap_or(stored).clone();
    let is_same_type =
        manifest.is_null() || std::mem::discriminant(&stored.view()) == std::mem::discriminant(&manifest.view());
    if !stored.is_collection() || stored.is_empty() || !is_same_type || !(manifest.is_set() || previous.is_set()) {
        return replaced();
    }
    let merge = layout.map_or(Merge::Untyped, Layout::merge);
    let data = match (stored.view(), &merge, list_keys(&merge)) {
        (View::Map(_), Merge::Fields | Merge::Untyped, _) => Value::from(merge_fields(layout, sides)),
        (View::List(_), _, Some(keys)) => Value::from(merge_items(layout.and_then(Layout::item), keys, sides)),
        _ => return replaced(),
    };
    // An object or list that loses its last entry becomes null. Only 1.36.0 to 1.36.2 keep it empty.
    let merged = Value::new(data, manifest.position);
    if merged.is_empty() { Value::new(Value::null(), manifest.position) } else { merged }
}

fn merge_fields(layout: Option<&dyn Layout>, sides: Sides<'_>) -> Map {
    let merge_member = |name| {
        let member = sides.member(name);
        let inner = layout.filter(|_| member.stored.is_collection()).and_then(|layout| layout.member(name));
        let is_owned =
            |side: &Value| side.is_set() && (claims(inner, side) || layout.is_some_and(|it| it.is_entry(name)));
        let is_abandoned = !is_owned(member.manifest) && is_owned(member.previous) && !member.others.is_set();
        (!is_abandoned).then(|| (name, merge_value(inner, member)))
    };
    // Most members are decided by one side: an applied scalar wins, and what was never applied stays.
    let applied = sides.manifest.entries().filter_map(|(name, value)| {
        if value.is_collection() || value.is_null() { merge_member(name) } else { Some((name, value.clone())) }
    });
    let unmentioned = sides.stored.entries().filter(|(name, _)| !sides.manifest.has(name));
    let kept =
        unmentioned.filter_map(
            |(name, value)| {
                if sides.previous.has(name) { merge_member(name) } else { Some((name, value.clone())) }
            },
        );
    Map::of_distinct(sides.stored.as_map().map_or(0, Map::capacity), applied.chain(kept))
}

fn merge_items<'a>(layout: Option<&dyn Layout>, keys: &'a [ListKey<'a>], sides: Sides<'a>) -> Vec<Value> {
    let pool = |list: &'a Value| Pool::new(list.items(), |item| identity(keys, item));
    let (mut stored, mut previous, mut others) = (pool(sides.stored), pool(sides.previous), pool(sides.others));
    let mut applied = Vec::new();
    for manifest in sides.manifest.items() {
        let key = identity(keys, manifest);
        let index = stored.take_index(&key);
        // Stored items that repeat the key are all replaced by the applied one.
        let is_repeated = std::iter::from_fn(|| stored.take_index(&key)).count() > 0;
        let stored = index.filter(|_| !is_repeated).map_or(Value::absent(), |index| &stored.items[index]);
        let item = Sides { stored, previous: previous.take(&key), others: others.take(&key), manifest };
        applied.push((index, merge_value(layout, item)));
    }
    let survivor = |(index, stored): (usize, &'a Value)| {
        let key = identity(keys, stored);
        let item =
            Sides { stored, previous: previous.take(&key), others: others.take(&key), manifest: Value::absent() };
        (!item.previous.is_set() || item.others.is_set()).then(|| (index, merge_value(layout, item)))
    };
    place_after_survivors(&mut applied);
    interleave(applied, stored.rest().into_iter().filter_map(survivor).collect())
}

/// A new item waits for the survivors before the next stored item of the manifest. Once there is none, or one that
/// has moved back, all survivors come first.
fn place_after_survivors(applied: &mut [(Option<usize>, Value)]) {
    let mut next = usize::MAX;
    for (index, _) in applied.iter_mut().rev() {
        next = *index.get_or_insert(next);
    }
    let mut reached = 0;
    for index in applied.iter_mut().filter_map(|(index, _)| index.as_mut()) {
        reached = if *index < reached { usize::MAX } else { *index };
        *index = reached;
    }
}
