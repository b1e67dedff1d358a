//! From the paths on the command line to objects: files, documents, list items.

mod objects;
mod source;

pub use objects::{Item, Piece, pieces};
pub use source::{Source, read_all};
