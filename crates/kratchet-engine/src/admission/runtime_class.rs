//! RuntimeClass: gives a pod the overhead and the placement of its runtime class.

use kratchet_core::{Outcome, Reason};
use kratchet_syntax::Value;

use super::resources::quantity;
use super::{Attributes, Round, Step};
use crate::context::{Entry, Lookup, RUNTIME_CLASS};

kratchet_core::rules! {
    /// A pod's runtime class exists.
    EXISTS = "runtime-class-exists";
    /// A pod's `overhead` is left out, or is that of its runtime class.
    OVERHEAD = "runtime-class-overhead";
    /// A pod's `nodeSelector` does not contradict that of its runtime class.
    SELECTOR = "runtime-class-selector";
}

pub(super) static STEP: Step =
    Step::new("RuntimeClass", |request| request.creates("", "Pod")).mutates(mutate).validates(validate).minds(minds);

/// `None` if the pod names no class.
fn class_of<'a>(pod: &Value, request: &Attributes<'a>) -> Option<Lookup<'a>> {
    Some(request.context().get(RUNTIME_CLASS, "", pod.get("spec").get("runtimeClassName").if_set()?.str()))
}

fn minds(template: &Value, request: &Attributes<'_>) -> bool {
    template.get("spec").has("overhead") || !matches!(class_of(template, request), None | Some(Lookup::Unseen))
}

fn mutate(pod: &mut Value, request: &Attributes<'_>, _: &mut Round, outcome: &mut Outcome) {
    let Some(lookup) = class_of(pod, request) else { return };
    if let Lookup::Found(class) = lookup {
        refuse_other_nodes(pod, class, request, outcome);
        let (spec, scheduling) = (pod.child("spec"), class.object.get("scheduling"));
        if !spec.has("overhead") {
            class.object.get("overhead").get("podFixed").if_set().inspect(|&it| spec.set("overhead", it.clone()));
        }
        for (key, value) in scheduling.get("nodeSelector").entries() {
            spec.child("nodeSelector").default(key, value.clone());
        }
        let tolerations = [spec.get("tolerations").items(), scheduling.get("tolerations").items()].concat();
        if scheduling.is_set() && !tolerations.is_empty() {
            spec.set("tolerations", widest(&tolerations));
        }
        // An overhead that has no class behind it is refused only after validation.
        if !class.object.has("overhead") {
            return;
        }
    }
    validate(pod, request, outcome);
}

fn refuse_other_nodes(pod: &Value, class: &Entry, request: &Attributes<'_>, outcome: &mut Outcome) {
    request.inspect(pod, outcome, &SELECTOR, |pod| {
        for (key, wanted) in class.object.get("scheduling").get("nodeSelector").entries() {
            let own = pod.field("spec").field("nodeSelector").key(key);
            if own.is_set() && own.value() != wanted {
                let message = format_args!("must be {wanted}, as in {} at {}", class.identity, class.origin);
                own.fail_with_value(Reason::Forbidden, message);
            }
        }
    });
}

fn validate(pod: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    let of_class = match class_of(pod, request) {
        None => Value::absent(),
        Some(Lookup::Found(class)) => class.object.get("overhead").get("podFixed"),
        Some(Lookup::Unseen) => return,
        Some(Lookup::Missing) => {
            return request.inspect(pod, outcome, &EXISTS, |pod| {
                pod.field("spec").field("runtimeClassName").not_found("must name a RuntimeClass that exists");
            });
        }
    };
    let own = pod.get("spec").get("overhead");
    if own.len() != of_class.len() || own.entries().any(|(name, it)| quantity(it) != quantity(of_class.get(name))) {
        request.inspect(pod, outcome, &OVERHEAD, |pod| {
            pod.field("spec").field("overhead").forbidden("must be left out, since only a RuntimeClass sets it");
        });
    }
}

/// Without those that another one includes. Of equal ones the first stays.
fn widest(all: &[Value]) -> Vec<Value> {
    // Each is compared with each, and a spare toleration changes nothing about where a pod runs.
    const MOST_COMPARED: usize = 1000;
    if all.len() > MOST_COMPARED {
        return all.to_vec();
    }
    let mut kept: Vec<Value> = Vec::new();
    for (index, toleration) in all.iter().enumerate() {
        let later = all[index + 1..].iter().filter(|other| *other != toleration);
        if !kept.iter().chain(later).any(|other| includes(other, toleration)) {
            kept.push(toleration.clone());
        }
    }
    kept
}

fn includes(wide: &Value, narrow: &Value) -> bool {
    let agrees = |field| wide.get(field) == narrow.get(field);
    let takes_any_value = wide.get("operator").str() == "Exists";
    let seconds = |it: &Value| it.get("tolerationSeconds").if_set().map_or(i128::MAX, |it| it.int().into());
    let has_key = agrees("key") || (takes_any_value && !wide.has("key"));
    let has_effect = agrees("effect") || !wide.has("effect");
    let lasts = wide.get("effect").str() != "NoExecute" || seconds(narrow) <= seconds(wide);
    let has_value = takes_any_value || (narrow.get("operator").str() == "Equal" && agrees("value"));
    wide == narrow || (has_key && has_effect && lasts && has_value)
}
