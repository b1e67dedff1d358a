//! What an unquoted or tagged scalar means to kubectl's YAML 1.1 parser.

use base64::Engine;

use crate::{Data, Text, Value};

/// What a scalar means without quotes: a string, or a number, a boolean or null.
pub fn unquoted(text: &str) -> Value {
    resolve(text).map_or_else(|| text.into(), Value::from)
}

/// Rules out at a glance that an unquoted scalar is anything but its text.
#[inline(always)]
pub(super) fn is_surely_text(text: &[u8]) -> bool {
    match text {
        [] | [..=b'<', ..] => false,
        [_, _, _, _, _, _, ..] => true,
        [b'f' | b'F', b'a' | b'A', _, _, _] | [b'n' | b'N' | b't' | b'T', b'u' | b'U' | b'r' | b'R', _, _] => false,
        [_, _, _, _, ..] => true,
        [first, ..] => !matches!(first | 0x20, b'~' | b'y' | b'n' | b'o'),
    }
}

/// The meaning of an unquoted scalar; `None` if it is a string.
#[inline(always)]
pub(super) fn resolve(text: &str) -> Option<Data> {
    if is_surely_text(text.as_bytes()) { None } else { resolve_closely(text) }
}

fn resolve_closely(text: &str) -> Option<Data> {
    match text {
        _ if matches!(text.as_bytes(), [b'0'..=b'9' | b'+' | b'-' | b'.', ..]) => number(text),
        "" | "~" | "null" | "Null" | "NULL" => Some(Data::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Some(Data::Bool(true)),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Some(Data::Bool(false)),
        _ => None,
    }
}

fn number(text: &str) -> Option<Data> {
    if !text.starts_with('0')
        && let Ok(decimal) = text.parse::<u32>()
        && !text.starts_with('+')
    {
        return Some(Data::Int(decimal.into()));
    }
    // This spares `--flag`, `100m` and `10.0.0.0/8` the parsers.
    let is_in_number = |byte: u8| {
        matches!(byte | 0x20, b'0'..=b'9' | b'a'..=b'f' | b'x' | b'o' | b'i' | b'n' | b'+' | b'-' | b'.')
            || byte == b'_'
    };
    if text.starts_with("--") || !text.bytes().all(is_in_number) {
        return None;
    }
    if matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF") {
        return Some(Data::Float(if text.starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY }));
    }
    if matches!(text, ".nan" | ".NaN" | ".NAN") {
        return Some(Data::Float(f64::NAN));
    }
    if text.contains('_') && !text.starts_with('.') {
        let plain = text.replace('_', "");
        return integer(&plain).or_else(|| float(&plain));
    }
    integer(text).or_else(|| float(text))
}

fn integer(text: &str) -> Option<Data> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let size = i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    match i64::try_from(if text.starts_with('-') { -size } else { size }) {
        Ok(number) => Some(Data::Int(number)),
        Err(_) => (unsigned.len() == text.len()).then_some(Data::Float(size as f64)),
    }
}

fn float(text: &str) -> Option<Data> {
    let is_decimal = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'));
    let number: f64 = is_decimal.then(|| text.parse().ok())??;
    number.is_finite().then(|| Value::from(number).data)
}

/// A tag such as `!!int`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tag {
    Null,
    Bool,
    Int,
    Float,
    Binary,
    Merge,
    /// `!!str`, or one that YAML does not define.
    Other,
}

impl Tag {
    pub fn named(name: &str) -> Self {
        match name {
            "null" => Self::Null,
            "bool" => Self::Bool,
            "int" => Self::Int,
            "float" => Self::Float,
            "binary" => Self::Binary,
            "merge" => Self::Merge,
            _ => Self::Other,
        }
    }
}

pub(super) fn resolve_tagged(tag: Tag, text: &str) -> Result<Data, &'static str> {
    match (tag, resolve(text)) {
        (Tag::Null, Some(data @ Data::Null))
        | (Tag::Bool, Some(data @ Data::Bool(_)))
        | (Tag::Int, Some(data @ Data::Int(_)))
        | (Tag::Float, Some(data @ (Data::Int(_) | Data::Float(_)))) => Ok(data),
        (Tag::Null | Tag::Bool | Tag::Int | Tag::Float, _) => Err("this value is not what its tag says"),
        (Tag::Binary, _) => base64::engine::general_purpose::STANDARD
            .decode(text.replace(['\r', '\n'], ""))
            .map(|bytes| Data::Str(Text::from_utf8_lossy(&bytes)))
            .map_err(|_| "a !!binary value must be base64"),
        (Tag::Merge | Tag::Other, _) => Ok(Data::Str(text.into())),
    }
}

/// The JSON key that a YAML key becomes: `on` is "true", and `0x10` is "16".
pub(super) fn key_text(key: Data) -> Option<Text> {
    match key {
        Data::Str(text) => Some(text),
        Data::Bool(flag) => Some(flag.to_string().into()),
        Data::Int(number) => Some(number.to_string().into()),
        Data::Float(number) => Some((number as f32).to_string().into()),
        Data::Null | Data::List(_) | Data::Map(_) => None,
    }
}
