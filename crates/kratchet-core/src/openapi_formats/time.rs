//! Dates, times and durations.

use jiff::Timestamp;

use crate::time::parse_rfc3339;

const SECOND: i64 = 1_000_000_000;

/// The nanoseconds of a unit, Go's names for it, further names, and the stem of its long names.
const UNITS: [(i64, &[&str], &[&str], &str); 8] = [
    (1, &["ns"], &[], "nano"),
    (1_000, &["us", "µs", "μs"], &[], "micro"),
    (1_000_000, &["ms"], &[], "milli"),
    (SECOND, &["s"], &[], "sec"),
    (60 * SECOND, &["m"], &[], "min"),
    (3_600 * SECOND, &["h"], &["hr"], "hour"),
    (86_400 * SECOND, &[], &["d"], "day"),
    (604_800 * SECOND, &[], &["w", "wk"], "week"),
];

/// Midnight in UTC.
pub fn parse_date(text: &str) -> Option<Timestamp> {
    parse_rfc3339(&[text, "T00:00:00Z"].concat())
}

/// A `date-time` as CEL sees it, which is not quite what the format admits.
pub fn parse_date_time(text: &str) -> Option<Timestamp> {
    if text.is_empty() {
        return Some(Timestamp::UNIX_EPOCH);
    }
    parse_rfc3339(text).or_else(|| parse_rfc3339(&[text, "Z"].concat()))
}

/// Any character may start the fraction, the offset has no range, and whatever follows a second `T` is ignored.
pub(super) fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['T', 't']);
    let (Some(date), Some(time)) = (parts.next(), parts.next()) else { return false };
    let Some((clock, rest)) = time.split_at_checked(8) else { return false };
    let without_offset = || {
        let (fraction, zone) = rest.split_at_checked(rest.len().checked_sub(6)?)?;
        has_fields(zone.strip_prefix(['+', '-'])?, &["99", "99"]).then_some(fraction)
    };
    let is_fraction = |fraction: &str| {
        let mut digits = fraction.chars();
        digits.next().is_none_or(|mark| mark != '\n' && is_number(digits.as_str()))
    };
    has_fields(clock, &["23", "59", "59"])
        && rest.strip_suffix(['Z', 'z']).or_else(without_offset).is_some_and(is_fraction)
        && parse_date(date).is_some()
}

/// Numbers of two digits between colons, each up to its limit.
fn has_fields(text: &str, limits: &[&str]) -> bool {
    let mut fields = text.split(':');
    limits.iter().all(|limit| fields.next().is_some_and(|it| it.len() == 2 && is_number(it) && it <= *limit))
        && fields.next().is_none()
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The nanoseconds of a schema's `duration`: Go's form, or any text with counts of units such as "3 days" in it.
pub fn parse_duration(text: &str) -> Option<i64> {
    parse_go_duration(text).or_else(|| parse_worded_duration(text))
}

fn parse_worded_duration(mut text: &str) -> Option<i64> {
    let mut total: Option<i64> = None;
    while !text.is_empty() {
        take_while(&mut text, |it| !it.is_ascii_digit());
        let digits = take_while(&mut text, |it| it.is_ascii_digit());
        take_while(&mut text, |it| it.is_ascii_whitespace());
        let word = take_while(&mut text, |it| it.is_ascii_alphabetic() || it == 'µ').to_ascii_lowercase();
        if word.is_empty() {
            continue;
        }
        let count: i64 = digits.parse().ok()?;
        for (unit, names, more_names, stem) in UNITS {
            if names.iter().chain(more_names).any(|name| *name == word) || word.starts_with(stem) {
                total = Some(total.unwrap_or(0).wrapping_add(count.wrapping_mul(unit)));
            }
        }
    }
    total
}

/// The nanoseconds of a duration such as `-1h2.5s`, as Go's `time.ParseDuration` reads it.
pub fn parse_go_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total = go_term(&mut rest)?;
    while !rest.is_empty() {
        total = total.checked_add(go_term(&mut rest)?)?;
    }
    (if text.starts_with('-') { -total } else { total }).try_into().ok()
}

fn go_term(text: &mut &str) -> Option<i128> {
    let number = take_while(text, |it| it.is_ascii_digit() || it == '.');
    let name = take_while(text, |it| !it.is_ascii_digit() && it != '.');
    let (unit, ..) = UNITS.into_iter().find(|(_, names, ..)| names.contains(&name))?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if (whole.is_empty() && fraction.is_empty()) || fraction.contains('.') {
        return None;
    }
    let value = |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse::<u64>().ok() };
    let fraction = fraction.get(..18).unwrap_or(fraction);
    let part = value(fraction)? as f64 * (unit as f64 / 10f64.powi(fraction.len() as i32));
    Some(i128::from(value(whole)?) * i128::from(unit) + part as i128)
}

pub(super) fn take_while<'a>(text: &mut &'a str, test: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *text) = text.split_at(text.find(|character| !test(character)).unwrap_or(text.len()));
    taken
}
