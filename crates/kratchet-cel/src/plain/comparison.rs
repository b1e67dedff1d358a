//! Finds the comparisons that a schema changes: it makes sets and keyed lists equal in any order, and times in any
//! spelling.

use super::{NeedsSchema, Writer, Written, is_converted, is_parsed};
use crate::program::Program;
use crate::session::Variables;
use crate::syntax::{Call, Expr, Kind, Literal};
use crate::types::{ListType, Object, Schema, Shape, Type};

/// The functions that compare the items of their lists.
const SEARCHES: [&str; 8] =
    ["in", "indexOf", "lastIndexOf", "distinct", "includes", "sets.contains", "sets.equivalent", "sets.intersects"];

impl Writer<'_> {
    /// Whether the call compares two lists in any order. An error if plain JSON cannot do what it does.
    pub(super) fn ignores_order(&self, call: &Call) -> Written<bool> {
        let may_be_unordered = |expr: &Expr| may_be_unordered(self.program, expr, self.variables);
        let is_null = |expr: &Expr| expr.literal() == Some(&Literal::Null);
        let refusal = Err(NeedsSchema::Comparison);
        match (call.name.as_str(), &call.arguments[..]) {
            ("==" | "!=", [left, right]) if is_null(left) || is_null(right) => Ok(false),
            ("==" | "!=", [left, _]) if has_object(&left.ty, &compares_otherwise) => refusal,
            ("==" | "!=", [left, right]) if may_be_unordered(left) => {
                let is_flat_list = |ty: &Type| matches!(ty, Type::List(item) if !has_list(item));
                let is_sure = schema_of(self.program, left).is_some();
                if is_sure && is_flat_list(&left.ty) && is_flat_list(&right.ty) { Ok(true) } else { refusal }
            }
            ("+", [left, _]) if may_be_unordered(left) => refusal,
            ("in", [_, holder]) if matches!(holder.ty, Type::Map(..)) => Ok(false),
            (name, arguments) if SEARCHES.contains(&name) => {
                let has_unordered_items = |it: &Expr| it.ty.parts().any(has_list) && may_be_unordered(it);
                let differs = |it: &Expr| has_object(&it.ty, &compares_otherwise) || has_unordered_items(it);
                if arguments.iter().any(differs) { refusal } else { Ok(false) }
            }
            ("dyn", [inner]) if has_object(&inner.ty, &is_read_otherwise) || may_be_unordered(inner) => {
                Err(NeedsSchema::HiddenType)
            }
            _ => Ok(false),
        }
    }
}

/// Whether its value may be, or hold outside any object, a set or a keyed list.
fn may_be_unordered(program: &Program, expr: &Expr, variables: &Variables) -> bool {
    if expr.is_constant || !has_list(&expr.ty) {
        return false;
    }
    if let Some(definition) = program.composed_name(expr).and_then(|name| variables.get(name)) {
        return may_be_unordered(definition, &definition.root, variables);
    }
    match (&expr.kind, schema_of(program, expr)) {
        (_, Some(schema)) => has_unordered(schema),
        (Kind::Loop(_) | Kind::List(_), _) if !expr.ty.parts().any(has_list) => false,
        // Its value comes from somewhere else in the expression.
        (Kind::Local(_), _) => {
            let mut is_found = false;
            program.root.walk(&mut |other| {
                let is_read = program.composed_name(other).is_some() || schema_of(program, other).is_some();
                is_found |= is_read && may_be_unordered(program, other, variables);
            });
            is_found
        }
        _ => {
            let mut is_found = false;
            expr.for_each_child(|child| is_found |= may_be_unordered(program, child, variables));
            is_found
        }
    }
}

/// Of an expression that only reads a part of the input.
fn schema_of<'a>(program: &'a Program, expr: &'a Expr) -> Option<&'a Schema> {
    match &expr.kind {
        _ if program.composed_name(expr).is_some() => None,
        Kind::Variable(index) => program.environment.variables.get(*index).map(|variable| &variable.schema),
        Kind::Select(operand, ..) => match expr.property.as_deref() {
            Some((_, schema)) => Some(schema),
            None => schema_of(program, operand).map(Schema::element),
        },
        Kind::Call(call) if expr.is_step() => schema_of(program, call.arguments.first()?).map(Schema::element),
        Kind::Call(call) if call.name == "value" => schema_of(program, call.arguments.first()?),
        _ => None,
    }
}

fn has_list(ty: &Type) -> bool {
    matches!(ty, Type::List(_)) || ty.parts().any(has_list)
}

fn has_object(ty: &Type, test: &dyn Fn(&Schema) -> bool) -> bool {
    match ty {
        Type::Object(Object::Declared(schema)) => test(schema),
        _ => ty.parts().any(|part| has_object(part, test)),
    }
}

fn has_unordered(schema: &Schema) -> bool {
    match schema.shape() {
        Shape::List(_, ListType::Set | ListType::Map(_)) => true,
        Shape::List(inner, _) | Shape::Map { values: inner, .. } => has_unordered(inner),
        _ => false,
    }
}

fn compares_otherwise(schema: &Schema) -> bool {
    any_node(schema, &|node| has_unordered(node) || is_parsed(node.shape()))
}

fn is_read_otherwise(schema: &Schema) -> bool {
    let has_escapes = |node: &Schema| node.properties().is_some_and(|properties| !properties.escaped.is_empty());
    any_node(schema, &|node| has_unordered(node) || is_converted(node) || node.is_nullable() || has_escapes(node))
}

fn any_node(schema: &Schema, test: &dyn Fn(&Schema) -> bool) -> bool {
    test(schema)
        || match schema.shape() {
            Shape::List(inner, _) | Shape::Map { values: inner, .. } => any_node(inner, test),
            Shape::Object(properties) => properties.by_name.values().any(|property| any_node(property, test)),
            _ => false,
        }
}
