//! Takes a `List` apart into its objects, as kubectl does.

use kratchet_core::{Position, Value};

pub fn is_list(value: &Value) -> bool {
    let (kind, items) = (value.get("kind").str(), value.get("items"));
    kind.ends_with("List") && (items.as_list().is_some() || (items.is_null() && (items.is_set() || kind == "List")))
}

/// Passes on each object of a value, with the position before which it ends.
pub fn flatten(mut value: Value, end: Position, take: &mut impl FnMut(Value, Position)) {
    if !is_list(&value) {
        return take(value, end);
    }
    let items = value.get_mut("items").and_then(Value::as_list_mut).map(std::mem::take).unwrap_or_default();
    let mut items = items.into_iter().peekable();
    while let Some(mut item) = items.next() {
        inherit_type(&mut item, &value);
        flatten(item, items.peek().map_or(end, |next| next.position), take);
    }
}

/// The items of a typed list, such as a `PodList`, need not name their type.
pub fn inherit_type(item: &mut Value, list: &Value) {
    let kind = list.get("kind").str().strip_suffix("List").unwrap_or_default();
    if item.as_map().is_some() && !kind.is_empty() && !item.has("kind") && !item.has("apiVersion") {
        item.set("kind", kind);
        item.set("apiVersion", list.get("apiVersion").str());
    }
}
