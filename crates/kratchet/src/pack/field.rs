use std::fmt::{self, Display};

use kratchet_core::{Cursor, Reason};

use super::{Check, Rule};

/// The rule of findings that are made outside any other.
static UNNAMED: Rule = Rule::new("pack");

/// A place in the object being judged: its value, the matching old value and the path.
///
/// A missing field is a place too, so lookups chain. `null` counts as missing. A message continues the field's name,
/// as in "must be odd".
#[derive(Clone, Copy)]
pub struct Field<'a> {
    cursor: Cursor<'a>,
    rule: &'static Rule,
}

/// Walking.
impl<'a> Field<'a> {
    pub(super) fn enter(cursor: Cursor<'a>, rules: impl FnOnce(Self)) {
        Self { cursor, rule: &UNNAMED }.rule(&UNNAMED, rules);
    }

    fn at(self, cursor: Cursor<'a>) -> Self {
        Self { cursor, ..self }
    }

    /// A field of a struct, which prints as `.name`.
    pub fn field(self, name: &'a str) -> Self {
        self.at(self.cursor.member(name))
    }

    /// An entry of a map, which prints as `[name]`.
    pub fn key(self, name: &'a str) -> Self {
        self.at(self.cursor.key(name))
    }

    /// The items of a list. The old value of each is the one at the same index.
    pub fn items(self) -> impl ExactSizeIterator<Item = Self> {
        self.cursor.items().map(move |item| self.at(item))
    }

    /// The items of a list. The old value of each is the old item that has the same `key` field.
    pub fn items_by(self, key: &'a str) -> impl Iterator<Item = Self> {
        self.cursor.items_by(key).map(move |item| self.at(item))
    }

    /// The entries of a map, in no set order.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.cursor.entries().map(move |(key, value)| (key, self.at(value)))
    }

    /// The old value at this place, to be read like a new one. On a create it is missing.
    pub fn old(self) -> Self {
        self.at(self.cursor.old())
    }
}

/// Reading.
impl<'a> Field<'a> {
    /// Whether it is neither missing nor `null`.
    pub fn is_set(self) -> bool {
        self.cursor.is_set() && !self.cursor.value().is_null()
    }

    /// Whether the write is a create.
    pub fn is_create(self) -> bool {
        self.cursor.object().is_create()
    }

    /// Whether an update changes it. False on a create.
    pub fn is_changed(self) -> bool {
        self.cursor.is_changed() && (self.is_set() || self.old().is_set())
    }

    /// The value, if it is a string.
    pub fn as_str(self) -> Option<&'a str> {
        self.cursor.value().if_set()?.as_str()
    }

    /// The value, if it is a whole number.
    pub fn as_i64(self) -> Option<i64> {
        self.cursor.value().if_set()?.as_int()
    }

    /// The value, if it is a boolean.
    pub fn as_bool(self) -> Option<bool> {
        self.cursor.value().if_set()?.as_bool()
    }

    /// A copy of the value, whatever it is.
    pub fn to_json(self) -> serde_json::Value {
        self.cursor.value().if_set().map(|value| value.to_json()).unwrap_or_default()
    }
}

/// Judging.
impl Field<'_> {
    /// Runs `check` under a rule: its findings get the rule's id, and the policy is applied to this field's value.
    ///
    /// Outside any rule the id is `pack`, and nothing is forgiven.
    pub fn rule(self, rule: &'static Rule, check: impl FnOnce(Self)) {
        self.cursor.rule(&rule.0, |cursor| check(Self { cursor, rule }));
    }

    /// If it is set, it must pass one of Kubernetes' own checks.
    pub fn check(self, check: Check) {
        if self.is_set() {
            kratchet_engine::run_check(check.name(), &self.rule.0, self.cursor);
        }
    }

    /// It must be set, and a string or a list must not be empty. The reason is `FieldValueRequired`.
    pub fn required(self) {
        if self.is_set() { _ = self.cursor.required() } else { self.cursor.missing("is required") }
    }

    /// If it is set, it must be one of these strings. The reason is `FieldValueNotSupported`.
    pub fn one_of(self, choices: &[&str]) {
        if self.is_set() && !self.as_str().is_some_and(|text| choices.contains(&text)) {
            self.cursor.not_supported(choices);
        }
    }

    /// An update must not change it.
    pub fn immutable(self) {
        if self.is_changed() {
            self.cursor.immutable();
        }
    }

    /// Reports `FieldValueInvalid`, and adds the value to the message unless it is a list, a map or part of a Secret.
    pub fn invalid(self, message: impl Display) {
        self.cursor.invalid(message);
    }

    /// Reports `FieldValueForbidden`.
    pub fn forbidden(self, message: impl Display) {
        self.cursor.fail(Reason::Forbidden, message);
    }

    /// Reports `FieldValueDuplicate`.
    pub fn duplicate(self) {
        self.cursor.duplicate();
    }

    /// Adds a warning, which changes no verdict.
    pub fn warn(self, message: impl Display) {
        self.cursor.warn(message);
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Field").field(&self.cursor.path().to_string()).finish()
    }
}
