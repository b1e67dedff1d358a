//! Follows a path through a schema and through an object.

use std::sync::LazyLock;

use kratchet_crd::Schema;
use kratchet_syntax::{Segment, Value};

use super::samples;

/// The part of `metadata` that a CRD can constrain.
static METADATA: LazyLock<Schema> = LazyLock::new(|| {
    let properties = Value::from([("name", Value::from([("type", "string".into())]))]);
    let required = vec![Value::from("name")];
    let source = Value::from([("type", "object".into()), ("properties", properties), ("required", required.into())]);
    let mut schema = Schema::of_resource(&source);
    schema.is_resource = false;
    schema
});

pub(super) fn below<'a>(schema: &'a Schema, segment: &Segment) -> Option<&'a Schema> {
    match segment.name() {
        None => schema.items.as_deref(),
        Some("metadata") if schema.is_resource => {
            schema.properties.get("metadata").filter(|it| !it.properties.is_empty()).or(Some(&METADATA))
        }
        Some(name) => schema.child(name),
    }
}

/// The node that describes the value at `path`.
pub fn schema_at<'a>(root: &'a Schema, path: &[Segment]) -> Option<&'a Schema> {
    path.iter().try_fold(root, below)
}

/// Sets or removes the value at `path`. Missing parents are made with what their schemas require.
pub fn put(root: &Schema, object: &mut Value, path: &[Segment], value: Option<Value>) {
    put_below(Some(root), object, path, value);
}

fn put_below(schema: Option<&Schema>, parent: &mut Value, path: &[Segment], value: Option<Value>) {
    let Some((segment, rest)) = path.split_first() else {
        *parent = value.unwrap_or_else(Value::null);
        return;
    };
    let schema = schema.and_then(|schema| below(schema, segment));
    let fresh = |count| schema.map_or_else(|| vec![Value::empty_map(); count], |schema| samples(schema, count));
    let is_removal = rest.is_empty() && value.is_none();
    let child = match segment {
        Segment::Field(name) | Segment::Key(name) => {
            if is_removal {
                parent.remove(name);
                return;
            }
            if parent.get(name).is_null() {
                parent.set(name, if rest.is_empty() { None } else { fresh(1).pop() }.unwrap_or_else(Value::null));
            }
            parent.get_mut(name)
        }
        Segment::Index(index) => {
            let Some(items) = parent.as_list_mut() else { return };
            if is_removal {
                items.drain(items.len().min(*index)..items.len().min(index + 1));
                return;
            }
            if *index >= items.len() {
                items.extend(fresh(index + 1).into_iter().skip(items.len()));
            }
            items.get_mut(*index)
        }
    };
    if let Some(child) = child {
        put_below(schema, child, rest, value);
    }
}
