//! A Job's `podFailurePolicy`.

use kratchet_core::formats::QUALIFIED_NAME;
use kratchet_core::{Cluster, Cursor, Unique};
use kratchet_syntax::Value;

kratchet_core::rules! {
    /// A pod failure policy has at most 20 rules, each with an action and either exit codes or pod conditions.
    POD_FAILURE_POLICY = "job-pod-failure-policy";
    /// The action `FailIndex` needs `backoffLimitPerIndex`. Earlier releases do not know it.
    FAIL_INDEX = "job-fail-index".since(28).new_field();
}

pub(super) fn defaults(spec: &mut Value) {
    for rule in spec.get_mut("podFailurePolicy").into_iter().flat_map(|policy| policy.items_mut("rules")) {
        rule.items_mut("onPodConditions").iter_mut().for_each(|pattern| pattern.default("status", "True"));
    }
}

/// Takes out the rules that go with the dropped `backoffLimitPerIndex`.
pub(super) fn drop_index_rules(spec: &mut Value, cluster: &Cluster) {
    if FAIL_INDEX.holds(cluster)
        && let Some(rules) = spec.get_mut("podFailurePolicy").and_then(|policy| policy.get_mut("rules")?.as_list_mut())
    {
        rules.retain(|rule| rule.get("action").str() != "FailIndex");
    }
}

pub(super) fn validate(spec: Cursor) {
    let Some(policy) = spec.optional("podFailurePolicy") else { return };
    let pod = spec.value().get("template").get("spec");
    let containers = ["containers", "initContainers"].into_iter().flat_map(|list| pod.get(list).items());
    let containers: Unique<_> = containers.map(|container| container.get("name").str()).collect();
    policy.field("rules").rule(&POD_FAILURE_POLICY, |rules| {
        rules.max_items(20);
        for rule in rules.items() {
            action(rule.field("action"), spec);
            if rule.has("onExitCodes") == rule.has("onPodConditions") {
                rule.invalid("must have exactly one of onExitCodes and onPodConditions");
            }
            if let Some(requirement) = rule.optional("onExitCodes") {
                exit_codes(requirement, &containers);
            }
            pod_conditions(rule.field("onPodConditions"));
        }
    });
}

fn action(action: Cursor, spec: Cursor) {
    if !action.holds(&FAIL_INDEX) {
        action.required_one_of(&["FailJob", "Ignore", "Count"]);
    } else if action.str() == "FailIndex" && !spec.has("backoffLimitPerIndex") {
        action.rule(&FAIL_INDEX, |action| action.invalid("needs backoffLimitPerIndex"));
    } else {
        action.required_one_of(&["FailJob", "FailIndex", "Ignore", "Count"]);
    }
}

fn exit_codes<'a>(requirement: Cursor<'a>, containers: &Unique<&'a str>) {
    let (operator, codes) = (requirement.field("operator"), requirement.field("values"));
    operator.required_one_of(&["In", "NotIn"]);
    if let Some(name) = requirement.optional("containerName").filter(|name| !containers.contains(&name.str())) {
        name.invalid("must name a container or an init container of the pod template");
    }
    if codes.is_empty() || !codes.value().items().is_sorted_by_key(Value::int) {
        codes.invalid("must list at least one exit code, in rising order");
    }
    codes.max_items(255);
    let mut seen = Unique::new();
    for code in codes.items() {
        if operator.str() == "In" && code.int() == 0 {
            code.invalid("must not be 0 with the operator In, since 0 is no failure");
        }
        seen.check(code, code.int());
    }
}

fn pod_conditions(patterns: Cursor) {
    patterns.max_items(20);
    for pattern in patterns.items() {
        pattern.field("type").check(&QUALIFIED_NAME);
        pattern.field("status").required_one_of(&["True", "False", "Unknown"]);
    }
}
