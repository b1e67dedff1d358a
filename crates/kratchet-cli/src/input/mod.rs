//! From the paths on the command line to objects: files, documents, list items.

mod objects;
mod source;
mod walk;

pub use objects::{Item, Piece, pieces};
pub use source::{Role, Source, absolute, decoded, read_all, read_files, read_text};
pub use walk::{File, Walk, is_kustomization, may_be_manifest};
