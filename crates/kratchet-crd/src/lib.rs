//! Custom resources: a CRD's versions as models for the pipeline, and their schemas as trees to walk.
//!
//! This crate is an internal part of `kratchet` and has no stable API of its own.

mod cel;
mod decode;
mod defaults;
mod definition;
mod effort;
mod embedded;
mod layout;
mod lists;
mod matching;
mod model;
mod openapi;
mod releases;
pub mod rules;
mod scale;
mod schema;

pub use cel::{CelRule, Expression};
pub use defaults::DefaultChecker;
pub use definition::{Definition, DefinitionError, Version};
pub use openapi::{JsonKeywords, check_json_schema};
pub use schema::{Additional, Bound, Bounds, FieldPathError, LazyPattern, ListType, Properties, Schema, Type};

use kratchet_core::Cursor;
use kratchet_syntax::Segment;

/// The server writes the path of the whole object as `<nil>`.
#[cold]
fn named(place: Cursor<'_>) -> Cursor<'_> {
    if place.server_path().0.is_empty() { place.spelled_from_root("<nil>") } else { place }
}

fn follow<'a>(start: Cursor<'a>, path: &'a [Segment]) -> Cursor<'a> {
    path.iter().fold(start, |parent, segment| match segment {
        Segment::Field(name) => parent.member(name),
        Segment::Key(name) => parent.key(name),
        Segment::Index(index) => parent.item(*index),
    })
}
