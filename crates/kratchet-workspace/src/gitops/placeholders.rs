//! A fault in a value that the server will never see as it is written says nothing about the write.

use kratchet_core::{Finding, Outcome, Reason};
use kratchet_syntax::{Segment, Value};
use memchr::memchr_iter;

use super::sops::CIPHERTEXT;

kratchet_core::rules! {
    /// A value with a `${VARIABLE}` can only be judged once that has a value; give it with `--var`.
    UNRESOLVED = "unresolved-variable";
    /// A value that SOPS has encrypted cannot be judged.
    ENCRYPTED = "encrypted-value";
}

const VARIABLE: &str = "${";

/// An object as it was written.
pub struct Placeholders {
    pub object: Value,
    pub is_encrypted: bool,
    /// Whether a value with `${` may be a variable at all.
    pub may_have_variables: bool,
    /// Whether the user has said that there are variables. Otherwise most are a shell's, and excuse only their own value.
    pub expects_variables: bool,
}

impl Placeholders {
    /// `text` is what the object was read from.
    pub fn may_be_in(object: &Value, text: &str) -> bool {
        object.has("sops") || memchr_iter(b'$', text.as_bytes()).any(|at| text[at..].starts_with(VARIABLE))
    }

    /// Whether a doubt is one of those that [`Self::excuse`] leaves.
    pub fn is_excuse(doubt: &Finding) -> bool {
        doubt.is_of(&UNRESOLVED) || doubt.is_of(&ENCRYPTED)
    }

    /// Turns the causes that a placeholder may explain into doubts.
    pub fn excuse(&self, outcome: &mut Outcome) {
        for findings in [&mut outcome.causes, &mut outcome.stalls] {
            findings.retain(|cause| self.doubt(cause).map(|doubt| outcome.doubts.push(doubt)).is_none());
        }
    }

    fn doubt(&self, cause: &Finding) -> Option<Finding> {
        let (rule, message) = if self.is_encrypted && self.explains(cause, CIPHERTEXT, true) {
            (&ENCRYPTED, "is encrypted, so it cannot be judged".into())
        } else if self.may_have_variables && self.explains(cause, VARIABLE, self.expects_variables) {
            let start = "depends on a variable that has no value; give it with --var. As written it";
            (&UNRESOLVED, format!("{start} {}", cause.message))
        } else {
            return None;
        };
        Some(Finding { message, fix: None, ..cause.clone().under(rule) })
    }

    fn explains(&self, cause: &Finding, mark: &str, looks_inside: bool) -> bool {
        let value = self.object.follow(&cause.path.0);
        let in_key = cause.path.0.last().and_then(Segment::name).is_some_and(|name| name.contains(mark));
        let is_about_content = cause.reason != Reason::Required && cause.reason != Reason::TypeInvalid;
        let is_misspelled = cause.is_of(&kratchet_catalog::UNKNOWN_FIELD);
        // A rule on one value names another in its message, as a selector does with the labels that it must match.
        let in_message = cause.message.contains(mark) && !is_misspelled;
        in_key
            || in_message
            || (!is_misspelled
                && (value.str().contains(mark) || (looks_inside && is_about_content && holds(value, mark))))
    }
}

fn holds(value: &Value, mark: &str) -> bool {
    value.str().contains(mark)
        || value.items().iter().any(|item| holds(item, mark))
        || value.entries().any(|(key, child)| key.contains(mark) || holds(child, mark))
}
