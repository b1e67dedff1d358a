//! A compiled expression.

use kratchet_syntax::Value;

use crate::environment::Environment;
use crate::error::{CompileError, EvalError};
use crate::syntax::{self, Expr, Kind, Literal};
use crate::types::Type;
use crate::{check, cost, eval};

/// A checked expression, ready to run on any thread.
#[derive(Debug)]
pub struct Program {
    environment: Environment,
    root: Expr,
    /// For each variable of the environment.
    is_used: Vec<bool>,
}

/// The most that one evaluation can cost, by the server's reckoning.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Estimate {
    pub cost: u64,
    /// The bounds that would lower the cost, the most helpful first.
    pub missing_bounds: Vec<MissingBound>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingBound {
    /// Such as `self.rules[*].name`.
    pub path: String,
    /// `maxLength`, `maxItems` or `maxProperties`.
    pub keyword: &'static str,
}

/// Two fields that an expression tests for equality, each as the JSON names that lead to it from its variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub new: Vec<String>,
    pub old: Vec<String>,
}

/// The value of an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    Bool(bool),
    String(String),
    /// Any other value, written as an expression: `[1, 2u, null]`.
    Other(String),
}

/// The cost that evaluations may still run up.
#[derive(Clone, Debug)]
pub struct Budget {
    remaining: u64,
}

impl Budget {
    /// The most that one evaluation may cost.
    pub const PER_CALL: u64 = 1_000_000;

    pub fn new(remaining: u64) -> Self {
        Self { remaining }
    }

    /// What all rules of one custom resource share.
    pub fn for_object() -> Self {
        Self::new(10_000_000)
    }

    pub fn remaining(&self) -> u64 {
        self.remaining
    }
}

impl Program {
    pub(crate) fn compile(environment: &Environment, source: &str) -> Result<Self, CompileError> {
        let mut root = syntax::parse(environment, source)?;
        let is_used = check::check(environment, &mut root)?;
        Ok(Self { environment: environment.clone(), root, is_used })
    }

    pub fn result_type(&self) -> &Type {
        &self.root.ty
    }

    /// Whether the expression names this variable.
    pub fn uses(&self, variable: &str) -> bool {
        self.environment.variables.iter().zip(&self.is_used).any(|(it, is_used)| *is_used && it.name == variable)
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
        let (result, cost) = eval::evaluate(&self.environment, &self.root, bindings);
        budget.remaining = budget.remaining.checked_sub(cost).ok_or(EvalError::OutOfBudget)?;
        result
    }
}
