//! How much evaluations may cost.

use crate::error::EvalError;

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

    pub(crate) fn spend(&mut self, cost: u64) -> Result<(), EvalError> {
        self.remaining = self.remaining.checked_sub(cost).ok_or(EvalError::OutOfBudget)?;
        Ok(())
    }
}
