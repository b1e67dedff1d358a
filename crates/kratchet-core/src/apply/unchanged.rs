//! Applies a manifest that equals the previous one, as most do, to an object that has no other manager.
//!
//! Mostly both kinds of apply then only add to it what is stored besides, and neither has a remark.

use super::namesakes::Lists;
use super::server_side::{self, identity, list_keys};
use super::{Ownership, client_side};
use crate::{Layout, Merge, Unique};
use kratchet_syntax::{Value, View, ViewMut};

/// Whether [`complete`] gives what both kinds of apply give. False where that takes a closer look.
pub fn merges_alike(layout: &dyn Layout, stored: &Value, manifest: &Value) -> bool {
    is_alike(Some(layout), stored, manifest)
}

/// Makes the body of the request from the manifest, in its place.
pub fn complete(layout: &dyn Layout, stored: &Value, manifest: &mut Value) {
    let as_sent = cfg!(debug_assertions).then(|| manifest.clone());
    add_stored(Some(layout), stored, manifest);
    if let Some(as_sent) = &as_sent {
        let (by_client, remarks) = client_side::apply(layout, stored, as_sent, as_sent);
        debug_assert!(by_client == *manifest && remarks.obstacles.is_empty() && remarks.warnings.is_empty());
        debug_assert!(server_side::merge(layout, stored, &Ownership::of_manifest(as_sent), as_sent) == *manifest);
    }
}

fn add_stored(layout: Option<&dyn Layout>, stored: &Value, manifest: &mut Value) {
    match (stored.view(), manifest.view_mut()) {
        (View::Map(held), ViewMut::Map(applied)) => {
            for (name, held) in held.iter() {
                match applied.get_mut(name) {
                    Some(value) if value.is_collection() => {
                        add_stored(layout.and_then(|it| it.member(name)), held, value);
                    }
                    Some(_) => {}
                    None => applied.insert(name, held.clone()),
                }
            }
        }
        (View::List(held), ViewMut::List(applied)) if layout.is_some_and(|it| it.patch().merges_items) => {
            let item = layout.and_then(Layout::item);
            held.iter().zip(&mut *applied).for_each(|(held, applied)| add_stored(item, held, applied));
            applied.extend(held.iter().skip(applied.len()).cloned());
        }
        _ => {}
    }
}

fn is_alike(layout: Option<&dyn Layout>, stored: &Value, manifest: &Value) -> bool {
    let (merge, patch) = (layout.map_or(Merge::Untyped, Layout::merge), layout.map(Layout::patch).unwrap_or_default());
    match (stored.view(), manifest.view()) {
        (View::Map(held), View::Map(applied)) => {
            let is_taken_whole = patch.replaces || !matches!(merge, Merge::Fields | Merge::Untyped);
            let loses_keys = || patch.retains_keys && held.iter().any(|(name, _)| !manifest.has(name));
            let is_member_alike = |(name, value): (&str, &Value)| match value.is_collection() {
                true => is_alike(layout.and_then(|it| it.member(name)), stored.get(name), value),
                false => !value.is_null(),
            };
            (!is_taken_whole || held == applied) && !loses_keys() && applied.iter().all(is_member_alike)
        }
        (View::List(held), View::List(applied)) => {
            let (layout, keys) = (layout.and_then(Layout::item), list_keys(&merge));
            let lists = Lists { layout, key: patch.key, stored: held, previous: &[], applied };
            let pairs = || held.iter().zip(applied);
            let pairs_in_order = match (keys, patch.merges_items) {
                (None, false) => return true,
                (Some(keys), true) => {
                    let shares_key = patch.key.map_or(keys.is_empty(), |name| keys.iter().any(|key| key.name == name));
                    let is_pair = |(held, applied)| {
                        lists.identity(held) == lists.identity(applied)
                            && (keys.len() <= 1 || identity(keys, held) == identity(keys, applied))
                    };
                    shares_key && held.len() >= applied.len() && pairs().all(is_pair)
                }
                _ => held == applied,
            };
            let has_namesakes = match keys.filter(|_| !patch.merges_items && held.len() > 1) {
                Some(keys) => {
                    let mut seen = Unique::new();
                    !held.iter().all(|item| seen.insert(identity(keys, item)))
                }
                None => lists.has_namesakes(),
            };
            let lacks_key =
                |item: &Value| patch.key.is_some_and(|key| !item.has(key) || item.get(key).as_str() == Some(""));
            pairs_in_order
                && !has_namesakes
                && !held.iter().any(lacks_key)
                && pairs().all(|(held, applied)| is_alike(layout, held, applied))
        }
        _ => !manifest.is_null(),
    }
}
