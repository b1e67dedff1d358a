//! The status that both kinds have.

use kratchet_core::{Cursor, Subresource, Unique, Write};
use kratchet_syntax::Value;

/// A write to the status changes no metadata, but is still refused if it has the uid of another object.
pub(super) fn prepare(object: &mut Value, write: Write) {
    if let (Some(old), Subresource::Status) = (write.old, write.subresource) {
        let mut metadata = old.get("metadata").clone();
        metadata.copy_field("uid", object.get("metadata"));
        object.set("metadata", metadata);
    }
}

pub(super) fn validate(object: Cursor) {
    let mut types = Unique::new();
    for kind in object.field("status").field("conditions").items().map(|condition| condition.field("type")) {
        kind.required();
        types.check(kind, kind.str());
    }
}
