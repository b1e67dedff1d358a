//! The `scheduling.k8s.io` API group.

mod priority_class;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[&priority_class::KIND];
