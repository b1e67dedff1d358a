//! What an unquoted or tagged scalar means to kubectl's YAML 1.1 parser.

use base64::Engine;

use crate::{Data, Text, Value};

/// The meaning of an unquoted scalar; `None` if it is a string.
pub(super) fn resolve(text: &str) -> Option<Data> {
    match text.as_bytes().first() {
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') => number(text),
        _ if text.len() > 5 => None,
        _ => match text {
            "" | "~" | "null" | "Null" | "NULL" => Some(Data::Null),
            "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Some(Data::Bool(true)),
            "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
                Some(Data::Bool(false))
            }
            _ => None,
        },
    }
}

fn number(text: &str) -> Option<Data> {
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

/// The meaning of a scalar with a tag such as `!!str`. Tags that YAML does not define give strings.
pub(super) fn resolve_tagged(tag: &str, text: &str) -> Result<Data, String> {
    let name = tag.strip_prefix("tag:yaml.org,2002:").unwrap_or_default();
    match (name, resolve(text)) {
        ("null", Some(data @ Data::Null))
        | ("bool", Some(data @ Data::Bool(_)))
        | ("int", Some(data @ Data::Int(_)))
        | ("float", Some(data @ (Data::Int(_) | Data::Float(_)))) => Ok(data),
        ("null" | "bool" | "int" | "float", _) => Err(format!("this value is not what its tag !!{name} says")),
        ("binary", _) => base64::engine::general_purpose::STANDARD
            .decode(text.replace(['\r', '\n'], ""))
            .map(|bytes| Data::Str(Text::from_utf8_lossy(&bytes)))
            .map_err(|_| "a !!binary value must be base64".into()),
        _ => Ok(Data::Str(text.into())),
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
