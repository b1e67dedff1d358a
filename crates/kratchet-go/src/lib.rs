//! Reads Go source without a Go toolchain.

mod declaration;
mod file;
mod imports;
pub mod marker;
mod module;
mod package;
mod tokens;
pub mod types;

pub use declaration::{Comment, Declaration};
pub use file::{ParserUnavailable, SourceFile};
pub use tokens::Tokens;
