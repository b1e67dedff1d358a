//! One entry of `rules`: a test at a path.

use std::fmt::Display;

use kratchet_cel::{Arena, Budget, Environment, EvalError, Output, Type, TypedSession, Variables};
use kratchet_core::{Cursor, Expected, Finding, Policy, Reason, RuleRef};
use kratchet_syntax::Value;

use super::checks::{CHECKS, Check};
use super::operations::Operations;
use super::path::{RulePath, Shape, Sort};
use super::reporter::Reporter;
use super::scope::{Expression, Scope};
use super::source::Source;

const REASONS: [(&str, Reason); 5] = [
    ("Invalid", Reason::Invalid),
    ("Required", Reason::Required),
    ("Forbidden", Reason::Forbidden),
    ("Duplicate", Reason::Duplicate),
    ("NotSupported", Reason::NotSupported),
];

/// As in a CRD, a longer result of a `messageExpression` is dropped.
const LONGEST_MESSAGE: usize = 5 * 1024;

pub(super) struct PathRule {
    pub rule: RuleRef,
    pub path: RulePath,
    pub operations: Operations,
    pub test: Test,
    /// For an expression this is the whole message, and for a check it is added to the check's own.
    pub message: Option<String>,
    pub reason: Option<Reason>,
}

pub(super) enum Test {
    Cel(Box<Cel>),
    Check(Check),
}

pub(super) struct Cel {
    pub condition: Expression,
    pub message: Option<Expression>,
    /// From the rule's place to that of its findings.
    pub field_path: RulePath,
    pub old_self: OldSelf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OldSelf {
    Unused,
    /// The rule runs only where the old object has a value.
    Required,
    Optional,
}

/// What the evaluations of one rule share on one object.
struct Evaluations<'a> {
    /// Only with variables, since a session keeps all that it has made.
    session: Option<TypedSession<'a>>,
    /// `None` once it is used up, which is told once.
    budget: Option<Budget>,
    object: Cursor<'a>,
}

impl PathRule {
    pub fn load(entry: &Value, rule: RuleRef, scope: &mut Scope<'_>, source: &mut Source<'_>) -> Option<Self> {
        let (expression, check) = (source.text(entry, "cel"), source.choice(entry, "check", &CHECKS));
        let (message, reason) = (source.text(entry, "message"), source.choice(entry, "reason", &REASONS));
        let operations = Operations::load(entry, source);
        if entry.has("cel") == entry.has("check") {
            source.fault(entry.position, "a rule has exactly one of `cel` and `check`")?;
        }
        let (path, shape) = RulePath::load(entry, "path", scope.root, source)?;
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let default = expression.map(|text| format!("must satisfy `{}`", one_line(text)));
        let message = message.map(one_line).filter(|text| !text.is_empty()).or(default);
        let test = match check {
            Some(check) => Test::Check(fitting(check, entry, shape, source)?),
            None => Test::Cel(Box::new(Cel::load(entry, shape, scope, source)?)),
        };
        let loaded = Self { rule, path, operations, test, message, reason };
        if let Some(why) = loaded.contradiction() {
            source.fault(entry.get("cel").position, why)?;
        }
        Some(loaded)
    }

    fn contradiction(&self) -> Option<&'static str> {
        let Test::Cel(cel) = &self.test else { return None };
        if cel.old_self != OldSelf::Unused && self.path.crosses_plain_list {
            Some("oldSelf needs a list with x-kubernetes-list-map-keys, to tell which old item is meant")
        } else if cel.old_self == OldSelf::Required && self.operations == Operations::Create {
            Some("a rule with oldSelf never runs on CREATE, unless it has `optionalOldSelf`")
        } else if cel.condition.reads.old_object && self.rule.policy == Policy::OldViolates {
            Some("OldViolates judges the old object on its own, so the rule cannot read oldObject")
        } else {
            None
        }
    }

    /// Its path, for a message.
    pub fn place(&self) -> &str {
        if self.path.moves.is_empty() { "the object" } else { &self.path.text }
    }

    pub fn is_about_status(&self) -> bool {
        self.path.starts_with("status")
    }

    pub fn run(&self, object: Cursor<'_>, variables: &Variables) {
        if !self.operations.include(object.is_update()) && !object.run().is_probe() {
            return;
        }
        match &self.test {
            Test::Check(check) => self.path.visit(object, &mut |place| {
                place.ratcheted_by(&self.rule, |place| self.reporter().check(*check, place));
            }),
            Test::Cel(cel) => {
                let arena = cel.expressions().any(|it| !it.reads.variables.is_empty()).then(Arena::default);
                let session = arena.as_ref().map(|arena| TypedSession::new(variables, arena));
                let mut evaluations = Evaluations { session, budget: Some(Budget::for_object()), object };
                self.path.visit(object, &mut |place| {
                    place.ratcheted_by(&self.rule, |place| self.evaluate(cel, place, &mut evaluations));
                });
            }
        }
    }

    fn evaluate<'a>(&self, cel: &'a Cel, place: Cursor<'a>, evaluations: &mut Evaluations<'a>) {
        if cel.old_self == OldSelf::Required && place.old_value().is_null() {
            return;
        }
        let Some(result) = evaluations.run(&cel.condition, place) else { return };
        let (message, target) = (self.message.as_deref().unwrap_or_default(), || cel.field_path.follow(place));
        // A computed message or an error may quote the value.
        let hides_value = || place.hides_value() || target().hides_value();
        match result {
            Ok(Output::Bool(true)) => {}
            Ok(Output::Bool(false)) if hides_value() => self.fail(cel, target(), message),
            Ok(Output::Bool(false)) => match evaluations.message(cel, place) {
                Some(computed) => self.fail(cel, target(), computed),
                None if matches!(Sort::of(target().value()), Sort::List | Sort::Object) => {
                    self.fail(cel, target(), message);
                }
                None => self.fail(cel, target(), format_args!("{message} (got {})", target().value().brief())),
            },
            Ok(_) => self.fail(cel, target(), format_args!("{message}; the rule yields neither true nor false")),
            Err(error) if is_limit(&error) => {
                evaluations.budget = None;
                let doubt = place.finding(Reason::Internal, format_args!("cannot be judged: {error}"));
                place.run().doubt(doubt.under(self.rule.clone()));
            }
            Err(_) if hides_value() => self.fail(cel, target(), format_args!("{message}; the rule ends in an error")),
            Err(error) => self.fail(cel, target(), format_args!("{message}; the rule ends in an error: {error}")),
        }
    }

    fn fail(&self, cel: &Cel, place: Cursor<'_>, message: impl Display) {
        let expected = Expected::Expression(cel.condition.source.clone());
        let finding = place.finding(Reason::Invalid, message).expecting(expected, None);
        let reads_old = cel.old_self != OldSelf::Unused || cel.condition.reads.old_object;
        self.reporter().report(place, Finding { is_about_change: reads_old && place.is_update(), ..finding });
    }

    fn reporter(&self) -> Reporter<'_> {
        Reporter { rule: &self.rule, message: self.message.as_deref(), reason: self.reason }
    }
}

/// Whether the expression was stopped, so that its value is not known.
pub(super) fn is_limit(error: &EvalError) -> bool {
    matches!(error, EvalError::CallLimit | EvalError::OutOfBudget | EvalError::TooLarge)
}

fn fitting(check: Check, entry: &Value, shape: Shape<'_>, source: &mut Source<'_>) -> Option<Check> {
    for key in ["messageExpression", "fieldPath", "optionalOldSelf"].into_iter().filter(|key| entry.has(key)) {
        source.fault(entry.get(key).position, format_args!("`{key}` is only for a rule with `cel`"));
    }
    if let Some((sort, wanted)) = shape.sort().and_then(|sort| Some((sort, check.refuses(sort)?))) {
        let name = entry.get("check");
        source.fault(
            name.position,
            format_args!("{} takes {wanted}, but the path leads to {}", name.str(), sort.name()),
        )?;
    }
    Some(check)
}

impl Cel {
    fn load(entry: &Value, shape: Shape<'_>, scope: &mut Scope<'_>, source: &mut Source<'_>) -> Option<Self> {
        let (is_optional, own_type) = (source.flag(entry, "optionalOldSelf"), scope.type_of(shape));
        let declare_old = if is_optional { Environment::optional_variable } else { Environment::variable };
        let environment = declare_old(scope.environment().variable("self", own_type.clone()), "oldSelf", own_type);
        let message = scope.compile_to((entry, "messageExpression"), &Type::String, environment.clone(), source);
        let field_path = RulePath::load(entry, "fieldPath", shape, source);
        let condition = scope.compile_to((entry, "cel"), &Type::Bool, environment, source)?;

        let (field_path, _) = field_path?;
        if field_path.moves.iter().any(|step| step.name().is_none()) {
            source.fault(entry.get("fieldPath").position, "`fieldPath` leads to one place, so it cannot have [*]")?;
        }
        let old_self = match (condition.program.uses("oldSelf"), is_optional) {
            (true, true) => OldSelf::Optional,
            (true, false) => OldSelf::Required,
            (false, _) => OldSelf::Unused,
        };
        let in_message = message.as_ref().is_some_and(|it| it.program.uses("oldSelf"));
        for (key, needs_old_self) in [("optionalOldSelf", is_optional), ("messageExpression", in_message)] {
            if needs_old_self && old_self == OldSelf::Unused {
                source.fault(entry.get(key).position, format_args!("this `{key}` needs a `cel` that uses oldSelf"));
            }
        }
        Some(Self { condition, message, field_path, old_self })
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        std::iter::once(&self.condition).chain(&self.message)
    }
}

impl<'a> Evaluations<'a> {
    /// `None` if the budget is used up.
    fn run(&mut self, expression: &'a Expression, place: Cursor<'a>) -> Option<Result<Output, EvalError>> {
        let all = [
            ("self", place.value()),
            ("object", self.object.value()),
            ("oldObject", self.object.old_value()),
            ("oldSelf", place.old_value()),
        ];
        let (bindings, budget) = (&all[..all.len() - usize::from(place.old_value().is_null())], self.budget.as_mut()?);
        Some(match &mut self.session {
            Some(session) => session.evaluate(&expression.program, bindings, budget),
            None => expression.program.evaluate(bindings, budget),
        })
    }

    /// What the `messageExpression` gives, if that is one line.
    fn message(&mut self, cel: &'a Cel, place: Cursor<'a>) -> Option<String> {
        let Ok(Output::String(text)) = self.run(cel.message.as_ref()?, place)? else { return None };
        let text = text.trim();
        ((1..=LONGEST_MESSAGE).contains(&text.len()) && !text.contains('\n')).then(|| text.into())
    }
}
