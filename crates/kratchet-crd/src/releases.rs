//! Changes of the server's path for custom resources that are no rule of their own.

use kratchet_core::Releases;

/// A write to `/status` is checked against the schema of `status`, and no longer against the whole one.
pub const STATUS_ALONE: Releases = Releases::since(28);
/// A write to `/status` ratchets, and the paths of its causes start with `status`.
pub const STATUS_RATCHETS: Releases = Releases::since(31);
/// A write to `/status` has its sets and keyed lists checked.
pub const STATUS_LISTS: Releases = Releases::since(26);
/// A value outside an `enum` keeps the CEL rules from running.
pub const ENUM_BLOCKS_CEL: Releases = Releases::since(29);
/// An `enum` bounds the length of a string in cost estimates.
pub const ENUM_BOUNDS_COST: Releases = Releases::since(29);
/// The longest possible `metadata.name` and `metadata.generateName` bound them in cost estimates.
pub const NAMES_BOUND_COST: Releases = Releases::since(37);
/// The formats `k8s-short-name` and `k8s-long-name` are checked in objects: a release after they came, for rollbacks.
pub const NAME_FORMATS: Releases = Releases::since(35);
/// The same formats are checked in a schema's defaults.
pub const NAME_FORMATS_IN_DEFAULTS: Releases = Releases::since(34);
/// A format counts only on the types that it is meant for, and `int32` and `float` count at all.
pub const TYPED_FORMATS: Releases = Releases::since(36);
