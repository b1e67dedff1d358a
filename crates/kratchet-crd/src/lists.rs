//! Sets and keyed lists.

use kratchet_core::server_text::Said;
use kratchet_core::{Cursor, Reason, Unique};
use kratchet_syntax::{Map, Text};

use crate::matching::{self, Identity};
use crate::{ListType, Schema};

kratchet_core::rules! {
    /// The items of a list with `x-kubernetes-list-type: set` differ, and those of a `map` differ in their keys.
    pub LIST_TYPE = "schema-list-type".forgive(OldViolates);
}

pub(crate) fn check(schema: &Schema, object: Cursor<'_>) {
    if schema.holds.unique_lists {
        let old_violates = || !object.old().try_out(|old| walk(schema, old)).is_empty();
        object.rule_forgiven_if(&LIST_TYPE, old_violates, |object| walk(schema, object));
    }
}

fn walk(schema: &Schema, place: Cursor<'_>) {
    let items = place.value().items();
    match &schema.list_type {
        ListType::Atomic => {}
        ListType::Set => repeats(place, &[]),
        ListType::Map(keys) => match items.iter().position(|item| item.as_map().is_none() && !item.is_null()) {
            Some(index) => place.item(index).invalid("must be an object, since the list has keys"),
            None => repeats(place, keys),
        },
    }
    if let Some(item_schema) = schema.items.as_deref().filter(|item| item.holds.unique_lists) {
        place.items().for_each(|item| walk(item_schema, item));
    }
    matching::collections(schema, place, |child| child.holds.unique_lists).for_each(|(_, child, it)| walk(child, it));
}

/// The server names only the first repeat of each item.
fn repeats(list: Cursor<'_>, keys: &[Text]) {
    let items = list.value().items();
    if items.len() < 2 {
        return;
    }
    let (mut seen, mut reported) = (Unique::new(), Unique::new());
    for (index, item) in items.iter().enumerate() {
        let identity = Identity { keys, item };
        if seen.insert(identity) || !reported.insert(identity) {
            continue;
        }
        if keys.is_empty() {
            list.item(index).saying(|| Said::Repeat(item.clone()), Cursor::duplicate);
        } else {
            let parts: Vec<_> = keys.iter().map(|key| format!("{key} {}", item.get(key).brief())).collect();
            let message =
                format_args!("has the same key as an earlier item ({}), but must be unique", parts.join(", "));
            let own_keys = keys.iter().filter_map(|key| Some((key.as_str(), item.get(key).if_set()?.clone())));
            let said = || Said::Repeat(own_keys.collect::<Map>().into());
            list.item(index).saying(said, |it| it.fail(Reason::Duplicate, message));
        }
    }
}
