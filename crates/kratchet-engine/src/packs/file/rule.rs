//! One entry of `rules`: a test at a path.

use std::fmt::Display;

use kratchet_cel::{Budget, Environment, EvalError, Output, Program, Type};
use kratchet_core::{Cursor, Expected, Finding, Reason, Release, RuleRef};
use kratchet_syntax::Value;

use super::checks::{CHECKS, Check};
use super::path::{RulePath, Shape, Sort};
use super::reporter::Reporter;
use super::source::Source;

const REASONS: [(&str, Reason); 5] = [
    ("Invalid", Reason::Invalid),
    ("Required", Reason::Required),
    ("Forbidden", Reason::Forbidden),
    ("Duplicate", Reason::Duplicate),
    ("NotSupported", Reason::NotSupported),
];

pub(super) struct PathRule {
    rule: RuleRef,
    path: RulePath,
    test: Test,
    /// For an expression this is the whole message, and for a check it is added to the check's own.
    message: Option<String>,
    reason: Option<Reason>,
}

enum Test {
    /// With its source.
    Expression(Box<Program>, String),
    Check(Check),
}

impl PathRule {
    pub fn load(entry: &Value, rule: RuleRef, root: Shape<'_>, source: &mut Source<'_>) -> Option<Self> {
        let (expression, check) = (source.text(entry, "cel"), source.choice(entry, "check", &CHECKS));
        let (message, reason) = (source.text(entry, "message"), source.choice(entry, "reason", &REASONS));
        if entry.has("cel") == entry.has("check") {
            source.fault(entry.position, "a rule has exactly one of `cel` and `check`")?;
        }
        let written = entry.get("path");
        let (path, shape) = RulePath::parse(source.text(entry, "path").unwrap_or_default(), root)
            .map_err(|(offset, why)| source.fault(source.position_in(written, offset), why))
            .ok()?;
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let default = expression.map(|text| format!("must satisfy `{}`", one_line(text)));
        let message = message.map(one_line).filter(|text| !text.is_empty()).or(default);
        let test = match check {
            Some(check) => {
                if let Some((sort, wanted)) = shape.sort().and_then(|sort| Some((sort, check.refuses(sort)?))) {
                    let name = entry.get("check");
                    source.fault(
                        name.position,
                        format_args!("{} takes {wanted}, but the path leads to {}", name.str(), sort.name()),
                    )?;
                }
                Test::Check(check)
            }
            None => {
                let text = expression?.to_owned();
                Test::Expression(Box::new(compile(entry.get("cel"), &path, shape, source)?), text)
            }
        };
        Some(Self { rule, path, test, message, reason })
    }

    pub fn is_about_status(&self) -> bool {
        self.path.starts_with("status")
    }

    pub fn run(&self, object: Cursor<'_>) {
        let mut budget = Some(Budget::for_object());
        self.path.visit(object, &mut |place| {
            place.ratcheted_by(&self.rule, |place| match &self.test {
                Test::Expression(program, _) => self.evaluate(program, place, &mut budget),
                Test::Check(check) => self.reporter().check(*check, place),
            });
        });
    }

    /// The budget is `None` once it is used up, which is told once.
    fn evaluate(&self, program: &Program, place: Cursor<'_>, budget: &mut Option<Budget>) {
        let is_transition = program.uses("oldSelf");
        let Some(remaining) = budget.as_mut().filter(|_| !is_transition || !place.old_value().is_null()) else {
            return;
        };
        let message = self.message.as_deref().unwrap_or_default();
        match program.evaluate(&[("self", place.value()), ("oldSelf", place.old_value())], remaining) {
            Ok(Output::Bool(true)) => {}
            Ok(Output::Bool(false))
                if place.hides_value() || matches!(Sort::of(place.value()), Sort::List | Sort::Object) =>
            {
                self.fail(place, message);
            }
            Ok(Output::Bool(false)) => self.fail(place, format_args!("{message} (got {})", place.value().brief())),
            Ok(_) => self.fail(place, format_args!("{message}; the rule yields neither true nor false")),
            Err(error @ (EvalError::CallLimit | EvalError::OutOfBudget | EvalError::TooLarge)) => {
                *budget = None;
                let doubt = place.finding(Reason::Internal, format_args!("cannot be judged: {error}"));
                place.run().doubt(doubt.under(self.rule.clone()));
            }
            // The error may quote the value.
            Err(_) if place.hides_value() => self.fail(place, format_args!("{message}; the rule ends in an error")),
            Err(error) => self.fail(place, format_args!("{message}; the rule ends in an error: {error}")),
        }
    }

    fn fail(&self, place: Cursor<'_>, message: impl Display) {
        let Test::Expression(program, source) = &self.test else { return };
        let finding = place.finding(Reason::Invalid, message).expecting(Expected::Expression(source.clone()), None);
        self.reporter().report(place, Finding { is_about_change: program.uses("oldSelf"), ..finding });
    }

    fn reporter(&self) -> Reporter<'_> {
        Reporter { rule: &self.rule, message: self.message.as_deref(), reason: self.reason }
    }
}

fn compile(text: &Value, path: &RulePath, shape: Shape<'_>, source: &mut Source<'_>) -> Option<Program> {
    // The expression runs in kratchet, so it has every library whatever the cluster's release.
    let environment =
        Environment::for_stored(Release::NEWEST).variable("self", shape.cel()).variable("oldSelf", shape.cel());
    let program = environment
        .compile(text.str())
        .map_err(|error| source.fault(source.position_in(text, error.offset), error))
        .ok()?;
    if !matches!(program.result_type(), Type::Bool | Type::Dyn) {
        source.fault(text.position, format_args!("the expression yields {}, not bool", program.result_type()))?;
    }
    if program.uses("oldSelf") && path.crosses_plain_list {
        source.fault(
            text.position,
            "oldSelf needs a list with x-kubernetes-list-map-keys, to tell which old item is meant",
        )?;
    }
    Some(program)
}
