//! Calls of functions and operators.

use kratchet_pattern::Pattern;

use super::Evaluator;
use crate::cost;
use crate::library::{Body, Function, compile_pattern};
use crate::syntax::{Call, Expr, Item, Kind, Literal};
use crate::value::{Fault, Outcome, Val, all, is_same};

/// No function takes more.
pub(super) const MAX_ARGUMENTS: usize = 4;
/// The work of compiling a pattern, for each of its bytes.
const PATTERN_STEPS: usize = 200;

impl<'a> Evaluator<'a, '_> {
    pub(super) fn call(&mut self, call: &'a Call) -> Outcome<'a> {
        if let Some(operator) = call.operator {
            return self.operation(call, operator);
        }
        match (call.body(), call.arguments.as_slice()) {
            (Some(Body::Index(access)), [operand, key]) => return self.index(operand, key, access),
            (Some(Body::Fallback { unwraps }), [first, second]) => {
                return match self.value(first)? {
                    Val::Optional(None) => self.value(second),
                    Val::Optional(Some(inner)) if unwraps => Ok(*inner),
                    present @ Val::Optional(_) => Ok(present),
                    other => Err(self.no_overload(call, &[other])),
                };
            }
            (_, [sought, Expr { kind: Kind::List(items), is_constant: true, .. }])
                if call.name == "in" && items.iter().all(is_plain_literal) =>
            {
                return self.look_up(call, sought, items);
            }
            _ => {}
        }
        let mut arguments = [Val::Null; MAX_ARGUMENTS];
        for (index, argument) in call.arguments.iter().enumerate().take(MAX_ARGUMENTS) {
            arguments[index] = match self.value(argument) {
                Err(Fault::Unknown(unknown)) => return self.despite(unknown, call, &arguments[..index]),
                value => value?,
            };
        }
        self.dispatch(call, arguments.get(..call.arguments.len()).unwrap_or_default())
    }

    /// The server turns a list of plain literals into a hash set, and charges nothing for a look into it.
    fn look_up(&mut self, call: &'a Call, sought: &'a Expr, items: &'a [Item]) -> Outcome<'a> {
        if items.is_empty() {
            return Ok(Val::Bool(false));
        }
        let sought = match self.value(sought) {
            Err(Fault::Unknown(unknown)) => return self.despite(unknown, call, &[]),
            Err(fault) if fault.is_plain_error() && self.run.server < 28 => return Ok(Val::Bool(false)),
            result => result?,
        };
        let literals = items.iter().filter_map(|item| item.value.literal()).map(Literal::value);
        all(literals, |literal| Ok(!is_same(&self.run, literal, sought)?)).map(|is_absent| Val::Bool(!is_absent))
    }

    pub(super) fn dispatch(&mut self, call: &'a Call, arguments: &[Val<'a>]) -> Outcome<'a> {
        // Charged first, so that what is too costly is not done.
        self.run.charge(cost::actual(&self.run, call, arguments)?)?;
        for function in &call.candidates {
            match self.apply(function, call, arguments) {
                Err(Fault::Mismatch) => {}
                result => return result,
            }
        }
        Err(self.no_overload(call, arguments))
    }

    fn apply(&mut self, function: &Function, call: &'a Call, arguments: &[Val<'a>]) -> Outcome<'a> {
        if let Some(Val::Str(text)) = arguments.first() {
            self.run.work(text.len() / 4)?;
        }
        match (function.body, arguments) {
            (Body::Plain(body), _) => body(&self.run, arguments),
            (Body::Search(body), [Val::Str(text), Val::Str(source), rest @ ..]) => {
                self.run.work(text.len())?;
                if call.pattern.is_none() && self.last_pattern.as_ref().is_none_or(|it| it.as_str() != *source) {
                    self.run.work(source.len().saturating_mul(PATTERN_STEPS))?;
                    let pattern = compile_pattern(source, self.run.server).map_err(|it| self.run.fail(it))?;
                    self.last_pattern = Some(Box::new(pattern));
                }
                let pattern: Option<&Pattern> = call.pattern.as_deref().or(self.last_pattern.as_deref());
                body(&self.run, pattern.ok_or(Fault::Mismatch)?, text, rest)
            }
            _ => Err(Fault::Mismatch),
        }
    }

    #[cold]
    fn no_overload(&self, call: &Call, arguments: &[Val<'a>]) -> Fault<'a> {
        let types: Vec<_> = arguments.iter().map(|argument| argument.type_name()).collect();
        let message = format!("`{}` is not defined for {}", call.name.trim_start_matches('@'), types.join(" and "));
        self.run.keep_str(&message).map_or_else(|fault| fault, Fault::NoOverload)
    }
}

fn is_plain_literal(item: &Item) -> bool {
    item.value.literal().is_some_and(|literal| !matches!(literal, Literal::Null | Literal::Bytes(_)))
}
