//! What a change does, for those who review it: what it removes, alters and reaches, and which edit brought a finding.

mod deletions;
mod edits;
mod fields;
mod reach;

pub(crate) use deletions::{Deletion, deletions, risk_of_move};
pub(crate) use edits::Edits;
pub(crate) use fields::field_changes;
pub use fields::{FieldChange, Shown};
pub(crate) use reach::Reach;
