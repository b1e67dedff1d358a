//! A decoded object as Go would write it out again.

use kratchet_catalog::{Field, Node, Resource, Shape, Struct};
use kratchet_core::{Release, Releases};
use kratchet_syntax::{Map, Value, View};

/// Later releases leave out a `creationTimestamp` that is not set.
const NULL_CREATION: Releases = Releases::until(33);

/// Decoding unsets every zero value, and some of them are written all the same. A custom resource stays as it is.
pub(crate) fn serialized(object: &Value, release: Release) -> Value {
    match Resource::find(object.get("apiVersion").str(), object.get("kind").str()) {
        Some(resource) => written(&resource.root, object, release),
        None => object.clone(),
    }
}

fn written(node: &Node, value: &Value, release: Release) -> Value {
    let content: Value = match (node.shape, value.view()) {
        (Shape::Struct(shape), View::Map(_)) => fields(shape, value, release).into(),
        (Shape::List(item), View::List(items)) => {
            items.iter().map(|it| written(item, it, release)).collect::<Vec<_>>().into()
        }
        (Shape::Map(values), View::Map(map)) => {
            Map::of_distinct(map.len(), map.iter().map(|(key, it)| (key, written(values, it, release)))).into()
        }
        _ => return value.clone(),
    };
    Value::new(content, value.position)
}

fn fields(shape: &Struct, value: &Value, release: Release) -> Map {
    let set = value.entries().map(|(name, member)| match shape.field(name, release) {
        Some(field) if member.is_collection() => (name, written(&field.node, member, release)),
        _ => (name, member.clone()),
    });
    let unset = shape.never_omitted().filter(|field| is_written_in(release, field) && !value.has(field.name));
    let zeros = unset.map(|field| (field.name, zero(field, value.get(field.name), release)));
    Map::of_distinct(value.len() + 2, set.chain(zeros))
}

fn is_written_in(release: Release, field: &Field) -> bool {
    let is_left_out = !field.is_always_written && field.name == "creationTimestamp" && !NULL_CREATION.contains(release);
    field.releases.contains(release) && !is_left_out
}

/// `given` tells an empty list or map from a nil one.
fn zero(field: &Field, given: &Value, release: Release) -> Value {
    let content = match field.node.shape {
        _ if field.is_pointer => Value::null(),
        Shape::String => "".into(),
        Shape::Bool => false.into(),
        Shape::Int32 | Shape::Int64 | Shape::Float | Shape::IntOrString => 0.into(),
        Shape::Quantity => "0".into(),
        Shape::Struct(shape) => fields(shape, given, release).into(),
        Shape::List(_) if given.is_collection() => Vec::new().into(),
        Shape::Map(_) if given.is_collection() => Value::empty_map(),
        _ => Value::null(),
    };
    Value::new(content, given.position)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn on(release: &str, object: serde_json::Value) -> serde_json::Value {
        serialized(&Value::from(&object), release.parse().unwrap()).to_json()
    }

    #[test]
    fn fields_without_omitempty_are_written_as_zero() {
        let autoscaler = on("1.34", json!({"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler"}));
        assert_eq!(autoscaler["status"], json!({"desiredReplicas": 0, "currentMetrics": null}));
        assert_eq!(autoscaler["spec"], json!({"scaleTargetRef": {"kind": "", "name": ""}, "maxReplicas": 0}));
    }

    #[test]
    fn a_template_has_a_null_creation_time_until_1_33() {
        let metadata =
            |release| on(release, json!({"apiVersion": "v1", "kind": "PodTemplate"}))["template"]["metadata"].take();
        assert_eq!((metadata("1.33"), metadata("1.34")), (json!({"creationTimestamp": null}), json!({})));
    }
}
