//! How a rule says what is wrong. A message continues the field's name: "must be at most 15 characters".

use std::fmt::Display;

use super::{Cursor, Link};
use crate::{Expected, Finding, Reason, Secrecy};
use kratchet_syntax::{Difference, Step, Value, View};

impl Cursor<'_> {
    /// A finding at this place under the current rule.
    #[cold]
    pub fn finding(self, reason: Reason, message: impl Display) -> Finding {
        let finding = Finding::new(self.run().rule.get(), reason, self.path(), self.position(), message);
        Finding { field: self.server_path().to_string(), ..finding }
    }

    /// Whether this value could be secret, and so stays out of messages.
    #[cold]
    pub fn hides_value(self) -> bool {
        self.run().hides_values || self.secrecy().hides(self.value())
    }

    fn secrecy(self) -> Secrecy {
        match (self.0.parent.map(Cursor), self.0.link) {
            (None, _) => Secrecy::Open,
            (Some(holder), Link::Step(Step::Field(key) | Step::Key(key))) => {
                holder.secrecy().enter_value(key, holder.value())
            }
            (Some(holder), _) => holder.secrecy(),
        }
    }

    fn describe(self, difference: &Difference<'_>) -> String {
        let hides = |top: &Value, value| self.secrecy().along(&difference.path, top).hides(value);
        if !hides(self.old_value(), difference.old) && !hides(self.value(), difference.new) {
            return difference.to_string();
        }
        let place = if difference.path.0.is_empty() { "it".into() } else { difference.path.to_string() };
        match (difference.old.is_set(), difference.new.is_set()) {
            (false, _) => format!("{place} was added"),
            (_, false) => format!("{place} was removed"),
            _ => format!("{place} has changed"),
        }
    }

    /// Reports a cause with exactly this message.
    #[cold]
    pub fn fail(self, reason: Reason, message: impl Display) {
        self.run().deny_with(self.run().rule.get(), || self.finding(reason, message));
    }

    /// Reports a cause, and adds the value to the message if it is a scalar.
    #[cold]
    pub fn fail_with_value(self, reason: Reason, message: impl Display) {
        if matches!(self.value().view(), View::Null | View::List(_) | View::Map(_)) || self.hides_value() {
            self.fail(reason, message);
        } else {
            self.fail(reason, format_args!("{message} (got {})", self.value().brief()));
        }
    }

    /// Reports that the value may not change like this, and adds the first place where old and new differ.
    #[cold]
    pub fn fail_change(self, reason: Reason, message: impl Display) {
        self.fail_difference(reason, message, Difference::between(self.old_value(), self.value()));
    }

    /// Like [`fail_change`](Self::fail_change), for a rule that compares only a part of the value.
    #[cold]
    pub fn fail_difference(self, reason: Reason, message: impl Display, difference: Option<Difference<'_>>) {
        let mut finding = Finding { is_about_change: true, ..self.finding(reason, message) };
        if let Some(difference) = difference {
            finding.position = difference.position.or(finding.position);
            if !self.run().hides_values {
                finding.message = format!("{}: {}", finding.message, self.describe(&difference));
            }
        }
        self.run().deny(finding);
    }

    #[cold]
    pub fn invalid(self, message: impl Display) {
        self.fail_with_value(Reason::Invalid, message);
    }

    /// `FieldValueRequired`.
    #[cold]
    pub fn missing(self, message: impl Display) {
        self.fail(Reason::Required, message);
    }

    #[cold]
    pub fn forbidden(self, message: impl Display) {
        self.fail(Reason::Forbidden, message);
    }

    #[cold]
    pub fn not_found(self, message: impl Display) {
        self.fail_with_value(Reason::NotFound, message);
    }

    #[cold]
    pub fn duplicate(self) {
        self.fail_with_value(Reason::Duplicate, "repeats an earlier entry, but must be unique");
    }

    #[cold]
    pub fn not_supported(self, supported: &[&str]) {
        self.expecting(
            || Expected::choices(supported),
            |it| it.fail_with_value(Reason::NotSupported, Choices(supported)),
        );
    }

    #[cold]
    pub fn warn(self, message: impl Display) {
        self.run().warn(self.finding(Reason::Invalid, message));
    }

    /// Says that this cannot be judged, which makes the verdict `unknown` unless there is a cause.
    #[cold]
    pub fn doubt(self, message: impl Display) {
        self.run().doubt(self.finding(Reason::Internal, message));
    }
}

/// Displays as `must be one of "a", "b"`.
pub(super) struct Choices<'a>(pub &'a [&'a str]);

impl Display for Choices<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let quoted: Vec<String> = self.0.iter().map(|choice| format!("{choice:?}")).collect();
        write!(formatter, "must be {}{}", if quoted.len() > 1 { "one of " } else { "" }, quoted.join(", "))
    }
}
