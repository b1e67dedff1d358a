//! The values of a node that are most likely to matter: at its bounds, and around the literals of its rules.

use indexmap::IndexSet;
use kratchet_core::Release;
use kratchet_crd::{Bounds, Schema, Type};
use kratchet_syntax::{Text, Value, View};
use rustc_hash::FxBuildHasher;

use super::{Hints, lengths, sample, samples, sized_list, sized_map, strings};

/// Values that are likely to pass the node's keywords, the plainest first.
///
/// They hold the default, each choice, Go's zero value, both ends of each range, and what the node's rules name.
pub fn candidates(schema: &Schema, release: Release) -> Vec<Value> {
    let mut hints = Hints::of_node(schema, release);
    let counts = [schema.length, schema.item_count, schema.property_count].into_iter().flat_map(|it| [it.min, it.max]);
    counts.flatten().filter(|count| *count <= 4096).for_each(|count| hints.add_literal(count.into()));
    candidates_with(schema, &hints, Value::absent())
}

/// `current` is the value that is to be replaced, if there is one.
pub(crate) fn candidates_with(schema: &Schema, hints: &Hints, current: &Value) -> Vec<Value> {
    let mut found: IndexSet<Value, FxBuildHasher> = IndexSet::from_iter([sample(schema)]);
    let takes = |kind| takes(schema, kind);
    if schema.choices.is_empty() {
        found.extend(hints.literals.iter().cloned());
        if takes(Type::String) {
            found.extend(texts(schema, hints, current.str()).into_iter().map(Value::from));
        }
        if takes(Type::Integer) {
            found.extend(numbers(schema, hints));
        }
        if takes(Type::Array) {
            found.extend(sizes(hints, [0, 1, 2]).map(|count| sized_list(schema, count)));
        }
        if takes(Type::Object) {
            let is_open = schema.values().is_some() || schema.property_count != Bounds::default();
            found.extend(sizes(hints, [0, 1, 2]).filter(|_| is_open).map(|count| sized_map(schema, count)));
            found.insert(Value::empty_map());
        }
        found.extend([true.into(), false.into()]);
    }
    found.extend(schema.choices.iter().chain(&schema.default).cloned().chain([Value::null()]));
    found.into_iter().filter(|value| value != current && seems_to_fit(schema, value)).collect()
}

fn takes(schema: &Schema, kind: Type) -> bool {
    match schema.kind {
        _ if schema.is_int_or_string => matches!(kind, Type::Integer | Type::String),
        Some(own) => own == kind || (own, kind) == (Type::Number, Type::Integer),
        None => true,
    }
}

/// A quick look at a node's own keywords, which spares the engine hopeless guesses. It decides nothing.
pub(crate) fn seems_to_fit(schema: &Schema, value: &Value) -> bool {
    let is_within =
        |bounds: Bounds| (bounds.min.unwrap_or(0)..=bounds.max.unwrap_or(i64::MAX)).contains(&(value.len() as i64));
    let is_in_range = |number: f64| {
        schema.minimum.is_none_or(|it| number > it.limit || (number == it.limit && !it.is_exclusive))
            && schema.maximum.is_none_or(|it| number < it.limit || (number == it.limit && !it.is_exclusive))
    };
    let has_shape = match value.view() {
        View::Null => schema.is_nullable,
        View::Bool(_) => takes(schema, Type::Boolean),
        View::Int(number) => takes(schema, Type::Integer) && is_in_range(number as f64),
        View::Float(number) => takes(schema, Type::Number) && number.is_finite() && is_in_range(number),
        View::Str(text) => takes(schema, Type::String) && strings::fits(schema, text),
        View::List(_) => takes(schema, Type::Array) && is_within(schema.item_count),
        View::Map(_) => {
            let is_given = |name: &Text| value.has(name) || schema.child(name).is_some_and(|it| it.default.is_some());
            takes(schema, Type::Object) && is_within(schema.property_count) && schema.required.iter().all(is_given)
        }
    };
    has_shape && (schema.choices.is_empty() || schema.choices.contains(value))
}

/// The usual counts, and those at and next to each whole literal.
fn sizes<const N: usize>(hints: &Hints, usual: [usize; N]) -> impl Iterator<Item = usize> {
    let literals = hints.literals.iter().filter_map(|literal| usize::try_from(literal.as_int()?).ok());
    let near = literals.flat_map(|count| [count, count + 1, count.saturating_sub(1)]);
    usual
        .into_iter()
        .chain(near)
        .filter(|count| *count <= strings::LONGEST)
        .collect::<IndexSet<_, FxBuildHasher>>()
        .into_iter()
}

fn numbers(schema: &Schema, hints: &Hints) -> Vec<Value> {
    let bounds = [schema.minimum, schema.maximum].into_iter().flatten().map(|bound| bound.limit);
    let step = schema.multiple_of.filter(|step| *step > 0.0);
    let near = |number: f64| {
        let multiples =
            step.into_iter().flat_map(move |step| [-1.0, 0.0, 1.0].map(|it| ((number / step).round() + it) * step));
        [0.0, 1.0, -1.0, 0.5, -0.5].map(|offset| number + offset).into_iter().chain(multiples)
    };
    let marks = hints.literals.iter().filter_map(Value::as_float).chain([0.0]).chain(bounds);
    marks.flat_map(near).map(Value::from).chain(samples(schema, 3)).collect()
}

fn texts(schema: &Schema, hints: &Hints, current: &str) -> Vec<Text> {
    let mut texts = hints.around_patterns(Some(schema));
    texts.push(Text::default());
    texts.extend(strings::distinct(schema, 2));
    let stem = if current.is_empty() { strings::shortest(schema) } else { current.into() };
    for literal in hints.literals.iter().filter_map(Value::as_str).filter(|literal| !literal.is_empty()) {
        let joined = [format!("{stem}{literal}"), format!("{literal}{stem}"), format!("{stem}{literal}{stem}")];
        texts.extend(joined.map(Text::from));
    }
    if hints.names("size") || !hints.names("self") {
        let fitting = sizes(hints, []).filter(|length| lengths(schema).contains(length));
        texts.extend(fitting.filter_map(|length| strings::within(schema, length..=length)));
    }
    texts.extend(["A", "-", "a b"].map(Text::from));
    texts
}
