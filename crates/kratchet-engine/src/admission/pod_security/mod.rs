//! PodSecurity: holds pods to the level of the Pod Security Standards that their namespace asks for.

mod checks;
mod configuration;
mod labels;
mod level;

pub(super) use configuration::Configuration;
use kratchet_core::{Finding, Outcome, Subresource};
use kratchet_syntax::Value;
use labels::Modes;
use level::{Level, Standard};

use super::{Attributes, Step};
use crate::context::NAMESPACE;

pub(super) static STEP: Step = Step::new("PodSecurity", handles).validates(validate).minds(minds);

/// The fields that lead from an object to its pod's `metadata` and `spec`.
fn pod_path(request: &Attributes<'_>) -> Option<&'static [&'static str]> {
    match (request.target.group.as_str(), request.target.kind.as_str()) {
        _ if request.subresource != Subresource::None => None,
        ("", "Pod") => Some(&[]),
        ("", "PodTemplate") => Some(&["template"]),
        ("apps", "Deployment" | "ReplicaSet" | "StatefulSet" | "DaemonSet")
        | ("", "ReplicationController")
        | ("batch", "Job") => Some(&["spec", "template"]),
        ("batch", "CronJob") => Some(&["spec", "jobTemplate", "spec", "template"]),
        _ => None,
    }
}

fn handles(request: &Attributes<'_>) -> bool {
    let is_exempt = || settings(request).exempt_namespaces.iter().any(|name| name == request.namespace);
    // A controller pays no heed to warnings.
    let is_heard = |path: &[&str]| path.is_empty() || !request.is_child;
    request.writes(NAMESPACE.0, NAMESPACE.1) || (pod_path(request).is_some_and(is_heard) && !is_exempt())
}

fn minds(_: &Value, request: &Attributes<'_>) -> bool {
    Modes::of_namespace(request).enforce.level > Level::Privileged
}

fn settings<'a>(request: &Attributes<'a>) -> &'a Configuration {
    &request.world.admission.pod_security
}

fn validate(object: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    let Some(path) = pod_path(request) else { return labels::validate(object, request, outcome) };
    let Modes { enforce, warn } = Modes::of_namespace(request);
    let spec = path.iter().fold(object, |parent, name| parent.get(name)).get("spec");
    let is_pod = path.is_empty();
    if is_exempt(spec, request) || (is_pod && request.old.is_some_and(|old| has_same_images(old.get("spec"), spec))) {
        return;
    }
    let violations = |standard: Standard, verb: &str, rest: &str| {
        let explain =
            |it: Finding| Finding { message: format!("{}; Pod Security {verb} {standard}{rest}", it.message), ..it };
        checks::violations(object, path, standard, request).into_iter().map(explain).collect::<Vec<_>>()
    };
    if is_pod && enforce.level > Level::Privileged {
        let is_seen = request.context().get(NAMESPACE, "", request.namespace).found().is_some();
        let may_be_exempt = request.user.is_none() && !settings(request).exempt_users.is_empty();
        let (findings, rest) = match (is_seen, may_be_exempt) {
            (false, _) => (&mut outcome.warnings, " unless the namespace has a label for another level"),
            (true, true) => (&mut outcome.doubts, " here unless the sender is exempt; name the sender with --as"),
            (true, false) => (&mut outcome.causes, " here"),
        };
        findings.extend(violations(enforce, "enforces", rest));
        if !findings.is_empty() {
            return;
        }
    }
    if !request.is_child {
        outcome.warnings.extend(violations(warn, "warns at", " here"));
    }
}

fn is_exempt(spec: &Value, request: &Attributes<'_>) -> bool {
    let Configuration { exempt_users, exempt_runtime_classes, .. } = settings(request);
    request.user.is_some_and(|user| exempt_users.contains(&user.name))
        || exempt_runtime_classes.iter().any(|class| class == spec.get("runtimeClassName").str())
}

/// A running pod is judged anew only when it gets another image.
fn has_same_images(old: &Value, new: &Value) -> bool {
    checks::CONTAINER_LISTS.iter().all(|list| {
        let [old, new] = [old, new].map(|spec| spec.get(list).items().iter().map(|container| container.get("image")));
        old.eq(new)
    })
}
