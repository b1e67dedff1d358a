//! ValidatingAdmissionPolicyBinding and MutatingAdmissionPolicyBinding.

use kratchet_core::formats::{DNS_SUBDOMAIN, PATH_SEGMENT};
use kratchet_core::selector::label_selector;
use kratchet_core::{Cluster, Cursor, Releases, Unique};
use kratchet_syntax::Value;

use super::{HUB, matching, metadata};
use crate::Kind;

kratchet_core::rules! {
    /// A binding names a policy, and does not pick its parameters by both a name and a selector.
    BINDING = "policy-binding";
    /// A binding has at least one validation action, none twice, and not both `Deny` and `Warn`.
    ACTIONS = "policy-binding-actions".since(27);
    /// The `paramRef` of a binding has a name or a selector, and says what happens when nothing matches.
    PARAMETERS = "policy-binding-parameters".since(28);
}

/// Where the server writes `matchResouces`.
const MISSPELLED_RESOURCES: Releases = Releases::until(31);

pub(super) static VALIDATING: Kind =
    Kind::new(HUB, "ValidatingAdmissionPolicyBinding", &BINDING, validating).defaults(defaults).counts_generations();

pub(super) static MUTATING: Kind =
    Kind::new(HUB, "MutatingAdmissionPolicyBinding", &BINDING, mutating).defaults(defaults).counts_generations();

fn defaults(binding: &mut Value, cluster: &Cluster) {
    let defaults_action = binding.get("apiVersion").str().ends_with("/v1alpha1") && PARAMETERS.holds(cluster);
    let Some(spec) = binding.get_mut("spec") else { return };
    spec.get_mut("matchResources").map(matching::match_resources_defaults);
    if let Some(reference) = spec.get_mut("paramRef").filter(|_| defaults_action) {
        reference.default("parameterNotFoundAction", "Deny");
    }
}

fn validating(object: Cursor) {
    binding(object);
    object.field("spec").field("validationActions").rule(&ACTIONS, actions);
}

fn mutating(object: Cursor) {
    binding(object);
    matching::mutable_operations(object.field("spec").field("matchResources"));
}

fn binding(binding: Cursor) {
    metadata(binding);
    let spec = binding.field("spec");
    spec.field("policyName").required_as(&DNS_SUBDOMAIN);
    spec.optional("paramRef").map(param_ref);
    if let Some(resources) = spec.optional("matchResources") {
        let is_misspelled = MISSPELLED_RESOURCES.contains(resources.cluster().release);
        matching::match_resources(if is_misspelled { resources.spelled("matchResouces") } else { resources });
    }
}

fn param_ref(reference: Cursor) {
    let (name, selector) = (reference.field("name"), reference.field("selector"));
    name.check(&PATH_SEGMENT);
    label_selector(selector);
    if name.is_set() && selector.is_set() {
        name.forbidden("cannot be set together with selector");
        selector.forbidden("cannot be set together with name");
    } else if !name.is_set() && !selector.is_set() {
        reference.rule(&PARAMETERS, |it| it.missing("needs a name or a selector"));
    }
    reference.field("parameterNotFoundAction").rule(&PARAMETERS, |it| _ = it.required_one_of(&["Allow", "Deny"]));
}

fn actions(actions: Cursor) {
    actions.required();
    let mut seen = Unique::new();
    for action in actions.items() {
        action.one_of(&["Audit", "Deny", "Warn"]);
        seen.check(action, action.str());
    }
    if seen.contains(&"Deny") && seen.contains(&"Warn") {
        actions.invalid("must not have both Deny and Warn, since a denial already carries the message");
    }
}
