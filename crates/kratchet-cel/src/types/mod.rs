//! The types that the checker knows.

mod schema;

use std::fmt;
use std::sync::Arc;

pub use schema::{Field, ListType, Schema};
pub(crate) use schema::{Properties, Shape};

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Known only when the expression runs.
    Dyn,
    /// Like `Dyn`, but under another name: the attributes of a device have it.
    Any,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    List(Arc<Type>),
    Map(Arc<Type>, Arc<Type>),
    Optional(Arc<Type>),
    /// The type of a type, such as that of the expression `int`.
    Meta(Arc<Type>),
    Object(Object),
    Opaque(Opaque),
    /// A type that the checker has yet to infer. No result has it.
    Parameter(u32),
}

impl Type {
    pub fn list(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    pub fn map(key: Self, value: Self) -> Self {
        Self::Map(Arc::new(key), Arc::new(value))
    }

    pub fn optional(value: Self) -> Self {
        Self::Optional(Arc::new(value))
    }

    pub(crate) fn is_dynamic(&self) -> bool {
        matches!(self, Self::Dyn | Self::Any)
    }

    pub(crate) fn inside_optional(&self) -> Option<&Self> {
        if let Self::Optional(inner) = self { Some(inner) } else { None }
    }

    /// The types that this one is made of.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Self> {
        let parts = match self {
            Self::List(inner) | Self::Optional(inner) | Self::Meta(inner) => [Some(inner), None],
            Self::Map(key, value) => [Some(key), Some(value)],
            _ => [None, None],
        };
        parts.into_iter().flatten().map(Arc::as_ref)
    }

    /// The same type with each parameter replaced.
    pub(crate) fn substitute(&self, replace: &impl Fn(u32) -> Self) -> Self {
        match self {
            Self::Parameter(parameter) => replace(*parameter),
            Self::List(item) => Self::list(item.substitute(replace)),
            Self::Map(key, value) => Self::map(key.substitute(replace), value.substitute(replace)),
            Self::Optional(inner) => Self::optional(inner.substitute(replace)),
            Self::Meta(inner) => Self::Meta(Arc::new(inner.substitute(replace))),
            other => other.clone(),
        }
    }

    /// `Object`, the result of an apply configuration.
    pub fn apply_configuration() -> Self {
        Self::Object(Object::Open("Object".into()))
    }

    /// `JSONPatch`, one operation of a patch.
    pub fn json_patch() -> Self {
        Self::Object(Object::JsonPatch)
    }
}

/// A type with fields.
#[derive(Clone, Debug)]
pub enum Object {
    /// Made by [`Schema::object`]. Two of them are different types even if their fields are alike.
    Declared(Schema),
    /// `Object` or `Object.spec.…` in a mutation: any field is allowed.
    Open(Arc<str>),
    JsonPatch,
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Declared(left), Self::Declared(right)) => left.is(right),
            (Self::Open(left), Self::Open(right)) => left == right,
            (Self::JsonPatch, Self::JsonPatch) => true,
            _ => false,
        }
    }
}

/// The types that Kubernetes' libraries add.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opaque {
    Url,
    Quantity,
    Ip,
    Cidr,
    Format,
    Semver,
    /// Of the variable `authorizer`.
    Authorizer,
    PathCheck,
    GroupCheck,
    /// Of the variable `authorizer.requestResource`.
    ResourceCheck,
    Decision,
}

impl Opaque {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Url => "kubernetes.URL",
            Self::Quantity => "kubernetes.Quantity",
            Self::Ip => "net.IP",
            Self::Cidr => "net.CIDR",
            Self::Format => "kubernetes.NamedFormat",
            Self::Semver => "kubernetes.Semver",
            Self::Authorizer => "kubernetes.authorization.Authorizer",
            Self::PathCheck => "kubernetes.authorization.PathCheck",
            Self::GroupCheck => "kubernetes.authorization.GroupCheck",
            Self::ResourceCheck => "kubernetes.authorization.ResourceCheck",
            Self::Decision => "kubernetes.authorization.Decision",
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Dyn | Self::Parameter(_) => "dyn",
            Self::Any => "any",
            Self::Null => "null",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Double => "double",
            Self::String => "string",
            Self::Bytes => "bytes",
            Self::Duration => "duration",
            Self::Timestamp => "timestamp",
            Self::List(item) => return write!(formatter, "list({item})"),
            Self::Map(key, value) => return write!(formatter, "map({key}, {value})"),
            Self::Optional(value) => return write!(formatter, "optional({value})"),
            Self::Meta(_) => "type",
            Self::Object(Object::Declared(_)) => "object",
            Self::Object(Object::Open(name)) => name,
            Self::Object(Object::JsonPatch) => "JSONPatch",
            Self::Opaque(opaque) => opaque.name(),
        })
    }
}
