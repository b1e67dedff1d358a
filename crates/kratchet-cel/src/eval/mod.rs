//! The evaluator. It walks the checked tree over the caller's values, and counts the cost as the server does.

mod access;
mod call;
mod composition;
mod loops;
mod partial;
mod patch;
mod plan;
mod print;
mod shortcuts;

pub(crate) use composition::{Composition, Definitions, SUBJECT, VARIABLES};
pub use kratchet_core::Arena;
use kratchet_pattern::Pattern;
use kratchet_syntax::{Value, is_same_name};
pub(crate) use patch::to_json;
pub(crate) use plan::Plan;
use rustc_hash::FxHashMap;

use crate::cost::{LIST_COST, MAP_COST};
use crate::environment::Environment;
use crate::error::EvalError;
use crate::library::Access;
use crate::syntax::{Expr, Item, Kind};
use crate::value::{Fault, Map, Outcome, Run, Val};

/// The value of an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    Bool(bool),
    String(String),
    /// Any other value, written as an expression: `[1, 2u, null]`.
    Other(String),
}

pub(crate) struct Evaluator<'a, 'b> {
    pub run: Run<'a>,
    pub environment: &'a Environment,
    /// Only where there are `variables`.
    pub composition: Option<Composition<'a>>,
    bindings: &'b [(&'b str, &'a Value)],
    /// An error counts only where its name is used.
    locals: Vec<Outcome<'a>>,
    /// The constants that loops have needed, by the address of their node.
    constants: FxHashMap<*const Expr, Val<'a>>,
    /// The latest pattern that was no literal.
    last_pattern: Option<Box<Pattern>>,
}

/// The result and its cost.
pub(crate) fn evaluate(
    environment: &Environment,
    root: &Expr,
    bindings: &[(&str, &Value)],
) -> (Result<Output, EvalError>, u64) {
    let arena = Arena::default();
    let mut evaluator = Evaluator::new(environment, bindings, &arena);
    (evaluator.result(root, to_output), evaluator.run.cost.get())
}

pub(crate) fn to_output<'a>(run: &Run<'a>, value: Val<'a>) -> Outcome<'a, Output> {
    match value {
        Val::Bool(flag) => Ok(Output::Bool(flag)),
        Val::Str(text) => Ok(Output::String(text.into())),
        other => print::print(run, other).map(Output::Other),
    }
}

impl<'a, 'b> Evaluator<'a, 'b> {
    pub fn new(environment: &'a Environment, bindings: &'b [(&'b str, &'a Value)], arena: &'a Arena) -> Self {
        let (run, (locals, constants)) = (Run::new(environment.server, arena), Default::default());
        Self { run, environment, composition: None, bindings, locals, constants, last_pattern: None }
    }

    /// The value of a whole expression, in a form that outlasts the arena.
    pub fn result<T>(
        &mut self,
        root: &'a Expr,
        export: impl FnOnce(&Run<'a>, Val<'a>) -> Outcome<'a, T>,
    ) -> Result<T, EvalError> {
        self.value(root).and_then(|value| export(&self.run, value)).map_err(|fault| match fault {
            Fault::Mismatch => EvalError::NoOverload("an operation is not defined for these types".into()),
            Fault::NoOverload(message) => EvalError::NoOverload(message.into()),
            Fault::Failed(message) | Fault::Aborted(message) => EvalError::Failed(message.into()),
            Fault::NoKey(key) => EvalError::NoKey(format!("{key:.100}")),
            Fault::NoItem { length, index } => EvalError::NoItem { length, index },
            Fault::RelativeUrl(text) => EvalError::RelativeUrl(text.into()),
            Fault::Crash(message) => EvalError::Crash(message),
            Fault::TooCostly => EvalError::CallLimit,
            Fault::TooLarge => EvalError::TooLarge,
            Fault::Unknown(unknown) => EvalError::Unknown(unknown.what),
        })
    }

    /// A chain of fields and indexes costs 1 more than its steps, unless it is part of a longer chain or a branch.
    fn value(&mut self, expr: &'a Expr) -> Outcome<'a> {
        let is_chain = match &expr.kind {
            Kind::Literal(literal) => return Ok(literal.value()),
            Kind::Select(_, _, Access::Presence) => self.run.server == 28,
            Kind::Variable(_) | Kind::Local(_) => true,
            Kind::Call(call) if call.operator.is_some() => return self.call(call),
            _ => expr.is_step(),
        };
        self.run.charge(is_chain.into())?;
        self.resolve(expr)
    }

    fn resolve(&mut self, expr: &'a Expr) -> Outcome<'a> {
        match &expr.kind {
            Kind::Literal(literal) => Ok(literal.value()),
            Kind::Variable(index) => self.variable(*index),
            Kind::Local(index) => self.locals.get(*index).copied().unwrap_or(Err(Fault::Mismatch)),
            Kind::TypeName(name) => Ok(Val::TypeName(name)),
            _ if expr.is_constant => self.constant(expr),
            _ => self.compute(expr),
        }
    }

    fn compute(&mut self, expr: &'a Expr) -> Outcome<'a> {
        match &expr.kind {
            Kind::Select(operand, field, access) => self.select(expr, operand, field, *access),
            Kind::Call(call) => self.call(call),
            Kind::Logic { decisive, terms } => self.logic(*decisive, terms),
            Kind::Conditional(parts) => self.conditional(parts),
            Kind::List(items) => self.list(items, if expr.is_constant { 0 } else { LIST_COST }),
            Kind::Map(entries) => self.map(entries, if expr.is_constant { 0 } else { MAP_COST }),
            Kind::Loop(it) => self.looped(it),
            Kind::Bind(it) => self.bind(it),
            Kind::Construct(name, fields) => self.construct(name, fields),
            _ => Err(Fault::Mismatch),
        }
    }

    fn constant(&mut self, expr: &'a Expr) -> Outcome<'a> {
        if self.locals.is_empty() {
            return self.compute(expr);
        }
        if let Some(known) = self.constants.get(&std::ptr::from_ref(expr)) {
            return Ok(*known);
        }
        self.compute(expr).inspect(|value| _ = self.constants.insert(expr, *value))
    }

    fn variable(&self, index: usize) -> Outcome<'a> {
        let variable = self.environment.variables.get(index).ok_or(Fault::Mismatch)?;
        let bound = self.bindings.iter().find(|(name, _)| is_same_name(name, &variable.name));
        if self.is_policy() {
            return self.policy_variable(variable, bound.map(|(_, value)| *value));
        }
        let value = bound.map(|(_, value)| Val::of_input(&self.run, value, &variable.schema)).transpose()?;
        if variable.is_optional {
            return Ok(self.run.optional(value.map(|value| self.content(value))));
        }
        value.ok_or_else(|| self.run.fail(format_args!("`{}` has no value", variable.name)))
    }

    /// A term that decides outweighs an error in any other.
    fn logic(&mut self, decisive: bool, terms: &'a [Expr]) -> Outcome<'a> {
        self.run.work(terms.len())?;
        let mut result = Ok(Val::Bool(!decisive));
        for term in terms {
            match self.condition(term) {
                Ok(flag) if flag == decisive => return Ok(Val::Bool(decisive)),
                Ok(_) => {}
                Err(fault) if fault.is_fatal() => return Err(fault),
                Err(fault) => result = Err(fault.after(result.err())),
            }
        }
        result
    }

    fn conditional(&mut self, [condition, then, otherwise]: &'a [Expr; 3]) -> Outcome<'a> {
        let branch = if self.condition(condition)? { then } else { otherwise };
        self.resolve(branch)
    }

    fn item(&mut self, item: &'a Item) -> Outcome<'a, Option<Val<'a>>> {
        match self.value(&item.value)? {
            value if !item.is_optional => Ok(Some(value)),
            Val::Optional(inner) => Ok(inner.copied()),
            _ => Err(Fault::Failed("the value after `?` is not optional")),
        }
    }

    fn list(&mut self, items: &'a [Item], cost: u64) -> Outcome<'a> {
        self.run.charge(cost)?;
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            values.extend(self.item(item)?);
        }
        self.run.list(values)
    }

    fn map(&mut self, entries: &'a [(Expr, Item)], cost: u64) -> Outcome<'a> {
        self.run.charge(cost)?;
        let mut values = Vec::with_capacity(entries.len());
        for (key, item) in entries {
            let key = self.value(key)?;
            values.extend(self.item(item)?.map(|value| (key, value)));
        }
        Map::build(&self.run, values).map(Val::Map)
    }
}
