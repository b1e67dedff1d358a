//! How the types that marshal themselves spell a value. `None` is a value that they refuse to read.

use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose};
use kratchet_core::Quantity;
use kratchet_core::openapi_formats::parse_go_duration;
use kratchet_core::time::parse_rfc3339;
use kratchet_go::types::{Codec, Type};
use kratchet_syntax::{Value, View};

const ZERO_TIME: &str = "0001-01-01T00:00:00Z";
const BILLION: u64 = 1_000_000_000;

pub fn zero(codec: Codec) -> Value {
    match codec {
        Codec::Duration => "0s".into(),
        Codec::IntOrString => 0.into(),
        Codec::Quantity => "0".into(),
        Codec::StandardTime => ZERO_TIME.into(),
        Codec::MicroTime | Codec::Raw | Codec::RawMessage | Codec::Time => Value::null(),
    }
}

/// A value that the type can read.
pub fn plain(kind: &Type) -> Value {
    match kind {
        Type::Codec(Codec::Duration) => "30s".into(),
        Type::Codec(Codec::Quantity) => "1".into(),
        Type::Codec(Codec::MicroTime) => "2024-01-02T03:04:05.000000Z".into(),
        Type::Codec(Codec::Time | Codec::StandardTime) => "2024-01-02T03:04:05Z".into(),
        Type::Bytes => "YQ==".into(),
        Type::Struct(_) | Type::Map(_) => Value::empty_map(),
        Type::Slice(_) => Vec::new().into(),
        Type::Int { .. } | Type::Codec(Codec::IntOrString) => 1.into(),
        _ => Value::null(),
    }
}

pub fn respelled(codec: Codec, read: &Value) -> Option<Value> {
    match (codec, read.view()) {
        (Codec::Raw | Codec::RawMessage, _) | (Codec::IntOrString, View::Str(_)) => Some(read.clone()),
        (Codec::IntOrString, View::Int(number)) => i32::try_from(number).ok().map(Value::from),
        (Codec::Quantity, View::Int(_) | View::Float(_)) => quantity(&read.to_string()).map(Value::from),
        (Codec::Quantity, View::Str(text)) => quantity(text.trim()).map(Value::from),
        (Codec::Duration, View::Str(text)) => Some(duration(parse_go_duration(text)?).into()),
        (Codec::Time | Codec::MicroTime | Codec::StandardTime, View::Str(text)) => time(codec, text),
        _ => None,
    }
}

/// Go writes the shortest digits that lead back to the same 32 bits.
pub fn narrowed(number: f64) -> Option<f64> {
    Some(number as f32).filter(|narrow| narrow.is_finite())?.to_string().parse().ok()
}

/// Bytes are read from base64 or from a list of numbers.
pub fn base64(read: &Value) -> Option<String> {
    const CODEC: GeneralPurpose =
        GeneralPurpose::new(&base64::alphabet::STANDARD, general_purpose::PAD.with_decode_allow_trailing_bits(true));
    let byte = |item: &Value| if item.is_null() { Some(0) } else { item.as_int()?.try_into().ok() };
    let bytes = match read.as_list() {
        Some(items) => items.iter().map(byte).collect::<Option<_>>()?,
        None => CODEC.decode(read.as_str()?.replace(['\r', '\n'], "")).ok()?,
    };
    Some(CODEC.encode(bytes))
}

/// `count / unit` without trailing zeros; `unit` is a power of ten.
fn decimal(count: u64, unit: u64) -> String {
    let digits = format!("{}.{:0width$}", count / unit, count % unit, width = unit.ilog10() as usize);
    digits.trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn duration(nanos: i64) -> String {
    let (sign, size) = (if nanos < 0 { "-" } else { "" }, nanos.unsigned_abs());
    let (minutes, seconds) = (size / BILLION / 60, decimal(size % (60 * BILLION), BILLION));
    match size {
        1..1_000 => format!("{sign}{size}ns"),
        1_000..1_000_000 => format!("{sign}{}µs", decimal(size, 1_000)),
        1_000_000..BILLION => format!("{sign}{}ms", decimal(size, 1_000_000)),
        _ if minutes == 0 => format!("{sign}{seconds}s"),
        _ if minutes < 60 => format!("{sign}{minutes}m{seconds}s"),
        _ => format!("{sign}{}h{}m{seconds}s", minutes / 60, minutes % 60),
    }
}

fn time(codec: Codec, text: &str) -> Option<Value> {
    let instant = parse_rfc3339(text)?;
    let (clock, zone) = text.split_at(text.rfind(['Z', '+', '-'])?);
    let (whole, fraction) = clock.split_once(['.', ',']).unwrap_or((clock, ""));
    Some(match codec {
        Codec::StandardTime => {
            let fraction = format!(".{fraction:.9}");
            let zone = if zone.ends_with("00:00") { "Z" } else { zone };
            format!("{whole}{}{zone}", fraction.trim_end_matches('0').trim_end_matches('.')).into()
        }
        Codec::MicroTime if fraction.len() != 6 => return None,
        _ if Some(instant) == parse_rfc3339(ZERO_TIME) => Value::null(),
        // The last day of the year 9999 lies past what an instant holds.
        Codec::Time if zone == "Z" && whole.len() == 19 => format!("{whole}Z").into(),
        Codec::Time => instant.strftime("%Y-%m-%dT%H:%M:%SZ").to_string().into(),
        _ => format!("{instant:.6}").into(),
    })
}

const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// The largest suffix of the same family that leaves a whole number.
fn quantity(text: &str) -> Option<String> {
    let nanos = Quantity::parse(text)?.nanos();
    let unsigned = text.trim_start_matches(['+', '-']);
    let (number, suffix) = unsigned.split_at(unsigned.find(|it: char| it.is_alphabetic()).unwrap_or(unsigned.len()));
    if looks_canonical(number, suffix) {
        return Some(text.to_owned());
    }
    let reduced = |start: i128, step: i128, most: usize| {
        let steps = std::iter::successors(Some(start), |it| (it % step == 0).then(|| it / step));
        steps.take(most).enumerate().last()
    };
    let (units, is_whole) = (nanos / i128::from(BILLION), nanos % i128::from(BILLION) == 0);
    Some(match suffix {
        _ if nanos == 0 => "0".into(),
        _ if suffix.ends_with('i') && is_whole && units.abs() >= 1024 => {
            let (power, count) = reduced(units, 1024, BINARY.len())?;
            format!("{count}{}", BINARY[power])
        }
        _ if suffix.ends_with('i') || DECIMAL.contains(&suffix) => {
            let (power, count) = reduced(nanos, 1000, DECIMAL.len())?;
            format!("{count}{}", DECIMAL[power])
        }
        _ => match reduced(nanos, 1000, usize::MAX)? {
            (3, count) => count.to_string(),
            (power, count) => format!("{count}e{}", 3 * power as i64 - 9),
        },
    })
}

/// The parser keeps the text itself when a quick look says that it is canonical, though `+1` and `1.500` are not.
fn looks_canonical(number: &str, suffix: &str) -> bool {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let whole = whole.trim_start_matches('0');
    if let Some(power) = BINARY.iter().position(|it| *it == suffix).filter(|power| *power > 0) {
        return fraction.is_empty()
            && whole.len() + 3 * power <= 14
            && whole.parse::<u64>().is_ok_and(|it| it % 8 != 0);
    }
    let named = DECIMAL.iter().position(|it| *it == suffix).map(|power| 3 * power as i64 - 9);
    let scale =
        named.or_else(|| suffix.get(1..)?.parse::<i32>().ok().map(i64::from)).map(|it| it - fraction.len() as i64);
    let digits = format!("{whole}{fraction}");
    !whole.is_empty()
        && digits.len() <= 18
        && !digits.ends_with("000")
        && scale.is_some_and(|it| it >= -9 && it % 3 == 0)
}
