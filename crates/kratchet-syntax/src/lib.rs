//! From text to values that know where they were written. It knows YAML and JSON as kubectl reads them, and no kind.
//!
//! This crate is an internal part of `kratchet` and has no stable API of its own.

pub mod edit;
mod path;
pub mod read;
mod value;

pub use path::{Path, Segment, Step, Trail};
use value::Data;
pub use value::{Difference, Escapes, Map, Position, Tags, Text, Value, View, ViewMut, is_same_name};
