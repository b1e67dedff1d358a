//! The functions that are named after a type.

use kratchet_core::openapi_formats::parse_go_duration;

use super::{Body, Cost, Function, function};
use crate::environment::Feature;
use crate::value::Val::{Bool, Bytes, Cidr, Double, Duration, Int, Ip, Str, Timestamp, TypeName, Uint};
use crate::value::{Fault, Outcome, Time, Val};

const OUT_OF_RANGE: Fault = Fault::Failed("the number is out of range for the type");
const NO_INTEGER: Fault = Fault::Failed("the string is no whole number that fits the type");
const NO_DURATION: Fault = Fault::Failed("a duration must be a string such as '1h30m', in h, m, s, ms, us or ns");
const NO_TIME: Fault = Fault::Failed("the string is no time such as '2024-12-31T23:59:00Z'");

pub(super) static FUNCTIONS: &[Function] = &[
    function("dyn", "(A) dyn", body!(_, [it] => it)).costs(Cost::Dyn),
    function("type", "(A) type(A)", body!(_, [it] => TypeName(it.type_name()))),
    function(
        "bool",
        "(bool) bool; (string) bool",
        body!(_,
            [Bool(it)] => Bool(it),
            [Str("1" | "t" | "T" | "true" | "True" | "TRUE")] => Bool(true),
            [Str(text)] => ["0", "f", "F", "false", "False", "FALSE"]
                .contains(&text)
                .then_some(Bool(false))
                .ok_or(Fault::Failed("the string is neither true nor false"))?,
        ),
    ),
    function(
        "int",
        "(N) int; (string) int; (timestamp) int",
        body!(_,
            [Int(it) | Duration(it)] => Int(it),
            [Uint(it)] => Int(it.try_into().or(Err(OUT_OF_RANGE))?),
            [Double(it)] => (it.abs() < i64::MAX as f64).then_some(Int(it as i64)).ok_or(OUT_OF_RANGE)?,
            [Str(text)] => Int(text.parse().or(Err(NO_INTEGER))?),
            [Timestamp(time)] => Int(time.seconds),
        ),
    ),
    function(
        "uint",
        "(uint) uint; (int) uint; (double) uint; (string) uint",
        body!(_,
            [Uint(it)] => Uint(it),
            [Int(it)] => Uint(it.try_into().or(Err(OUT_OF_RANGE))?),
            [Double(it)] => (0.0..u64::MAX as f64).contains(&it).then_some(Uint(it as u64)).ok_or(OUT_OF_RANGE)?,
            [Str(text)] => Uint(text.parse().ok().filter(|_| !text.starts_with('+')).ok_or(NO_INTEGER)?),
        ),
    ),
    function(
        "double",
        "(double) double; (int) double; (uint) double; (string) double",
        body!(_,
            [Double(it)] => Double(it),
            [Int(it)] => Double(it as f64),
            [Uint(it)] => Double(it as f64),
            [Str(text)] => Double(parse_double(text).ok_or(Fault::Failed("the string is no number"))?),
        ),
    ),
    function("bytes", "(bytes) bytes", body!(_, [Bytes(it)] => Bytes(it))),
    function("bytes", "(string) bytes", body!(_, [Str(text)] => Bytes(text.as_bytes()))).costs(Cost::Encode),
    function(
        "string",
        "(string) string; (bool) string; (N) string; (timestamp) string",
        body!(run,
            [Str(text)] => Str(text),
            [it @ (Bool(_) | Int(_) | Uint(_) | Double(_) | Duration(_) | Timestamp(_))] => run.string(&to_text(it)?)?,
        ),
    ),
    function("string", "(bytes) string", body!(run, [it @ Bytes(_)] => run.string(&to_text(it)?)?)).costs(Cost::Decode),
    function(
        "duration",
        "(duration) duration; (string) duration",
        body!(_, [Duration(it)] => Duration(it), [Str(text)] => Duration(parse_go_duration(text).ok_or(NO_DURATION)?)),
    ),
    function("duration", "(int) duration", Body::Plain(|_, _| Err(NO_DURATION))).needs(Feature::Until(36)),
    function(
        "timestamp",
        "(timestamp) timestamp; (string) timestamp; (int) timestamp",
        body!(_,
            [Timestamp(it)] => Timestamp(it),
            [Str(text)] => Timestamp(Time::parse(text).ok_or(NO_TIME)?.plus(0)?),
            [Int(seconds)] => Timestamp(Time::EPOCH.plus(i128::from(seconds) * 1_000_000_000)?),
        ),
    ),
];

/// As in Go's source, with `1_000` and `0x1p-2`. A number that is too large is an error, not infinite.
pub(super) fn parse_double(text: &str) -> Option<f64> {
    let is_between_digits = |it: &[u8]| it[1] != b'_' || it[0].is_ascii_digit() && it[2].is_ascii_digit();
    if text.starts_with('_') || text.ends_with('_') || !text.as_bytes().windows(3).all(is_between_digits) {
        return None;
    }
    let plain = text.replace('_', "").to_ascii_lowercase();
    let number = plain.parse().ok().or_else(|| parse_hex_double(&plain))?;
    let is_signed_nan = number.is_nan() && text.starts_with(['+', '-']);
    (number.is_finite() || !is_signed_nan && !text.contains(|c: char| c.is_ascii_digit())).then_some(number)
}

fn parse_hex_double(text: &str) -> Option<f64> {
    let (digits, exponent) = text.strip_prefix(['+', '-']).unwrap_or(text).strip_prefix("0x")?.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let count = u128::from_str_radix(&[whole, fraction].concat(), 16).ok().filter(|_| !digits.contains('+'))?;
    let size = count as f64 * (exponent.parse::<i32>().ok()? as f64 - 4.0 * fraction.len() as f64).exp2();
    Some(if text.starts_with('-') { -size } else { size })
}

/// What `string` makes of a scalar.
pub(crate) fn to_text(value: Val<'_>) -> Outcome<'_, String> {
    Ok(match value {
        Str(text) | TypeName(text) => text.into(),
        Bool(it) => it.to_string(),
        Int(it) => it.to_string(),
        Uint(it) => it.to_string(),
        Double(it) => double_text(it),
        Bytes(it) => str::from_utf8(it).or(Err(Fault::Failed("the bytes are not UTF-8")))?.into(),
        Duration(nanos) => format!("{}s", (nanos / 1_000_000_000) as f64 + (nanos % 1_000_000_000) as f64 / 1e9),
        Timestamp(time) => time.to_string(),
        Ip(address) => address.to_string(),
        Cidr(address, length) => format!("{address}/{length}"),
        _ => return Err(Fault::Mismatch),
    })
}

/// Go's `%g`.
pub(super) fn double_text(number: f64) -> String {
    match split_exponent(&format!("{number:e}")) {
        Some((digits, exponent)) if !(-4..6).contains(&exponent) => format!("{digits}e{exponent:+03}"),
        _ if number.is_infinite() => if number > 0.0 { "+Inf" } else { "-Inf" }.into(),
        _ => number.to_string(),
    }
}

pub(super) fn split_exponent(scientific: &str) -> Option<(&str, i32)> {
    let (digits, exponent) = scientific.split_once('e')?;
    Some((digits, exponent.parse().ok()?))
}
