//! The `autoscaling` API group.

mod autoscaler;
mod behavior;
mod metrics;
mod v1;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[&autoscaler::KIND];
