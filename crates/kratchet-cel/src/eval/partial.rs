//! Calls that the little that is known of an unknown value settles.

use super::Evaluator;
use crate::library::{Access, Body};
use crate::syntax::{Call, Expr, Kind};
use crate::value::{Fault, Outcome, Unknown, Val, all};

impl<'a> Evaluator<'a, '_> {
    /// `unknown` came of the argument after those that were evaluated `earlier`.
    #[cold]
    pub(super) fn despite(&mut self, unknown: &'a Unknown<'a>, call: &'a Call, earlier: &[Val<'a>]) -> Outcome<'a> {
        let undecided = Err(Fault::Unknown(unknown));
        let (other, is_first) = match (call.arguments.as_slice(), earlier) {
            ([own, other], []) if self.is_path(own) => (self.value(other), true),
            ([_, own], [other]) if self.is_path(own) => (Ok(*other), false),
            _ => return undecided,
        };
        let name = call.name.as_str();
        let settled = match (name, other) {
            ("==" | "!=", Ok(Val::Null)) => unknown.is_present().then_some(name == "!="),
            ("==" | "!=", Ok(Val::Str(text))) => unknown.rules_out(text).then_some(name == "!="),
            ("==" | "!=", Err(Fault::Unknown(twin))) if call.arguments.iter().all(|it| self.is_path(it)) => {
                unknown.is_twin_of(twin).then_some(name == "==")
            }
            ("in", Ok(Val::List(list))) if is_first => {
                let is_other = |item: Outcome<'a>| Ok(matches!(item?, Val::Str(text) if unknown.rules_out(text)));
                all(list.iter(&self.run), is_other)?.then_some(false)
            }
            ("startsWith", Ok(Val::Str(text))) if is_first => match unknown.start() {
                Some(start) if start.starts_with(text) => Some(true),
                Some(start) if !text.starts_with(start) => Some(false),
                _ => None,
            },
            _ => None,
        };
        settled.map_or(undecided, |flag| Ok(Val::Bool(flag)))
    }

    /// Whether it only names a value of the input, so that an unknown that comes of it is that very value.
    fn is_path(&self, expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Select(operand, _, Access::Value) => !self.is_composition(operand),
            Kind::Call(call) => match (call.body(), call.arguments.as_slice()) {
                (Some(Body::Fallback { unwraps: true }), [optional, fallback]) => {
                    fallback.is_constant && self.is_optional_path(optional)
                }
                (body, _) => matches!(body, Some(Body::Index(Access::Value))),
            },
            kind => matches!(kind, Kind::Variable(_) | Kind::Local(_)),
        }
    }

    fn is_optional_path(&self, expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Select(operand, _, Access::Value | Access::Optional) => !self.is_composition(operand),
            Kind::Call(call) => matches!(call.body(), Some(Body::Index(Access::Value | Access::Optional))),
            _ => false,
        }
    }
}
