//! `x-kubernetes-list-type` and `x-kubernetes-map-type`.

use kratchet_core::{Cursor, Unique};
use kratchet_crd::{ListType, Schema, Type};

use super::node::Node;
use super::structural::type_for;

kratchet_core::rules! {
    /// List and map types in a CRD stand on arrays and objects, and the keys of a list are scalar fields of its items.
    LIST_TYPE = "crd-list-type";
    /// Objects and lists in a set are atomic.
    SET_ITEMS = "crd-set-items".forgive(OldViolates);
    /// The items of a set or a keyed list are not nullable, and each key is required or has a default.
    KEYS_PRESENT = "crd-list-keys-present".forgive(OldViolates);
}

pub(super) fn check(node: &Node) {
    let Node { schema, place, .. } = *node;
    place.rule(&LIST_TYPE, |place| {
        if let Some(map_type) = place.optional("x-kubernetes-map-type") {
            type_for(place, "object", "x-kubernetes-map-type");
            map_type.one_of(&["atomic", "granular"]);
        }
        if let Some(list_type) = place.optional("x-kubernetes-list-type") {
            type_for(place, "array", "x-kubernetes-list-type");
            list_type.one_of(&["atomic", "map", "set"]);
        }
        match schema.list_type {
            ListType::Map(_) => keyed_list(schema, place),
            _ if place.has("x-kubernetes-list-map-keys") => {
                let list_type = place.field("x-kubernetes-list-type");
                let message = "must be \"map\", since x-kubernetes-list-map-keys is set";
                if list_type.is_set() { list_type.invalid(message) } else { list_type.missing(message) }
            }
            _ => {}
        }
    });
    let Some(item) = schema.items.as_deref().filter(|_| schema.list_type != ListType::Atomic) else { return };
    if schema.list_type == ListType::Set && schema.kind == Some(Type::Array) {
        place.field("items").rule(&SET_ITEMS, |items| set_items(item, items));
    }
    place.field("items").rule(&KEYS_PRESENT, |items| keys_present(&schema.list_type, item, items));
}

fn keyed_list(schema: &Schema, list: Cursor) {
    let (keys, items) = (list.field("x-kubernetes-list-map-keys"), list.field("items"));
    keys.required();
    let item = match schema.items.as_deref() {
        None if items.is_set() => return items.invalid("must be one schema in a list with keys"),
        None => return items.missing("is required in a list with keys"),
        Some(item) if item.kind == Some(Type::Object) => item,
        Some(_) => return items.field("type").invalid("must be \"object\" in a list with keys"),
    };
    let mut seen = Unique::new();
    for key in keys.items().map(Cursor::unspelled) {
        match item.properties.get(key.str()).map(|field| field.kind) {
            None => key.invalid("must name only properties of the items"),
            Some(Some(Type::Array | Type::Object)) => {
                let kind = items.field("properties").key(key.str()).field("type");
                kind.invalid("must be a scalar type, since the field is a key of its list");
            }
            Some(_) => {}
        }
        if !seen.insert(key.str()) {
            key.invalid("must not name a key twice");
        }
    }
}

fn set_items(item: &Schema, items: Cursor) {
    let (list_type, message) = (items.field("x-kubernetes-list-type"), "must be \"atomic\" for the items of a set");
    match item.kind {
        Some(Type::Array) if list_type.is_set() && list_type.str() != "atomic" => list_type.invalid(message),
        Some(Type::Object) if !item.is_atomic_map => items.field("x-kubernetes-map-type").invalid(message),
        _ => {}
    }
}

fn keys_present(list_type: &ListType, item: &Schema, items: Cursor) {
    items.field("nullable").forbidden_if_set("must be false for the items of a set or a list with keys");
    let ListType::Map(keys) = list_type else { return };
    for (name, field) in keys.iter().filter_map(|name| item.properties.get_key_value(name)) {
        let place = items.field("properties").key(name);
        if field.default.is_none() && !item.required.contains(name) {
            place.field("default").missing("is required for a key of a list, unless the key is in `required`");
        }
        place.field("nullable").forbidden_if_set("must be false for a key of a list");
    }
}
