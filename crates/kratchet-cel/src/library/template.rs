//! `'%s of %d'.format([…])`

use kratchet_core::server_text::go;

use super::conversions::{parse_double, split_exponent};
use super::{quote, to_text};
use crate::types::Type;
use crate::value::Val::{self, Bool, Bytes, Double, Duration, Int, Str, Timestamp, Uint};
use crate::value::{Fault, List, Outcome, Run};

/// A double has no more decimal places.
const MAX_PRECISION: usize = 1074;

pub(crate) struct Clause {
    /// The plain text that leads up to it.
    before: String,
    precision: Option<usize>,
    pub verb: char,
}

/// The clauses, and the text after the last.
pub(crate) fn parse(mut template: &str) -> Result<(Vec<Clause>, String), String> {
    let (mut clauses, mut before) = (Vec::new(), String::new());
    while let Some((plain, mut rest)) = template.split_once('%') {
        before.push_str(plain);
        let mut precision = None;
        if let Some(digits) = rest.strip_prefix('.') {
            rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
            let number = digits.strip_suffix(rest).and_then(|digits| digits.parse::<usize>().ok());
            precision = Some(number.ok_or("`%.` needs a number of digits")?.min(MAX_PRECISION));
        }
        let mut characters = rest.chars();
        match characters.next().ok_or("the format string ends within a clause; write `%%` for `%`")? {
            '%' if precision.is_none() => before.push('%'),
            verb if "sdfebxXo".contains(verb) => clauses.push(Clause { before: before.split_off(0), precision, verb }),
            other => return Err(format!("`%{other}` is no clause; there are %s, %d, %f, %e, %b, %o, %x and %X")),
        }
        template = characters.as_str();
    }
    Ok((clauses, before + template))
}

pub(crate) fn takes(verb: char, ty: &Type) -> bool {
    match (verb, ty) {
        (_, Type::Dyn) | ('d' | 'o' | 'b' | 'x' | 'X', Type::Int | Type::Uint) | ('b', Type::Bool) => true,
        ('x' | 'X', Type::String | Type::Bytes) | ('f' | 'e', Type::Double | Type::String) => true,
        ('s', _) => !matches!(ty, Type::Any | Type::Optional(_) | Type::Object(_) | Type::Opaque(_)),
        _ => false,
    }
}

pub(super) fn fill<'a>(run: &Run<'a>, template: &str, arguments: List<'a>) -> Outcome<'a> {
    let (clauses, end) = parse(template).map_err(|message| run.fail(message))?;
    let mut filled = String::new();
    for (index, clause) in clauses.iter().enumerate() {
        let argument = arguments.get(run, index)?;
        let text = format(run, clause, argument).map_err(|fault| match fault {
            Fault::Mismatch => run.fail(format_args!("`%{}` cannot format {}", clause.verb, argument.type_name())),
            other => other,
        })?;
        run.work(text.len())?;
        filled.extend([&clause.before, &text].map(String::as_str));
    }
    run.string(&(filled + &end))
}

fn format<'a>(run: &Run<'a>, clause: &Clause, argument: Val<'a>) -> Outcome<'a, String> {
    let integer = |number: i128| {
        let (sign, number) = (if number < 0 { "-" } else { "" }, number.unsigned_abs());
        match clause.verb {
            'd' => Ok(format!("{sign}{number}")),
            'b' => Ok(format!("{sign}{number:b}")),
            'o' => Ok(format!("{sign}{number:o}")),
            'x' | 'X' => Ok(format!("{sign}{number:x}")),
            _ => Err(Fault::Mismatch),
        }
    };
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    let text = match (clause.verb, argument) {
        ('s', Val::Null | Val::List(_) | Val::Map(_)) => as_part(run, argument)?,
        ('s', Val::Ip(_) | Val::Cidr(..)) => return Err(Fault::Mismatch),
        ('s', _) => to_text(argument)?,
        (_, Int(number)) => integer(number.into())?,
        (_, Uint(number)) => integer(number.into())?,
        ('b', Bool(flag)) => integer(flag.into())?,
        ('x' | 'X', Str(text)) => hex(text.as_bytes()),
        ('x' | 'X', Bytes(bytes)) => hex(bytes),
        ('f' | 'e', Double(number)) => decimal(run.server, clause, number),
        ('f' | 'e', Str(name @ ("NaN" | "Infinity" | "-Infinity"))) => {
            decimal(run.server, clause, parse_double(name).unwrap_or(0.0))
        }
        _ => return Err(Fault::Mismatch),
    };
    Ok(if clause.verb == 'X' { text.to_ascii_uppercase() } else { text })
}

/// The server prints doubles for an American reader: `1,234.50` and `1.234500×10⁰³`.
fn decimal(server: u8, clause: &Clause, number: f64) -> String {
    let (sign, size, precision) = (if number < 0.0 { "-" } else { "" }, number.abs(), clause.precision.unwrap_or(6));
    let text = match clause.verb {
        _ if size.is_nan() => "NaN".into(),
        _ if size.is_infinite() => "∞".into(),
        'e' => scientific(size, if server < 33 { "\u{202f}×\u{202f}" } else { "×" }).unwrap_or_default(),
        _ => grouped(format!("{size:.precision$}")),
    };
    // It takes the precision of `%e` for a width.
    format!("{:>1$}", [sign, &text].concat(), if clause.verb == 'e' { precision } else { 0 })
}

fn scientific(number: f64, times: &str) -> Option<String> {
    let plain = format!("{number:.6e}");
    let (digits, exponent) = split_exponent(&plain)?;
    let raise = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
    let raised: String = format!("{:02}", exponent.abs()).chars().filter_map(raise).collect();
    Some(format!("{digits}{times}10{}{raised}", if exponent < 0 { "⁻" } else { "" }))
}

fn grouped(mut digits: String) -> String {
    for comma in (1..=digits.find('.').unwrap_or(digits.len())).rev().step_by(3).skip(1) {
        digits.insert(comma, ',');
    }
    digits
}

/// How a value looks within a list or a map.
fn as_part<'a>(run: &Run<'a>, value: Val<'a>) -> Outcome<'a, String> {
    let text = match value {
        Val::Null => "null".into(),
        Str(text) => go::quoted(text),
        Bytes(_) => format!("b{}", go::quoted(&to_text(value)?)),
        Double(number) if number.is_finite() => format!("{number:.6}"),
        Double(_) => quote(&to_text(value)?),
        Duration(_) => format!("duration({})", quote(&to_text(value)?)),
        Timestamp(_) => format!("timestamp({})", quote(&to_text(value)?)),
        Val::List(list) => enclosed(run, ["[", "]"], list.iter(run).map(|item| as_part(run, item?)))?,
        Val::Map(map) => {
            let keyed = map.entries(run)?.into_iter().map(|(key, value)| Ok((as_part(run, key)?, value?)));
            let mut entries = keyed.collect::<Outcome<'a, Vec<_>>>()?;
            entries.sort_by(|left, right| left.0.cmp(&right.0));
            let entry = |(key, value)| Ok(format!("{key}:{}", as_part(run, value)?));
            enclosed(run, ["{", "}"], entries.into_iter().map(entry))?
        }
        Bool(_) | Int(_) | Uint(_) | Val::TypeName(_) => to_text(value)?,
        _ => return Err(Fault::Mismatch),
    };
    run.work(text.len()).map(|()| text)
}

/// The parts, with commas between them.
pub(crate) fn enclosed<'a>(
    run: &Run<'a>,
    [open, close]: [&str; 2],
    parts: impl Iterator<Item = Outcome<'a, String>>,
) -> Outcome<'a, String> {
    let parts: Vec<_> = run.nested(|| parts.collect())?;
    Ok([open, &parts.join(", "), close].concat())
}
