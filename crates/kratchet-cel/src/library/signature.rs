//! The notation of signatures: `(int, int) int` for a function, `string.(int) string` for a method, `;` between them.
//!
//! `A` and `B` stand for any type. A signature with `T` is repeated for each ordered type, one with `N` for each type
//! that can be summed.

use std::sync::Arc;

use super::Function;
use crate::types::{Opaque, Type};

const ORDERED: [&str; 8] = ["int", "uint", "double", "bool", "duration", "timestamp", "string", "bytes"];
const SUMMABLE: [&str; 4] = ["int", "uint", "double", "duration"];

pub(crate) struct Overload {
    pub function: &'static Function,
    pub is_method: bool,
    /// The target of a method is the first.
    pub parameters: Vec<Type>,
    pub result: Type,
    /// How many type parameters it has.
    pub generics: u32,
}

impl Overload {
    pub fn describe(&self, name: &str) -> String {
        let types: Vec<_> = self.parameters.iter().map(Type::to_string).collect();
        match types.split_first() {
            Some((target, rest)) if self.is_method => format!("{target}.{name}({})", rest.join(", ")),
            _ => format!("{name}({})", types.join(", ")),
        }
    }
}

/// A malformed signature gives `None`, which a test rules out.
pub(super) fn read(function: &'static Function) -> Vec<Option<Overload>> {
    let mut overloads = Vec::new();
    for text in function.signatures.split(';') {
        let variants: &[&str] = match text {
            _ if text.contains('T') => &ORDERED,
            _ if text.contains('N') => &SUMMABLE,
            _ => &[""],
        };
        overloads.extend(variants.iter().map(|variant| overload(function, &text.replace(['T', 'N'], variant))));
    }
    overloads
}

/// The words stand in prefix order, so the punctuation only helps the reader.
fn overload(function: &'static Function, text: &str) -> Option<Overload> {
    let mut words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).peekable();
    let mut parameters = Vec::new();
    while words.peek().is_some() {
        parameters.push(next_type(&mut words)?);
    }
    let (result, generics) = (parameters.pop()?, u32::from(text.contains('A')) + u32::from(text.contains('B')));
    Some(Overload { function, is_method: text.contains('.'), parameters, result, generics })
}

fn next_type<'t>(words: &mut impl Iterator<Item = &'t str>) -> Option<Type> {
    Some(match words.next()? {
        "A" => Type::Parameter(0),
        "B" => Type::Parameter(1),
        "dyn" => Type::Dyn,
        "bool" => Type::Bool,
        "int" => Type::Int,
        "uint" => Type::Uint,
        "double" => Type::Double,
        "string" => Type::String,
        "bytes" => Type::Bytes,
        "duration" => Type::Duration,
        "timestamp" => Type::Timestamp,
        "list" => Type::list(next_type(words)?),
        "map" => Type::map(next_type(words)?, next_type(words)?),
        "optional" => Type::optional(next_type(words)?),
        "type" => Type::Meta(Arc::new(next_type(words)?)),
        "url" => Type::Opaque(Opaque::Url),
        "quantity" => Type::Opaque(Opaque::Quantity),
        "ip" => Type::Opaque(Opaque::Ip),
        "cidr" => Type::Opaque(Opaque::Cidr),
        "format" => Type::Opaque(Opaque::Format),
        "semver" => Type::Opaque(Opaque::Semver),
        "authorizer" => Type::Opaque(Opaque::Authorizer),
        "path" => Type::Opaque(Opaque::PathCheck),
        "group" => Type::Opaque(Opaque::GroupCheck),
        "resource" => Type::Opaque(Opaque::ResourceCheck),
        "decision" => Type::Opaque(Opaque::Decision),
        _ => return None,
    })
}
