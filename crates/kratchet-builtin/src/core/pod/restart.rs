//! When a container starts again: after it has exited, or to be resized.

use kratchet_catalog::gates::{InPlacePodVerticalScaling, RestartAllContainersOnContainerExits};
use kratchet_core::{Cursor, Reason, Unique};
use kratchet_syntax::Value;

use super::{eras, is_sidecar, items_of};

kratchet_core::rules! {
    /// Only an init container has a `restartPolicy` of its own, and only `Always`, which makes it a sidecar.
    SIDECAR_ONLY = "container-restart-sidecar-only".since(28).until(33).new_field();
    /// A container with restart rules has a `restartPolicy`, and at most 20 rules with at most 255 exit codes each.
    RESTART_RULES = "container-restart-rules".since(34).new_field();
    /// An init container with restart rules has a `restartPolicy`.
    INIT_RULES = "container-restart-rules-init".since(35).new_field();
    /// A rule restarts all containers, and a sidecar has rules, only while a gate allows it.
    RESTART_ALL =
        "container-restart-all".since(34).without_gate(&RestartAllContainersOnContainerExits).forgive(OldViolates);
    /// A resize policy is for `cpu` or `memory`, each at most once, and is `NotRequired` or `RestartContainer`.
    RESIZE = "resize-policy".since(27).new_field();
    /// In a pod that never restarts, no resize restarts a container.
    RESIZE_NEVER = "resize-policy-never".since(29).new_field();
    /// An init container has no resize policy. It is forgiven if a sidecar of the old object has one.
    INIT_RESIZE = "resize-policy-init".since(27).until(32).forgive(OldViolates).new_field();
    /// Like `resize-policy-init`, until a gate allows it.
    INIT_RESIZE_GATED =
        "resize-policy-init-gated".since(33).without_gate(&InPlacePodVerticalScaling).forgive(OldViolates);
    /// A resize restarts an init container only if it is a sidecar.
    INIT_RESIZE_RESTART = "resize-policy-init-restart".since(36).forgive(OldViolates);
}

pub(super) fn regular(container: Cursor) {
    if let Some(policy) = container.optional("restartPolicy") {
        policy.rule(&SIDECAR_ONLY, |it| it.forbidden("can be set only on an init container"));
    }
    container.rule(&RESTART_RULES, policy_and_rules);
}

pub(super) fn init(container: Cursor, spec: Cursor) {
    match container.optional("restartPolicy") {
        None => container.rule(&INIT_RULES, |it| _ = has_policy_for_rules(it)),
        Some(policy) => {
            policy.rule(&SIDECAR_ONLY, |it| _ = it.one_of(&["Always"]));
            let rules = container.optional("restartPolicyRules").filter(|_| is_sidecar(container.value()));
            if rules.is_none_or(|rules| may_restart_all(rules, |it| it.forbidden("cannot be set on a sidecar"))) {
                container.rule(&RESTART_RULES, policy_and_rules);
            }
        }
    }
    if let Some(policies) = container.optional("resizePolicy") {
        init_resize_policies(policies, container.value(), spec.old_value());
    }
}

fn may_restart_all(place: Cursor, refuse: impl FnOnce(Cursor)) -> bool {
    place.passes(|it| it.rule(&RESTART_ALL, refuse))
}

fn has_policy_for_rules(container: Cursor) -> bool {
    let has_policy = container.has("restartPolicy");
    if !has_policy && container.has("restartPolicyRules") {
        container.field("restartPolicy").missing("is required with restartPolicyRules");
    }
    has_policy
}

fn policy_and_rules(container: Cursor) {
    if has_policy_for_rules(container) {
        container.field("restartPolicy").one_of(&["Always", "OnFailure", "Never"]);
    }
    let Some(rules) = container.optional("restartPolicyRules") else { return };
    at_most(rules, 20);
    for rule in rules.items() {
        let (action, codes) = (rule.field("action"), rule.field("exitCodes"));
        if action.str() == "RestartAllContainers" {
            may_restart_all(action, |it| it.not_supported(&["Restart"]));
        } else {
            action.one_of(if action.holds(&RESTART_ALL) { &["Restart"] } else { &["Restart", "RestartAllContainers"] });
        }
        if codes.required() {
            codes.field("operator").one_of(&["In", "NotIn"]);
            at_most(codes.field("values"), 255);
        }
    }
}

fn at_most(list: Cursor, most: usize) {
    if !eras::RESTART_LISTS_TOO_LONG.contains(list.cluster().release) {
        list.max_items(most);
    } else if list.len() > most {
        list.fail(Reason::TooLong, format_args!("must have at most {most} entries, but has {}", list.len()));
    }
}

pub(super) fn resize_policies(policies: Cursor, spec: &Value) {
    policies.rule(&RESIZE, |policies| {
        let mut seen = Unique::new();
        for policy in policies.items() {
            let part = |name| policy.unspelled().field(name).unspelled();
            let (resource, restart) = (part("resourceName"), part("restartPolicy"));
            seen.check(policy, resource.str());
            resource.required_one_of(&["cpu", "memory"]);
            restart.required_one_of(&["NotRequired", "RestartContainer"]);
            if spec.get("restartPolicy").str() == "Never" && restart.str() != "NotRequired" {
                restart.rule(&RESIZE_NEVER, |it| it.invalid("must be NotRequired, since the pod never restarts"));
            }
        }
    });
}

fn init_resize_policies(policies: Cursor, container: &Value, old_spec: &Value) {
    let had_one = || old_spec.get("initContainers").items().iter().any(|it| is_sidecar(it) && it.has("resizePolicy"));
    for rule in [&INIT_RESIZE, &INIT_RESIZE_GATED] {
        policies.rule_forgiven_if(rule, had_one, |it| it.invalid("cannot be set on an init container"));
    }
    let restarts = items_of(policies.parent(), "resizePolicy").map(|policy| policy.field("restartPolicy"));
    for restart in restarts.filter(|it| it.str() == "RestartContainer" && !is_sidecar(container)) {
        restart
            .rule(&INIT_RESIZE_RESTART, |it| it.invalid("must be NotRequired on an init container that is no sidecar"));
    }
}
