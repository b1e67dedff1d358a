//! The small checks that most rules are made of. Those that return a `bool` tell whether the value passed.

use std::hash::Hash;
use std::ops::RangeInclusive;

use super::Cursor;
use super::report::Choices;
use crate::server_text::Said;
use crate::{Expected, Format, Reason};
use kratchet_syntax::View;

impl<'a> Cursor<'a> {
    /// Must be set; a string or a list must also not be empty.
    #[inline]
    pub fn required(self) -> bool {
        let is_blank = matches!(self.value().view(), View::Str(_) | View::List(_)) && self.is_empty();
        let is_there = self.is_set() && !is_blank;
        if !is_there {
            self.missing(if self.value().is_null() {
                "is required"
            } else {
                "is required and must not be empty or zero"
            });
        }
        is_there
    }

    /// Must have the format, even when empty or missing.
    #[inline]
    pub fn check(self, format: &Format) -> bool {
        self.check_text(self.str(), format)
    }

    /// A text that belongs to this place, such as its key or a part of its value, must have the format.
    #[inline]
    pub fn check_text(self, text: &str, format: &Format) -> bool {
        let is_valid = format.accepts(text);
        if !is_valid {
            let said = || Said::Name { text: text.into(), format: format.description, is_prefix: false };
            let report =
                |it: Cursor<'_>| it.saying(said, |it| it.invalid(format_args!("must be {}", format.description)));
            self.with_value(&text.into()).expecting(|| Expected::Format(format.description), report);
        }
        is_valid
    }

    /// Must have the format if it is set.
    #[inline]
    pub fn check_if_set(self, format: &Format) -> bool {
        !self.is_set() || self.check(format)
    }

    /// `FieldValueRequired` if empty, otherwise it must have the format.
    pub fn required_as(self, format: &Format) -> bool {
        self.required() && self.check(format)
    }

    /// `FieldValueNotSupported` unless it is one of the choices, even when empty or missing.
    pub fn one_of(self, choices: &[&str]) -> bool {
        self.ensure(self.is_among(choices), || self.not_supported(choices))
    }

    fn is_among(self, choices: &[&str]) -> bool {
        choices.iter().any(|choice| kratchet_syntax::is_same_name(choice, self.str()))
    }

    pub fn one_of_if_set(self, choices: &[&str]) -> bool {
        !self.is_set() || self.one_of(choices)
    }

    /// `FieldValueRequired` if empty, otherwise like [`one_of`](Self::one_of).
    pub fn required_one_of(self, choices: &[&str]) -> bool {
        let report = |it: Self| it.missing(format_args!("is required and {}", Choices(choices)));
        self.meets(!self.is_empty(), || Expected::choices(choices), report) && self.one_of(choices)
    }

    /// Like [`one_of`](Self::one_of), where the server says `FieldValueInvalid`.
    pub fn invalid_unless_one_of(self, choices: &[&str]) -> bool {
        self.meets(self.is_among(choices), || Expected::choices(choices), |it| it.invalid(Choices(choices)))
    }

    pub fn non_negative(self) -> bool {
        self.meets(self.int() >= 0, || Expected::at_least(0), |it| it.invalid("must not be negative"))
    }

    /// A missing number is 0 here and in the other number checks.
    pub fn positive(self) -> bool {
        self.meets(self.int() > 0, || Expected::at_least(1), |it| it.invalid("must be greater than 0"))
    }

    pub fn in_range(self, range: RangeInclusive<i64>) -> bool {
        let (least, most) = (*range.start(), *range.end());
        let report = |it: Self| it.invalid(format_args!("must be from {least} to {most}"));
        self.meets(range.contains(&self.int()), || Expected::between(least, most), report)
    }

    /// `FieldValueTooLong` past this many bytes.
    pub fn max_length(self, most: usize) -> bool {
        let length = self.len();
        let expected = || Expected::Length { least: None, most: Some(most) };
        self.meets(length <= most, expected, |it| {
            it.fail(Reason::TooLong, format_args!("must be at most {most} bytes long, but has {length}"));
        })
    }

    /// `FieldValueTooMany` past this many items or entries.
    pub fn max_items(self, most: usize) -> bool {
        let count = self.len();
        let expected = || Expected::Length { least: None, most: Some(most) };
        self.meets(count <= most, expected, |it| {
            it.fail(Reason::TooMany, format_args!("must have at most {most} entries, but has {count}"));
        })
    }

    /// `FieldValueForbidden` if it is set.
    pub fn forbidden_if_set(self, message: impl std::fmt::Display) -> bool {
        self.ensure(!self.is_set(), || self.forbidden(message))
    }

    /// `FieldValueInvalid` if an update changes it.
    pub fn immutable(self) -> bool {
        self.ensure(!self.is_changed(), || self.fail_change(Reason::Invalid, "cannot be changed after creation"))
    }

    /// Those of these fields that are set, in this order: for structs that take one of several members.
    pub fn set_fields(self, names: &'a [&'a str]) -> impl Iterator<Item = (&'a str, Self)> {
        names.iter().filter_map(move |name| Some((*name, self.optional(name)?)))
    }

    #[inline]
    fn meets(self, holds: bool, expected: impl FnOnce() -> Expected, report: impl FnOnce(Self)) -> bool {
        self.ensure(holds, || self.expecting(expected, report))
    }

    #[inline]
    fn ensure(self, holds: bool, report: impl FnOnce()) -> bool {
        if !holds {
            report();
        }
        holds
    }
}

const FEW: usize = 16;

/// The keys seen so far in a list. Short lists, which are nearly all, need no hashing and no allocation.
pub struct Unique<K> {
    few: [Option<K>; FEW],
    many: rustc_hash::FxHashSet<K>,
}

impl<K> Default for Unique<K> {
    fn default() -> Self {
        Self { few: [const { None }; FEW], many: rustc_hash::FxHashSet::default() }
    }
}

impl<K: Eq + Hash> Unique<K> {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn contains(&self, key: &K) -> bool {
        self.few.iter().map_while(Option::as_ref).any(|seen| seen == key)
            || (!self.many.is_empty() && self.many.contains(key))
    }

    /// Tells whether the key is new.
    pub fn insert(&mut self, key: K) -> bool {
        match self.few.iter_mut().find(|slot| slot.as_ref().is_none_or(|seen| *seen == key)) {
            Some(slot) => slot.replace(key).is_none(),
            None => self.many.insert(key),
        }
    }

    /// `FieldValueDuplicate` at the place if the key was seen before.
    pub fn check(&mut self, place: Cursor<'_>, key: K) -> bool {
        place.ensure(self.insert(key), || place.duplicate())
    }
}

impl<K: Eq + Hash> FromIterator<K> for Unique<K> {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut seen = Self::new();
        for key in keys {
            seen.insert(key);
        }
        seen
    }
}
