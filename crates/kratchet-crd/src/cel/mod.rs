//! Runs the rules of `x-kubernetes-validations` over an object.

mod failure;
mod rule;

use std::cell::OnceCell;
use std::ops::ControlFlow::{self, Break, Continue};

use kratchet_catalog::gates;
use kratchet_cel::{Budget, EvalError, Output};
use kratchet_core::{Cursor, Expected, Reason};
use kratchet_syntax::Value;
pub use rule::{CelRule, Expression};

use crate::effort::Effort;
use crate::openapi::Subject;
use crate::{Schema, matching, named};

kratchet_core::rules! {
    /// A custom resource passes the CEL rules of its CRD that do not use `oldSelf`. Ratchets from 1.30.
    pub RULE = "cel-rule".forgive(Unchanged);
    /// A custom resource passes the CEL rules of its CRD that use `oldSelf`. They run where the old object has a
    /// matching value, and with `optionalOldSelf` everywhere.
    pub TRANSITION = "cel-transition";
    /// A CEL rule yields a value: it reads no missing field and has no other error.
    pub ERROR = "cel-error";
    /// One CEL rule costs at most 1,000,000 to run, and all rules of an object at most 10,000,000.
    pub BUDGET = "cel-budget";
    /// A custom resource can only be judged if the CEL rules that apply to it compile in this release, and stay
    /// within the memory and time that kratchet gives them.
    pub BROKEN = "cel-broken-rule";
}

/// Tells whether the budget lasted.
pub(crate) fn check(schema: &Schema, top: Cursor<'_>, subject: Subject, budget: &mut Budget) -> bool {
    let effort = Effort::default();
    let has_lasted =
        !schema.holds.rules || Walk { subject, budget, effort: &effort }.node(schema, top, None).is_continue();
    effort.doubt_if_spent(top);
    has_lasted
}

fn doubt(rule: &CelRule, place: Cursor<'_>, message: impl std::fmt::Display) {
    let doubt = named(place).finding(Reason::Internal, message).under(&BROKEN);
    place.run().doubt(doubt.expecting(Expected::Expression(rule.rule.clone()), None));
}

struct Walk<'a> {
    subject: Subject,
    budget: &'a mut Budget,
    /// A rule can cost nothing of the budget, and still take time.
    effort: &'a Effort,
}

/// The nearest place at or above a rule that has an old value. A failure is forgiven if that place is unchanged.
struct Anchor<'a> {
    schema: &'a Schema,
    place: Cursor<'a>,
    is_unchanged: OnceCell<bool>,
}

impl Anchor<'_> {
    fn is_unchanged(&self) -> bool {
        let (new, old) = (self.place.value(), self.place.old_value());
        *self.is_unchanged.get_or_init(|| matching::is_unchanged(self.schema, new, old))
    }
}

impl Walk<'_> {
    fn node(&mut self, schema: &Schema, place: Cursor<'_>, above: Option<&Anchor<'_>>) -> ControlFlow<()> {
        if place.value().is_null() {
            return Continue(());
        }
        let own = Anchor { schema, place, is_unchanged: OnceCell::new() };
        let is_anchor = self.subject == Subject::RatchetedObject && place.old_value().is_set();
        let anchor = if is_anchor { Some(&own) } else { above };
        schema.rules.iter().try_for_each(|rule| self.rule(rule, schema, place, anchor))?;
        if let Some(item_schema) = schema.items.as_deref().filter(|item| item.holds.rules) {
            matching::items(schema, place).try_for_each(|item| self.node(item_schema, item, anchor))?;
        }
        matching::members(schema, place, |child| child.holds.rules).try_for_each(|(name, child, member)| {
            if above.is_none() && is_anchor && matches!(name, "apiVersion" | "kind") {
                // An object is stored in one version, so these may differ from what was once sent.
                return Walk { subject: Subject::Object, budget: self.budget, effort: self.effort }
                    .node(child, member, None);
            }
            self.node(child, member, anchor)
        })
    }

    fn rule(
        &mut self,
        rule: &CelRule,
        schema: &Schema,
        place: Cursor<'_>,
        anchor: Option<&Anchor<'_>>,
    ) -> ControlFlow<()> {
        if !self.effort.spend(1) {
            return Break(());
        }
        let program = match rule.program(Expression::Rule, schema, place.cluster().release) {
            Ok(program) => program,
            Err(_) if rule.rule.trim().is_empty() => return Continue(()),
            Err(error) => {
                self.broken(rule, place, &error.message);
                return Continue(());
            }
        };
        let (old, is_transition) = (Some(place.old_value()).filter(|old| !old.is_null()), program.uses("oldSelf"));
        if is_transition
            && old.is_none()
            && !(rule.has_optional_old_self && place.is_on(&gates::CRDValidationRatcheting))
        {
            return Continue(());
        }
        let both = [("self", place.value()), ("oldSelf", old.unwrap_or(Value::absent()))];
        let bindings = &both[..1 + usize::from(old.is_some())];
        let expected = || Expected::Expression(rule.rule.clone());
        match program.evaluate(bindings, self.budget) {
            Ok(Output::Bool(true)) => Continue(()),
            _ if !self.effort.spend(Effort::FINDING) => Break(()),
            Ok(_) => {
                let message = self.message(rule, schema, place, bindings);
                let is_forgiven = || !is_transition && anchor.is_some_and(Anchor::is_unchanged);
                let id = if is_transition { &TRANSITION } else { &RULE };
                let report = |place: Cursor<'_>| match &message {
                    Ok(message) => failure::report(rule, program, schema, place, message),
                    Err(error) => failure::with_target(rule, schema, place, |target| {
                        target.invalid(format_args!(
                            "breaks {}, and {error}",
                            failure::quoted(rule, rule.message.trim())
                        ));
                    }),
                };
                place.rule_forgiven_if(id, is_forgiven, |place| place.expecting(expected, report));
                if message.is_ok() { Continue(()) } else { Break(()) }
            }
            Err(error @ EvalError::TooLarge) => {
                let message = format_args!("cannot be judged by {}: {error}", failure::quoted(rule, ""));
                doubt(rule, place, message);
                Break(())
            }
            Err(error) => {
                let is_spent = matches!(error, EvalError::CallLimit | EvalError::OutOfBudget);
                let report = |it: Cursor<'_>| failure::report_error(rule, schema, it, &error);
                named(place).rule(if is_spent { &BUDGET } else { &ERROR }, |it| it.expecting(expected, report));
                if is_spent { Break(()) } else { Continue(()) }
            }
        }
    }

    #[cold]
    fn broken(&self, rule: &CelRule, place: Cursor<'_>, why: &str) {
        self.effort.spend(Effort::FINDING);
        let message = format_args!("cannot be checked, since {} does not compile: {why}", failure::quoted(rule, ""));
        if self.subject == Subject::Default {
            place.fail(Reason::Invalid, message);
        } else {
            doubt(rule, place, message);
        }
    }

    /// What the CRD has to say of a failure. An error if the `messageExpression` uses up the budget.
    #[cold]
    fn message(
        &mut self,
        rule: &CelRule,
        schema: &Schema,
        place: Cursor<'_>,
        bindings: &[(&str, &Value)],
    ) -> Result<String, EvalError> {
        const LONGEST: usize = 5 * 1024;
        let is_fit = |text: &str| (1..=LONGEST).contains(&text.len()) && !text.contains('\n');
        let program = (!rule.message_expression.is_empty())
            .then(|| rule.program(Expression::Message, schema, place.cluster().release).ok());
        match program.flatten().map(|program| program.evaluate(bindings, self.budget)) {
            Some(Ok(Output::String(text))) if is_fit(text.trim()) => Ok(text.trim().into()),
            Some(Err(error @ (EvalError::CallLimit | EvalError::OutOfBudget))) => Err(error),
            _ => Ok(rule.message.trim().into()),
        }
    }
}
