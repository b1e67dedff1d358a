//! The metadata rules that every kind has.

use crate::formats::{DNS_LABEL, PATH_SEGMENT, QUALIFIED_NAME};
use crate::server_text::Said;
use crate::{Cursor, Finding, Format, Reason, Run, Unique, selector};
use kratchet_syntax::{Trail, Value};

crate::rules! {
    /// An object has a `name` or a `generateName` in the format of its kind, and its namespace is a DNS label.
    pub NAME = "metadata-name";
    /// Label keys are qualified names, and label values have at most 63 plain characters.
    pub LABELS = "metadata-labels";
    /// Annotation keys are qualified names, and keys and values together take at most 256 KiB.
    pub ANNOTATIONS = "metadata-annotations";
    /// An owner reference is complete, and at most one owner is the controller.
    pub OWNERS = "metadata-owners";
    /// The server reports a fault of an owner reference under its index, and an empty part of it as missing.
    OWNERS_BY_INDEX = "metadata-owners-by-index".since(37).restates();
    /// An owner reference that equals an earlier one is dropped by the server.
    pub REPEATED_OWNER = "metadata-repeated-owner".warning();
    /// Finalizers are qualified names, and none is added to an object that is being deleted.
    pub FINALIZERS = "metadata-finalizers";
    /// The fields that the server keeps (`uid`, `generation`, the timestamps) are not changed by a client.
    pub SYSTEM_FIELDS = "metadata-system-fields";
}

pub const ANNOTATIONS_LIMIT: usize = 256 * 1024;

/// An object's `metadata`, whose name must have the format.
pub fn metadata(metadata: Cursor<'_>, names: &Format) {
    metadata.rule(&NAME, |metadata| name(metadata, names));
    // The server checks it twice, with two formats for the name.
    let (sound, address) = (&metadata.run().sound_metadata, std::ptr::from_ref(metadata.value()));
    if sound.get() != Some(address)
        && metadata.passes(all_but_name)
        && std::ptr::eq(metadata.value(), metadata.object().value().get("metadata"))
    {
        sound.set(Some(address));
    }
}

fn all_but_name(metadata: Cursor<'_>) {
    if let Some(generation) = metadata.optional("generation") {
        generation.rule(&SYSTEM_FIELDS, |generation| _ = generation.non_negative());
    }
    metadata.optional("labels").inspect(|it| it.rule(&LABELS, selector::labels));
    metadata.optional("annotations").inspect(|it| it.rule(&ANNOTATIONS, annotations));
    metadata.optional("ownerReferences").inspect(|it| it.rule(&OWNERS, owners));
    metadata.optional("finalizers").inspect(|it| it.rule(&FINALIZERS, finalizers));
}

fn name(metadata: Cursor<'_>, names: &Format) {
    if let Some(prefix) = metadata.optional("generateName")
        && !names.accepts(&as_name(prefix.str(), names))
    {
        let said = || Said::Name { text: prefix.str().into(), format: names.description, is_prefix: true };
        prefix
            .saying(said, |it| it.invalid(format_args!("must be the start of a name, which is {}", names.description)));
    }
    let name = metadata.field("name");
    if name.is_empty() {
        name.saying(|| Said::Nameless, |it| it.missing("is required, unless generateName is set"));
    } else {
        name.check(names);
    }
    metadata.field("namespace").check_if_set(&DNS_LABEL);
}

/// What the server tests in place of a `generateName`: it swaps a final dash, and the byte before it, for a letter.
pub(crate) fn as_name(prefix: &str, names: &Format) -> String {
    match prefix.as_bytes() {
        [b'.'] | [b'.', b'.'] if std::ptr::eq(names, &PATH_SEGMENT) => "a".into(),
        [start @ .., _, b'-'] if !std::ptr::eq(names, &PATH_SEGMENT) => format!("{}a", String::from_utf8_lossy(start)),
        _ => prefix.into(),
    }
}

pub fn annotations(annotations: Cursor<'_>) {
    let mut size = 0;
    for (key, value) in annotations.value().entries() {
        size += key.len() + value.len();
        if !QUALIFIED_NAME.accepts(key) && !QUALIFIED_NAME.accepts(&key.to_lowercase()) {
            annotations.key(key).unspelled().check_text(key, &QUALIFIED_NAME);
        }
    }
    if size > ANNOTATIONS_LIMIT {
        let message = format_args!("must take at most {ANNOTATIONS_LIMIT} bytes in all, but take {size}");
        annotations.saying(|| Said::AnnotationsTooLong, |it| it.fail(Reason::TooLong, message));
    }
}

/// The server does this before any rule, so a controller that is listed twice is no second controller.
pub(crate) fn drop_repeated_owners(object: &mut Value, run: &Run<'_>) {
    let owners = object.get("metadata").get("ownerReferences").items();
    if owners.len() < 2 {
        return;
    }
    let (mut seen, mut kept) = (Unique::new(), Vec::new());
    for (index, owner) in owners.iter().enumerate() {
        if seen.insert(owner) {
            kept.push(owner.clone());
        } else {
            let path = Trail::ROOT.field("metadata").field("ownerReferences").index(index).path();
            let message = "repeats an earlier owner, and is dropped by the server";
            run.warn(Finding::new(&REPEATED_OWNER, Reason::Duplicate, path, owner.position, message));
        }
    }
    if kept.len() < owners.len() {
        object.child("metadata").set("ownerReferences", kept);
    }
}

fn owners(owners: Cursor<'_>) {
    let mut has_controller = false;
    let is_indexed = owners.holds(&OWNERS_BY_INDEX);
    for item in owners.items() {
        let owner = if is_indexed { item } else { item.unspelled() };
        for part in ["apiVersion", "kind", "name", "uid"].map(|name| owner.field(name)) {
            if part.is_empty() {
                part.fail(if is_indexed { Reason::Required } else { Reason::Invalid }, "must not be empty");
            }
        }
        let api_version = owner.field("apiVersion");
        if api_version.str().split_once('/').is_some_and(|(_, version)| version.is_empty() || version.contains('/')) {
            api_version.invalid("must be a version, optionally after a group and '/'");
        }
        if matches!(api_version.str(), "v1" | "/v1") && owner.field("kind").str() == "Event" {
            owner.invalid("must not be an Event, which cannot own objects");
        }
        if owner.field("controller").bool() && std::mem::replace(&mut has_controller, true) {
            item.unspelled().invalid("is a second owner with `controller: true`; only one may have it");
        }
    }
}

pub fn finalizers(finalizers: Cursor<'_>) {
    for finalizer in finalizers.items() {
        finalizer.unspelled().check(&QUALIFIED_NAME);
    }
    let has = |name: &str| finalizers.value().items().iter().any(|finalizer| finalizer.str() == name);
    if has("orphan") && has("foregroundDeletion") {
        finalizers.invalid("must not have both \"orphan\" and \"foregroundDeletion\"");
    }
}

/// What no update may change.
pub fn metadata_update(metadata: Cursor<'_>) {
    if metadata.old_value().has("deletionTimestamp") {
        let finalizers = metadata.field("finalizers");
        for finalizer in finalizers.items().filter(|it| !finalizers.old_value().items().contains(it.value())) {
            finalizer
                .unspelled()
                .rule(&FINALIZERS, |it| it.forbidden("cannot be added while the object is being deleted"));
        }
    }
    metadata.rule(&SYSTEM_FIELDS, |metadata| {
        for name in ["name", "namespace", "uid", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds"]
        {
            if metadata.value().get(name) != metadata.old_value().get(name) {
                metadata.field(name).immutable();
            }
        }
    });
}

/// The uid of a PUT is a precondition, which holds even where a write to `/status` ignores metadata.
pub(crate) fn same_object(uid: Cursor<'_>) {
    if uid.is_set() && uid.old_value().is_set() {
        uid.rule(&SYSTEM_FIELDS, |uid| {
            uid.immutable();
        });
    }
}
