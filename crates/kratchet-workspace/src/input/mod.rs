//! From paths to objects: files, documents, list items.

mod cuts;
mod listed;
mod manifest;
mod outline;
mod piece;
mod rendering;
mod source;
mod walk;

pub(crate) use cuts::Cuts;
pub use cuts::pieces;
pub use listed::Built;
pub(crate) use listed::is_read_otherwise_by_kustomize;
pub(crate) use manifest::{is_settings_of_a_tool, misspelled_metadata};
pub(crate) use outline::{Line, Outline};
pub use piece::{Item, Piece, words_after};
pub use rendering::{Rendering, Template, Templates};
pub use source::{Role, Source, read_all, read_files};
pub use walk::{File, Omission, Skipped, Unreadable, Walk, is_kustomization, may_be_manifest};
