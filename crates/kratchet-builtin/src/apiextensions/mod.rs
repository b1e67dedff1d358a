mod conversion;
mod definition;
mod schema;
mod versions;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[&definition::KIND];
