//! Which objects a quota with scopes is about.

use kratchet_syntax::Value;

use crate::admission::Attributes;
use crate::context::Entry;

pub(super) fn covers(quota: &Entry, object: &Value, request: &Attributes<'_>) -> bool {
    let spec = quota.object.get("spec");
    let plain = spec.get("scopes").items().iter().map(|name| (name.str(), Value::absent()));
    let selected = spec.get("scopeSelector").get("matchExpressions").items().iter();
    plain.chain(selected.map(|it| (it.get("scopeName").str(), it))).all(|(scope, selector)| match scope {
        "VolumeAttributesClass" => request.writes("", "PersistentVolumeClaim") && has_attributes(object, selector),
        _ => request.writes("", "Pod") && has_pod(scope, selector, object),
    })
}

fn has_pod(scope: &str, selector: &Value, pod: &Value) -> bool {
    let spec = pod.get("spec");
    let is_best_effort = || pod.get("status").get("qosClass").str() == "BestEffort";
    match scope {
        "Terminating" => spec.has("activeDeadlineSeconds"),
        "NotTerminating" => !spec.has("activeDeadlineSeconds"),
        "BestEffort" => is_best_effort(),
        "NotBestEffort" => !is_best_effort(),
        "PriorityClass" => selects(selector, spec.get("priorityClassName")),
        "CrossNamespacePodAffinity" => looks_across_namespaces(spec.get("affinity")),
        _ => false,
    }
}

fn has_attributes(claim: &Value, selector: &Value) -> bool {
    let status = claim.get("status");
    let names = [
        claim.get("spec").get("volumeAttributesClassName"),
        status.get("currentVolumeAttributesClassName"),
        status.get("modifyVolumeStatus").get("targetVolumeAttributesClassName"),
    ];
    let mut given = names.into_iter().filter(|name| !name.is_empty()).peekable();
    if given.peek().is_none() { selects(selector, Value::absent()) } else { given.any(|name| selects(selector, name)) }
}

fn selects(selector: &Value, name: &Value) -> bool {
    match selector.get("operator").str() {
        "In" => selector.get("values").items().contains(name),
        "NotIn" => !selector.get("values").items().contains(name),
        "DoesNotExist" => name.is_empty(),
        _ => !name.is_empty(),
    }
}

fn looks_across_namespaces(affinity: &Value) -> bool {
    ["podAffinity", "podAntiAffinity"].into_iter().map(|name| affinity.get(name)).any(|rules| {
        let required = rules.get("requiredDuringSchedulingIgnoredDuringExecution").items().iter();
        let preferred = rules.get("preferredDuringSchedulingIgnoredDuringExecution").items().iter();
        let mut terms = required.chain(preferred.map(|it| it.get("podAffinityTerm")));
        terms.any(|term| term.has("namespaces") || term.has("namespaceSelector"))
    })
}
