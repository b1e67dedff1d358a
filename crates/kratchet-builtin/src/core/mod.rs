//! The core API group.

mod service_account;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[
    &service_account::KIND, //
];
