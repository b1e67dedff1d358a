//! Which requests a webhook, a policy or a binding is for.

use kratchet_core::formats::PATH_SEGMENT;
use kratchet_core::selector::label_selector;
use kratchet_core::{Cursor, Releases, Unique};
use kratchet_syntax::Value;

use super::MATCH_POLICIES;

kratchet_core::rules! {
    /// An admission rule lists operations, groups, versions and resources, and nothing that a wildcard already covers.
    RULES = "admission-rules";
}

/// Where the server calls the `objectSelector` of a policy `labelSelector`.
const MISNAMED_SELECTOR: Releases = Releases::until(28);

/// The defaults that webhooks and `MatchResources` share. The lists of rules are in these fields.
pub(super) fn defaults(holder: &mut Value, rule_lists: &[&str]) {
    holder.default("matchPolicy", "Equivalent");
    holder.child("namespaceSelector");
    holder.child("objectSelector");
    for list in rule_lists {
        holder.items_mut(list).iter_mut().for_each(|rule| rule.default("scope", "*"));
    }
}

pub(super) fn match_resources_defaults(resources: &mut Value) {
    defaults(resources, &["resourceRules", "excludeResourceRules"]);
}

pub(super) fn match_resources(resources: Cursor) {
    resources.field("matchPolicy").one_of(MATCH_POLICIES);
    label_selector(resources.field("namespaceSelector"));
    let selector = resources.field("objectSelector");
    label_selector(if MISNAMED_SELECTOR.contains(selector.cluster().release) {
        selector.spelled("labelSelector")
    } else {
        selector
    });
    for named in resources.field("resourceRules").items().chain(resources.field("excludeResourceRules").items()) {
        let mut names = Unique::new();
        for name in named.field("resourceNames").items() {
            name.check(&PATH_SEGMENT);
            names.check(name, name.str());
        }
        rule(named);
    }
}

/// What `MatchResources` must also meet when they select objects to mutate.
pub(super) fn mutable_operations(resources: Cursor) {
    for rule in resources.field("resourceRules").items() {
        for operation in rule.unspelled().field("operations").items() {
            operation.unspelled().one_of(&["*", "CONNECT", "CREATE", "UPDATE"]);
        }
    }
}

pub(super) fn rule(rule: Cursor) {
    rule.rule(&RULES, |rule| {
        for list in ["operations", "apiGroups", "apiVersions"].map(|name| rule.field(name)) {
            list.required();
            alone(list, "*");
        }
        for operation in rule.field("operations").items() {
            operation.one_of(&["*", "CONNECT", "CREATE", "DELETE", "UPDATE"]);
        }
        rule.field("apiVersions").items().for_each(|version| _ = version.required());
        resources(rule.field("resources"));
        rule.field("scope").one_of_if_set(&["*", "Cluster", "Namespaced"]);
    });
}

fn alone(list: Cursor, wildcard: &str) {
    if list.len() > 1 && list.items().any(|item| item.str() == wildcard) {
        list.invalid(format_args!("must have nothing beside {wildcard:?}, which covers everything"));
    }
}

fn resources(list: Cursor) {
    list.required();
    alone(list, "*/*");
    let mut earlier = Unique::new();
    for item in list.items().filter(|item| item.required()) {
        let Some((resource, subresource)) = item.str().split_once('/') else { continue };
        if earlier.contains(&(resource, "*")) || earlier.contains(&("*", subresource)) {
            item.invalid("is already covered by an earlier entry with a wildcard");
        }
        earlier.insert((resource, subresource));
    }
    // The server overlooks the entries before the last "*".
    let mut plain = list.items().map(Cursor::str).filter(|name| !name.is_empty() && !name.contains('/'));
    if plain.next_back().is_some_and(|last| last != "*") && plain.any(|name| name == "*") {
        list.invalid("may have only subresources beside \"*\", which covers all resources");
    }
}
