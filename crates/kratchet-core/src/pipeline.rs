//! The one path that every write takes: decode, default, mutate, prepare, rules.

use std::cell::RefCell;
use std::ops::ControlFlow;

use crate::formats::PATH_SEGMENT;
use crate::{Cluster, Cursor, Layout, Model, Outcome, RuleRef, Run, Subresource, Write, meta};
use kratchet_syntax::{Text, Value};

/// What stands in for the values that the server would draw at random or read off its clock.
pub const UID: &str = "00000000-0000-4000-8000-000000000000";
pub const CREATED: &str = "2000-01-01T00:00:00Z";
pub const NAME_SUFFIX: &str = "x7k2p";

/// Admission's turn. It gets the decoded and defaulted object in the version of the request, and breaks to refuse it.
pub type Mutation<'a> = &'a mut dyn FnMut(&mut Value) -> ControlFlow<()>;

/// How an object reaches the rules. The default is the body of a request to a server without admission.
#[derive(Default)]
pub struct Arrival<'a> {
    /// The object is what a server-side apply has merged.
    pub is_applied: bool,
    pub mutation: Option<Mutation<'a>>,
}

/// Judges a POST (no old object) or a PUT. The old object is in hub form, as [`load`] and [`create`] return it.
///
/// Leaves the new object as the rules saw it: decoded, defaulted, mutated, prepared and in hub form.
pub fn judge(model: &dyn Model, new: &mut Value, write: Write<'_>, arrival: Arrival<'_>) -> Outcome {
    let Arrival { is_applied, mutation } = arrival;
    let api_version = Text::from(new.get("apiVersion").str());
    let broken_by = |old| broken_rules(&|it| model.validate(it), old, model.hub_layout(), &api_version, write);
    let probe = || write.old.map(broken_by).unwrap_or_default();
    let mut run = Run::new(write.cluster, &api_version);
    (run.subresource, run.hides_values) = (write.subresource, model.hides_values());
    run.is_applied = is_applied;
    run.probe = Some(&probe);

    model.decode(new, write.old, &run);
    meta::drop_repeated_owners(new, &run);
    if write.subresource == Subresource::Status && !is_applied {
        meta::same_object(run.cursor(new, write.old, None).field("metadata").field("uid"));
    }
    model.default(new, write.cluster);
    place_in_namespace(model, new.child("metadata"));
    let is_passed_on = run.cause_count() == 0 && mutation.is_none_or(|mutate| mutate(new).is_continue());
    prepare(model, new, write);
    if is_passed_on {
        validate(model, run.cursor(new, write.old, model.hub_layout()));
    }
    run.finish()
}

/// Only the rules, for an object that all stages before them would leave as it is. No rule is forgiven for what the old
/// object breaks.
pub fn validate_prepared(model: &dyn Model, object: &Value, write: Write<'_>) -> Outcome {
    let mut run = Run::new(write.cluster, object.get("apiVersion").str());
    (run.subresource, run.hides_values) = (write.subresource, model.hides_values());
    validate(model, run.cursor(object, write.old, model.hub_layout()));
    run.finish()
}

/// Runs the rules of a validating webhook, with their policies.
///
/// A finding's `field` is its real path, or the ancestor of it that the server would name.
pub fn review(new: &Value, write: Write<'_>, hides_values: bool, rules: &dyn Fn(Cursor<'_>)) -> Outcome {
    let api_version = new.get("apiVersion").str();
    let probe = || write.old.map(|old| broken_rules(rules, old, None, api_version, write)).unwrap_or_default();
    let mut run = Run::new(write.cluster, api_version);
    (run.subresource, run.hides_values) = (write.subresource, hides_values);
    run.probe = Some(&probe);
    rules(run.cursor(new, write.old, None));
    let mut outcome = run.finish();
    for finding in outcome.lists_mut().into_iter().flatten() {
        let path = finding.path.to_string();
        let is_ancestor = path.strip_prefix(&finding.field).is_some_and(|rest| rest.starts_with(['.', '[']));
        if !is_ancestor {
            finding.field = path;
        }
    }
    outcome
}

fn prepare(model: &dyn Model, object: &mut Value, write: Write<'_>) {
    model.convert_to_hub(object, write.cluster);
    let metadata = object.child("metadata");
    match write.old {
        None => begin_metadata(metadata),
        Some(old) => carry_metadata(metadata, old.get("metadata")),
    }
    model.prepare(object, write);
}

fn validate(model: &dyn Model, object: Cursor<'_>) {
    model.validate(object);
    if object.run().skips_shared_checks.get() {
        return;
    }
    // After the kind's own rules the server checks what all kinds share; on a create only if those passed.
    if object.is_update() || object.is_clean() {
        meta::metadata(object.field("metadata"), &PATH_SEGMENT);
    }
    if object.is_update() {
        meta::metadata_update(object.field("metadata"));
    }
}

/// The rules that an object breaks when it is judged on its own.
fn broken_rules(
    rules: &dyn Fn(Cursor<'_>),
    object: &Value,
    layout: Option<&dyn Layout>,
    api_version: &str,
    write: Write<'_>,
) -> Vec<RuleRef> {
    let mut run = Run::new(write.cluster, api_version);
    (run.subresource, run.broken_rules) = (write.subresource, Some(RefCell::default()));
    rules(run.cursor(object, None, layout));
    run.broken_rules.map(RefCell::into_inner).unwrap_or_default()
}

fn place_in_namespace(model: &dyn Model, metadata: &mut Value) {
    if !model.is_namespaced() {
        metadata.remove("namespace");
    } else if metadata.get("namespace").is_empty() {
        metadata.set("namespace", "default");
    }
}

fn begin_metadata(metadata: &mut Value) {
    const LONGEST_PREFIX: usize = 58;
    for name in ["deletionTimestamp", "deletionGracePeriodSeconds", "managedFields"] {
        metadata.remove(name);
    }
    metadata.set("uid", UID);
    metadata.set("creationTimestamp", CREATED);
    let prefix = metadata.get("generateName");
    if metadata.get("name").is_empty() && !prefix.is_empty() {
        let start = &prefix.str()[..prefix.str().floor_char_boundary(LONGEST_PREFIX)];
        let mut name = Value::from(format!("{start}{NAME_SUFFIX}"));
        name.position = prefix.position;
        metadata.set("name", name);
    }
}

fn carry_metadata(metadata: &mut Value, old: &Value) {
    for name in ["generation", "creationTimestamp", "resourceVersion"] {
        metadata.copy_field(name, old);
    }
    if old.has("deletionTimestamp") {
        metadata.copy_field("deletionTimestamp", old);
    }
    for name in ["uid", "deletionGracePeriodSeconds"] {
        if !metadata.has(name) {
            metadata.copy_field(name, old);
        }
    }
}

/// A stored object in hub form, as the server reads it from its database. Nothing is judged.
pub fn load(model: &dyn Model, stored: Value, cluster: &Cluster) -> Value {
    load_and_check(model, stored, cluster).0
}

/// Like [`load`], and tells whether all its fields are known and have their types.
pub fn load_and_check(model: &dyn Model, mut stored: Value, cluster: &Cluster) -> (Value, bool) {
    stored.detach();
    load_detached(model, stored, cluster)
}

fn decode_stored(model: &dyn Model, stored: &mut Value, cluster: &Cluster) -> bool {
    let mut run = Run::new(cluster, "");
    run.is_stored = true;
    model.decode(stored, None, &run);
    run.cause_count() == 0
}

fn load_detached(model: &dyn Model, mut stored: Value, cluster: &Cluster) -> (Value, bool) {
    let is_well_typed = decode_stored(model, &mut stored, cluster);
    model.default(&mut stored, cluster);
    model.convert_to_hub(&mut stored, cluster);
    place_in_namespace(model, stored.child("metadata"));
    (stored, is_well_typed)
}

/// Like [`load`], for a custom resource that is stored in another version. Only that version's defaults apply.
pub fn load_converted(model: &dyn Model, storage: &dyn Model, mut stored: Value, cluster: &Cluster) -> Value {
    stored.detach();
    storage.default(&mut stored, cluster);
    decode_stored(model, &mut stored, cluster);
    place_in_namespace(model, stored.child("metadata"));
    stored
}

/// What the server would hold, in hub form, had it created this manifest, and the verdict on that create.
pub fn create(model: &dyn Model, mut manifest: Value, cluster: &Cluster) -> (Value, Outcome) {
    manifest.detach();
    let write = Write { cluster, old: None, subresource: Subresource::None };
    let outcome = judge(model, &mut manifest, write, Arrival::default());
    model.allocate(&mut manifest, cluster);
    manifest.child("metadata").set("resourceVersion", "1");
    model.convert_from_hub(&mut manifest, cluster);
    (load_detached(model, manifest, cluster).0, outcome)
}
