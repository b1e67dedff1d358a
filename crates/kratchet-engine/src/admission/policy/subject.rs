//! A request as policies see it: `object`, `oldObject`, `request` and `namespaceObject`.

use std::borrow::Cow;

use kratchet_core::Subresource;
use kratchet_syntax::Value;

use super::definition::Needs;
use super::made_up;
use super::versions::Version;
use crate::admission::Attributes;
use crate::context::{Entry, NAMESPACE};

/// It is serialized once for all policies that match in one version. What none of them reads is null.
pub(super) struct Subject<'a> {
    pub object: Value,
    pub old: Value,
    pub request: Value,
    /// It is owned if it stands in for one that was not seen.
    pub namespace: Cow<'a, Value>,
}

struct Serialized(Value);

impl<'a> Subject<'a> {
    /// `None` if the object cannot be converted.
    pub fn of(object: &Value, request: &Attributes<'a>, version: Version<'_>, needs: Needs) -> Option<Self> {
        let serialize = |object| {
            let mut serialized = match request.subresource {
                Subresource::Scale => request.serialize(object),
                _ => request.serialize(&*version.convert(object, request.world)?),
            };
            made_up::add_stand_ins(&mut serialized, request);
            Some(serialized)
        };
        let old = request.old.filter(|_| needs.old).map_or(Some(Value::null()), serialize)?;
        let namespace = match request.namespace {
            name if name.is_empty() || !needs.namespace => Cow::Borrowed(Value::absent()),
            name => match request.context().get(NAMESPACE, "", name).found() {
                Some(entry) => Cow::Borrowed(serialized_entry(entry, request)),
                None => Cow::Owned(made_up::namespace(name)),
            },
        };
        let described = if needs.request { describe(object, request, version) } else { Value::null() };
        Some(Self { object: serialize(object)?, old, request: described, namespace })
    }
}

pub(super) fn serialized_entry<'a>(entry: &'a Entry, request: &Attributes<'_>) -> &'a Value {
    &entry.memo.get_or_make(|| Serialized(request.serialize(&entry.object))).0
}

pub(super) fn subresource_name(request: &Attributes<'_>) -> &'static str {
    match request.subresource {
        Subresource::Status => "status",
        Subresource::Scale => "scale",
        _ => "",
    }
}

/// To the server, a Namespace is in itself.
pub(super) fn namespace_of<'v>(object: &'v Value, request: &Attributes<'v>) -> &'v str {
    let is_namespace = (request.target.group.as_str(), request.target.kind.as_str()) == NAMESPACE;
    if is_namespace { object.get("metadata").get("name").str() } else { request.namespace }
}

/// The variable `request`.
fn describe(object: &Value, request: &Attributes<'_>, version: Version<'_>) -> Value {
    let triple = |version: Version<'_>, key, name: &str| {
        Value::from([("group", version.group.into()), ("version", version.name.into()), (key, name.into())])
    };
    let sent = Version::parse(object.get("apiVersion").str());
    let seen = if request.subresource == Subresource::Scale { sent } else { version };
    let (kind, resource) = (object.get("kind").str(), request.resource());
    let groups = request.user.iter().flat_map(|user| &user.groups).map(|group| group.as_str().into());
    let user = [
        ("username", request.user.map_or("", |user| &user.name).into()),
        ("groups", Vec::from_iter(groups).into()),
        ("uid", Value::null()),
        ("extra", Value::null()),
    ];
    let mut described = Value::from([
        ("kind", triple(seen, "kind", kind)),
        ("resource", triple(version, "resource", resource)),
        ("requestKind", triple(sent, "kind", kind)),
        ("requestResource", triple(Version::of(request), "resource", resource)),
        ("operation", if request.is_create() { "CREATE" } else { "UPDATE" }.into()),
        ("userInfo", user.into()),
        ("dryRun", false.into()),
        ("options", Value::empty_map()),
    ]);
    let unless_empty = [
        ("name", object.get("metadata").get("name").str()),
        ("namespace", namespace_of(object, request)),
        ("subResource", subresource_name(request)),
        ("requestSubResource", subresource_name(request)),
    ];
    unless_empty.into_iter().filter(|(_, text)| !text.is_empty()).for_each(|(key, text)| described.set(key, text));
    described
}
