//! A decoded object as Go would write it out again.

use kratchet_catalog::{Node, Resource, Shape, Struct};
use kratchet_core::Release;
use kratchet_syntax::{Value, ViewMut};

/// Decoding unsets every zero value, and some of them are written all the same. A custom resource stays as it is.
pub(crate) fn serialized(object: &Value, release: Release) -> Value {
    let mut object = object.clone();
    if let Some(resource) = Resource::find(object.get("apiVersion").str(), object.get("kind").str()) {
        fill(&resource.root, &mut object, release);
    }
    object
}

fn fill(node: &Node, value: &mut Value, release: Release) {
    match (node.shape, value.view_mut()) {
        (Shape::Struct(shape), ViewMut::Map(_)) => fill_struct(shape, value, release),
        (Shape::List(item), ViewMut::List(items)) => items.iter_mut().for_each(|it| fill(item, it, release)),
        (Shape::Map(values), ViewMut::Map(map)) => map.iter_mut().for_each(|(_, it)| fill(values, it, release)),
        _ => {}
    }
}

fn fill_struct(shape: &Struct, value: &mut Value, release: Release) {
    for field in shape.fields.iter().filter(|field| field.releases.contains(release)) {
        if !field.is_pointer && matches!(field.node.shape, Shape::Struct(_)) {
            value.default(field.name, Value::empty_map());
        }
        if let Some(child) = value.get_mut(field.name) {
            fill(&field.node, child, release);
        }
    }
}
