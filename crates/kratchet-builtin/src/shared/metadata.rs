//! The metadata of built-in kinds. What all kinds share on an update is in the pipeline.

use kratchet_core::{Cursor, Format, Subresource, Write, meta};
use kratchet_syntax::Value;

kratchet_core::rules! {
    /// On most built-in kinds a finalizer is `kubernetes`, `orphan`, `foregroundDeletion`, or has a domain and a '/'.
    FINALIZER_DOMAIN = "finalizer-domain";
}

/// The metadata of an object whose name must have the format, and whose finalizers must have a domain.
///
/// A kind without the rule on finalizers calls [`meta::metadata`].
pub fn metadata(object: Cursor, names: &Format) {
    meta::metadata(object.field("metadata"), names);
    finalizer_domains(object);
}

/// Like [`metadata`], for a kind whose name and `generateName` are checked on a create only.
pub fn metadata_named_once(object: Cursor, names: &Format) {
    if object.is_create() { metadata(object, names) } else { finalizer_domains(object) }
}

/// For the updates on which the server checks finalizers again, but not the name.
pub fn finalizer_domains(object: Cursor) {
    if object.value().get("metadata").has("finalizers") {
        object.field("metadata").field("finalizers").items().for_each(finalizer_domain);
    }
}

pub fn finalizer_domain(finalizer: Cursor) {
    if !finalizer.str().contains('/') && !matches!(finalizer.str(), "kubernetes" | "orphan" | "foregroundDeletion") {
        finalizer.rule(&FINALIZER_DOMAIN, |it| it.invalid("must start with a domain, like example.com/cleanup"));
    }
}

/// Prepares the kinds on which a write to `/status` cannot change the metadata.
pub(crate) fn keep_on_status_write(object: &mut Value, write: Write) {
    if let (Some(old), Subresource::Status) = (write.old, write.subresource) {
        for name in ["labels", "annotations", "finalizers", "ownerReferences", "deletionTimestamp"] {
            object.child("metadata").copy_field(name, old.get("metadata"));
        }
    }
}
