//! Resource quantities.

use kratchet_core::Quantity;

use super::{Body, Cost, Function, function};
use crate::environment::Feature;
use crate::value::Val::{self, Bool, Double, Int, Str};
use crate::value::{Amount, Fault};

const PARSE: Cost = Cost::Scan { since: 30 };
const TEST: &str = "quantity.(quantity) bool";
const ARITHMETIC: &str = "quantity.(quantity) quantity; quantity.(int) quantity";

const fn quantity(name: &'static str, signatures: &'static str, body: Body) -> Function {
    function(name, signatures, body).needs(Feature::Since(28))
}

pub(super) static FUNCTIONS: &[Function] = &[
    quantity("isQuantity", "(string) bool", body!(_, [Str(text)] => Bool(Quantity::parse(text).is_some())))
        .costs(PARSE),
    quantity("quantity", "(string) quantity", body!(run, [Str(it)] => Val::Quantity(run.keep(Amount::parse(it)?))))
        .costs(PARSE),
    quantity("sign", "(quantity) int", body!(_, [Val::Quantity(it)] => Int(it.quantity.nanos().signum() as i64))),
    quantity("isInteger", "quantity.() bool", body!(_, [Val::Quantity(it)] => Bool(it.as_integer().is_some()))),
    quantity(
        "asInteger",
        "quantity.() int",
        body!(_, [Val::Quantity(it)] => Int(it.as_integer().ok_or(Fault::Failed("the quantity is no plain integer"))?)),
    ),
    quantity("asApproximateFloat", "quantity.() double", body!(_, [Val::Quantity(it)] => Double(it.as_double()))),
    quantity("isLessThan", TEST, body!(_, [Val::Quantity(a), Val::Quantity(b)] => Bool(a.quantity < b.quantity))),
    quantity("isGreaterThan", TEST, body!(_, [Val::Quantity(a), Val::Quantity(b)] => Bool(a.quantity > b.quantity))),
    quantity(
        "compareTo",
        "quantity.(quantity) int",
        body!(_, [Val::Quantity(a), Val::Quantity(b)] => Int(a.quantity.cmp(&b.quantity) as i64)),
    ),
    quantity("add", ARITHMETIC, body!(run, [Val::Quantity(it), other] => it.combine(run, other, |a, b| a + b)?)),
    quantity("sub", ARITHMETIC, body!(run, [Val::Quantity(it), other] => it.combine(run, other, |a, b| a - b)?)),
];
