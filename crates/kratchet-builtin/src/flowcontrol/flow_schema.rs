use kratchet_catalog::Resource;
use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Cursor, Format};

use super::{mandatory, status};
use crate::Kind;
use crate::shared::metadata::metadata;

kratchet_core::rules! {
    /// A FlowSchema names a priority level and has a precedence from 2 to 10000; 1 is kept for `exempt`.
    FLOW_SCHEMA = "flow-schema";
    /// Each rule of a FlowSchema has subjects and requests to match, and `*` stands alone in its list.
    RULES = "flow-schema-rules";
}

pub(super) static KIND: Kind = Kind::new("flowcontrol.apiserver.k8s.io/v1", "FlowSchema", &FLOW_SCHEMA, validate)
    .defaults(|schema, _| schema.child("spec").default("matchingPrecedence", 1000))
    .prepare(status::prepare)
    .status(status::validate)
    .counts_generations();

const VERBS: [&str; 9] = ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy"];

static URL_PATH: Format = Format {
    description: "a path that starts with '/' and has no space, no '//' and no '*' but in a final '/*'",
    test: |path| {
        let before_wildcard = path.strip_suffix("/*").unwrap_or(path);
        path.starts_with('/') && !path.contains("//") && !before_wildcard.contains([' ', '*'])
    },
};

fn validate(schema: Cursor) {
    metadata(schema, &DNS_SUBDOMAIN);
    let (name, spec) = (schema.field("metadata").field("name").str(), schema.field("spec"));
    spec.field("matchingPrecedence").in_range(if name == "exempt" { 1 } else { 2 }..=10_000);
    if let Some(method) = spec.optional("distinguisherMethod") {
        method.field("type").one_of(&["ByUser", "ByNamespace"]);
    }
    let level = spec.field("priorityLevelConfiguration").field("name");
    if !(level.value().is_null() && apply_keeps_omitted_level(schema)) {
        level.required_as(&DNS_SUBDOMAIN);
    }
    spec.field("rules").rule(&RULES, |rules| rules.items().for_each(rule));
    mandatory::flow_schema(name, spec);
    status::validate(schema);
}

/// The server's own controller writes each FlowSchema's status in the newest version. An apply in an older one is
/// converted to that while it is pruned, and gets back the fields that Go writes even when they are empty.
fn apply_keeps_omitted_level(schema: Cursor) -> bool {
    const NEWEST_FIRST: [&str; 3] = [
        "flowcontrol.apiserver.k8s.io/v1",
        "flowcontrol.apiserver.k8s.io/v1beta3",
        "flowcontrol.apiserver.k8s.io/v1beta2",
    ];
    let is_known = |version: &&str| {
        Resource::find(version, "FlowSchema").is_some_and(|it| it.known.contains(schema.cluster().release))
    };
    let run = schema.run();
    run.is_applied && schema.is_update() && NEWEST_FIRST.into_iter().find(is_known) != Some(run.api_version)
}

fn rule(rule: Cursor) {
    rule.field("subjects").required();
    rule.field("subjects").items().for_each(subject);
    if !rule.has("resourceRules") && !rule.has("nonResourceRules") {
        rule.missing("needs resourceRules, nonResourceRules or both");
    }
    for resources in rule.field("resourceRules").items() {
        verbs(resources.field("verbs"));
        for list in ["apiGroups", "resources"].map(|name| resources.field(name)) {
            list.required();
            listed(list).for_each(drop);
        }
        let namespaces = resources.field("namespaces");
        if namespaces.is_empty() && !resources.field("clusterScope").bool() {
            namespaces.missing("is required, unless clusterScope is true");
        }
        listed(namespaces).for_each(|namespace| _ = namespace.check(&DNS_LABEL));
    }
    for others in rule.field("nonResourceRules").items() {
        verbs(others.field("verbs"));
        others.field("nonResourceURLs").required();
        listed(others.field("nonResourceURLs")).for_each(|path| _ = path.check(&URL_PATH));
    }
}

/// Checks that a wildcard stands alone, and gives the items of a list that has none.
fn listed(list: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    let has_wildcard = list.value().items().iter().any(|item| item.str() == "*");
    if has_wildcard && list.len() > 1 {
        list.invalid("must have nothing beside \"*\"");
    }
    list.items().filter(move |_| !has_wildcard)
}

fn verbs(verbs: Cursor) {
    verbs.required();
    listed(verbs).for_each(|verb| _ = verb.unspelled().one_of(&VERBS));
}

fn subject(subject: Cursor) {
    let kind = subject.field("kind");
    let member = match kind.str() {
        "User" => "user",
        "Group" => "group",
        "ServiceAccount" => "serviceAccount",
        _ => return kind.not_supported(&["User", "Group", "ServiceAccount"]),
    };
    for (_, other) in subject.set_fields(&["user", "group", "serviceAccount"]).filter(|(name, _)| *name != member) {
        other.forbidden(format_args!("must be left out when the kind is {}", kind.str()));
    }
    let Some(identity) = subject.optional(member) else {
        return subject.field(member).missing(format_args!("is required when the kind is {}", kind.str()));
    };
    let name = identity.field("name");
    name.required();
    if member == "serviceAccount" {
        identity.field("namespace").required_as(&DNS_LABEL);
        if name.str() != "*" {
            name.check_if_set(&DNS_SUBDOMAIN);
        }
    }
}
