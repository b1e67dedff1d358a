//! events.k8s.io.

mod event;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[&event::KIND];
