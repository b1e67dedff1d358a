//! Packs stand in for an operator's webhooks.

use std::borrow::Cow;

use kratchet_catalog::FIELD_TYPE;
use kratchet_core::{Outcome, Run, Write};
use kratchet_syntax::Value;

use super::{Attributes, Round, Step};
use crate::Hook;
use crate::webhooks::Hooks;

pub(super) static MUTATING: Step =
    Step::new("MutatingAdmissionWebhook", |request| request.target.hooks.mutates(request.subresource)).mutates(mutate);

pub(super) static VALIDATING: Step =
    Step::new("ValidatingAdmissionWebhook", |request| !request.target.hooks.all.is_empty()).validates(validate);

/// By default a webhook is not called again.
fn mutate(object: &mut Value, request: &Attributes<'_>, round: &mut Round, outcome: &mut Outcome) {
    if !round.is_reinvocation {
        let hooks = &request.target.hooks;
        if hooks.all.iter().any(|hook| hook.defaults.is_some() && reads_serialized(hook)) {
            let old = request.old.map(|old| as_sent(old, request));
            if request.target.built_in.is_some() {
                *object = request.serialize(object);
            }
            hooks.mutate(object, old.as_deref());
            decode_again(object, request, outcome);
        } else {
            hooks.mutate(object, request.old);
        }
        request.redefault(object);
        round.should_reinvoke = true;
    }
}

/// A file's default can be any JSON. The server drops what the kind has no field for, and refuses a wrong type.
fn decode_again(object: &mut Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    let api_version = object.get("apiVersion").str().to_owned();
    let mut run = Run::new(request.cluster(), &api_version);
    run.hides_values = request.target.model.hides_values();
    request.target.model.decode(object, request.old, &run);
    outcome.causes.extend(run.finish().causes.into_iter().filter(|cause| cause.is_of(&FIELD_TYPE)));
}

fn validate(object: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    let mut judge = |hooks: &Hooks<'_>, object: &Value, old: Option<&Value>| {
        let write = Write { cluster: request.cluster(), old, subresource: request.subresource };
        outcome.append(hooks.validate(object, write, request.target.model.hides_values()));
    };
    let hooks = &request.target.hooks;
    if request.target.built_in.is_none() || !hooks.all.iter().any(|hook| reads_serialized(hook)) {
        return judge(hooks, object, request.old);
    }
    let (of_serialized, others) = hooks.all.iter().partition(|hook| reads_serialized(hook));
    let (sent, old) = (request.serialize(object), request.old.map(|old| request.serialize(old)));
    judge(&Hooks { all: others }, object, request.old);
    judge(&Hooks { all: of_serialized }, &sent, old.as_ref());
}

fn reads_serialized(hook: &Hook) -> bool {
    hook.written.as_ref().is_some_and(|written| written.reads_serialized())
}

fn as_sent<'a>(object: &'a Value, request: &Attributes<'_>) -> Cow<'a, Value> {
    if request.target.built_in.is_some() { Cow::Owned(request.serialize(object)) } else { Cow::Borrowed(object) }
}
