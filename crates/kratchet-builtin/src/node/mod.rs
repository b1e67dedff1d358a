//! The `node.k8s.io` API group.

mod runtime_class;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[&runtime_class::KIND];
