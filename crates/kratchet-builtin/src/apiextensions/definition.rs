//! A CustomResourceDefinition's names, approval and stored versions.

use kratchet_core::formats::{DNS_LABEL_FROM_LETTER, DNS_SUBDOMAIN};
use kratchet_core::url::Url;
use kratchet_core::{Alternative, Cluster, Cursor, Manifests, Subresource, Unique, Write, meta};
use kratchet_syntax::Value;

use super::{conversion, schema, versions};
use crate::Kind;
use crate::shared::webhook;

kratchet_core::rules! {
    /// A CRD has a scope, and versions with different names, of which one is the storage version.
    CRD = "crd";
    /// A CRD is named PLURAL.GROUP, its group has a dot, and its other names are DNS labels. Group, plural, scope and
    /// kind never change.
    NAMES = "crd-names";
    /// A version stays in `spec.versions` for as long as it is in `status.storedVersions`.
    STORED_VERSIONS = "crd-stored-versions";
    /// A CRD in a group under k8s.io or kubernetes.io has the annotation `api-approved.kubernetes.io`.
    APPROVAL = "crd-api-approval".forgive(OldViolates);
    /// `spec.preserveUnknownFields` is false, unless the stored CRD has it from before `v1`.
    PRESERVE_UNKNOWN = "crd-preserve-unknown-fields".forgive(Unchanged);
}

pub(super) static KIND: Kind = Kind::new("apiextensions.k8s.io/v1", "CustomResourceDefinition", &CRD, validate)
    .status(accepted_names)
    .defaults(defaults)
    .prepare(prepare)
    .allocate(establish)
    .alternatives(alternatives)
    .counts_generations();

fn defaults(crd: &mut Value, _: &Cluster) {
    let spec = crd.child("spec");
    let kind = spec.get("names").get("kind").str().to_owned();
    if !kind.is_empty() {
        spec.child("names").default("singular", kind.to_lowercase());
        spec.child("names").default("listKind", format!("{kind}List"));
    }
    spec.default("conversion", [("strategy", "None".into())]);
    if let Some(config) = spec.child("conversion").get_mut("webhook").and_then(|it| it.get_mut("clientConfig")) {
        webhook::client_config_defaults(config);
    }
    if crd.get("status").get("storedVersions").is_empty() {
        note_storage_version(crd);
    }
}

fn prepare(crd: &mut Value, write: Write) {
    if write.subresource != Subresource::Status {
        note_storage_version(crd);
    }
}

fn note_storage_version(crd: &mut Value) {
    let Some(version) = crd.get("spec").get("versions").items().iter().find(|it| it.get("storage").bool()) else {
        return;
    };
    let name = Value::from(version.get("name").str());
    if !crd.get("status").get("storedVersions").items().contains(&name) {
        crd.child("status").push("storedVersions", name);
    }
}

/// The server's own controllers do this right after a create.
fn establish(crd: &mut Value, _: &Cluster) {
    let names = crd.get("spec").get("names").clone();
    crd.child("status").set("acceptedNames", names);
    crd.child("status").push("conditions", [("type", "Established".into()), ("status", "True".into())]);
}

/// Any version of the old manifest may once have been the storage version.
fn alternatives(Manifests { stored, new, .. }: Manifests) -> Vec<Alternative> {
    fn names(crd: &Value) -> impl Iterator<Item = &str> {
        crd.get("spec").get("versions").items().iter().map(|version| version.get("name").str())
    }
    let kept: Unique<_> = names(new).collect();
    let dropped = names(stored).find(|name| !kept.contains(name));
    let condition = "a version that it drops is still in status.storedVersions";
    Vec::from_iter(dropped.map(|name| {
        Alternative::harsher(&["spec", "versions"], condition, move |crd| {
            crd.child("status").push("storedVersions", name)
        })
    }))
}

pub(super) fn was_established(crd: Cursor) -> bool {
    let conditions = crd.old_value().get("status").get("conditions").items();
    conditions
        .iter()
        .find(|it| it.get("type").str() == "Established")
        .is_some_and(|it| it.get("status").str() == "True")
}

fn validate(crd: Cursor) {
    let spec = crd.field("spec");
    if crd.is_create() {
        meta::metadata(crd.field("metadata"), &DNS_SUBDOMAIN);
    }
    crd.rule(&NAMES, identity);
    accepted_names(crd);
    spec.field("scope").required_one_of(&["Cluster", "Namespaced"]);
    versions::versions(spec);
    conversion::conversion(spec);
    crd.field("status").field("storedVersions").rule(&STORED_VERSIONS, |it| stored_versions(it, spec));
    approval(crd);
    let preserves = spec.field("preserveUnknownFields");
    if preserves.bool() {
        let message = "must be false; put x-kubernetes-preserve-unknown-fields in the schema instead";
        preserves.rule(&PRESERVE_UNKNOWN, |it| it.invalid(message));
        if schema::all_nodes(spec.value()).any(|node| node.has("default")) {
            preserves.invalid("must be false, since a schema has defaults");
        }
    }
}

fn identity(crd: Cursor) {
    let spec = crd.field("spec");
    let (group, spec_names) = (spec.field("group"), spec.field("names"));
    if group.required_as(&DNS_SUBDOMAIN) && !group.str().contains('.') {
        group.invalid("must have a dot, like example.com");
    }
    for name in ["plural", "singular", "kind", "listKind"] {
        spec_names.field(name).required();
    }
    names(spec_names);
    if crd.is_create() {
        let expected = format!("{}.{}", spec_names.field("plural").str(), group.str());
        for (_, name) in
            crd.field("metadata").set_fields(&["name", "generateName"]).filter(|(_, it)| it.str() != expected)
        {
            name.invalid(format_args!("must be {expected:?}: the plural, a dot and the group"));
        }
    }
    group.immutable();
    spec_names.field("plural").immutable();
    if was_established(crd) {
        spec.field("scope").immutable();
        spec_names.field("kind").immutable();
    }
}

fn accepted_names(crd: Cursor) {
    crd.field("status").field("acceptedNames").rule(&NAMES, names);
}

fn names(names: Cursor) {
    let aliases = names.field("shortNames").items().chain(names.field("categories").items());
    for name in names.set_fields(&["plural", "singular"]).map(|(_, name)| name).chain(aliases) {
        name.check(&DNS_LABEL_FROM_LETTER);
    }
    for (_, kind) in names.set_fields(&["kind", "listKind"]) {
        if !DNS_LABEL_FROM_LETTER.accepts(&kind.str().to_lowercase()) {
            kind.invalid(format_args!("must be, but for its case, {}", DNS_LABEL_FROM_LETTER.description));
        }
    }
    if names.has("kind") && names.field("kind").str() == names.field("listKind").str() {
        names.field("listKind").invalid("must differ from kind");
    }
}

fn stored_versions(stored: Cursor, spec: Cursor) {
    if stored.is_empty() {
        return stored.invalid("would be empty, since no version has `storage: true`");
    }
    let versions = spec.field("versions");
    let declared: Unique<_> = versions.items().map(|version| version.field("name").str()).collect();
    let kept: Unique<_> = stored.items().map(Cursor::str).collect();
    let mut named = Unique::new();
    let is_lost = |version: Cursor<'_>, is_first_of_name: bool| {
        version.field("storage").bool() && !(is_first_of_name && kept.contains(&version.field("name").str()))
    };
    if versions.items().any(|version| is_lost(version, named.insert(version.field("name").str()))) {
        stored.invalid("must have the storage version, and there can be only one of it and of its name");
    }
    for version in stored.items().filter(|version| !declared.contains(&version.str())) {
        versions.spelled_like(version).invalid(format_args!(
            "has {:?}, so spec.versions must keep that version; to drop it, first migrate the stored objects and take \
             it out of status.storedVersions",
            version.str()
        ));
    }
}

#[derive(PartialEq)]
enum Approval {
    Missing,
    Malformed,
    Stated,
}

fn approval(crd: Cursor) {
    let group = crd.field("spec").field("group").str();
    let is_under = |domain| group.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    if !is_under("k8s.io") && !is_under("kubernetes.io") {
        return;
    }
    let state = |text: &str| match Url::parse_request(text) {
        _ if text.is_empty() => Approval::Missing,
        _ if text.starts_with("unapproved") => Approval::Stated,
        Ok(url) if !url.scheme.is_empty() && !url.host.is_empty() => Approval::Stated,
        _ => Approval::Malformed,
    };
    let annotation = crd.field("metadata").field("annotations").key("api-approved.kubernetes.io");
    let (new, expected) = (state(annotation.str()), "the URL of the API's review, or start with \"unapproved\"");
    annotation.rule_forgiven_if(
        &APPROVAL,
        || state(annotation.old().str()) == new,
        |it| match new {
            Approval::Missing => it.missing(format_args!("is required in the group {group}; it must be {expected}")),
            Approval::Malformed => it.invalid(format_args!("must be {expected}")),
            Approval::Stated => {}
        },
    );
}
