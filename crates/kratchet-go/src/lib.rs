//! Reads Go source without a Go toolchain.

pub mod credit;
mod declaration;
mod expression;
mod file;
mod imports;
pub mod marker;
mod module;
mod package;
mod sources;
mod structure;
mod tokens;
pub mod types;

pub use declaration::{Comment, Declaration};
pub use expression::Expression;
pub use file::{ParserUnavailable, SourceFile};
pub use imports::Import;
pub use sources::Sources;
pub use structure::{StructField, TypeBody};
pub use tokens::Tokens;
