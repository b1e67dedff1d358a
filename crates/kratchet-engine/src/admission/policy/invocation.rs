//! One run of a policy: with one binding and one parameter.

use std::fmt::Display;

use kratchet_cel::{Budget, EvalError, Output};
use kratchet_core::{Finding, Outcome, Reason, Rule};
use kratchet_syntax::{Path, Segment, Value};

use super::definition::{Action, Binding, Needs, Policy, Programs};
use super::index::Index;
use super::made_up::UNSEEN_NAMESPACE;
use super::matching::Candidate;
use super::parameters::{self, Parameter, Trouble};
use super::reading::{Purpose, Reading, Scene};
use super::versions::Version;
use super::{FAILURE, PARAMETERS, UNDECIDED};
use crate::admission::Attributes;

/// What the match conditions of a policy may cost together.
const CONDITIONS_BUDGET: u64 = 2_500_000;
const TOO_LARGE: &str = "values that are too large to evaluate here";

pub(super) struct Invocation<'a> {
    pub speaker: Speaker<'a>,
    pub programs: &'a Programs,
    pub version: Version<'a>,
    pub parameter: Parameter<'a>,
}

/// Words the findings of a policy and a binding.
#[derive(Clone, Copy)]
pub(super) struct Speaker<'a> {
    pub policy: &'a Policy,
    pub binding: &'a Binding,
    /// What it hangs on whether they apply at all.
    pub doubt: Option<&'static str>,
    /// Errors are not quoted, since they may show a Secret's values.
    pub hides_values: bool,
    pub action: Action,
}

/// Those that the rules and selectors give for a request. What keeps a policy from running goes to the outcome.
pub(super) fn invocations<'a>(
    index: &'a Index,
    object: &Value,
    request: &'a Attributes<'a>,
    outcome: &mut Outcome,
) -> Vec<Invocation<'a>> {
    let (candidate, mut invocations) = (Candidate::of(object, request), Vec::new());
    for bound in index.candidates(candidate.resource) {
        let policy = &*bound.policy;
        let Some(of_policy) = policy.criteria.matches(&candidate) else { continue };
        for binding in &bound.bindings {
            let Some(of_binding) = binding.criteria.matches(&candidate) else { continue };
            let doubt = (!of_policy.is_sure || !of_binding.is_sure).then_some(UNSEEN_NAMESPACE);
            let hides_values = request.target.model.hides_values();
            let speaker = Speaker { policy, binding, doubt, hides_values, action: binding.action };
            let Some(programs) = policy.programs(request.cluster()) else {
                let why = format_args!("an expression that does not compile in this release, at {}", policy.origin);
                speaker.undecided(why, object, None, outcome);
                continue;
            };
            let invoke = |parameter| Invocation::new(speaker, programs, of_policy.version, parameter);
            if !policy.has_params || !binding.param_ref.is_set() {
                invocations.push(invoke(Parameter::Null));
                continue;
            }
            match parameters::collect(policy, binding, object, request) {
                Ok(parameters) => invocations.extend(parameters.into_iter().map(invoke)),
                Err(Trouble::Doubt(what)) => speaker.denying().undecided(what, object, None, outcome),
                Err(Trouble::Failure(_)) if policy.ignores_failures => {}
                Err(Trouble::Failure(why)) => {
                    speaker.denying().refuse(&PARAMETERS, Reason::NotFound, why, object, None, outcome);
                }
            }
        }
    }
    invocations
}

pub(super) fn needs(invocations: &[Invocation<'_>]) -> Needs {
    invocations.iter().map(|it| it.programs.needs).fold(Needs::default(), Needs::or)
}

impl<'a> Invocation<'a> {
    fn new(mut speaker: Speaker<'a>, programs: &'a Programs, version: Version<'a>, parameter: Parameter<'a>) -> Self {
        match &parameter {
            Parameter::Null => {}
            Parameter::Seen(entry, _) => speaker.hides_values |= entry.kind() == ("", "Secret"),
            Parameter::Unseen => speaker.doubt = speaker.doubt.or(Some(parameters::UNSEEN)),
        }
        Self { speaker, programs, version, parameter }
    }

    /// Runs the match conditions. A false one outweighs an error in another, and an unknown one adds a doubt.
    pub fn conditions(&self, scene: &Scene<'_>, object: &Value, outcome: &mut Outcome) -> Option<Speaker<'a>> {
        if self.programs.conditions.is_empty() {
            return Some(self.speaker);
        }
        let (reading, mut budget) = (Reading::new(scene, self, Purpose::Condition), Budget::new(CONDITIONS_BUDGET));
        let (mut session, mut speaker, mut failure) = (reading.session(), self.speaker, None);
        for program in &self.programs.conditions {
            match session.evaluate(program, &mut budget) {
                Ok(Output::Bool(false)) => return None,
                Ok(_) => {}
                Err(error) => match open_question(&error) {
                    Some(what) => speaker.doubt = speaker.doubt.or(Some(what)),
                    None => failure = failure.or(Some((error, session.focus()))),
                },
            }
        }
        let Some((error, place)) = failure else { return Some(speaker) };
        speaker.error("a match condition", &error, object, place, outcome);
        None
    }
}

/// What an evaluation hangs on, if it is kratchet that has no result and not the server.
fn open_question(error: &EvalError) -> Option<&'static str> {
    match error {
        EvalError::Unknown(what) => Some(what),
        EvalError::TooLarge => Some(TOO_LARGE),
        _ => None,
    }
}

impl Speaker<'_> {
    /// For what the server refuses whatever the binding's actions are.
    pub fn denying(self) -> Self {
        Self { action: Action::Deny, ..self }
    }

    /// Tells of an expression without a value, as the policy's `failurePolicy` has it.
    pub fn error(
        self,
        of: impl Display,
        error: &EvalError,
        object: &Value,
        place: Option<Path>,
        outcome: &mut Outcome,
    ) {
        match open_question(error) {
            Some(what) => self.undecided(what, object, place, outcome),
            None if self.hides_values => self.failure(format_args!("{of} has an error"), object, place, outcome),
            None => self.failure(format_args!("{of} has an error: {error}"), object, place, outcome),
        }
    }

    pub fn failure(self, why: impl Display, object: &Value, place: Option<Path>, outcome: &mut Outcome) {
        if !self.policy.ignores_failures {
            self.refuse(&FAILURE, Reason::Invalid, why, object, place, outcome);
        }
    }

    pub fn refuse(
        self,
        rule: &'static Rule,
        reason: Reason,
        why: impl Display,
        object: &Value,
        place: Option<Path>,
        outcome: &mut Outcome,
    ) {
        let verb = if self.action == Action::Deny { "is denied by" } else { "draws a warning from" };
        let finding = match self.doubt {
            None => self.finding(rule, reason, format_args!("{verb} {self}: {why}"), object, place),
            Some(what) => {
                let message = format_args!("fails {self}: {why}; whether that applies hangs on {what}");
                self.finding(&UNDECIDED, reason, message, object, place)
            }
        };
        self.tell(finding, self.doubt.is_none(), outcome);
    }

    pub fn undecided(self, what: impl Display, object: &Value, place: Option<Path>, outcome: &mut Outcome) {
        let message = format_args!("cannot be judged by {self}, which hangs on {what}");
        self.tell(self.finding(&UNDECIDED, Reason::Internal, message, object, place), false, outcome);
    }

    fn tell(self, finding: Finding, is_sure: bool, outcome: &mut Outcome) {
        match self.action {
            Action::Deny if is_sure => outcome.causes.push(finding),
            Action::Deny => outcome.doubts.push(finding),
            Action::Warn => outcome.warnings.push(finding),
            Action::Audit => {}
        }
    }

    /// It stands on the nearest line that the path leads to.
    fn finding(
        self,
        rule: &'static Rule,
        reason: Reason,
        text: impl Display,
        object: &Value,
        place: Option<Path>,
    ) -> Finding {
        let (mut path, mut value, mut position) = (place.unwrap_or_default(), object, object.position);
        for segment in &path.0 {
            value = match segment {
                Segment::Index(index) => value.items().get(*index).unwrap_or(Value::absent()),
                Segment::Field(name) | Segment::Key(name) => value.get(name),
            };
            position = value.position.or(position);
        }
        // A key that was sought in vain may have been made of a Secret's value.
        if self.hides_values && !value.is_set() {
            path.0.pop();
        }
        Finding::new(rule, reason, path, position, text)
    }
}

impl Display for Speaker<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "the policy {:?} with the binding {:?}", self.policy.name, self.binding.name)
    }
}
