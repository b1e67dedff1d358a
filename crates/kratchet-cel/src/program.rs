//! A compiled expression.

pub(crate) mod term;

use std::sync::OnceLock;

use kratchet_syntax::{Text, Value, is_same_name};

use crate::budget::Budget;
use crate::cost::Estimate;
use crate::environment::Environment;
use crate::error::{CompileError, EvalError};
use crate::eval::{Output, Plan, VARIABLES};
use crate::library::Access;
use crate::syntax::{self, Expr, Kind, Literal};
use crate::types::Type;
use crate::{check, cost, eval};

/// A checked expression, ready to run on any thread.
#[derive(Debug)]
pub struct Program {
    pub(crate) environment: Environment,
    pub(crate) root: Expr,
    /// The variables that it names.
    used: Box<[Text]>,
    /// Made at the first run, since many expressions are only checked.
    plan: OnceLock<Option<Plan>>,
}

/// Two fields that an expression tests for equality, each as the JSON names that lead to it from its variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub new: Vec<String>,
    pub old: Vec<String>,
}

impl Environment {
    /// Parses and checks an expression. The caller judges its [`Program::result_type`].
    pub fn compile(&self, source: &str) -> Result<Program, CompileError> {
        let mut root = syntax::parse(self, source)?;
        let is_used = check::check(self, &mut root)?;
        let used = self.variables.iter().zip(is_used).filter(|(_, is_used)| *is_used);
        let used = used.map(|(it, _)| it.name.clone()).collect();
        Ok(Program { environment: self.clone(), root, used, plan: OnceLock::new() })
    }
}

impl Program {
    pub fn result_type(&self) -> &Type {
        &self.root.ty
    }

    /// Whether the expression names this variable.
    pub fn uses(&self, variable: &str) -> bool {
        self.used.iter().any(|name| is_same_name(name, variable))
    }

    /// Each `name` of `variables.name`, in source order. `None` if it also uses `variables` as a whole.
    pub fn composed_names(&self) -> Option<Vec<&str>> {
        let (mut names, mut mentions) = (Vec::new(), 0);
        self.root.walk(&mut |expr| {
            mentions += usize::from(self.is_composition(expr));
            names.extend(self.composed_name(expr));
        });
        (names.len() == mentions).then_some(names)
    }

    fn is_composition(&self, expr: &Expr) -> bool {
        let is_named = |index: usize| self.environment.variables.get(index).is_some_and(|it| it.name == VARIABLES);
        matches!(expr.kind, Kind::Variable(index) if is_named(index))
    }

    pub(crate) fn composed_name<'a>(&self, expr: &'a Expr) -> Option<&'a str> {
        match &expr.kind {
            Kind::Select(operand, name, Access::Value) if self.is_composition(operand) => Some(name),
            _ => None,
        }
    }

    /// The cost of [`Self::estimate`] alone, which takes less time.
    pub fn max_cost(&self) -> u64 {
        cost::most(&self.environment, &self.root)
    }

    /// The strings and numbers that are written in the expression, in source order, patterns included.
    pub fn literals(&self) -> Vec<Value> {
        let mut literals = Vec::new();
        self.root.walk(&mut |expr| {
            literals.extend(match expr.literal() {
                Some(Literal::String(text)) => Some(Value::from(text.as_str())),
                Some(Literal::Int(number)) => Some(Value::from(*number)),
                Some(Literal::Uint(number)) => i64::try_from(*number).ok().map(Value::from),
                Some(Literal::Double(number)) => Some(Value::float(*number)),
                _ => None,
            });
        });
        literals
    }

    /// Computed on each call.
    pub fn estimate(&self) -> Estimate {
        cost::estimate(&self.environment, &self.root)
    }

    /// The fields of the variables `new` and `old` that stand on the two sides of `==` or `!=`, in source order.
    pub fn comparisons(&self, new: &str, old: &str) -> Vec<Comparison> {
        let mut comparisons = Vec::new();
        self.root.walk(&mut |expr| {
            if let Kind::Call(call) = &expr.kind
                && let ("==" | "!=", [left, right]) = (call.name.as_str(), call.arguments.as_slice())
            {
                let compared =
                    |(one, other)| Some(Comparison { new: self.path(one, new)?, old: self.path(other, old)? });
                comparisons.extend([(left, right), (right, left)].into_iter().find_map(compared));
            }
        });
        comparisons
    }

    /// The JSON names that lead from a variable to what `expr` reads or tests for presence.
    fn path(&self, expr: &Expr, variable: &str) -> Option<Vec<String>> {
        match &expr.kind {
            Kind::Variable(index) => (self.environment.variables.get(*index)?.name == variable).then(Vec::new),
            Kind::Select(operand, field, _) => {
                let name = expr.property.as_ref().map_or(field, |property| &property.0);
                Some([self.path(operand, variable)?, vec![name.to_string()]].concat())
            }
            Kind::Call(call) if matches!(call.name.as_str(), "value" | "orValue" | "hasValue") => {
                self.path(call.arguments.first()?, variable)
            }
            _ => None,
        }
    }

    /// Runs the expression with these values of its variables, and takes the cost from the budget.
    pub fn evaluate(&self, bindings: &[(&str, &Value)], budget: &mut Budget) -> Result<Output, EvalError> {
        let on_tree = || eval::evaluate(&self.environment, &self.root, bindings);
        let plan = self.plan.get_or_init(|| Plan::of(&self.environment, &self.root));
        if let Some((flag, cost)) = plan.as_ref().and_then(|plan| plan.run(&self.environment, bindings)) {
            debug_assert_eq!((Ok(Output::Bool(flag)), cost), on_tree(), "{plan:?}");
            return budget.spend(cost).map(|()| Output::Bool(flag));
        }
        let (result, cost) = on_tree();
        budget.spend(cost).and(result)
    }
}
