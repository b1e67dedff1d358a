//! Arithmetic, comparisons, `in`, indexes and `size`.

use super::{Access, Body, Cost, Function, function};
use crate::environment::Feature;
use crate::value::Val::{Bool, Bytes, Double, Duration, Int, List, Map, Str, Timestamp, Uint};
use crate::value::{self, Fault, Outcome, Run, Val, compare, concatenate, equal, is_same};

const OVERFLOW: Fault = Fault::Failed("the result does not fit in 64 bits");
const BY_ZERO: Fault = Fault::Failed("division by zero");

const NUMBERS: &str = "(int, int) int; (uint, uint) uint; (double, double) double";
const SCALARS: &str = "(N, N) bool; (bool, bool) bool; (timestamp, timestamp) bool";
const TEXTS: &str = "(string, string) bool; (bytes, bytes) bool";
const MIXED: &str = "(int, uint) bool; (int, double) bool; (uint, int) bool; (uint, double) bool; \
                     (double, int) bool; (double, uint) bool";
const MIXED_NUMBERS: Feature = Feature::InMacrosOrSince(28);

const LESS: Body = body!(_, [left, right] => Bool(compare(left, right)?.is_lt()));
const AT_MOST: Body = body!(_, [left, right] => Bool(compare(left, right)?.is_le()));
const GREATER: Body = body!(_, [left, right] => Bool(compare(left, right)?.is_gt()));
const AT_LEAST: Body = body!(_, [left, right] => Bool(compare(left, right)?.is_ge()));

pub(super) static FUNCTIONS: &[Function] = &[
    function("!", "(bool) bool", body!(_, [Bool(it)] => Bool(!it))),
    function("==", "(A, A) bool", body!(run, [left, right] => Bool(equal(run, left, right)?))).costs(Cost::Equality),
    function("!=", "(A, A) bool", body!(run, [left, right] => Bool(!is_same(run, left, right)?)))
        .costs(Cost::Comparison),
    function("<", SCALARS, LESS),
    function("<", TEXTS, LESS).costs(Cost::Comparison),
    function("<", MIXED, LESS).needs(MIXED_NUMBERS),
    function("<=", SCALARS, AT_MOST),
    function("<=", TEXTS, AT_MOST).costs(Cost::Comparison),
    function("<=", MIXED, AT_MOST).needs(MIXED_NUMBERS),
    function(">", SCALARS, GREATER),
    function(">", TEXTS, GREATER).costs(Cost::Comparison),
    function(">", MIXED, GREATER).needs(MIXED_NUMBERS),
    function(">=", SCALARS, AT_LEAST),
    function(">=", TEXTS, AT_LEAST).costs(Cost::Comparison),
    function(">=", MIXED, AT_LEAST).needs(MIXED_NUMBERS),
    function(
        "+",
        "(N, N) N; (timestamp, duration) timestamp; (duration, timestamp) timestamp",
        body!(_, [left, right] => add(left, right)?),
    ),
    function(
        "+",
        "(string, string) string; (bytes, bytes) bytes",
        body!(run,
            [Str(left), Str(right)] => run.string(&[left, right].concat())?,
            [Bytes(left), Bytes(right)] => Bytes(run.keep_slice(&[left, right].concat())?),
        ),
    )
    .costs(Cost::AddTexts),
    function(
        "+",
        "(list(A), list(A)) list(A)",
        body!(run, [List(left), List(right)] => concatenate(run, left, right)?),
    )
    .costs(Cost::AddLists),
    function(
        "-",
        "(int) int; (double) double; (N, N) N; (timestamp, duration) timestamp; (timestamp, timestamp) duration",
        body!(_,
            [Int(it)] => Int(it.checked_neg().ok_or(OVERFLOW)?),
            [Double(it)] => Double(-it),
            [Int(left), Int(right)] => Int(left.checked_sub(right).ok_or(OVERFLOW)?),
            [Uint(left), Uint(right)] => Uint(left.checked_sub(right).ok_or(OVERFLOW)?),
            [Double(left), Double(right)] => Double(left - right),
            [Duration(left), Duration(right)] => Duration(left.checked_sub(right).ok_or(OVERFLOW)?),
            [Timestamp(time), Duration(nanos)] => Timestamp(time.plus(-i128::from(nanos))?),
            [Timestamp(end), Timestamp(start)] => Duration((end.nanos() - start.nanos()).try_into().or(Err(OVERFLOW))?),
        ),
    ),
    function(
        "*",
        NUMBERS,
        body!(_,
            [Int(left), Int(right)] => Int(left.checked_mul(right).ok_or(OVERFLOW)?),
            [Uint(left), Uint(right)] => Uint(left.checked_mul(right).ok_or(OVERFLOW)?),
            [Double(left), Double(right)] => Double(left * right),
        ),
    ),
    function(
        "/",
        NUMBERS,
        body!(_,
            [Int(left), Int(right)] => Int(left.checked_div(right).ok_or(if right == 0 { BY_ZERO } else { OVERFLOW })?),
            [Uint(left), Uint(right)] => Uint(left.checked_div(right).ok_or(BY_ZERO)?),
            [Double(left), Double(right)] => Double(left / right),
        ),
    ),
    function(
        "%",
        "(int, int) int; (uint, uint) uint",
        body!(_,
            [Int(left), Int(right)] => Int(left.checked_rem(right).ok_or(if right == 0 { BY_ZERO } else { OVERFLOW })?),
            [Uint(left), Uint(right)] => Uint(left.checked_rem(right).ok_or(BY_ZERO)?),
        ),
    ),
    function("in", "(A, list(A)) bool", body!(run, [item, List(list)] => Bool(contains(run, list, item)?)))
        .costs(Cost::Membership),
    function("in", "(A, map(A, B)) bool", body!(run, [key, Map(map)] => Bool(map.has(run, key)?))),
    function("[]", "(list(A), int) A; (map(A, B), A) B", Body::Index(Access::Value)).costs(Cost::Index),
    function(
        "size",
        "string.() int; bytes.() int; list(A).() int; map(A, B).() int; \
         (string) int; (bytes) int; (list(A)) int; (map(A, B)) int",
        body!(_, [it @ (Str(_) | Bytes(_) | List(_) | Map(_))] => Int(it.size() as i64)),
    ),
];

pub(super) fn add<'a>(left: Val<'a>, right: Val<'a>) -> Outcome<'a> {
    match (left, right) {
        (Int(left), Int(right)) => left.checked_add(right).map(Int).ok_or(OVERFLOW),
        (Uint(left), Uint(right)) => left.checked_add(right).map(Uint).ok_or(OVERFLOW),
        (Double(left), Double(right)) => Ok(Double(left + right)),
        (Duration(left), Duration(right)) => left.checked_add(right).map(Duration).ok_or(OVERFLOW),
        (Timestamp(time), Duration(nanos)) | (Duration(nanos), Timestamp(time)) => {
            time.plus(nanos.into()).map(Timestamp)
        }
        _ => Err(Fault::Mismatch),
    }
}

/// A wrapped list compares each item with what is sought, and any other the other way round.
pub(super) fn contains<'a>(run: &Run<'a>, list: value::List<'a>, sought: Val<'a>) -> Outcome<'a, bool> {
    let is_it = |item| if list.is_wrapped() { equal(run, item, sought) } else { is_same(run, sought, item) };
    let is_absent = value::all(list.iter(run), |item| Ok(!is_it(item?)?));
    is_absent.map(|is_absent| !is_absent)
}
