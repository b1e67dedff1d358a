//! The `flowcontrol.apiserver.k8s.io` API group.

mod flow_schema;
mod mandatory;
mod priority_level;
mod status;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[&flow_schema::KIND, &priority_level::KIND];
