//! What a policy and a binding say of a request, and whether that denies it, warns of it or leaves it open.

use std::fmt::Display;

use kratchet_cel::EvalError;
use kratchet_core::{Finding, Outcome, Reason, Rule};
use kratchet_syntax::{Path, Value};

use super::definition::{Action, Binding, Policy};
use super::parameters::Trouble;
use super::{FAILURE, PARAMETERS, UNDECIDED};

const TOO_LARGE: &str = "values that are too large to evaluate here";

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

/// What an evaluation hangs on, if it is kratchet that has no result and not the server.
pub(super) fn open_question(error: &EvalError) -> Option<&'static str> {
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

    pub fn trouble(self, trouble: Trouble, object: &Value, outcome: &mut Outcome) {
        match trouble {
            Trouble::Doubt(what) => self.denying().undecided(what, object, None, outcome),
            Trouble::Failure(_) if self.policy.ignores_failures => {}
            Trouble::Failure(why) => self.denying().refuse(&PARAMETERS, Reason::NotFound, why, object, None, outcome),
        }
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
            None if matches!(error, EvalError::Crash(_)) => {
                self.refuse(&FAILURE, Reason::Internal, error, object, place, outcome);
            }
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
        self.tell(self.refusal(rule, reason, why, object, place), self.doubt.is_none(), outcome);
    }

    pub fn refusal(
        self,
        rule: &'static Rule,
        reason: Reason,
        why: impl Display,
        object: &Value,
        place: Option<Path>,
    ) -> Finding {
        let verb = if self.action == Action::Deny { "is denied by" } else { "draws a warning from" };
        match self.doubt {
            None => self.finding(rule, reason, format_args!("{verb} {self}: {why}"), object, place),
            Some(what) => {
                let message = format_args!("fails {self}: {why}; whether that applies hangs on {what}");
                self.finding(&UNDECIDED, reason, message, object, place)
            }
        }
    }

    pub fn undecided(self, what: impl Display, object: &Value, place: Option<Path>, outcome: &mut Outcome) {
        let message = format_args!("cannot be judged by {self}, which hangs on {what}");
        self.tell(self.finding(&UNDECIDED, Reason::Internal, message, object, place), false, outcome);
    }

    pub fn tell(self, finding: Finding, is_sure: bool, outcome: &mut Outcome) {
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
            value = value.below(segment);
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
