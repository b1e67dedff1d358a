//! The `storagemigration.k8s.io` group.

mod migration;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[&migration::KIND];
