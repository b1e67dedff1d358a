//! Short ways for what most rules are made of: operators on scalars. Results and costs are the same.

use std::cmp::Ordering;

use kratchet_syntax::is_same_name;

use super::Evaluator;
use crate::syntax::{Call, Expr, Operator};
use crate::value::{Fault, Outcome, Val};

impl<'a> Evaluator<'a, '_> {
    #[inline]
    pub(super) fn condition(&mut self, expr: &'a Expr) -> Outcome<'a, bool> {
        self.value(expr)?.as_bool()
    }

    pub(super) fn operation(&mut self, call: &'a Call, operator: Operator) -> Outcome<'a> {
        let [first, rest @ ..] = call.arguments.as_slice() else { return Err(Fault::Mismatch) };
        let left = match self.value(first) {
            Err(Fault::Unknown(unknown)) => return self.despite(unknown, call, &[]),
            value => value?,
        };
        let [second] = rest else {
            let result = match (operator, left) {
                (Operator::Not, Val::Bool(flag)) => Val::Bool(!flag),
                (Operator::Size, Val::List(list)) => Val::Int(list.len() as i64),
                _ => return self.dispatch(call, &[left]),
            };
            return self.run.charge(1).map(|()| result);
        };
        let right = match self.value(second) {
            Err(Fault::Unknown(unknown)) => return self.despite(unknown, call, &[left]),
            value => value?,
        };
        // Of two strings the shorter decides the cost, which is the same from one to ten characters.
        let is_short = |text: &str| text.len() <= 10;
        let (result, cost) = match (operator, left, right) {
            (Operator::Equal { is_wanted }, Val::Str(left), Val::Str(right)) if is_short(left) || is_short(right) => {
                (is_same_name(left, right) == is_wanted, u64::from(!left.is_empty() && !right.is_empty()))
            }
            (Operator::Equal { is_wanted }, Val::Int(left), Val::Int(right)) => ((left == right) == is_wanted, 1),
            (Operator::Order(holds), Val::Int(left), Val::Int(right)) => (holds(Ord::cmp(&left, &right)), 1),
            _ => return self.dispatch(call, &[left, right]),
        };
        self.run.charge(cost).map(|()| Val::Bool(result))
    }
}

impl Operator {
    /// With dynamic arguments the server prices a call otherwise, so it takes the long way.
    pub(crate) fn of(call: &Call) -> Option<Self> {
        let is_plain = call.candidates.len() == 1 && !call.is_free;
        Some(match (call.name.as_str(), call.arguments.len()) {
            _ if !is_plain => return None,
            ("!", 1) => Self::Not,
            ("size", 1) => Self::Size,
            ("==", 2) => Self::Equal { is_wanted: true },
            ("!=", 2) => Self::Equal { is_wanted: false },
            ("<", 2) => Self::Order(Ordering::is_lt),
            ("<=", 2) => Self::Order(Ordering::is_le),
            (">", 2) => Self::Order(Ordering::is_gt),
            (">=", 2) => Self::Order(Ordering::is_ge),
            _ => return None,
        })
    }
}
