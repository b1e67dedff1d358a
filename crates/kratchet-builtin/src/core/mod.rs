//! The core API group.

pub(crate) mod pod;
pub(crate) mod claim;
mod service_account;
pub(crate) mod volume;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[
    &service_account::KIND, //
];
