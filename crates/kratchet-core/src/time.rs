//! Times as Go reads them.

use std::iter::repeat;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

/// Go's RFC 3339 layout: an upper-case `T`, seconds, an optional fraction, and `Z` or `±hh:mm`.
pub fn parse_rfc3339(text: &str) -> Option<Timestamp> {
    let (date, rest) = text.split_once('T')?;
    let (clock, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
    let (clock, fraction) = clock.split_once(['.', ',']).unwrap_or((clock, "0"));
    let [year, month, day] = numbers(date, '-', [4, 2, 2])?;
    // Go takes an hour of one digit.
    let [hour, minute, second] = numbers(clock, ':', [2, 2, 2]).or_else(|| numbers(clock, ':', [1, 2, 2]))?;
    let offset = match zone.split_at(1) {
        ("Z", "") => 0,
        ("Z", _) => return None,
        (sign, rest) => {
            let [hours, minutes] =
                numbers(rest, ':', [2, 2]).filter(|[hours, minutes]| *hours <= 24 && *minutes <= 60)?;
            (i32::from(hours) * 3600 + i32::from(minutes) * 60) * if sign == "-" { -1 } else { 1 }
        }
    };
    let nanoseconds = is_digits(fraction).then(|| decimal(fraction.bytes().chain(repeat(b'0')).take(9)))?;
    let civil =
        DateTime::new(year, month as i8, day as i8, hour as i8, minute as i8, second as i8, nanoseconds).ok()?;
    // The last day of the year 9999 is a common "never", and lies just past what a `Timestamp` holds.
    Some(Offset::from_seconds(offset).ok()?.to_timestamp(civil).unwrap_or(Timestamp::MAX))
}

/// Whether it is a time of this millennium, in UTC and without a fraction. Reading and writing that changes nothing.
pub fn is_as_the_server_writes(text: &str) -> bool {
    const SHAPE: &[u8; 20] = b"2000-00-00T00:00:00Z";
    let Ok(text) = <&[u8; 20]>::try_from(text.as_bytes()) else { return false };
    let fits = |(byte, model): (&u8, &u8)| if *model == b'0' { byte.is_ascii_digit() } else { byte == model };
    let two = |at: usize| decimal(text[at..at + 2].iter().copied()) as i8;
    text.iter().zip(SHAPE).all(fits)
        && DateTime::new(decimal(text[..4].iter().copied()) as i16, two(5), two(8), two(11), two(14), two(17), 0)
            .is_ok()
}

fn numbers<const N: usize>(mut text: &str, separator: char, widths: [usize; N]) -> Option<[i16; N]> {
    let mut found = [0; N];
    for (index, width) in widths.into_iter().enumerate() {
        let (digits, rest) = if index == 0 { text } else { text.strip_prefix(separator)? }.split_at_checked(width)?;
        (found[index], text) = (is_digits(digits).then(|| decimal(digits.bytes()) as i16)?, rest);
    }
    text.is_empty().then_some(found)
}

fn decimal(digits: impl Iterator<Item = u8>) -> i32 {
    digits.fold(0, |number, digit| 10 * number + i32::from(digit - b'0'))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_the_spelling_of_the_server() {
        assert!(is_as_the_server_writes("2024-02-29T23:59:59Z"));
        for text in ["2023-02-29T00:00:00Z", "2024-01-01T00:00:60Z", "2024-01-01T1:00:00.5Z", "0001-01-01T00:00:00Z"] {
            assert!(!is_as_the_server_writes(text), "{text}");
        }
    }

    #[test]
    fn reads_what_go_reads() {
        assert_eq!(parse_rfc3339("2024-02-29T1:00:00.5+01:00"), "2024-02-29T00:00:00.5Z".parse().ok());
        assert_eq!(parse_rfc3339("2024-02-29T10:00:00,1234567891Z"), "2024-02-29T10:00:00.123456789Z".parse().ok());
        for text in [
            "2024-02-29",
            "2023-02-29T00:00:00Z",
            "2024-01-01t00:00:00z",
            "2024-01-01T00:00:60Z",
            "2024-01-01T00:00:00",
            "2024-1-01T00:00:00Z",
            "2024-01-011T00:00:00Z",
            "2024-01-01T00:00:00.Z",
            "2024-01-01T00:00:00+1:00",
            "2024-01-01T0é:00:00Z",
        ] {
            assert_eq!(parse_rfc3339(text), None, "{text}");
        }
    }
}
