mod conversion;
mod definition;
mod schema;
mod versions;

pub use schema::rule_costs;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[&definition::KIND];
