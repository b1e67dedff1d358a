//! One run of a policy: with one binding and one parameter.

use kratchet_cel::{Budget, Output};
use kratchet_core::Outcome;
use kratchet_syntax::Value;

use super::definition::{Binding, Needs, Programs};
use super::index::Index;
use super::made_up::UNSEEN_NAMESPACE;
use super::matching::Candidate;
use super::parameters::{self, Parameter};
use super::reading::{Purpose, Reading, Scene};
use super::speaker::{Speaker, open_question};
use super::versions::Version;
use crate::admission::Attributes;

/// What the match conditions of a policy may cost together.
const CONDITIONS_BUDGET: u64 = 2_500_000;

pub(super) struct Invocation<'a> {
    pub speaker: Speaker<'a>,
    pub programs: &'a Programs,
    pub version: Version<'a>,
    pub parameter: Parameter<'a>,
}

/// Those that the rules and selectors give for a request. What keeps a policy from running goes to the outcome.
pub(super) fn invocations<'a>(
    index: &'a Index,
    object: &Value,
    request: &'a Attributes<'a>,
    outcome: &mut Outcome,
) -> Vec<Invocation<'a>> {
    let (candidate, mut invocations) = (Candidate::of(object, request), Vec::new());
    for bound in index.candidates(&candidate) {
        let policy = &*bound.policy;
        let Some(of_policy) = policy.criteria.matches(&candidate) else { continue };
        let speaker = |binding: &'a Binding, is_sure: bool| Speaker {
            policy,
            binding,
            doubt: (!is_sure || !of_policy.is_sure).then_some(UNSEEN_NAMESPACE),
            hides_values: request.target.model.hides_values(),
            action: binding.action,
        };
        if let Some((trouble, binding)) = parameters::trouble_with_kind(policy, request).zip(bound.bindings.first()) {
            speaker(binding, true).trouble(trouble, object, outcome);
        }
        for binding in bound.candidates(&candidate) {
            let Some(of_binding) = binding.criteria.matches(&candidate) else { continue };
            let speaker = speaker(binding, of_binding.is_sure);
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
                Err(trouble) => speaker.trouble(trouble, object, outcome),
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
