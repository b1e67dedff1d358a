//! Packs stand in for an operator's webhooks.

use kratchet_core::{Outcome, Write};
use kratchet_syntax::Value;

use super::{Attributes, Round, Step};

pub(super) static MUTATING: Step =
    Step::new("MutatingAdmissionWebhook", |request| request.target.hooks.mutates(request.subresource)).mutates(mutate);

pub(super) static VALIDATING: Step =
    Step::new("ValidatingAdmissionWebhook", |request| !request.target.hooks.all.is_empty()).validates(validate);

/// By default a webhook is not called again.
fn mutate(object: &mut Value, request: &Attributes<'_>, round: &mut Round, _: &mut Outcome) {
    if !round.is_reinvocation {
        request.target.hooks.mutate(object);
        request.redefault(object);
        round.should_reinvoke = true;
    }
}

fn validate(object: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    let write = Write { cluster: request.cluster(), old: request.old, subresource: request.subresource };
    outcome.append(request.target.hooks.validate(object, write, request.target.model.hides_values()));
}
