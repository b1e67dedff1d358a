//! Tells without merging that both kinds of apply make the same of a manifest that is sent again, as most are.

use super::namesakes::Lists;
use super::server_side::{identity, list_keys};
use crate::{Layout, Merge, Unique};
use kratchet_syntax::{Value, View};

/// For a manifest that equals the previous one, and an object that has no other manager. False where that takes a
/// closer look.
pub fn merges_alike(layout: &dyn Layout, stored: &Value, manifest: &Value) -> bool {
    is_alike(Some(layout), stored, manifest)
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
                        lists.identity(applied).is_set()
                            && lists.identity(held) == lists.identity(applied)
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
            pairs_in_order && !has_namesakes && pairs().all(|(held, applied)| is_alike(layout, held, applied))
        }
        _ => !manifest.is_null(),
    }
}
