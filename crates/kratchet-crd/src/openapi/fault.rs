//! The rule, the reason and the message for each keyword.

use std::ops::Bound::{Excluded, Included, Unbounded};

use kratchet_core::{Cursor, Expected, Format, Policy, Reason, Rule, did_you_mean};
use kratchet_syntax::{Value, View};

use super::ALTERNATIVES;
use super::scalars::truncated;
use crate::effort::Effort;
use crate::{Bound, Schema, Type, named};

kratchet_core::rules! {
    /// A value of a custom resource has the `type` of its schema. Ratchets from 1.30.
    pub TYPE = "schema-type".forgive(Unchanged);
    /// An object of a custom resource has its `required` fields, and none that `additionalProperties: false` rules out.
    /// Ratchets from 1.30, if the whole object is unchanged.
    pub FIELDS = "schema-fields".forgive(Unchanged);
    /// A value of a custom resource is one of its `enum`. Ratchets from 1.30.
    pub ENUM = "schema-enum".forgive(Unchanged);
    /// A string, list or map of a custom resource is neither too short nor too long. Ratchets from 1.30.
    pub SIZE = "schema-size".forgive(Unchanged);
    /// A string of a custom resource matches its `pattern`, read as Go reads it. Ratchets from 1.30.
    pub PATTERN = "schema-pattern".forgive(Unchanged);
    /// A string of a custom resource has its `format`, if the server knows that format. Ratchets from 1.30.
    pub FORMAT = "schema-format".forgive(Unchanged);
    /// A number of a custom resource keeps to `minimum`, `maximum` and `multipleOf`. Ratchets from 1.30.
    pub NUMBER = "schema-number".forgive(Unchanged);
    /// An integer of a custom resource, and each of its bounds, fits in 64 bits. From 1.36 the formats `int32` and
    /// `float` narrow that.
    pub RANGE = "schema-number-range".since(35).forgive(Unchanged);
}

pub(super) enum Fault<'a> {
    Type(&'a Schema),
    Missing,
    Undeclared,
    Choice(&'a [Value]),
    TooShort(i64),
    TooLong(i64),
    TooFew {
        least: i64,
        noun: &'static str,
    },
    TooMany {
        most: i64,
        noun: &'static str,
    },
    Pattern(&'a str),
    Format(&'static Format, &'a str),
    Minimum(Bound),
    Maximum(Bound),
    Multiple(f64),
    /// What fits, and the keyword whose number does not, if it is not the value.
    Range(&'static str, Option<&'static str>, &'a Schema),
    NoAlternative(&'a [Schema], &'static str),
    SeveralAlternatives(&'a [Schema], usize),
    NotAllParts {
        fits_none: bool,
    },
    Excluded(&'a Schema),
}

impl Fault<'_> {
    pub(super) fn steps(&self) -> usize {
        Effort::FINDING
            + match self {
                Self::Choice(choices) => 4 * choices.len(),
                Self::Pattern(pattern) => pattern.len() / 8,
                Self::NoAlternative(options, _) | Self::SeveralAlternatives(options, _) => options.len(),
                _ => 0,
            }
    }

    pub(super) fn report<'a>(&self, place: Cursor<'a>, top: Cursor<'a>) {
        let (rule, reason) = self.class();
        let has_no_path = *rule == ALTERNATIVES || *rule == RANGE;
        let mut message = self.message(place);
        if has_no_path && !place.path().0.is_empty() {
            message = format!("has a value at {} that {message}", place.path());
        }
        let shows_value = !matches!(self, Self::Type(_) | Self::TooLong(_) | Self::Undeclared);
        // The walk applies the policy, since it alone knows which values match.
        named(if has_no_path { place.spelled_like(top) } else { place }).rule_with_policy(rule, Policy::Never, |it| {
            let report = |it: Cursor<'_>| {
                let fail = |it: Cursor<'_>| {
                    if shows_value { it.fail_with_value(reason, message) } else { it.fail(reason, message) }
                };
                it.saying(|| self.said(place, top), fail);
            };
            match self.expected() {
                Some(expected) => it.expecting(|| expected, report),
                None => report(it),
            }
        });
    }

    fn expected(&self) -> Option<Expected> {
        let end = |it: &Bound| if it.is_exclusive { Excluded(it.limit.into()) } else { Included(it.limit.into()) };
        let count = |count: &i64| usize::try_from(*count).ok();
        Some(match self {
            Self::Type(schema) => Expected::Type(schema.value_type()),
            Self::Choice(choices) => Expected::Choices(choices.iter().filter(|it| !it.is_null()).cloned().collect()),
            Self::TooShort(least) | Self::TooFew { least, .. } => Expected::Length { least: count(least), most: None },
            Self::TooLong(most) | Self::TooMany { most, .. } => Expected::Length { least: None, most: count(most) },
            Self::Pattern(pattern) => Expected::Pattern((*pattern).into()),
            Self::Format(format, _) => Expected::Format(format.description),
            Self::Minimum(least) => Expected::Range(end(least), Unbounded),
            Self::Maximum(most) => Expected::Range(Unbounded, end(most)),
            Self::Multiple(factor) => Expected::MultipleOf(*factor),
            _ => return None,
        })
    }

    fn class(&self) -> (&'static Rule, Reason) {
        match self {
            Self::Type(_) => (&TYPE, Reason::TypeInvalid),
            Self::Missing => (&FIELDS, Reason::Required),
            Self::Undeclared => (&FIELDS, Reason::Invalid),
            Self::Choice(_) => (&ENUM, Reason::NotSupported),
            Self::TooShort(_) | Self::TooFew { .. } => (&SIZE, Reason::Invalid),
            Self::TooLong(_) => (&SIZE, Reason::TooLong),
            Self::TooMany { .. } => (&SIZE, Reason::TooMany),
            Self::Pattern(_) => (&PATTERN, Reason::Invalid),
            Self::Format(..) => (&FORMAT, Reason::TypeInvalid),
            Self::Minimum(_) | Self::Maximum(_) | Self::Multiple(_) => (&NUMBER, Reason::Invalid),
            Self::Range(..) => (&RANGE, Reason::Invalid),
            Self::NoAlternative(..) | Self::SeveralAlternatives(..) | Self::NotAllParts { .. } | Self::Excluded(_) => {
                (&ALTERNATIVES, Reason::Invalid)
            }
        }
    }

    fn message(&self, place: Cursor<'_>) -> String {
        let value = place.value();
        let (count, characters) = (value.len(), value.str().chars().count());
        let bound = |bound: &Bound, inclusive, exclusive| {
            let relation = if bound.is_exclusive { exclusive } else { inclusive };
            format!("must be {relation} {}", operand(bound.limit, value))
        };
        match self {
            Self::Type(schema) => wrong_type(schema, place),
            Self::Missing => "is required".into(),
            Self::Undeclared => "has a field that `additionalProperties: false` rules out".into(),
            Self::Choice(choices) => {
                let listed: Vec<_> = choices.iter().filter(|it| !it.is_null()).map(Value::brief).collect();
                let hint = value.as_str().map(|text| did_you_mean(text, choices.iter().filter_map(Value::as_str)));
                let hint = hint.filter(|_| listed.len() > 3).unwrap_or_default();
                format!("must be {}{}{hint}", if listed.len() > 1 { "one of " } else { "" }, listed.join(", "))
            }
            Self::TooShort(1) | Self::TooFew { least: 1, .. } => "must not be empty".into(),
            Self::TooShort(least) => format!("must be at least {least} characters long"),
            Self::TooLong(most) => format!("must be at most {most} characters long, but has {characters}"),
            Self::TooFew { least, noun } => format!("must have at least {least} {noun}, but has {count}"),
            Self::TooMany { most, noun } => format!("must have at most {most} {noun}, but has {count}"),
            Self::Pattern(pattern) => format!("must match the pattern {pattern}"),
            Self::Format(format, _) => format!("must be {}", format.description),
            Self::Minimum(minimum) => bound(minimum, "at least", "greater than"),
            Self::Maximum(maximum) => bound(maximum, "at most", "less than"),
            Self::Multiple(factor) => format!("must be a multiple of {}", operand(*factor, value)),
            Self::Range(range, None, _) => format!("must be {range}"),
            Self::Range(range, Some(keyword), _) => format!("cannot be set, since the CRD's {keyword} is not {range}"),
            Self::NoAlternative(options, keyword) => format!("fits no alternative of {keyword}{}", sketch(options)),
            Self::SeveralAlternatives(options, fitting) => {
                format!("fits {fitting} alternatives of oneOf, but must fit only one{}", sketch(options))
            }
            Self::NotAllParts { .. } => "does not fit every part of allOf".into(),
            Self::Excluded(not) => format!("is ruled out by `not`{}", sketch(std::slice::from_ref(not))),
        }
    }
}

/// A keyword's number, and what the server makes of it where that surprises.
fn operand(number: f64, value: &Value) -> String {
    match truncated(number) {
        whole if value.as_int().is_some() && whole as f64 != number => {
            format!("{number}, which the server reads as {whole} for a whole value")
        }
        _ => number.to_string(),
    }
}

fn wrong_type(schema: &Schema, place: Cursor<'_>) -> String {
    let value = place.value();
    let found = || if place.hides_value() { value.type_name().into() } else { value.brief() };
    let reads_bare = |text: &str| text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
    match (schema.kind, value.view()) {
        (Some(Type::String), View::Bool(_) | View::Int(_) | View::Float(_)) => {
            format!("must be a string, but reads as {}; put it in quotes", found())
        }
        (Some(Type::Boolean | Type::Integer | Type::Number), View::Str(text)) if reads_bare(text) => {
            format!("must be {}, but is a string; take the quotes away", schema.expectation())
        }
        (_, View::Null) => format!("must be {}, but is null; give it a value or leave it out", schema.expectation()),
        (_, View::List(_) | View::Map(_)) => {
            format!("must be {}, but is {}", schema.expectation(), value.type_name())
        }
        _ => format!("must be {} (got {})", schema.expectation(), found()),
    }
}

/// Names the alternatives if each is simple enough for a few words.
fn sketch(options: &[Schema]) -> String {
    let words = |option: &Schema| match option.kind {
        Some(_) => Some(option.expectation().to_owned()),
        None if !option.properties.is_empty() => None,
        None if !option.required.is_empty() => Some(format!("with {}", option.required.join(" and "))),
        None => Some(option.string_format?.description.to_owned()),
    };
    let all: Option<Vec<_>> = options.iter().map(words).collect();
    all.map(|words| format!(": {}", words.join(", or "))).unwrap_or_default()
}
