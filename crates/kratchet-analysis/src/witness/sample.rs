//! The plainest values of a node: only what its keywords ask for.

use kratchet_crd::{ListType, Schema, Type};
use kratchet_syntax::{Text, Value};

use super::{seems_to_fit, strings};

/// A value with more nodes than this would hardly fit into a request.
const LARGEST: usize = 50_000;

/// A small value that is likely to pass the node's keywords.
pub fn sample(schema: &Schema) -> Value {
    samples(schema, 1).pop().unwrap_or_else(Value::null)
}

/// `count` small values, which differ from each other as far as they can.
pub fn samples(schema: &Schema, count: usize) -> Vec<Value> {
    column(schema, count, &[], LARGEST)
}

/// A list of `count` items, which differ in their keys.
pub(crate) fn sized_list(schema: &Schema, count: usize) -> Value {
    list(schema, count, LARGEST)
}

/// An object with its required fields, and others until it has `count`.
pub(crate) fn sized_map(schema: &Schema, count: usize) -> Value {
    let mut object = sample(schema);
    fill(schema, &mut object, count, LARGEST);
    object
}

fn least(bound: Option<i64>) -> usize {
    bound.and_then(|bound| usize::try_from(bound).ok()).unwrap_or(0)
}

/// `room` bounds the product of nested counts.
fn column(schema: &Schema, count: usize, keys: &[Text], room: usize) -> Vec<Value> {
    let room = room / count.max(1);
    let different = match schema.kind {
        _ if !schema.choices.is_empty() => choices(schema),
        Some(Type::Object) => return objects(schema, count, keys, room),
        Some(Type::Array) => vec![list(schema, least(schema.item_count.min), room)],
        Some(Type::Boolean) => vec![true.into(), false.into()],
        Some(Type::Integer | Type::Number) => numbers(schema, count),
        None if schema.is_int_or_string => numbers(schema, count),
        None if !schema.properties.is_empty() || schema.is_embedded => return objects(schema, count, keys, room),
        Some(Type::String) | None => strings::distinct(schema, count).into_iter().map(Value::from).collect(),
    };
    // A default is the value that the CRD's rules most likely accept.
    let default = schema.default.iter().filter(|default| default.as_list().is_none());
    let others = different.iter().filter(|value| Some(*value) != schema.default.as_ref());
    default.chain(others).chain(different.iter().cycle()).take(count).cloned().collect()
}

fn choices(schema: &Schema) -> Vec<Value> {
    let mut choices = schema.choices.clone();
    choices.sort_by_key(|choice| (choice.is_null() || !seems_to_fit(schema, choice), choice.as_str() == Some("")));
    choices
}

/// From 1 or the bound nearest to it, upwards and then downwards.
fn numbers(schema: &Schema, count: usize) -> Vec<Value> {
    let (low, high) = (schema.minimum.map(|it| it.limit), schema.maximum.map(|it| it.limit));
    let step = schema.multiple_of.filter(|step| *step > 0.0).unwrap_or(1.0);
    let start = (1f64.min(high.unwrap_or(1.0)).max(low.unwrap_or(f64::MIN)) / step).floor().max(f64::MIN);
    let start = if start == 0.0 && high.is_none_or(|high| high >= step) { 1.0 } else { start };
    let reach = count as i64 + 1;
    let steps = (0..=reach).chain((-reach..0).rev()).map(|offset| (start + offset as f64) * step);
    let between = low.zip(high).map(|(low, high)| low.midpoint(high));
    let fitting = steps.chain(between).map(Value::from).filter(|number| seems_to_fit(schema, number));
    let found: Vec<_> = fitting.take(count).collect();
    if found.is_empty() { vec![0.into()] } else { found }
}

fn list(schema: &Schema, count: usize, room: usize) -> Value {
    let keys = if let ListType::Map(keys) = &schema.list_type { &keys[..] } else { &[] };
    let count = count.min(room);
    match schema.items.as_deref() {
        _ if count == 0 => Vec::new().into(),
        Some(items) => column(items, count, keys, room).into(),
        None => (0..count as i64).map(Value::from).collect::<Vec<_>>().into(),
    }
}

fn objects(schema: &Schema, count: usize, keys: &[Text], room: usize) -> Vec<Value> {
    let mut objects = vec![Value::empty_map(); count];
    let parts = schema.all_of.iter().chain(schema.one_of.first()).chain(schema.any_of.first());
    for name in keys.iter().chain(&schema.required).chain(parts.flat_map(|part| &part.required)) {
        let values = match schema.child(name) {
            _ if objects.first().is_none_or(|first| first.has(name)) => continue,
            // Another choice often needs other fields beside it.
            Some(child) if !child.choices.is_empty() && !keys.contains(name) => vec![sample(child); count],
            Some(child) => column(child, count, &[], room.saturating_mul(count)),
            None => vec!["a".into(); count],
        };
        objects.iter_mut().zip(values).for_each(|(object, value)| object.set(name, value));
    }
    for object in &mut objects {
        if schema.is_embedded {
            object.set("apiVersion", "example.com/v1");
            object.set("kind", "Example");
        }
        fill(schema, object, least(schema.property_count.min), room);
    }
    objects
}

fn fill(schema: &Schema, object: &mut Value, count: usize, room: usize) {
    let count = count.min(room);
    for (name, child) in schema.properties.iter() {
        if object.len() >= count {
            return;
        }
        if !object.has(name) && !schema.is_implicit(name) {
            object.set(name, column(child, 1, &[], room).pop().unwrap_or_else(Value::null));
        }
    }
    let missing = count.saturating_sub(object.len());
    if missing > 0 && (schema.values().is_some() || schema.preserves_unknown_fields) {
        let values = schema.values().map_or_else(|| vec!["a".into(); missing], |it| column(it, missing, &[], room));
        let added = values.into_iter().enumerate().map(|(index, value)| (Text::from(format!("key{index}")), value));
        let present = object.entries().map(|(name, value)| (Text::from(name), value.clone()));
        *object = present.chain(added).collect::<kratchet_syntax::Map>().into();
    }
}
