//! Resources inside a custom resource.

use kratchet_catalog::FIELD_TYPE;
use kratchet_core::formats::{DNS_LABEL_FROM_LETTER, PATH_SEGMENT};
use kratchet_core::server_text::Said;
use kratchet_core::{Cursor, Finding, Subresource, meta};
use kratchet_syntax::Value;

use crate::{Schema, matching};

kratchet_core::rules! {
    /// An object under `x-kubernetes-embedded-resource` has an `apiVersion`, a `kind` and sound `metadata`.
    pub EMBEDDED = "schema-embedded-resource";
}

pub(crate) fn check(schema: &Schema, place: Cursor<'_>) {
    if !schema.holds.embedded {
        return;
    }
    if schema.is_embedded && place.value().as_map().is_some() {
        place.rule(&EMBEDDED, resource);
    }
    if let Some(item_schema) = schema.items.as_deref() {
        place.items().for_each(|item| check(item_schema, item));
    }
    matching::collections(schema, place, |child| child.holds.embedded).for_each(|(_, child, it)| check(child, it));
}

/// Server-side apply checks only the rough types of embedded metadata, and leaves the rest, such as a time's format, to
/// [`check`]. With a status subresource that never sees the status, and does not run on a write to it.
pub(crate) fn is_overlooked_by_apply(schema: &Schema, fault: &Finding, subresource: Subresource) -> bool {
    let is_in_status = fault.path.0.first().is_some_and(|top| top.name() == Some("status"));
    fault.is_of(&FIELD_TYPE)
        && implicit_depth(schema, fault).is_some_and(|depth| depth > 1)
        && (is_in_status || subresource == Subresource::Status)
}

/// How many steps lead to the `apiVersion`, `kind` or `metadata` that the fault lies in, if it does.
pub(crate) fn implicit_depth(mut schema: &Schema, fault: &Finding) -> Option<usize> {
    for (segment, depth) in fault.path.0.iter().zip(1..) {
        schema = match segment.name() {
            Some(name) if schema.is_implicit(name) => return Some(depth),
            Some(name) => schema.child(name)?,
            None => schema.items.as_deref()?,
        };
    }
    None
}

pub(crate) fn resource(resource: Cursor<'_>) {
    let (api_version, kind) = (resource.member("apiVersion"), resource.member("kind"));
    if api_version.str().is_empty() || api_version.str().matches('/').count() > 1 {
        refuse(api_version, Said::EmbeddedVersion, "must be a version, optionally after a group and '/'");
    }
    if !DNS_LABEL_FROM_LETTER.accepts(&kind.str().to_lowercase()) {
        let demand = format_args!("must be, but for its case, {}", DNS_LABEL_FROM_LETTER.description);
        refuse(kind, Said::EmbeddedKind, demand);
    }
    if let Some(metadata) = resource.member("metadata").if_set() {
        let mut named = metadata.value().clone();
        if named.get("name").is_empty() {
            named.set("name", "optional");
        }
        meta::metadata(metadata.with_value(&named), &PATH_SEGMENT);
        metadata.member("managedFields").items().for_each(manager);
    }
}

#[cold]
fn refuse(place: Cursor<'_>, said: fn(Value) -> Said, demand: impl std::fmt::Display) {
    let report = |it: Cursor<'_>| {
        if it.is_set() { it.invalid(demand) } else { it.missing("is required in an embedded resource") }
    };
    place.saying(|| said(place.value().clone()), report);
}

/// In the object's own metadata the server rewrites these entries before it checks them.
fn manager(entry: Cursor<'_>) {
    entry.member("operation").invalid_unless_one_of(&["Apply", "Update"]);
    if let Some(format) = entry.member("fieldsType").if_set() {
        format.invalid_unless_one_of(&["FieldsV1"]);
    }
    entry.member("manager").max_length(128);
    if entry.member("manager").str().contains(char::is_control) {
        entry.member("manager").invalid("must be printable");
    }
    entry.member("subresource").max_length(256);
}
