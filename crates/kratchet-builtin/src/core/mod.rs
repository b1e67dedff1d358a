//! The core API group.

pub(crate) mod pod;
mod service_account;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[
    &service_account::KIND, //
];
