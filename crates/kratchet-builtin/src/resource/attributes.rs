//! The attributes of a device.

use kratchet_catalog::gates::DRAListTypeAttributes;
use kratchet_core::{Cursor, Format, Reason, Releases};

use super::lists::entries;
use super::names::{LONGEST_ATTRIBUTE_NAME, attribute_name};

kratchet_core::rules! {
    /// A device has at most 32 attributes and capacities. An attribute has one type, and a text has up to 64 bytes.
    ATTRIBUTES = "dra-attributes";
    /// The attributes of a device have at most 48 values in all.
    VALUE_COUNT = "dra-attribute-values".since(36);
}

pub(super) const MOST_PER_DEVICE: usize = 32;
pub(super) const LONGEST_VALUE: usize = 64;

/// Where an attribute without a value is `FieldValueRequired`.
const EMPTY_IS_REQUIRED: Releases = Releases::until(34);

const SCALARS: &[&str] = &["bool", "int", "string", "version"];
const LISTS: &[&str] = &["bools", "ints", "strings", "versions"];

static VERSION: Format =
    Format { description: "a semantic version, like 1.2.3 or 1.2.3-rc.1", test: is_semantic_version };

pub(super) fn attributes(device: Cursor) {
    let attributes = device.field("attributes");
    device.rule(&ATTRIBUTES, |_| {
        if attributes.len() + device.field("capacity").len() > MOST_PER_DEVICE {
            device.invalid(format_args!("must have at most {MOST_PER_DEVICE} attributes and capacities in all"));
        }
        entries(attributes, LONGEST_ATTRIBUTE_NAME, attribute_name, attribute);
    });
    device.rule(&VALUE_COUNT, |_| {
        let count = |(_, attribute)| lists(attribute).map(|(_, list)| list.len()).sum::<usize>().max(1);
        if attributes.entries().map(count).sum::<usize>() > 48 {
            device.invalid("must have at most 48 values in all its attributes");
        }
    });
}

pub(super) fn has_lists(device: Cursor) -> bool {
    device.field("attributes").entries().any(|(_, attribute)| lists(attribute).next().is_some())
}

/// An empty list counts, unless the gate drops it.
fn lists(attribute: Cursor<'_>) -> impl Iterator<Item = (&str, Cursor<'_>)> {
    let is_there = move |name: &str| {
        let list = attribute.value().get(name);
        list.is_set() || (!list.is_null() && attribute.is_on(&DRAListTypeAttributes))
    };
    LISTS.iter().filter(move |name| is_there(name)).map(move |name| (*name, attribute.field(name)))
}

fn attribute(attribute: Cursor) {
    const CHOICES: &str = "exactly one of bool, int, string and version";
    let mut count = 0;
    for (name, value) in attribute.set_fields(SCALARS) {
        count += 1;
        scalar(value, name);
    }
    for (name, list) in lists(attribute) {
        count += 1;
        if list.is_empty() {
            list.invalid("must have a value, or be left out");
        }
        list.items().for_each(|value| scalar(value, name.trim_end_matches('s')));
    }
    if count != 1 {
        let is_missing = count == 0 && EMPTY_IS_REQUIRED.contains(attribute.cluster().release);
        attribute
            .fail(if is_missing { Reason::Required } else { Reason::Invalid }, format_args!("must have {CHOICES}"));
    }
}

fn scalar(value: Cursor, type_name: &str) {
    value.max_length(LONGEST_VALUE);
    if type_name == "version" {
        value.check(&VERSION);
    }
}

/// Unlike the `semver` crate, the server puts no limit on the numbers.
fn is_semantic_version(text: &str) -> bool {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    let is_digits = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let is_unpadded = |word: &str| is_word(word) && !(is_digits(word) && word.len() > 1 && word.starts_with('0'));
    let (rest, build) = text.split_once('+').unwrap_or((text, "0"));
    let (numbers, prerelease) = rest.split_once('-').unwrap_or((rest, "0"));
    numbers.split('.').count() == 3
        && numbers.split('.').all(|number| is_digits(number) && is_unpadded(number))
        && prerelease.split('.').all(is_unpadded)
        && build.split('.').all(is_word)
}
