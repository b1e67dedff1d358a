//! What CEL knows of a variable: its type, how large it can be, and how its lists compare.

use std::sync::Arc;

use kratchet_syntax::Text;
use rustc_hash::FxHashMap;

use super::{Object, Type};
use crate::escape::escape;

/// The largest request that the server takes. It bounds whatever has no bound of its own.
const REQUEST_BYTES: u64 = 3 * 1024 * 1024;
/// What is left of a request inside a pair of quotes or brackets.
const CONTENT_BYTES: u64 = REQUEST_BYTES - 2;

/// A node of an OpenAPI schema, built from the leaves up. Clones are cheap and are the same type.
///
/// At the root of a resource and in an embedded one, the caller adds `apiVersion`, `kind` and a `metadata` with
/// `name` and `generateName`.
#[derive(Clone, Debug)]
pub struct Schema(Arc<Node>);

#[derive(Clone, Debug)]
struct Node {
    shape: Shape,
    /// The most bytes, items or entries.
    max_size: u64,
    /// The keyword that would lower `max_size`, if the schema lacks it.
    missing_bound: Option<&'static str>,
    /// The first minor release that heeds the bound in `max_size`. Earlier ones assume a string that fills a request.
    heeded_since: u8,
    /// The fewest bytes of JSON.
    min_bytes: u64,
    is_nullable: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Untyped,
    /// A type with nothing more known about it.
    Plain(Type),
    /// What a policy reads: Go's own maps and lists, which no schema wraps.
    Json {
        /// The evaluator notes which part of it was read last.
        is_followed: bool,
    },
    IntOrString,
    Date,
    List(Schema, ListType),
    Map {
        keys: Schema,
        values: Schema,
    },
    Object(Properties),
}

#[derive(Clone, Debug)]
pub(crate) struct Properties {
    pub by_name: FxHashMap<Text, Schema>,
    /// The names of the properties whose spelling in expressions is another, by that spelling.
    pub escaped: FxHashMap<Text, Text>,
}

impl Properties {
    /// The JSON name and the schema of the property that is spelled so, escaped or not.
    pub fn get(&self, spelling: &str) -> Option<(&str, &Schema)> {
        let name = self.escaped.get(spelling).map_or(spelling, Text::as_str);
        self.by_name.get_key_value(name).map(|(name, schema)| (name.as_str(), schema))
    }
}

/// `x-kubernetes-list-type`. Sets and maps are equal in any order, and `+` merges them.
#[derive(Clone, Debug, Default)]
pub enum ListType {
    #[default]
    Atomic,
    Set,
    /// With `x-kubernetes-list-map-keys`.
    Map(Vec<Text>),
}

/// A property of an object.
#[derive(Clone, Debug)]
pub struct Field {
    name: Text,
    schema: Schema,
    is_required: bool,
}

impl Field {
    /// `name` is as it stands in JSON, not escaped.
    pub fn new(name: &str, schema: Schema) -> Self {
        Self { name: name.into(), schema, is_required: false }
    }

    /// For a property that is required *and has no default*: it makes the object larger, so fewer fit in a list.
    pub fn required(self, is_required: bool) -> Self {
        Self { is_required, ..self }
    }
}

impl Schema {
    fn new(shape: Shape, max_size: u64, min_bytes: u64) -> Self {
        Self(Arc::new(Node { shape, max_size, missing_bound: None, heeded_since: 0, min_bytes, is_nullable: false }))
    }

    fn bounded(shape: Shape, min_bytes: u64, bound: Option<u64>, keyword: &'static str, fallback: u64) -> Self {
        Self::new(shape, bound.unwrap_or(fallback), min_bytes)
            .edit(|node| node.missing_bound = bound.is_none().then_some(keyword))
    }

    fn edit(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// Any type, with a size of 0: `Bool`, `Int` and `Double` of a schema, and the variables of policies.
    pub fn of(plain: Type) -> Self {
        let min_bytes = if plain == Type::Bool { 4 } else { 1 };
        Self::new(Shape::Plain(plain), 0, min_bytes)
    }

    /// A node without `type`, or a list without `items`. Expressions cannot name it, nor a list or map of it.
    pub fn untyped() -> Self {
        Self::new(Shape::Untyped, 0, 0)
    }

    pub(crate) fn json(is_followed: bool) -> Self {
        Self::new(Shape::Json { is_followed }, 0, 1)
    }

    /// `longest_enum` is the length in bytes of the longest value, if there is an `enum`.
    pub fn string(format: &str, max_length: Option<i64>, longest_enum: Option<usize>) -> Self {
        let text = |plain, bound| Self::bounded(Shape::Plain(plain), 2, bound, "maxLength", CONTENT_BYTES);
        match format {
            "byte" => text(Type::Bytes, max_length.map(at_least_zero)),
            "duration" => Self::new(Shape::Plain(Type::Duration), 32, 3),
            "date" => Self::new(Shape::Date, 12, 12),
            "date-time" => Self::new(Shape::Plain(Type::Timestamp), 32, 21),
            _ if max_length.is_some() => text(Type::String, max_length.map(most_bytes)),
            _ => text(Type::String, longest_enum.map(|length| length as u64)).edit(|node| node.heeded_since = 29),
        }
    }

    /// `x-kubernetes-int-or-string`.
    pub fn int_or_string(max_length: Option<i64>) -> Self {
        Self::bounded(Shape::IntOrString, 1, max_length.map(most_bytes), "maxLength", CONTENT_BYTES)
            .edit(|node| node.heeded_since = 34)
    }

    pub fn list(items: Self, max_items: Option<i64>, list_type: ListType) -> Self {
        let fitting = CONTENT_BYTES / (items.0.min_bytes + 1);
        Self::bounded(Shape::List(items, list_type), 2, max_items.map(at_least_zero), "maxItems", fitting)
    }

    /// An object with a schema in `additionalProperties`.
    pub fn map(values: Self, max_properties: Option<i64>) -> Self {
        Self::map_with_keys(Self::of(Type::String), values, max_properties)
    }

    /// A map whose keys have a size, which no CRD can state.
    pub fn map_with_keys(keys: Self, values: Self, max_properties: Option<i64>) -> Self {
        let fitting = CONTENT_BYTES / (values.0.min_bytes + 6);
        Self::bounded(Shape::Map { keys, values }, 2, max_properties.map(at_least_zero), "maxProperties", fitting)
    }

    /// Takes all properties, also untyped ones and those whose names cannot be escaped.
    pub fn object(fields: impl IntoIterator<Item = Field>) -> Self {
        let mut properties = Properties { by_name: FxHashMap::default(), escaped: FxHashMap::default() };
        let mut min_bytes = 2;
        for Field { name, schema, is_required } in fields {
            if is_required && schema.is_typed() {
                min_bytes += name.len() as u64 + schema.0.min_bytes + 4;
            }
            if let Some(escaped) = escape(&name).filter(|escaped| *escaped != name) {
                properties.escaped.insert(escaped.into(), name.clone());
            }
            properties.by_name.insert(name, schema);
        }
        Self::new(Shape::Object(properties), 0, min_bytes)
    }

    /// For an object that the server declares by hand, whose names stand as they are, as in `request.namespace`.
    pub fn unescaped(self) -> Self {
        self.edit(|node| {
            if let Shape::Object(properties) = &mut node.shape {
                properties.escaped.clear();
            }
        })
    }

    /// `nullable`.
    pub fn nullable(self, is_nullable: bool) -> Self {
        self.edit(|node| node.is_nullable = is_nullable)
    }

    /// Sets the size that estimates assume, as it is.
    pub fn with_max_size(self, max_size: u64) -> Self {
        self.edit(|node| (node.max_size, node.missing_bound, node.heeded_since) = (max_size, None, 0))
    }

    /// Whether expressions can name a value of this schema. The server refuses rules on one that is not.
    pub fn is_typed(&self) -> bool {
        match self.shape() {
            Shape::Untyped => false,
            Shape::List(inner, _) | Shape::Map { values: inner, .. } => inner.is_typed(),
            _ => true,
        }
    }

    /// How many such values fit in a request: how often a rule may run under a list or map with no bound.
    pub fn max_cardinality(&self) -> u64 {
        REQUEST_BYTES / (self.0.min_bytes + 1)
    }

    pub fn to_type(&self) -> Type {
        match self.shape() {
            Shape::Untyped | Shape::Json { .. } | Shape::IntOrString => Type::Dyn,
            Shape::Plain(plain) => plain.clone(),
            Shape::Date => Type::Timestamp,
            Shape::List(items, _) => Type::list(items.to_type()),
            Shape::Map { keys, values } => Type::map(keys.to_type(), values.to_type()),
            Shape::Object(_) => Type::Object(Object::Declared(self.clone())),
        }
    }

    pub(crate) fn properties(&self) -> Option<&Properties> {
        if let Shape::Object(properties) = self.shape() { Some(properties) } else { None }
    }

    /// Of the items of a list or the values of a map. Under a dynamic type everything is dynamic.
    pub(crate) fn element(&self) -> &Self {
        match self.shape() {
            Shape::List(inner, _) | Shape::Map { values: inner, .. } => inner,
            _ => self,
        }
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.0.shape
    }

    pub(crate) fn max_size(&self, server: u8) -> u64 {
        if server < self.0.heeded_since { CONTENT_BYTES } else { self.0.max_size }
    }

    pub(crate) fn missing_bound(&self, server: u8) -> Option<&'static str> {
        self.0.missing_bound.filter(|_| server >= self.0.heeded_since || !matches!(self.shape(), Shape::IntOrString))
    }

    pub(crate) fn is_json(&self) -> bool {
        matches!(self.shape(), Shape::Json { .. })
    }

    pub(crate) fn is_nullable(&self) -> bool {
        self.0.is_nullable
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

fn at_least_zero(bound: i64) -> u64 {
    u64::try_from(bound).unwrap_or(0)
}

/// A character takes up to four bytes.
fn most_bytes(characters: i64) -> u64 {
    at_least_zero(characters).saturating_mul(4)
}
