//! What validating and mutating policies share.

use kratchet_catalog::split_api_version;
use kratchet_core::formats::{C_IDENTIFIER, DNS_LABEL_FROM_LETTER, DNS_SUBDOMAIN};
use kratchet_core::{Cluster, Cursor, Format};
use kratchet_syntax::Value;

use super::environment::Scope;
use super::match_conditions::match_conditions;
use super::{FAILURE_POLICIES, matching};

kratchet_core::rules! {
    /// A variable of a policy is named like a CEL identifier, and its expression uses only the variables before it.
    VARIABLES = "policy-variables";
}

static API_VERSION: Format = Format {
    description: "a version like v1, optionally after a lower-case group and '/'",
    test: |text| {
        let (group, version) = split_api_version(text);
        (group.is_empty() || DNS_SUBDOMAIN.accepts(group)) && DNS_LABEL_FROM_LETTER.accepts(version)
    },
};

static KIND_NAME: Format = Format {
    description: "at most 63 letters, digits and '-', starting with a letter and not ending with '-'",
    test: |text| DNS_LABEL_FROM_LETTER.accepts(&text.to_lowercase()),
};

static VARIABLE_NAME: Format = Format {
    description: "letters, digits and '_', not starting with a digit, and no word that CEL reserves",
    test: |text| C_IDENTIFIER.accepts(text) && !RESERVED_WORDS.split(' ').any(|word| word == text),
};

const RESERVED_WORDS: &str = "as break const continue else false for function if import in let loop namespace null package return true var void while";

pub(super) fn defaults(policy: &mut Value, _: &Cluster) {
    let spec = policy.child("spec");
    spec.default("failurePolicy", "Fail");
    spec.get_mut("matchConstraints").map(matching::match_resources_defaults);
}

/// Checks the shared fields of a spec, and returns the scope of its other expressions.
pub(super) fn shared_spec(spec: Cursor<'_>) -> Scope<'_> {
    spec.field("failurePolicy").one_of(FAILURE_POLICIES);
    let param_kind = spec.field("paramKind");
    if param_kind.is_set() {
        param_kind.field("apiVersion").required_as(&API_VERSION);
        param_kind.field("kind").required_as(&KIND_NAME);
    }
    let constraints = spec.field("matchConstraints");
    if constraints.required() {
        constraints.field("resourceRules").required();
        matching::match_resources(constraints);
    }
    let mut scope = Scope { has_params: param_kind.is_set(), ..Scope::default() };
    match_conditions(spec.field("matchConditions"), &scope, param_kind.is_unchanged());
    for variable in spec.field("variables").items() {
        variable.rule(&VARIABLES, |_| {
            let name = variable.field("name");
            if is_written(name) {
                name.check(&VARIABLE_NAME);
            }
            scope.variables.get_or_insert_default();
            scope.define(name.str(), variable.field("expression"));
        });
    }
    scope
}

/// `FieldValueRequired` for a text that is empty or only white space.
pub(super) fn is_written(text: Cursor) -> bool {
    let is_blank = text.str().trim().is_empty();
    if is_blank {
        text.missing("is required and must not be blank");
    }
    !is_blank
}
