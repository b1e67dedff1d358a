//! Go types as `encoding/json` sees them.

mod fields;
mod resolve;
mod roots;
#[cfg(test)]
mod tests;
mod usual;

use std::path::PathBuf;
use std::sync::Arc;

pub use roots::{Reader, RootError};

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Bool,
    Int {
        least: i64,
        most: i64,
    },
    Float32,
    Float64,
    String,
    Bytes,
    /// An empty interface.
    Any,
    Pointer(Box<Type>),
    Slice(Box<Type>),
    Map(Box<Type>),
    Struct(StructId),
    Codec(Codec),
    /// Nothing is known of how it is written.
    Unknown(Arc<str>),
}

/// The usual types that marshal themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Duration,
    IntOrString,
    MicroTime,
    Quantity,
    /// `runtime.RawExtension` and `apiextensions.JSON`: structs around raw JSON.
    Raw,
    RawMessage,
    Time,
    /// `time.Time`.
    StandardTime,
}

/// An index into [`Structs`], since types can be recursive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StructId(usize);

#[derive(Default)]
pub struct Structs(Vec<Struct>);

#[derive(Clone, Default)]
pub struct Struct {
    /// Those that are encoded, with the fields of embedded structs in their place.
    pub fields: Vec<Field>,
    /// Why there may be more fields than these.
    pub unknown_part: Option<Arc<str>>,
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub json_name: String,
    pub kind: Type,
    /// The type as it is written.
    pub spelling: String,
    pub omits_empty: bool,
    pub omits_zero: bool,
    /// The embedded pointers that it lies behind, outermost first. It is not written while one of them is nil.
    pub behind: Vec<String>,
    /// None in the types that kratchet brings along.
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: PathBuf,
    pub line: usize,
}

impl std::ops::Index<StructId> for Structs {
    type Output = Struct;

    fn index(&self, id: StructId) -> &Struct {
        &self.0[id.0]
    }
}

impl Type {
    pub fn without_pointers(&self) -> &Self {
        if let Self::Pointer(target) = self { target.without_pointers() } else { self }
    }
}
