//! Values at run time. They borrow from the input, the program or an arena, so they are copied freely.

mod collections;
mod compare;
mod focus;
mod keyed;
mod quantity;
mod run;
mod time;
mod unknown;
pub(crate) mod url;

use std::net::IpAddr;
use std::sync::LazyLock;

pub(crate) use collections::{Key, List, Map, property};
pub(crate) use compare::{all, compare, compare_versions, equal, is_same};
pub(crate) use focus::Focus;
pub(crate) use keyed::concatenate;
use kratchet_core::Format;
use kratchet_core::openapi_formats::{parse_bytes, parse_duration};
use kratchet_syntax::{Value, View};
pub(crate) use quantity::Amount;
pub(crate) use run::{Fault, Outcome, Run};
pub(crate) use time::Time;
pub use unknown::{Knowledge, Unknown};

use crate::types::{Opaque, Schema, Shape, Type};

pub(crate) static PLAIN_JSON: LazyLock<Schema> = LazyLock::new(|| Schema::of(Type::Dyn));

pub(crate) struct NamedFormat {
    pub name: &'static str,
    pub format: &'static Format,
    /// The length of the pattern that the server charges for.
    pub pattern_length: u64,
}

// With a narrow tag, copies start at odd offsets and stall.
#[repr(u64)]
#[derive(Clone, Copy)]
pub(crate) enum Val<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    Str(&'a str),
    Bytes(&'a [u8]),
    /// In nanoseconds.
    Duration(i64),
    Timestamp(Time),
    List(List<'a>),
    Map(Map<'a>),
    Optional(Option<&'a Val<'a>>),
    TypeName(&'static str),
    /// Input that the schema gives no type. It can only be compared.
    Untyped(&'a Value),
    Url(&'a str),
    Quantity(&'a Amount),
    Ip(IpAddr),
    Cidr(IpAddr, u8),
    Format(&'static NamedFormat),
    Semver(&'a str),
    /// `Object{…}` or `JSONPatch{…}`: the name of its type, and its fields.
    Constructed(&'a (&'a str, Map<'a>)),
    /// The authorizer of a user who may do anything, or any of its checks and decisions.
    Permit,
}

impl<'a> Val<'a> {
    /// A piece of the input, as its schema makes it appear.
    #[inline]
    pub fn of_input(run: &Run<'a>, value: &'a Value, schema: &'a Schema) -> Outcome<'a> {
        if let Shape::Json { is_followed } = schema.shape() {
            return run.read(value, *is_followed).map(|()| Self::of_json(value, schema));
        }
        Self::of_plain_input(value, schema).map_or_else(|| Self::converted(run, value, schema), Ok)
    }

    /// For input that has the type of its schema, and needs no conversion.
    #[inline(always)]
    pub fn of_plain_input(value: &'a Value, schema: &'a Schema) -> Option<Self> {
        use Shape::{IntOrString, Plain};
        Some(match (value.view(), schema.shape()) {
            (View::Str(text), Plain(Type::String) | IntOrString) => Self::Str(text),
            (View::Int(number), Plain(Type::Int) | IntOrString) => Self::Int(number),
            (View::Bool(flag), Plain(Type::Bool)) => Self::Bool(flag),
            (View::Map(map), Shape::Object(_) | Shape::Map { .. }) => Self::Map(Map::Input(map, schema)),
            (View::List(_), Shape::List(..)) => Self::List(List::Input(value, schema)),
            _ => return None,
        })
    }

    fn converted(run: &Run<'a>, value: &'a Value, schema: &'a Schema) -> Outcome<'a> {
        use Shape::Plain;
        run.work(value.str().len())?;
        let converted = match (value.view(), schema.shape()) {
            (View::Null, _) if schema.is_nullable() => Some(Self::Null),
            (_, Plain(Type::Dyn | Type::Any | Type::List(_) | Type::Map(..))) => Some(Self::of_json(value, schema)),
            (_, Shape::Untyped) => Some(Self::Untyped(value)),
            (_, Plain(Type::Double)) => value.as_float().map(Self::Double),
            (View::Str(text), Plain(Type::Duration)) => parse_duration(text).map(Self::Duration),
            (View::Str(text), Plain(Type::Timestamp)) => Time::of_date_time(text).map(Self::Timestamp),
            (View::Str(text), Shape::Date) => Time::parse(&[text, "T00:00:00Z"].concat()).map(Self::Timestamp),
            (View::Str(text), Plain(Type::Bytes)) => {
                parse_bytes(text).map(|bytes| run.keep_slice(&bytes)).transpose()?.map(Self::Bytes)
            }
            _ => None,
        };
        converted.ok_or_else(|| run.fail(format_args!("{} cannot be read as {}", value.type_name(), schema.to_type())))
    }

    fn of_json(value: &'a Value, schema: &'a Schema) -> Self {
        match value.view() {
            View::Null => Self::Null,
            View::Bool(it) => Self::Bool(it),
            View::Int(it) => Self::Int(it),
            View::Float(it) => Self::Double(it),
            View::Str(it) => Self::Str(it),
            View::List(_) => Self::List(List::Input(value, schema)),
            View::Map(map) => Self::Map(Map::Input(map, schema)),
        }
    }

    pub fn as_bool(self) -> Outcome<'a, bool> {
        if let Self::Bool(flag) = self { Ok(flag) } else { Err(Fault::NoOverload("a condition is not a bool")) }
    }

    /// Characters, bytes, items or entries; 1 for what has none. Costs grow with it.
    #[inline]
    pub fn size(self) -> u64 {
        (match self {
            Self::Str(text) if text.is_ascii() => text.len(),
            Self::Str(text) => text.chars().count(),
            Self::Bytes(bytes) => bytes.len(),
            Self::List(list) => list.len(),
            Self::Map(map) => map.len(),
            Self::Ip(IpAddr::V4(_)) => 4,
            Self::Ip(IpAddr::V6(_)) => 16,
            Self::Cidr(_, length) => usize::from(length.div_ceil(8)),
            _ => 1,
        }) as u64
    }

    pub fn type_name(self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::Str(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Timestamp(_) => "google.protobuf.Timestamp",
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::TypeName(_) => "type",
            Self::Untyped(_) => "unknown",
            Self::Url(_) => Opaque::Url.name(),
            Self::Quantity(_) => Opaque::Quantity.name(),
            Self::Ip(_) => Opaque::Ip.name(),
            Self::Cidr(..) => Opaque::Cidr.name(),
            Self::Format(_) => Opaque::Format.name(),
            Self::Semver(_) => Opaque::Semver.name(),
            Self::Constructed(_) => "object",
            Self::Permit => Opaque::Authorizer.name(),
        }
    }
}
