//! The CEL conditions that narrow down what a webhook or a policy is for.

use kratchet_core::formats::QUALIFIED_NAME;
use kratchet_core::{Cursor, Policy, Unique};

use super::environment::{Role, Scope};

kratchet_core::rules! {
    /// There are at most 64 match conditions, each with a name of its own and a CEL expression that gives a bool.
    /// They are forgiven only if all those of the object, and its `paramKind`, are unchanged.
    MATCH_CONDITIONS = "match-conditions".forgive(Unchanged);
}

/// `is_rest_unchanged` tells whether the write keeps all else that the server compares before it forgives.
pub(super) fn match_conditions(list: Cursor, scope: &Scope, is_rest_unchanged: bool) {
    let policy = if is_rest_unchanged { MATCH_CONDITIONS.policy } else { Policy::Never };
    list.rule_with_policy(&MATCH_CONDITIONS, policy, |_| {
        list.max_items(64);
        let mut names = Unique::new();
        for condition in list.items() {
            let name = condition.field("name");
            if name.required() {
                name.check(&QUALIFIED_NAME);
                names.check(name, name.str());
            }
            scope.check(condition.field("expression"), Role::MatchCondition);
        }
    });
}
