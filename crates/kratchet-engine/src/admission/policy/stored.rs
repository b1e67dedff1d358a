//! Policies and bindings from a snapshot, which someone may have edited or taken from another release.

use kratchet_builtin::admissionregistration::LIBRARIES;
use kratchet_builtin::shared::expression::NEW_EXPRESSION;
use kratchet_core::pipeline::{self, Arrival};
use kratchet_core::{Cluster, Finding, Model, Subresource, Write};
use kratchet_syntax::Value;

use super::KINDS;
use crate::identity::group_and_version;

/// Why a server of this release could not hold the spec of a decoded object, if it is a policy or a binding.
pub(crate) fn fault_of_stored(model: &dyn Model, decoded: &Value, cluster: &Cluster) -> Option<Finding> {
    if !KINDS.contains(&(group_and_version(decoded).0, decoded.get("kind").str())) {
        return None;
    }
    let write = Write { cluster, old: None, subresource: Subresource::None };
    let causes = pipeline::judge(model, &mut decoded.clone(), write, Arrival::default()).causes;
    let is_only_for_new = |cause: &Finding| *cause.rule == NEW_EXPRESSION || *cause.rule == LIBRARIES;
    causes.into_iter().find(|cause| cause.field.starts_with("spec") && !is_only_for_new(cause))
}
