//! Values as Go prints them.

use std::fmt::Write;

use kratchet_syntax::{Value, View};

/// `%q`, which escapes what cannot be seen.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        let _ = match ("\x07\x08\x0c\n\r\t\x0b\\\"".find(character), u32::from(character)) {
            (Some(index), _) => write!(quoted, "\\{}", char::from(b"abfnrtv\\\""[index])),
            (_, code @ (..0x20 | 0x7f)) => write!(quoted, "\\x{code:02x}"),
            // After a letter, Rust escapes only what it cannot print.
            (_, code) if code < 0x80 || format!("a{character}").escape_debug().count() == 2 => {
                quoted.write_char(character)
            }
            (_, code @ ..0x10000) => write!(quoted, "\\u{code:04x}"),
            (_, code) => write!(quoted, "\\U{code:08x}"),
        };
    }
    quoted + "\""
}

/// `%#v` of decoded JSON.
pub(super) fn source(value: &Value) -> String {
    match value.view() {
        View::Null => "interface {}(nil)".into(),
        View::Str(text) => quoted(text),
        View::Float(number) => float(number, -4..6, 2),
        View::List(items) => format!("[]interface {{}}{{{}}}", joined(items.iter().map(source), ", ")),
        View::Map(_) => {
            let entries = sorted(value).map(|(key, value)| format!("{}:{}", quoted(key), source(value)));
            format!("map[string]interface {{}}{{{}}}", joined(entries, ", "))
        }
        _ => value.to_string(),
    }
}

/// `json.Marshal`, which sorts keys and escapes what HTML would read.
pub(super) fn json(value: &Value) -> String {
    match value.view() {
        View::Float(number) => float(number, -6..21, 1),
        View::List(items) => format!("[{}]", joined(items.iter().map(json), ",")),
        View::Map(_) => {
            let entries = sorted(value).map(|(key, value)| format!("{}:{}", json(&key.into()), json(value)));
            format!("{{{}}}", joined(entries, ","))
        }
        _ => ['<', '>', '&', '\u{2028}', '\u{2029}']
            .into_iter()
            .fold(value.to_string(), |text, mark| text.replace(mark, &format!("\\u{:04x}", u32::from(mark)))),
    }
}

/// The fewest digits that read back. An exponent outside `plain` is written out, with at least `width` digits.
fn float(number: f64, plain: std::ops::Range<i32>, width: usize) -> String {
    let scientific = format!("{number:e}");
    let parts = scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse().ok()?)));
    match parts.filter(|(_, exponent)| !plain.contains(exponent)) {
        Some((digits, exponent)) => format!("{digits}e{exponent:+0signed$}", signed = width + 1),
        None => number.to_string(),
    }
}

fn sorted(map: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let mut entries: Vec<_> = map.entries().collect();
    entries.sort_by_key(|(key, _)| *key);
    entries.into_iter()
}

fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
