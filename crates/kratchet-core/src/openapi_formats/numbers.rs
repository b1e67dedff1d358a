//! The formats that are digits in a fixed arrangement.

pub(super) fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Each dash may be left out.
pub(super) fn is_uuid(mut text: &str, version: Option<u8>) -> bool {
    let mut first_digits = [0; 5];
    for (index, length) in [8, 4, 4, 4, 12].into_iter().enumerate() {
        let undashed = text.strip_prefix('-').filter(|_| index > 0).unwrap_or(text);
        let Some((group, rest)) = undashed.split_at_checked(length).filter(|(it, _)| is_hex(it, length)) else {
            return false;
        };
        first_digits[index] = group.as_bytes()[0];
        text = rest;
    }
    let [_, _, found, variant, _] = first_digits;
    text.is_empty() && version.is_none_or(|it| it == found && (it == b'3' || b"89abAB".contains(&variant)))
}

pub(super) fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        let mut groups = text.split(separator);
        matches!(groups.clone().count() * width / 2, 6 | 8 | 20) && groups.all(|group| is_hex(group, width))
    })
}

pub(super) fn is_hex_colour(text: &str) -> bool {
    let digits = text.strip_prefix('#').unwrap_or(text);
    is_hex(digits, 3) || is_hex(digits, 6)
}

pub(super) fn is_rgb_colour(text: &str) -> bool {
    let is_channel = |channel: &str| channel.parse::<u8>().is_ok_and(|number| number.to_string() == channel);
    let channels = text.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')')).unwrap_or_default().split(',');
    channels.clone().count() == 3 && channels.map(str::trim_ascii).all(is_channel)
}

pub(super) fn is_social_security_number(text: &str) -> bool {
    let fits = |(index, byte): (usize, u8)| match index {
        3 | 6 => matches!(byte, b'-' | b' '),
        _ => byte.is_ascii_digit(),
    };
    text.len() == 11 && text.bytes().enumerate().all(fits)
}

pub(super) fn is_isbn10(text: &str) -> bool {
    let weighed = |index, digit: char| match (index, digit) {
        (9, 'X') => Some(100),
        _ => Some((index + 1) * digit.to_digit(10)?),
    };
    isbn_sum(text, 10, weighed).is_some_and(|sum| sum.is_multiple_of(11))
}

pub(super) fn is_isbn13(text: &str) -> bool {
    isbn_sum(text, 13, |index, digit| Some((1 + index % 2 * 2) * digit.to_digit(10)?))
        .is_some_and(|sum| sum.is_multiple_of(10))
}

fn isbn_sum(text: &str, length: usize, weighed: impl Fn(u32, char) -> Option<u32>) -> Option<u32> {
    let digits = text.chars().filter(|it| *it != '-' && !it.is_ascii_whitespace());
    (digits.clone().count() == length).then(|| (0..).zip(digits).map(|(index, it)| weighed(index, it)).sum())?
}

pub(super) fn is_credit_card(text: &str) -> bool {
    let digits: Vec<u32> = text.chars().filter_map(|character| character.to_digit(10)).collect();
    let has_issuer = matches!(
        (digits.len(), digits.as_slice()),
        (13 | 16, [4, ..])
            | (14, [3, 0, 0..=5, ..] | [3, 6 | 8, ..])
            | (15, [3, 4 | 7, ..] | [2, 1, 3, 1, ..] | [1, 8, 0, 0, ..])
            | (16, [5, 1..=5, ..] | [6, 0, 1, 1, ..] | [6 | 3, 5, ..])
    );
    let luhn = digits.iter().rev().enumerate().map(|(index, digit)| digit << (index % 2)).map(|it| it / 10 + it % 10);
    has_issuer && luhn.sum::<u32>().is_multiple_of(10)
}
