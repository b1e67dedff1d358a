//! The tree of an `openAPIV3Schema`.

mod cel;
mod field_path;
mod parse;
mod properties;

use std::sync::{Arc, OnceLock};

pub use field_path::FieldPathError;
use kratchet_core::{Format, ValueType};
use kratchet_pattern::Pattern;
use kratchet_syntax::{Text, Value};
pub use properties::Properties;

use crate::{CelRule, JsonKeywords};

/// A node of a schema. A keyword of the wrong type reads as missing.
pub struct Schema {
    /// `type`.
    pub kind: Option<Type>,
    pub is_int_or_string: bool,
    pub is_nullable: bool,
    pub format: Text,
    pub default: Option<Value>,
    /// `enum`.
    pub choices: Vec<Value>,

    pub minimum: Option<Bound>,
    pub maximum: Option<Bound>,
    pub multiple_of: Option<f64>,

    pub length: Bounds,
    pub pattern: Option<Arc<LazyPattern>>,

    pub items: Option<Box<Schema>>,
    pub item_count: Bounds,
    pub list_type: ListType,

    pub properties: Properties,
    pub additional: Additional,
    pub required: Vec<Text>,
    pub property_count: Bounds,
    pub is_atomic_map: bool,
    pub preserves_unknown_fields: bool,
    /// `x-kubernetes-embedded-resource`.
    pub is_embedded: bool,
    /// The root or an embedded resource: it has `apiVersion`, `kind` and `metadata` without declaring them.
    pub is_resource: bool,

    pub all_of: Vec<Schema>,
    pub any_of: Vec<Schema>,
    pub one_of: Vec<Schema>,
    pub not: Option<Box<Schema>>,

    pub rules: Vec<CelRule>,
    /// Only in a node that was read from a JSON Schema.
    pub json: Option<Box<JsonKeywords>>,

    pub(crate) string_format: Option<&'static Format>,
    /// The indices of the properties that have a default.
    pub(crate) defaulted: Vec<usize>,
    pub(crate) holds: Holds,
    /// One for each era of cost estimates.
    cel: [OnceLock<kratchet_cel::Schema>; 3],
}

/// What a node or one below it has, so that a pass can leave out the rest of an object.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Holds {
    /// Not counting the node's own.
    pub defaults: bool,
    pub unique_lists: bool,
    pub embedded: bool,
    /// Only those that the server runs.
    pub rules: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Array,
    Boolean,
    Integer,
    Number,
    Object,
    String,
}

/// `minimum` or `maximum`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    pub limit: f64,
    pub is_exclusive: bool,
}

/// The least and the most characters, items or properties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub min: Option<i64>,
    pub max: Option<i64>,
}

/// `x-kubernetes-list-type`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ListType {
    Atomic,
    Set,
    /// With `x-kubernetes-list-map-keys`.
    Map(Vec<Text>),
}

/// `additionalProperties`.
pub enum Additional {
    Unset,
    Flag(bool),
    Values(Box<Schema>),
}

/// A `pattern`, shared by the nodes of one schema that have it.
#[derive(Debug)]
pub struct LazyPattern {
    source: Box<str>,
    compiled: OnceLock<Result<Pattern, kratchet_pattern::Error>>,
}

impl LazyPattern {
    pub fn as_str(&self) -> &str {
        &self.source
    }

    pub fn compiled(&self) -> Result<&Pattern, &kratchet_pattern::Error> {
        self.compiled.get_or_init(|| Pattern::new(&self.source)).as_ref()
    }
}

impl Type {
    pub const ALL: [Self; 6] = [Self::Array, Self::Boolean, Self::Integer, Self::Number, Self::Object, Self::String];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Array => "array",
            Self::Boolean => "boolean",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Object => "object",
            Self::String => "string",
        }
    }
}

impl Schema {
    /// The schema of a map's values.
    pub fn values(&self) -> Option<&Self> {
        if let Additional::Values(values) = &self.additional { Some(values) } else { None }
    }

    /// The schema of a property, or of a map's entry.
    #[inline]
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.properties.get(name).or_else(|| self.values())
    }

    /// The nodes right below this one, without those of `allOf`, `anyOf`, `oneOf` and `not`.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.properties.values().chain(self.values()).chain(self.items.as_deref())
    }

    /// Whether a member of this name is one that the server itself defines here.
    #[inline]
    pub fn is_implicit(&self, name: &str) -> bool {
        self.is_resource && matches!(name, "apiVersion" | "kind" | "metadata")
    }

    /// What a value must be, as a message says it.
    pub(crate) fn expectation(&self) -> &'static str {
        match self.kind {
            _ if self.is_int_or_string => "a whole number or a string",
            Some(Type::Array) => "a list",
            Some(Type::Boolean) => "true or false",
            Some(Type::Integer) => "a whole number",
            Some(Type::Number) => "a number",
            Some(Type::Object) => "an object",
            Some(Type::String) | None => "a string",
        }
    }

    pub(crate) fn value_type(&self) -> ValueType {
        match self.kind {
            _ if self.is_int_or_string => ValueType::IntegerOrString,
            Some(Type::Array) => ValueType::List,
            Some(Type::Boolean) => ValueType::Boolean,
            Some(Type::Integer) => ValueType::Integer,
            Some(Type::Number) => ValueType::Number,
            Some(Type::Object) => ValueType::Object,
            Some(Type::String) | None => ValueType::String,
        }
    }
}
