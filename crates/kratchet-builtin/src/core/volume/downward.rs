//! The downward API: the selectors that files and environment variables share.

use kratchet_core::{Cursor, Value};

/// The `fieldRef` of an environment variable.
pub(crate) fn env_field_ref(_selector: Cursor) {}

/// The `resourceFieldRef` of an environment variable.
pub(crate) fn env_resource_field_ref(_selector: Cursor) {}

/// Defaults the selectors in a file or in the `valueFrom` of an environment variable.
pub(crate) fn default_selectors(holder: &mut Value) {
    if let Some(selector) = holder.get_mut("fieldRef") {
        selector.default("apiVersion", "v1");
    }
}
