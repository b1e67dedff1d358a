//! What a fault asks for: values that may meet it, and the fields that it is about.

use std::ops::Bound;

use kratchet_cel::{Environment, Schema, Type};
use kratchet_core::{Expected, Finding, Fix, Release};
use kratchet_syntax::Value;

/// The value that the fault's own fix writes.
pub(super) fn fixed(fault: &Finding) -> Option<Value> {
    match fault.fix.as_deref()? {
        Fix::Replace(value) => Some(value.clone()),
        Fix::Octal(number) => Some((*number).into()),
        Fix::RenameKey(_) | Fix::Quote | Fix::Unquote => None,
    }
}

/// The choices, the ends of a range, or the literals of an expression.
pub(super) fn values(fault: &Finding) -> Vec<Value> {
    let end = |bound: &Bound<Value>| match bound {
        Bound::Included(value) | Bound::Excluded(value) => Some(value.clone()),
        Bound::Unbounded => None,
    };
    match fault.expected.as_deref() {
        Some(Expected::Choices(choices)) => choices.iter().filter(|it| it.as_str() != Some("")).cloned().collect(),
        Some(Expected::Range(least, most)) => [least, most].into_iter().filter_map(end).collect(),
        Some(Expected::Expression(source)) => literals(source),
        _ => Vec::new(),
    }
}

/// The words of the expression that failed, among them the names of fields.
pub(super) fn names(fault: &Finding) -> Vec<&str> {
    let Some(Expected::Expression(source)) = fault.expected.as_deref() else { return Vec::new() };
    source.split(|it: char| !it.is_alphanumeric() && it != '_').collect()
}

fn literals(source: &str) -> Vec<Value> {
    let untyped = |environment: Environment, name| environment.variable(name, Schema::of(Type::Dyn));
    let environment = ["self", "oldSelf"].into_iter().fold(Environment::for_stored(Release::NEWEST), untyped);
    let mut literals = environment.compile(source).map(|program| program.literals()).unwrap_or_default();
    literals.retain(|literal| literal.as_str() != Some(""));
    literals
}
