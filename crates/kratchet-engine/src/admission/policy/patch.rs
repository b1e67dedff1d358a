//! What an object becomes by one mutation.

use kratchet_builtin::admissionregistration::Role;
use kratchet_core::apply::Ownership;
use kratchet_core::apply::server_side::{self, Scrutiny};
use kratchet_core::{Cluster, Finding, Layout, Merge, Run};
use kratchet_syntax::{Path, Trail, Value, ViewMut};

use super::json_patch;
use super::versions::{INCONVERTIBLE, Version};
use crate::admission::Attributes;

/// How far an item is sought in the list that it came from.
const NEARBY: usize = 8;

pub(super) struct Refusal {
    pub why: String,
    pub place: Option<Path>,
    /// The server takes it for an internal error, which `failurePolicy: Ignore` does not pass over.
    pub is_final: bool,
}

impl Refusal {
    pub fn new(why: impl ToString, place: Option<Path>) -> Self {
        Self { why: why.to_string(), place, is_final: false }
    }

    fn of(whose: &str, Finding { field, message, path, .. }: Finding) -> Self {
        Self::new(format_args!("{whose}, {field} {message}"), Some(path))
    }
}

/// The patch is for the object in `version`. The result is decoded, defaulted and in the request's version again.
pub(super) fn apply(
    role: Role,
    patch: &Value,
    object: &Value,
    version: Version<'_>,
    request: &Attributes<'_>,
) -> Result<Value, Refusal> {
    let (world, cluster) = (request.world, request.cluster());
    let model = version.model(&request.target.kind, world).unwrap_or(request.target.model);
    let live = request.serialize(&*version.convert(object, world).ok_or_else(|| Refusal::new(INCONVERTIBLE, None))?);
    let mut patched = match role {
        Role::JsonPatch => json_patch::apply(&live, patch)?,
        _ => merge(model.layout(), &live, patch, cluster)?,
    };
    let namespace = |object: &Value| object.get("metadata").get("namespace").str().to_owned();
    let is_other_kind =
        role == Role::JsonPatch && ["apiVersion", "kind"].iter().any(|it| patched.get(it) != live.get(it));
    if is_other_kind || ![String::new(), namespace(&live)].contains(&namespace(&patched)) {
        return Err(Refusal {
            is_final: true,
            ..Refusal::new("its patch changes the object's kind or namespace", None)
        });
    }
    patched.copy_field("kind", &live);
    patched.copy_field("apiVersion", object);
    patched.child("metadata").copy_field("namespace", live.get("metadata"));
    restore_positions(&mut patched, &live);

    if version != Version::of(request) && request.target.built_in.is_some() {
        let why =
            format_args!("it matches only as {}, and the server cannot convert a patched object back", version.name);
        return Err(Refusal::new(why, None));
    }

    // A custom resource is not read strictly again: what its schema lacks is dropped, and the rest is validated.
    let run = Run::new(cluster, live.get("apiVersion").str());
    request.target.model.decode(&mut patched, request.old, &run);
    if let Some(cause) = run.finish().causes.into_iter().next().filter(|_| request.target.built_in.is_some()) {
        return Err(Refusal { is_final: role == Role::JsonPatch, ..Refusal::of("after its patch", cause) });
    }
    request.redefault(&mut patched);
    Ok(patched)
}

/// As server-side apply, with no owners, so nothing is removed.
fn merge(layout: &dyn Layout, live: &Value, patch: &Value, cluster: &Cluster) -> Result<Value, Refusal> {
    let obstacle = |object| server_side::obstacles(layout, object, Scrutiny::KeysAndTypes, cluster).into_iter().next();
    if let Some(fault) = obstacle(patch) {
        return Err(Refusal { place: None, ..Refusal::of("in its patch", fault) });
    }
    check_members(layout, patch, &Trail::ROOT, true)?;
    if let Some(fault) = obstacle(live) {
        return Err(Refusal::of("its patch cannot be merged", fault));
    }
    Ok(server_side::merge(layout, live, &Ownership::of_manifest(Value::absent()), patch))
}

/// A patch has only declared fields, and replaces nothing as a whole. The server looks for that along fields and
/// items, but not in the values of maps.
fn check_members(layout: &dyn Layout, value: &Value, trail: &Trail<'_>, is_guarded: bool) -> Result<(), Refusal> {
    let refuse =
        |trail: &Trail<'_>, why| Err(Refusal::new(format_args!("its patch sets {}, {why}", trail.path()), None));
    if is_guarded && value.is_collection() && matches!(layout.merge(), Merge::AtomicList | Merge::AtomicMap) {
        return refuse(trail, "which is atomic, and so needs a JSONPatch");
    }
    for (name, member) in value.entries() {
        match layout.member(name) {
            Some(inner) => check_members(inner, member, &trail.field(name), is_guarded && !layout.is_entry(name))?,
            None if layout.allows(name) => {}
            None => return refuse(&trail.field(name), "which is no field of this kind"),
        }
    }
    let Some(inner) = layout.item() else { return Ok(()) };
    value
        .items()
        .iter()
        .enumerate()
        .try_for_each(|(index, it)| check_members(inner, it, &trail.index(index), is_guarded))
}

/// A merged node has lost its line. A merged item is found again by its name.
fn restore_positions(patched: &mut Value, live: &Value) {
    patched.position = patched.position.or(live.position);
    match patched.view_mut() {
        ViewMut::Map(map) => map.iter_mut().for_each(|(name, member)| restore_positions(member, live.get(name))),
        ViewMut::List(items) => {
            let mut rest = live.items();
            for item in items {
                let is_origin =
                    |it: &Value| it.position == item.position || (it.has("name") && it.get("name") == item.get("name"));
                let Some(index) = rest.iter().take(NEARBY).position(is_origin) else { continue };
                restore_positions(item, &rest[index]);
                rest = &rest[index + 1..];
            }
        }
        _ => {}
    }
}
