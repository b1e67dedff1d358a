//! Cuts DER into its elements. Each function gives `None` for malformed bytes.

use kratchet_core::time::parse_rfc3339;

pub const BOOLEAN: u8 = 0x01;
pub const INTEGER: u8 = 0x02;
const BIT_STRING: u8 = 0x03;
pub const OCTET_STRING: u8 = 0x04;
const OID: u8 = 0x06;
const UTC_TIME: u8 = 0x17;
const GENERALIZED_TIME: u8 = 0x18;
pub const BMP_STRING: u8 = 0x1E;
pub const SEQUENCE: u8 = 0x30;
pub const SET: u8 = 0x31;
/// `[0]` around other elements; `[1]` is the next.
pub const CONTEXT: u8 = 0xA0;

/// The bytes that are still to be read.
#[derive(Clone, Copy, PartialEq)]
pub struct Der<'a>(pub &'a [u8]);

impl<'a> Der<'a> {
    /// The tag and the content of the next element.
    pub fn element(&mut self) -> Option<(u8, Self)> {
        let ([tag, first], rest) = self.0.split_first_chunk().filter(|([tag, _], _)| tag & 0x1F != 0x1F)?;
        let (digits, rest) = rest.split_at_checked(first.checked_sub(0x80).unwrap_or(0).into())?;
        let length = match digits {
            [] if *first < 0x80 => usize::from(*first),
            // A length has only its shortest form.
            [0x80..=0xFF] | [1..=0xFF, _] | [1..=0xFF, _, _] => {
                digits.iter().fold(0, |sum, digit| sum << 8 | usize::from(*digit))
            }
            _ => return None,
        };
        let (content, rest) = rest.split_at_checked(length)?;
        self.0 = rest;
        Some((*tag, Self(content)))
    }

    /// Reads nothing if another tag is next.
    pub fn take(&mut self, tag: u8) -> Option<Self> {
        (self.0.first() == Some(&tag)).then(|| self.element())?.map(|(_, content)| content)
    }

    /// The next sequence's content, and its bytes with tag and length.
    pub fn sequence_as_written(&mut self) -> Option<(Self, &'a [u8])> {
        let (before, content) = (self.0, self.take(SEQUENCE)?);
        Some((content, &before[..before.len() - self.0.len()]))
    }

    /// Reads all that is left, which must be elements with this tag.
    pub fn each<T>(mut self, tag: u8, mut read: impl FnMut(Self) -> Option<T>) -> Option<Vec<T>> {
        std::iter::from_fn(|| (!self.0.is_empty()).then(|| self.take(tag).and_then(&mut read))).collect()
    }

    pub fn bits(&mut self) -> Option<&'a [u8]> {
        self.take(BIT_STRING)?.0.split_first().filter(|(unused, _)| **unused < 8).map(|(_, bytes)| bytes)
    }

    /// With dots.
    pub fn oid(&mut self) -> Option<String> {
        let bytes = self.take(OID).filter(|it| it.0.last().is_some_and(|last| *last < 0x80))?.0;
        let number = |digits: &[u8]| digits.iter().fold(0u128, |sum, digit| sum << 7 | u128::from(digit & 0x7F));
        let mut numbers = bytes.split_inclusive(|digit| *digit < 0x80).map(number);
        let two = numbers.next()?;
        let top = (two / 40).min(2);
        Some(format!("{top}.{}{}", two - 40 * top, numbers.map(|number| format!(".{number}")).collect::<String>()))
    }

    /// In seconds since 1970.
    pub fn time(&mut self) -> Option<i64> {
        let (tag, content) = self.element()?;
        let text = str::from_utf8(content.0).ok().filter(|text| text.is_ascii())?;
        let text = match tag {
            UTC_TIME => format!("{}{text}", if text < "50" { "20" } else { "19" }),
            GENERALIZED_TIME => text.to_owned(),
            _ => return None,
        };
        let (digits, zone) = text.split_at(text.find(['Z', '+', '-']).filter(|length| matches!(length, 12 | 14))?);
        let zone = zone.split_at_checked(3).map_or(zone.into(), |(hours, minutes)| format!("{hours}:{minutes}"));
        let [month, day, hour, minute, second] = [4, 6, 8, 10, 12].map(|at| digits.get(at..at + 2).unwrap_or("00"));
        let time = parse_rfc3339(&format!("{}-{month}-{day}T{hour}:{minute}:{second}{zone}", &digits[..4]));
        time.map(|time| time.as_second())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_has_one_form_and_must_fit() {
        assert!(Der(&[&[4, 0x81, 0x80][..], &[0; 0x80]].concat()).element().is_some());
        for bytes in [&[4, 0x81, 1, 0][..], &[4, 0x82, 0, 1, 0], &[4, 0x80, 0, 0], &[4, 2, 0], &[4, 0x82, 1], &[4]] {
            assert!(Der(bytes).element().is_none(), "{bytes:?}");
        }
    }

    #[test]
    fn reads_identifiers_and_times() {
        assert_eq!(Der(&[OID, 6, 0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D]).oid().unwrap(), "1.2.840.113549");
        for (tag, text, expected) in [
            (UTC_TIME, "700101000001Z", Some(1)),
            (UTC_TIME, "7001010100+0100", Some(0)),
            (UTC_TIME, "490101000000Z", Some(2_493_072_000)),
            (GENERALIZED_TIME, "21000101000000Z", Some(4_102_444_800)),
            (GENERALIZED_TIME, "20260230000000Z", None),
        ] {
            assert_eq!(Der(&[&[tag, text.len() as u8], text.as_bytes()].concat()).time(), expected, "{text}");
        }
    }
}
