//! Runs the validations and audit annotations of the policies that match.

use kratchet_cel::{Budget, EvalError, Output, Program};
use kratchet_core::server_text::{Complaint, Said};
use kratchet_core::{Outcome, Reason};
use kratchet_syntax::{Path, Value};

use super::VALIDATION;
use super::definition::Action;
use super::index::Indexes;
use super::invocation::{Invocation, invocations, needs};
use super::reading::{Purpose, Reading, Scene};
use super::speaker::Speaker;
use super::subject::Subject;
use super::versions::INCONVERTIBLE;
use crate::admission::Attributes;

/// The server drops a longer result of a `messageExpression`.
const LONGEST_MESSAGE: usize = 5 * 1024;
const LONGEST_QUOTE: usize = 200;

pub(super) fn validate(object: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    let mut invocations = invocations(&Indexes::of(request.context()).validating, object, request, outcome);
    invocations.sort_by_key(|it| it.version.name);
    for group in invocations.chunk_by(|left, right| left.version == right.version) {
        let Some(subject) = Subject::of(object, request, group[0].version, needs(group)) else {
            group.iter().for_each(|it| it.speaker.undecided(INCONVERTIBLE, object, None, outcome));
            continue;
        };
        let scene = Scene::of(&subject, request);
        group.iter().for_each(|invocation| invoke(invocation, &scene, object, outcome));
    }
}

fn invoke(invocation: &Invocation<'_>, scene: &Scene<'_>, object: &Value, outcome: &mut Outcome) {
    if invocation.speaker.action == Action::Audit && invocation.programs.annotations.is_empty() {
        return;
    }
    let Some(speaker) = invocation.conditions(scene, object, outcome) else { return };
    let Some(results) = validations(invocation, scene) else {
        return speaker.failure("its validations cost more to run than the server allows", object, None, outcome);
    };
    for Unpassed { number, error, place } in results {
        let validation = speaker.policy.spec.get("validations").items().get(number).unwrap_or(Value::absent());
        match error {
            Some(error) => speaker.error(quoted(validation.get("expression")), &error, object, place, outcome),
            None => {
                let computed = invocation.programs.validations[number].1.as_ref();
                let message = computed.and_then(|program| computed_message(program, invocation, scene));
                let message = message.unwrap_or_else(|| validation.get("message").str().trim().into());
                let expression = validation.get("expression");
                let why = if message.is_empty() { &format!("{} is false", quoted(expression)) } else { &message };
                let mut finding = speaker.refusal(&VALIDATION, reason(validation), why, object, place);
                let (policy, binding) = (speaker.policy.name.as_str().into(), speaker.binding.name.as_str().into());
                let said = Said::Policy { policy, binding, expression: expression.str().into(), message };
                finding.complaint = Some(Complaint::new(said, false, outcome.causes.len()).into());
                speaker.tell(finding, speaker.doubt.is_none(), outcome);
            }
        }
    }
    annotations(invocation, speaker, scene, object, outcome);
}

/// A validation that is false, or has an error.
struct Unpassed {
    number: usize,
    error: Option<EvalError>,
    place: Option<Path>,
}

/// `None` if the budget runs out, which voids the results so far.
fn validations(invocation: &Invocation<'_>, scene: &Scene<'_>) -> Option<Vec<Unpassed>> {
    let reading = Reading::new(scene, invocation, Purpose::Validation);
    let (mut session, mut budget, mut unpassed) = (reading.session(), Budget::for_object(), Vec::new());
    for (number, (program, _)) in invocation.programs.validations.iter().enumerate() {
        match session.evaluate(program, &mut budget) {
            Ok(Output::Bool(true)) => {}
            Err(EvalError::OutOfBudget) => return None,
            result => unpassed.push(Unpassed { number, error: result.err(), place: session.focus() }),
        }
    }
    Some(unpassed)
}

/// Their values go only to the audit log, but an error in one denies, whatever the binding's actions are.
fn annotations(
    invocation: &Invocation<'_>,
    speaker: Speaker<'_>,
    scene: &Scene<'_>,
    object: &Value,
    outcome: &mut Outcome,
) {
    if invocation.programs.annotations.is_empty() {
        return;
    }
    let reading = Reading::new(scene, invocation, Purpose::Annotation);
    let (mut session, mut budget) = (reading.session(), Budget::for_object());
    for program in &invocation.programs.annotations {
        match session.evaluate(program, &mut budget) {
            // Whoever the sender is, an annotation can name them.
            Ok(_) | Err(EvalError::Unknown(_)) => {}
            Err(error) => speaker.denying().error("an audit annotation", &error, object, session.focus(), outcome),
        }
    }
}

fn computed_message(program: &Program, invocation: &Invocation<'_>, scene: &Scene<'_>) -> Option<String> {
    let reading = Reading::new(scene, invocation, Purpose::Message);
    let Ok(Output::String(text)) = reading.session().evaluate(program, &mut Budget::for_object()) else { return None };
    let text = text.trim();
    (!text.is_empty() && text.len() <= LONGEST_MESSAGE && !text.contains('\n')).then(|| text.into())
}

/// On one line, and cut short.
fn quoted(expression: &Value) -> String {
    let mut text = expression.str().split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = text.char_indices().nth(LONGEST_QUOTE) {
        text.replace_range(end.., "…");
    }
    format!("`{text}`")
}

fn reason(validation: &Value) -> Reason {
    match validation.get("reason").str() {
        "Forbidden" | "Unauthorized" => Reason::Forbidden,
        "RequestEntityTooLarge" => Reason::TooLong,
        _ => Reason::Invalid,
    }
}
