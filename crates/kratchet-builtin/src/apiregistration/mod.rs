//! The `apiregistration.k8s.io` API group.

mod api_service;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[&api_service::KIND];
