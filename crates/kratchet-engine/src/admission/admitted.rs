//! The object that the server returns for a write.

use kratchet_core::apply::client_side::LAST_APPLIED;
use kratchet_syntax::Value;

use super::{Attributes, addresses};

pub(super) const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";

/// What is drawn at random is made up, or left out where a made-up value could be taken for real.
pub(super) fn object(mut object: Value, request: &Attributes<'_>) -> Value {
    // The answer is read back from storage, which fills in the defaults of what the steps added.
    request.redefault(&mut object);
    if request.writes("", "Service") {
        addresses::forget_made_up(object.child("spec"));
    }
    if request.writes("batch", "Job") {
        request.target.model.allocate(&mut object, request.cluster());
    }
    let mut object = request.serialize(&object);
    if request.target.model.hides_values() {
        hide_values(&mut object);
    }
    object
}

/// An update that changes what is asked for is a new generation.
pub(super) fn count_generation(object: &mut Value, request: &Attributes<'_>) {
    if request.writes("apps", "DaemonSet") {
        count_template_generation(object, request.old);
    }
    let Some(old) = request.old else { return };
    let has_status = request.target.model.has_status(request.cluster());
    let is_intent = |name: &str| name != "metadata" && !(has_status && name == "status");
    let differs =
        object.entries().chain(old.entries()).any(|(name, _)| is_intent(name) && object.get(name) != old.get(name));
    let (metadata, old_metadata) = (object.child("metadata"), old.get("metadata"));
    // A Deployment hands its annotations on to its ReplicaSets.
    let hands_on =
        request.writes("apps", "Deployment") && metadata.get("annotations") != old_metadata.get("annotations");
    if let Some(generation) = old_metadata.get("generation").if_set().filter(|_| differs || hands_on) {
        metadata.set("generation", generation.int().saturating_add(1));
    }
}

/// A DaemonSet also counts the changes of its template, in an annotation.
fn count_template_generation(set: &mut Value, old: Option<&Value>) {
    let counted = old.unwrap_or(set).get("metadata").get("annotations").get(TEMPLATE_GENERATION);
    let is_changed = old.is_some_and(|old| old.get("spec").get("template") != set.get("spec").get("template"));
    let count = counted.str().parse::<i64>().unwrap_or(1).max(1).saturating_add(is_changed.into());
    set.child("metadata").child("annotations").set(TEMPLATE_GENERATION, count.to_string());
}

fn hide_values(secret: &mut Value) {
    for field in ["data", "stringData"] {
        let entries = secret.get_mut(field).and_then(Value::as_map_mut).into_iter().flat_map(|map| map.iter_mut());
        entries.for_each(|(_, value)| *value = Value::null());
    }
    if let Some(annotations) = secret.child("metadata").get_mut("annotations") {
        annotations.remove(LAST_APPLIED);
    }
}
