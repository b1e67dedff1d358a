//! Takes a `List` apart into its objects, as kubectl does.

use kratchet_syntax::Value;
use kratchet_syntax::read::Document;

pub fn is_list(value: &Value) -> bool {
    let (kind, items) = (value.get("kind").str(), value.get("items"));
    kind.ends_with("List") && (items.as_list().is_some() || (items.is_null() && (items.is_set() || kind == "List")))
}

/// Passes on each object of a value with its own part of the text, so that what is shown of it is no neighbour's.
pub fn flatten<'a>(mut value: Value, document: Document<'a>, take: &mut impl FnMut(Value, Document<'a>)) {
    if !is_list(&value) {
        return take(value, document);
    }
    let items = value.get_mut("items").and_then(Value::as_list_mut).map(std::mem::take).unwrap_or_default();
    let mut rest = items.first().map_or(document, |first| document.split_at(first.position).1);
    let mut items = items.into_iter().peekable();
    while let Some(mut item) = items.next() {
        inherit_type(&mut item, &value);
        let own;
        (own, rest) = items.peek().map_or((rest, rest), |next| rest.split_at(next.position));
        flatten(item, own, take);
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
