//! Strings that fit a node's lengths, pattern and format.

use std::ops::RangeInclusive;

use kratchet_core::openapi_formats;
use kratchet_crd::Schema;
use kratchet_pattern::{Pattern, example};
use kratchet_syntax::Text;

/// A longer string would not fit into a request.
pub(super) const LONGEST: usize = 1 << 20;

/// By name without dashes.
const FORMATS: [(&str, &str); 25] = [
    ("bsonobjectid", "507f1f77bcf86cd799439011"),
    ("byte", "YWJj"),
    ("cidr", "10.0.0.0/8"),
    ("creditcard", "4111111111111111"),
    ("date", "2024-01-01"),
    ("datetime", "2024-01-01T00:00:00Z"),
    ("duration", "1s"),
    ("email", "a@example.com"),
    ("hexcolor", "#000000"),
    ("hostname", "example.com"),
    ("ipv4", "10.0.0.1"),
    ("ipv6", "fd00::1"),
    ("isbn", "0321751043"),
    ("isbn10", "0321751043"),
    ("isbn13", "9780321751041"),
    ("k8slongname", "a.b"),
    ("k8sshortname", "a"),
    ("mac", "00:00:5e:00:53:01"),
    ("rgbcolor", "rgb(0,0,0)"),
    ("ssn", "123-45-6789"),
    ("uri", "https://example.com"),
    ("uuid", "00000000-0000-0000-0000-000000000000"),
    ("uuid3", "00000000-0000-3000-8000-000000000000"),
    ("uuid4", "00000000-0000-4000-8000-000000000000"),
    ("uuid5", "00000000-0000-5000-8000-000000000000"),
];

pub(super) fn of_format(format: &str) -> Option<&'static str> {
    let name = format.replace('-', "");
    FORMATS.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}

pub(crate) fn pattern_of(schema: &Schema) -> Option<&Pattern> {
    schema.pattern.as_deref()?.compiled().ok()
}

pub(crate) fn lengths(schema: &Schema) -> RangeInclusive<usize> {
    let count = |bound: i64| usize::try_from(bound).unwrap_or(0);
    schema.length.min.map_or(0, count)..=schema.length.max.map_or(LONGEST, count).min(LONGEST)
}

pub(super) fn fits(schema: &Schema, text: &str) -> bool {
    lengths(schema).contains(&text.chars().count())
        && pattern_of(schema).is_none_or(|pattern| pattern.is_match(text))
        && (schema.format.is_empty() || openapi_formats::named(&schema.format).is_none_or(|it| it.accepts(text)))
}

/// A short string, which is empty only if it must be.
pub(super) fn shortest(schema: &Schema) -> Text {
    let (least, most) = lengths(schema).into_inner();
    let quick = of_format(&schema.format).into_iter().chain(["a"]);
    let mut quick = quick.chain(std::iter::once_with(|| pattern_of(schema)?.shortest_match()).flatten());
    let found = quick.find(|text| fits(schema, text)).map(Text::from);
    found.or_else(|| within(schema, least.max(1)..=most)).unwrap_or_default()
}

/// A short string that fits the node's pattern, and its format if stretching an example of that does it.
pub(crate) fn within(schema: &Schema, length: RangeInclusive<usize>) -> Option<Text> {
    let least = *length.start();
    if length.is_empty() || least > LONGEST {
        return None;
    }
    let stem = of_format(&schema.format).filter(|stem| stem.len() <= *length.end()).unwrap_or_default();
    let joint = if schema.format == "uri" && stem.len() < least { "/" } else { "" };
    let stretched = format!("{stem}{joint}{}", "a".repeat(least.saturating_sub(stem.len() + joint.len())));
    match pattern_of(schema).filter(|pattern| !pattern.is_match(&stretched)) {
        Some(pattern) => example(&[pattern], &[], length).map(Text::from),
        None => Some(stretched.into()),
    }
}

/// Up to `count` different strings.
pub(super) fn distinct(schema: &Schema, count: usize) -> Vec<Text> {
    const LETTERS: &str = "bcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let mut found = indexmap::IndexSet::<Text, rustc_hash::FxBuildHasher>::from_iter([shortest(schema)]);
    let mut next = 0;
    while let Some(stem) = found.get_index(next).filter(|_| found.len() < count && next < 2 * count).cloned() {
        let places = || stem.char_indices().rev().take(32).map(|(start, letter)| (start, start + letter.len_utf8()));
        let spans = places().chain([(stem.len(), stem.len())]).chain(places().map(|(start, _)| (start, start)));
        let variants = spans.flat_map(|span| LETTERS.chars().map(move |letter| (span, letter)));
        for ((start, end), letter) in variants {
            let variant = format!("{}{letter}{}", &stem[..start], &stem[end..]);
            if fits(schema, &variant) && found.insert(variant.into()) && found.len() == count {
                break;
            }
        }
        next += 1;
    }
    found.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_has_its_format() {
        for (name, text) in FORMATS {
            assert!(openapi_formats::named(name).unwrap().accepts(text), "{name}");
        }
    }
}
