use kratchet_core::{Cursor, selector};
use kratchet_syntax::Value;

use super::{HUB, metadata};
use crate::Kind;

kratchet_core::rules! {
    /// Each rule of a role has verbs, and either API groups and resources or, in a ClusterRole, non-resource URLs.
    RULES = "role";
    /// An aggregation rule has at least one label selector, and all are well formed.
    AGGREGATION = "role-aggregation";
    /// The values in the selectors of an aggregation rule are label values.
    AGGREGATION_VALUES = "role-aggregation-values".since(26).forgive(OldViolates);
}

pub(super) static ROLE: Kind = Kind::new(HUB, "Role", &RULES, role);
pub(super) static CLUSTER_ROLE: Kind = Kind::new(HUB, "ClusterRole", &RULES, cluster_role);

fn role(role: Cursor) {
    any_role(role);
    for urls in role.field("rules").items().filter_map(|rule| rule.optional("nonResourceURLs")) {
        urls.invalid("must not be set in a Role; use a ClusterRole");
    }
}

fn cluster_role(role: Cursor) {
    any_role(role);
    if let Some(aggregation) = role.optional("aggregationRule") {
        aggregation.field("clusterRoleSelectors").rule(&AGGREGATION, selectors);
    }
}

fn any_role(role: Cursor) {
    metadata(role);
    role.field("rules").items().for_each(policy_rule);
}

fn policy_rule(rule: Cursor) {
    rule.field("verbs").required();
    if let Some(urls) = rule.optional("nonResourceURLs") {
        if let Some((name, _)) = rule.set_fields(&["apiGroups", "resources", "resourceNames"]).next() {
            urls.invalid(format_args!("must not be set next to `{name}`; make them two rules"));
        }
        return;
    }
    if !rule.has("apiGroups") {
        rule.field("apiGroups").missing("is required; the core group is written \"\"");
    }
    rule.field("resources").required();
}

fn selectors(selectors: Cursor) {
    selectors.required();
    for item in selectors.items() {
        selector::label_selector_with(item, &AGGREGATION_VALUES);
        if selector::matches(item.value(), Value::absent()).is_none() {
            item.invalid("must be a label selector with valid keys, operators and values");
        }
    }
}
