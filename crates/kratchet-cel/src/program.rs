//! A compiled expression.

use kratchet_core::Value;

use crate::environment::Environment;
use crate::error::{CompileError, EvalError};
use crate::types::Type;

/// A checked expression, ready to run on any thread.
#[derive(Debug)]
pub struct Program {
    result_type: Type,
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
    pub(crate) fn compile(_: &Environment, _: &str) -> Result<Self, CompileError> {
        Err(CompileError::new(0, "expressions cannot be compiled yet"))
    }

    pub fn result_type(&self) -> &Type {
        &self.result_type
    }

    /// Whether the expression names this variable.
    pub fn uses(&self, _variable: &str) -> bool {
        false
    }

    /// Computed on each call.
    pub fn estimate(&self) -> Estimate {
        Estimate::default()
    }

    /// The fields of the variables `new` and `old` that stand on the two sides of `==` or `!=`, in source order.
    pub fn comparisons(&self, _new: &str, _old: &str) -> Vec<Comparison> {
        Vec::new()
    }

    /// Runs the expression with these values of its variables, and takes the cost from the budget.
    pub fn evaluate(&self, _bindings: &[(&str, &Value)], _budget: &mut Budget) -> Result<Output, EvalError> {
        Err(EvalError::Failed("expressions cannot be evaluated yet".into()))
    }
}
