//! Types, strings and numbers, with the conversions that Go makes on the way.

use kratchet_core::{Cursor, Format, Release};
use kratchet_syntax::{Value, View, is_same_name};

use super::fault::{self, Fault};
use super::{Score, Subject, Walk};
use crate::releases::{NAME_FORMATS, NAME_FORMATS_IN_DEFAULTS, TYPED_FORMATS};
use crate::{Bound, LazyPattern, Schema, Type};

impl Schema {
    /// Whether the release checks this node's `format` in objects. It ignores any other.
    pub fn has_known_format(&self, release: Release) -> bool {
        let is_for_strings =
            self.string_format.is_some() && (NAME_FORMATS.contains(release) || !self.format.starts_with('k'));
        match self.kind.filter(|_| TYPED_FORMATS.contains(release) && !self.is_int_or_string) {
            None | Some(Type::String) => is_for_strings,
            Some(Type::Integer) => matches!(self.format.as_str(), "int32" | "int64"),
            Some(Type::Number) => matches!(self.format.as_str(), "float" | "double"),
            Some(_) => false,
        }
    }
}

impl<'a> Walk<'a> {
    /// The node's `format` if it counts here.
    #[inline]
    fn format(self, schema: &'a Schema) -> Option<&'a str> {
        let counts = !schema.format.is_empty()
            && (self.subject == Subject::Default || schema.has_known_format(self.top.cluster().release));
        counts.then_some(&schema.format)
    }

    #[inline]
    pub(super) fn of_type(self, schema: &'a Schema, place: Cursor<'a>) -> Score {
        let is_either = schema.is_int_or_string && self.subject != Subject::Default;
        let takes =
            |kind| if is_either { matches!(kind, Type::Integer | Type::String) } else { schema.kind == Some(kind) };
        let (is_typed, has_format) = (is_either || schema.kind.is_some(), self.format(schema).is_some());
        // With a format, the server takes a string or a list for any type but a number.
        let is_lax = has_format && !takes(Type::Integer) && !takes(Type::Number);
        let fits = match place.value().view() {
            View::Null if is_typed && !schema.is_nullable => return self.fault(place, Fault::Type(schema)),
            View::Null => return Score::of(1),
            _ if !is_typed && !has_format => return Score::default(),
            View::Str(_) => takes(Type::String) || is_lax,
            View::List(_) => takes(Type::Array) || is_lax,
            View::Map(_) => takes(Type::Object),
            View::Bool(_) => takes(Type::Boolean),
            View::Int(_) => takes(Type::Integer) || takes(Type::Number),
            View::Float(number) => takes(Type::Number) || (takes(Type::Integer) && is_nearly_whole(number)),
        };
        if fits { Score::of(2) } else { Score { checks: 1, ..self.fault(place, Fault::Type(schema)) } }
    }

    /// The score of a string or a bool that passes keywords of the usual kinds, which needs no cursor.
    #[inline]
    pub(super) fn passed_at_a_glance(self, schema: &Schema, value: &Value) -> Option<Score> {
        let is_usual =
            schema.json.is_none() && !schema.is_int_or_string && schema.format.is_empty() && !schema.has_alternatives();
        let checks = match (value.view(), schema.kind.filter(|_| is_usual)?) {
            (View::Bool(_), Type::Boolean) => 6,
            (View::Str(text), Type::String) => {
                // A character has from one to four bytes.
                let fits = schema.length.max.is_none_or(|most| text.len() as i64 <= most)
                    && schema.length.min.is_none_or(|least| text.len().div_ceil(4) as i64 >= least);
                let matches = |pattern: &LazyPattern| pattern.compiled().is_ok_and(|it| it.is_match(text));
                (fits && schema.pattern.as_deref().is_none_or(matches)).then_some(7)?
            }
            _ => return None,
        };
        let is_allowed = schema.choices.is_empty() || schema.choices.iter().any(|choice| is_choice(value, choice));
        (is_allowed && self.effort.spend(schema.own_steps())).then_some(Score::of(checks))
    }

    pub(super) fn string(self, schema: &'a Schema, place: Cursor<'a>, text: &str) -> Score {
        let mut score = Score::of(1);
        let length = || text.chars().count() as i64;
        // Of these three the server reports the first.
        if let Some(most) = schema.length.max.filter(|most| text.len() as i64 > *most && length() > *most) {
            score += self.fault(place, Fault::TooLong(most));
        } else if let Some(least) = schema.length.min.filter(|least| length() < *least) {
            score += self.fault(place, Fault::TooShort(least));
        } else if let Some(pattern) = schema.pattern.as_deref().filter(|pattern| !matches(pattern, text, place)) {
            score += self.fault(place, Fault::Pattern(pattern.as_str()));
        }
        if let Some(format) = self.string_format(schema) {
            score += Score::of(1);
            if !format.accepts(text) {
                score += self.fault(place, Fault::Format(format, &schema.format));
            }
        }
        score
    }

    fn string_format(self, schema: &'a Schema) -> Option<&'static Format> {
        let format = schema.string_format?;
        let is_too_new =
            self.format(schema)?.starts_with('k') && !NAME_FORMATS_IN_DEFAULTS.contains(self.top.cluster().release);
        (!is_too_new).then_some(format)
    }

    pub(super) fn number(self, schema: &'a Schema, place: Cursor<'a>) -> Score {
        let mut score = Score::of(2);
        let (value, range) = (place.value(), self.range(schema));
        let number = value.as_float().unwrap_or_default();
        if let Some(range) = range.filter(|range| !range.holds(number, value.as_int())) {
            score += self.fault(place, Fault::Range(range.description(), None, schema));
        }
        // A whole value is compared as an integer, unless the keyword's number is itself out of range.
        let mut whole_for = |keyword, operand: f64| match range.filter(|range| !range.holds(operand, None)) {
            Some(range) => {
                score += self.fault(place, Fault::Range(range.description(), Some(keyword), schema));
                None
            }
            None => value.as_int(),
        };
        let multiple = schema.multiple_of.filter(|it| !is_multiple(number, whole_for("multipleOf", *it), *it));
        let mut order = |keyword, bound: &Bound| match whole_for(keyword, bound.limit) {
            Some(whole) => whole.cmp(&truncated(bound.limit)),
            None => number.total_cmp(&(bound.limit + 0.0)),
        };
        let breaks = |order: std::cmp::Ordering, bound: &Bound| order.is_gt() || (order.is_eq() && bound.is_exclusive);
        let faults = [
            multiple.map(Fault::Multiple),
            schema.minimum.filter(|it| breaks(order("minimum", it).reverse(), it)).map(Fault::Minimum),
            schema.maximum.filter(|it| breaks(order("maximum", it), it)).map(Fault::Maximum),
        ];
        faults.into_iter().flatten().for_each(|fault| score += self.fault(place, fault));
        score
    }

    fn range(self, schema: &'a Schema) -> Option<Range> {
        match (schema.kind?, self.format(schema)) {
            _ if schema.is_int_or_string || !self.top.holds(&fault::RANGE) => None,
            (Type::Integer, Some("int32")) => Some(Range::Int32),
            (Type::Integer, _) => Some(Range::Int64),
            (Type::Number, Some("float")) => Some(Range::Float32),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
enum Range {
    Int32,
    Int64,
    Float32,
}

impl Range {
    fn holds(self, number: f64, whole: Option<i64>) -> bool {
        match self {
            Self::Int32 => f64::from(number as i32) == number,
            Self::Int64 => whole.is_some() || (number.fract() == 0.0 && number.abs() < i64::MAX as f64),
            Self::Float32 => (number as f32).is_finite(),
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Int32 => "a whole number that fits in 32 bits",
            Self::Int64 => "a whole number that fits in 64 bits",
            Self::Float32 => "a number that fits in a float of 32 bits",
        }
    }
}

/// A pattern that the server cannot have accepted decides nothing.
fn matches(pattern: &LazyPattern, text: &str, place: Cursor<'_>) -> bool {
    match pattern.compiled() {
        Ok(pattern) => pattern.is_match(text),
        Err(error) => {
            let message = format_args!("cannot be judged, since the CRD's pattern for it is broken: {error}");
            place.rule(&fault::PATTERN, |place| place.doubt(message));
            true
        }
    }
}

/// The server converts the value to the type of each choice. So `null` is never one, and 65 is `"A"`.
#[inline]
pub(super) fn is_choice(value: &Value, choice: &Value) -> bool {
    match (value.view(), choice.view()) {
        (View::Str(text), View::Str(other)) => is_same_name(text, other),
        (View::Null, _) => false,
        (View::Float(number), View::Int(other)) => truncated(number) == other,
        (View::Int(code), View::Str(other)) => {
            let character = u32::try_from(code).ok().and_then(char::from_u32);
            other.chars().eq([character.unwrap_or(char::REPLACEMENT_CHARACTER)])
        }
        _ => value == choice,
    }
}

/// Go's conversion on x86, where a number out of range becomes the least integer.
pub(super) fn truncated(number: f64) -> i64 {
    if number >= i64::MAX as f64 { i64::MIN } else { number as i64 }
}

/// The server allows for rounding, though only above a positive whole number.
fn is_nearly_whole(number: f64) -> bool {
    const LARGEST_EXACT: f64 = ((1u64 << 53) - 1) as f64;
    let is_just_above = number >= 1.0 && number.fract() / (number + number.trunc()) < 1e-9;
    number.abs() <= LARGEST_EXACT && (number.fract() == 0.0 || is_just_above)
}

fn is_multiple(number: f64, whole: Option<i64>, factor: f64) -> bool {
    match whole {
        Some(whole) => truncated(factor) > 0 && whole % truncated(factor) == 0,
        None => factor > 0.0 && is_nearly_whole(if factor < 1.0 { 1.0 / factor * number } else { number / factor }),
    }
}
