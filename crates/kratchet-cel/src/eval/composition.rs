//! The variables of a policy, each of which is evaluated when it is first read.

use std::sync::LazyLock;

use kratchet_syntax::{Text, Value};
use rustc_hash::FxHashMap;

use super::Evaluator;
use crate::environment::{Environment, Variable};
use crate::library::Access;
use crate::syntax::{Expr, Kind};
use crate::types::{Schema, Shape, Type};
use crate::value::{Fault, Focus, Outcome, Val};

pub(crate) const VARIABLES: &str = "variables";
/// The variable whose reading is followed.
pub(crate) const SUBJECT: &str = "object";
/// How deep the expressions of variables that wait for each other may be together.
const MAX_LEVELS: u16 = 400;

static JSON: LazyLock<[Schema; 2]> = LazyLock::new(|| [false, true].map(Schema::json));

/// Finds the expression of a variable.
pub(crate) trait Definitions {
    fn find(&self, name: &str) -> Option<(&Environment, &Expr)>;
}

/// What the expressions of one policy share while they judge one request.
pub(crate) struct Composition<'a> {
    definitions: &'a dyn Definitions,
    /// Each with the part of the subject that it came from.
    known: FxHashMap<Text, (Outcome<'a>, Option<Focus<'a>>)>,
    /// Of the variables evaluated since it was last taken. Each has a limit of its own.
    pub cost: u64,
    levels: u16,
    /// The inputs are read by their declared types, and not as plain JSON.
    is_typed: bool,
}

impl<'a> Composition<'a> {
    pub fn new(definitions: &'a dyn Definitions) -> Self {
        Self { definitions, known: FxHashMap::default(), cost: 0, levels: 0, is_typed: false }
    }

    pub fn typed(definitions: &'a dyn Definitions) -> Self {
        Self { is_typed: true, ..Self::new(definitions) }
    }
}

impl<'a> Evaluator<'a, '_> {
    #[inline]
    pub(super) fn is_policy(&self) -> bool {
        self.composition.as_ref().is_some_and(|it| !it.is_typed)
    }

    /// A policy's variables are plain JSON when it runs, whatever their declared types.
    pub(super) fn policy_variable(&self, variable: &Variable, value: Option<&'a Value>) -> Outcome<'a> {
        let Some(value) = value else {
            return Err(match variable.name.as_str() {
                VARIABLES => self.run.unknown("`variables` as a whole, which kratchet does not evaluate"),
                name => self.run.fail(format_args!("`{name}` has no value")),
            });
        };
        let read = Val::of_input(&self.run, value, &JSON[usize::from(variable.name == SUBJECT)])?;
        Ok(if matches!(variable.schema.shape(), Shape::Plain(Type::Opaque(_))) { Val::Permit } else { read })
    }

    #[inline]
    pub(super) fn is_composition(&self, expr: &Expr) -> bool {
        let is_named = |index: usize| self.environment.variables.get(index).is_some_and(|it| it.name == VARIABLES);
        self.composition.is_some() && matches!(expr.kind, Kind::Variable(index) if is_named(index))
    }

    /// `variables.name`
    pub(super) fn composed(&mut self, name: &str, access: Access) -> Outcome<'a> {
        self.run.charge(1)?;
        let known = self.composition.as_ref().and_then(|it| it.known.get(name)).copied();
        let (value, focus) = known.map_or_else(|| self.compose(name), Ok)?;
        self.run.focus.set(focus.or(self.run.focus.get()));
        value.map(|value| match access {
            Access::Value => value,
            Access::Optional => self.run.optional(Some(value)),
            Access::Presence => Val::Bool(true),
        })
    }

    fn compose(&mut self, name: &str) -> Outcome<'a, (Outcome<'a>, Option<Focus<'a>>)> {
        let composition = self.composition.as_mut().ok_or(Fault::Mismatch)?;
        let Some((environment, root)) = composition.definitions.find(name) else {
            return Err(self.run.fail(format_args!("the variable `{name}` does not compile")));
        };
        let levels = composition.levels;
        composition.levels = Some(levels + root.levels).filter(|sum| *sum <= MAX_LEVELS).ok_or(Fault::TooLarge)?;

        let outer = (std::mem::replace(&mut self.environment, environment), std::mem::take(&mut self.locals));
        let (outer_cost, outer_focus) = (self.run.cost.take(), self.run.focus.take());
        let value = match self.value(root) {
            Err(Fault::TooCostly) if self.is_policy() => {
                Err(self.run.fail(format_args!("the variable `{name}` costs too much to run")))
            }
            value => value,
        };
        let (cost, focus) = (self.run.cost.replace(outer_cost), self.run.focus.replace(outer_focus));
        (self.environment, self.locals) = outer;

        if let Some(composition) = &mut self.composition {
            composition.known.insert(name.into(), (value, focus));
            (composition.cost, composition.levels) = (composition.cost.saturating_add(cost), levels);
        }
        Ok((value, focus))
    }
}
