//! The descriptors of built-in types.

use kratchet_core::{Gate, Layout, ListKey, Merge, Patch, Release, Releases, Scalar};
use kratchet_syntax::is_same_name;

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    String,
    Bool,
    Int32,
    Int64,
    Float,
    /// Base64.
    Bytes,
    Quantity,
    IntOrString,
    Time,
    MicroTime,
    /// Any JSON. Where it is atomic, server-side apply takes only an object.
    Raw,
    Struct(&'static Struct),
    List(&'static Node),
    Map(&'static Node),
    /// The first for an object, and the second for all else.
    Either(&'static Node, &'static Node),
}

/// A shape with the way it merges.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub shape: Shape,
    pub topology: Topology,
    pub patch: Option<&'static Patch<'static>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    /// Objects merge by field, and lists are replaced.
    Usual,
    Atomic,
    Set,
    Keyed(&'static [(&'static str, KeyDefault)]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyDefault {
    None,
    Text(&'static str),
    Number(i64),
}

pub struct Struct {
    pub name: &'static str,
    pub is_atomic: bool,
    /// Ordered by name. A field whose shape changed between releases has an entry for each shape.
    pub fields: &'static [Field],
    /// For each [`initial`], the index of the first field that has it.
    starts: [u8; INITIALS],
    /// A bit for each field that Go writes even where it is zero.
    never_omitted: u64,
}

const INITIALS: usize = 32;

const fn initial(name: &str) -> usize {
    if let [first, ..] = name.as_bytes() { *first as usize % INITIALS } else { 0 }
}

#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub node: Node,
    /// Go tells its zero value from a missing one.
    pub is_pointer: bool,
    /// It has no `omitempty`. Structs, times and quantities that are no pointers are written even with one.
    pub is_always_written: bool,
    pub releases: Releases,
    /// The server drops the field while this gate is off.
    pub gate: Option<&'static Gate>,
}

impl Field {
    const fn is_never_omitted(&self) -> bool {
        use Shape::{IntOrString, MicroTime, Quantity, Raw, Struct, Time};
        let is_never_empty = matches!(self.node.shape, Struct(_) | Time | MicroTime | Quantity | IntOrString | Raw);
        self.is_always_written || (is_never_empty && !self.is_pointer)
    }
}

impl Node {
    pub const fn of(shape: Shape) -> Self {
        Self { shape, topology: Topology::Usual, patch: None }
    }
}

impl Struct {
    pub(crate) const fn new(name: &'static str, is_atomic: bool, fields: &'static [Field]) -> Self {
        let (mut starts, mut never_omitted, mut index) = ([fields.len() as u8; INITIALS], 0, fields.len());
        while index > 0 {
            index -= 1;
            starts[initial(fields[index].name)] = index as u8;
            never_omitted |= (fields[index].is_never_omitted() as u64) << index;
        }
        Self { name, is_atomic, fields, starts, never_omitted }
    }

    /// The fields of any release that Go writes even where they are zero.
    #[inline]
    pub fn never_omitted(&self) -> impl Iterator<Item = &'static Field> {
        let (fields, mut rest) = (self.fields, self.never_omitted);
        std::iter::from_fn(move || {
            let index = rest.trailing_zeros() as usize;
            rest &= rest.checked_sub(1)?;
            fields.get(index)
        })
    }

    /// The fields from the first on that may have this name.
    #[inline]
    fn candidates(&self, name: &str) -> std::slice::Iter<'static, Field> {
        self.fields.get(usize::from(self.starts[initial(name)])..).unwrap_or_default().iter()
    }

    #[inline(always)]
    pub fn field(&self, name: &str, release: Release) -> Option<&'static Field> {
        self.candidates(name).find(|field| is_same_name(field.name, name) && field.releases.contains(release))
    }

    /// The field as the newest release that has it declares it.
    pub fn field_in_any_release(&self, name: &str) -> Option<&'static Field> {
        let (mut candidates, is_namesake) = (self.candidates(name), |field: &&Field| is_same_name(field.name, name));
        let first = candidates.find(is_namesake)?;
        Some(candidates.take_while(is_namesake).last().unwrap_or(first))
    }
}

/// The name alone, since structs refer to each other in circles.
impl std::fmt::Debug for Struct {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name)
    }
}

impl Layout for Node {
    fn merge(&self) -> Merge<'_> {
        match (self.shape, self.topology) {
            (Shape::String | Shape::Bytes, _) => Merge::Scalar(Scalar::String),
            (Shape::Bool, _) => Merge::Scalar(Scalar::Boolean),
            (Shape::Int32 | Shape::Int64 | Shape::Float, _) => Merge::Scalar(Scalar::Number),
            (Shape::Quantity | Shape::IntOrString | Shape::Time | Shape::MicroTime, _) => Merge::Scalar(Scalar::Any),
            (Shape::Raw, Topology::Atomic) => Merge::AtomicMap,
            (Shape::Raw, _) => Merge::Opaque,
            (Shape::Either(..), _) => Merge::Untyped,
            (Shape::Struct(Struct { is_atomic: true, .. }), _) => Merge::AtomicMap,
            (Shape::Struct(_) | Shape::Map(_), Topology::Atomic) => Merge::AtomicMap,
            (Shape::Struct(_) | Shape::Map(_), _) => Merge::Fields,
            (Shape::List(_), Topology::Set) => Merge::Set,
            (Shape::List(_), Topology::Keyed(keys)) => Merge::Keyed(keys.iter().map(list_key).collect()),
            (Shape::List(_), _) => Merge::AtomicList,
        }
    }

    fn patch(&self) -> Patch<'_> {
        self.patch.copied().unwrap_or_default()
    }

    fn member(&self, name: &str) -> Option<&dyn Layout> {
        match self.shape {
            Shape::Struct(shape) => Some(&shape.field_in_any_release(name)?.node),
            Shape::Map(values) => Some(values),
            _ => None,
        }
    }

    fn may_merge_items(&self) -> bool {
        let is_plain = |node: &Node| matches!(node.shape, Shape::String | Shape::Bytes | Shape::Quantity);
        !matches!(self.shape, Shape::Map(inner) | Shape::List(inner) if is_plain(inner) && self.topology != Topology::Set)
    }

    fn is_entry(&self, _: &str) -> bool {
        !matches!(self.shape, Shape::Struct(_))
    }

    fn item(&self) -> Option<&dyn Layout> {
        if let Shape::List(item) = self.shape { Some(item) } else { None }
    }
}

fn list_key(&(name, default): &(&'static str, KeyDefault)) -> ListKey<'static> {
    let default = match default {
        KeyDefault::None => None,
        KeyDefault::Text(text) => Some(text.into()),
        KeyDefault::Number(number) => Some(number.into()),
    };
    ListKey { name, default }
}
