//! MutatingAdmissionPolicy.

use kratchet_core::Cursor;

use super::environment::{Role, Scope};
use super::policy::{defaults, shared_spec};
use super::{HUB, REINVOCATION_POLICIES, matching, metadata};
use crate::Kind;

kratchet_core::rules! {
    /// A MutatingAdmissionPolicy matches some resources but no deletion, and has a reinvocation policy and a mutation.
    POLICY = "mutating-policy";
    /// A mutation has the field that its `patchType` names, with CEL that gives an `Object` or a list of `JSONPatch`.
    MUTATIONS = "policy-mutations";
}

pub(super) static KIND: Kind =
    Kind::new(HUB, "MutatingAdmissionPolicy", &POLICY, validate).defaults(defaults).counts_generations();

fn validate(policy: Cursor) {
    metadata(policy);
    let spec = policy.field("spec");
    let mut scope = shared_spec(spec);
    scope.variables.get_or_insert_default();
    matching::mutable_operations(spec.field("matchConstraints"));
    spec.field("reinvocationPolicy").required_one_of(REINVOCATION_POLICIES);
    spec.field("mutations").required();
    spec.field("mutations").rule(&MUTATIONS, |list| list.items().for_each(|it| mutation(it, &scope)));
}

fn mutation(mutation: Cursor, scope: &Scope) {
    let patch_type = mutation.field("patchType");
    if !patch_type.required_one_of(&["ApplyConfiguration", "JSONPatch"]) {
        return;
    }
    let (wanted, role, unwanted) = match patch_type.str() {
        "JSONPatch" => ("jsonPatch", Role::JsonPatch, "applyConfiguration"),
        _ => ("applyConfiguration", Role::ApplyConfiguration, "jsonPatch"),
    };
    if mutation.field(wanted).required() {
        scope.check(mutation.field(wanted).field("expression"), role);
    }
    if let Some(other) = mutation.optional(unwanted) {
        other.invalid(format_args!("must not be set when patchType is {}", patch_type.str()));
    }
}
