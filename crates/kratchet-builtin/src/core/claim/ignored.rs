//! Fields that the server drops from claims and persistent volumes, but keeps where other objects embed their specs.
//!
//! That is why they are not in the catalog's list of gated fields, which goes by type.

use kratchet_core::Cursor;
use kratchet_syntax::Value;

kratchet_core::rules! {
    /// The server drops a field from a claim or a persistent volume without a word.
    IGNORED = "storage-dropped-field".warning();
}

/// Unsets a field that the stored object lacks. What was written stays in the tree for [`warn`] to find.
pub(crate) fn ignore_unless_stored(spec: &mut Value, old: &Value, name: &str) {
    if let Some(field) = spec.get_mut(name).filter(|_| !old.has(name)) {
        field.unset();
    }
}

pub(crate) fn warn(spec: Cursor, name: &str, why: impl std::fmt::Display) {
    let field = spec.field(name);
    if !field.is_set() && !field.value().is_null() {
        field.rule(&IGNORED, |it| it.warn(format_args!("is dropped by the server, since {why}")));
    }
}
