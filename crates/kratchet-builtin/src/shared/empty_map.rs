//! Immutable maps that the server compares too exactly.

use kratchet_core::Cursor;
use kratchet_syntax::Value;

kratchet_core::rules! {
    /// The server stores `{}` as no map at all, and takes the next `{}` for a change. That refuses every update of
    /// an immutable Secret with `data: {}`, an immutable ConfigMap with `binaryData: {}` and, until 1.35, a
    /// StorageClass with `parameters: {}`.
    pub EMPTY_MAP = "immutable-empty-map";
}

pub(crate) fn refuse_on_update(map: Cursor) {
    if map.is_unchanged() && is_empty_map(map.value()) {
        map.rule(&EMPTY_MAP, |it| {
            it.forbidden("must be left out, since the server takes {} for a change to this immutable field");
        });
    }
}

/// Leaves the object as it is stored.
pub(crate) fn forget(object: &mut Value, name: &str) {
    if is_empty_map(object.get(name)) {
        object.remove(name);
    }
}

fn is_empty_map(map: &Value) -> bool {
    map.is_empty() && !map.is_null()
}
