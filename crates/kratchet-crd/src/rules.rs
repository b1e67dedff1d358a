//! The rules that a custom resource can break, for code that tells findings apart.

pub use kratchet_catalog::{FIELD_TYPE, UNKNOWN_FIELD};

pub use crate::cel::{
    BROKEN as CEL_BROKEN, BUDGET as CEL_BUDGET, ERROR as CEL_ERROR, RULE as CEL_RULE, TRANSITION as CEL_TRANSITION,
};
pub use crate::embedded::EMBEDDED;
pub use crate::lists::LIST_TYPE;
pub use crate::model::CEL_SKIPPED;
pub use crate::openapi::ALTERNATIVES;
pub use crate::openapi::fault::{ENUM, FIELDS, FORMAT, NUMBER, PATTERN, RANGE, SIZE, TYPE};
pub use crate::scale::SCALE;

/// Those that come from `x-kubernetes-validations`.
pub static OF_CEL: [&kratchet_core::Rule; 6] =
    [&CEL_BROKEN, &CEL_BUDGET, &CEL_ERROR, &CEL_RULE, &CEL_SKIPPED, &CEL_TRANSITION];
