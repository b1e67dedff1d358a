//! The server's errors about fields, and the releases in which their words changed.

use kratchet_syntax::{Value, View};

use super::{BrokenRule, Ending, Keyword, Said, go, names};
use crate::meta::ANNOTATIONS_LIMIT;
use crate::{Finding, Reason, Release, Releases};

/// A length is given in bytes.
const LENGTH_IN_BYTES: Releases = Releases::since(32);
/// Lists and objects are written as JSON and no longer as Go, a count of one is singular, and `Required value` needs no
/// more words.
const PLAIN_ERRORS: Releases = Releases::since(34);
/// A CEL rule shows a scalar in place of its type, and nothing of a list or an object.
const RULES_SHOW_VALUES: Releases = Releases::since(35);

const HIDDEN: &str = "\"…\"";
const NO_MORE_RULES: &str = "no further validation rules will be run";

pub(super) struct Writer<'a> {
    pub cause: &'a Finding,
    pub release: Release,
    pub hides_values: bool,
}

impl Writer<'_> {
    /// One cause may be several errors to the server.
    pub fn errors(&self, said: &Said) -> Option<Vec<String>> {
        let error = match said {
            Said::Keyword { name, keyword } => self.keyword(name, keyword),
            Said::Repeat(item) => self.error(&["Duplicate value", &self.value(item)]),
            Said::Rule(rule) => self.rule(rule),
            Said::RulesSkipped => self.invalid(
                &self.value(&Value::null()),
                "some validation rules were not checked because the object was invalid; correct the existing errors \
                 to complete validation",
            ),
            Said::UnknownFields(paths) => {
                return Some(paths.iter().map(|path| format!("unknown field {}", go::quoted(path))).collect());
            }
            Said::Name { text, format, is_prefix } => {
                let (faults, shown) = (names::faults(text, format, *is_prefix, self.release)?, self.text(text));
                return Some(faults.iter().map(|fault| self.invalid(&shown, fault)).collect());
            }
            Said::Nameless => self.error(&["Required value", "name or generateName is required"]),
            Said::AnnotationsTooLong if !LENGTH_IN_BYTES.contains(self.release) => {
                self.error(&["Too long", &format!("must have at most {ANNOTATIONS_LIMIT} bytes")])
            }
            Said::AnnotationsTooLong => self.too_long(ANNOTATIONS_LIMIT as i64),
            Said::EmbeddedVersion(found) | Said::EmbeddedKind(found) if found.is_empty() => self.empty(found),
            Said::EmbeddedVersion(found) => {
                self.invalid(&self.value(found), &format!("unexpected GroupVersion string: {}", self.bare(found)))
            }
            Said::EmbeddedKind(found) => {
                let faults = names::faults_of_kind(&found.str().to_lowercase()).join(",");
                self.invalid(&self.value(found), &format!("may have mixed case, but should otherwise match: {faults}"))
            }
            Said::Scale { found, is_count } => self.scale(found, *is_count)?,
            Said::Policy { policy, binding, expression, message } => {
                let why =
                    if message.is_empty() { &format!("failed expression: {}", expression.trim()) } else { message };
                format!("ValidatingAdmissionPolicy '{policy}' with binding '{binding}' denied request: {why}")
            }
        };
        Some(vec![error])
    }

    fn keyword(&self, name: &str, keyword: &Keyword) -> String {
        let in_body = |found: &str, demand: String| self.invalid(found, &format!("{name} in body {demand}"));
        let as_whole = |demand: &str| self.invalid("\"\"", &format!("{} must {demand}", go::quoted(name)));
        let of_type = |wanted: &str, found: String| in_body(&found, format!("must be of type {wanted}: {found}"));
        match keyword {
            Keyword::Type { formats: Some((wanted, found, releases)), .. } if releases.contains(self.release) => {
                of_type(wanted, go::quoted(found))
            }
            Keyword::Type { wanted, found, .. } => of_type(wanted, go::quoted(found)),
            Keyword::Format { format, found } => of_type(format, self.value(found)),
            Keyword::Required => self.error(&["Required value"]),
            Keyword::Undeclared(key) => in_body(&go::quoted(key), "is a forbidden property".into()),
            Keyword::Enum { choices, found } => {
                let quoted = |choice: &Value| go::quoted(&choice.as_str().map_or_else(|| go::json(choice), Into::into));
                let choices = choices.iter().map(quoted).collect::<Vec<_>>().join(", ");
                self.error(&["Unsupported value", &self.value(found), "supported values", &choices])
            }
            Keyword::MinLength { least, found } => {
                in_body(&self.value(found), format!("should be at least {least} chars long"))
            }
            Keyword::MaxLength(most) => self.too_long(*most),
            Keyword::MinCount { least, found, of_list } => {
                let noun = if *of_list { "items" } else { "properties" };
                in_body(&found.to_string(), format!("should have at least {least} {noun}"))
            }
            Keyword::MaxCount { most, found } => {
                let demand = format!("must have at most {}", self.counted(*most, "item"));
                self.error(&["Too many", &found.to_string(), &demand])
            }
            Keyword::Pattern { pattern, found } => in_body(&self.value(found), format!("should match '{pattern}'")),
            Keyword::Bound { limit, is_upper, is_exclusive, found } => {
                let side = if *is_upper { "less" } else { "greater" };
                let equal = if *is_exclusive { "" } else { " or equal to" };
                in_body(&self.value(found), format!("should be {side} than{equal} {}", go::source(limit)))
            }
            Keyword::MultipleOf { factor, .. } if factor.as_float().is_some_and(|factor| factor <= 0.0) => {
                let factor = go::source(factor);
                self.invalid(&factor, &format!("factor MultipleOf declared for {name} must be positive: {factor}"))
            }
            Keyword::MultipleOf { factor, found } => {
                in_body(&self.value(found), format!("should be a multiple of {}", go::source(factor)))
            }
            Keyword::Range { keyword, kind, format } => {
                let whose = match *keyword {
                    None => "Checked",
                    Some("minimum") => "Minimum boundary",
                    Some("maximum") => "Maximum boundary",
                    Some(_) => "MultipleOf",
                };
                let format = format.as_ref().map_or("(default format)".into(), |it| format!("with format {it}"));
                self.invalid("\"\"", &format!("{whose} value must be of type {kind} {format} in {name}"))
            }
            Keyword::AnyOf => as_whole("validate at least one schema (anyOf)"),
            Keyword::OneOf { fitting } => {
                let found = if *fitting == 0 { "none valid".into() } else { format!("{fitting} valid alternatives") };
                as_whole(&format!("validate one and only one schema (oneOf). Found {found}"))
            }
            Keyword::AllOf { fits_none: true } => as_whole("validate all the schemas (allOf). None validated"),
            Keyword::AllOf { fits_none: false } => as_whole("validate all the schemas (allOf)"),
            Keyword::Not => as_whole("not validate the schema (not)"),
        }
    }

    fn rule(&self, rule: &BrokenRule) -> String {
        let named = if rule.message.is_empty() { rule.expression.trim() } else { &rule.message };
        let evaluating = |error: &str| format!("{error} evaluating rule: {named}");
        let detail = match &rule.ending {
            Ending::False => return self.false_rule(rule),
            Ending::NoKey(key) => evaluating(&format!("no such key: {key}")),
            Ending::NoItem(index) => evaluating(&format!("index out of bounds: {index}")),
            Ending::RelativeUrl(text) => {
                let why = if text.is_empty() { "empty url" } else { "invalid URI for request" };
                evaluating(&format!("URL parse error during conversion from string: parse {}: {why}", self.text(text)))
            }
            Ending::Error(error) => evaluating(error),
            Ending::NoOverload => format!(
                "'no such overload': call arguments did not match a supported operator, function or macro signature \
                 for rule: {named}"
            ),
            Ending::CallLimit => format!(
                "'operation cancelled: actual cost limit exceeded': {NO_MORE_RULES} due to call cost exceeds limit \
                 for rule: {named}"
            ),
            Ending::OutOfBudget => format!("validation failed due to running out of cost budget, {NO_MORE_RULES}"),
        };
        self.invalid(&go::quoted(rule.kind), &detail)
    }

    fn false_rule(&self, BrokenRule { expression, message, kind, scalar, .. }: &BrokenRule) -> String {
        let detail = if message.is_empty() { &format!("failed rule: {}", expression.trim()) } else { message };
        let shown = if RULES_SHOW_VALUES.contains(self.release) {
            scalar.as_ref().map(|value| self.value(value)).unwrap_or_default()
        } else {
            go::quoted(kind)
        };
        match self.cause.reason {
            Reason::Forbidden => self.error(&["Forbidden", detail]),
            Reason::Required => self.error(&["Required value", detail]),
            Reason::Duplicate => self.error(&["Duplicate value", &shown]),
            _ => self.invalid(&shown, detail),
        }
    }

    fn empty(&self, found: &Value) -> String {
        const DEMAND: &str = "must not be empty";
        if found.is_set() {
            return self.invalid("\"\"", DEMAND);
        }
        self.error(&["Required value", if PLAIN_ERRORS.contains(self.release) { "" } else { DEMAND }])
    }

    fn scale(&self, found: &Value, is_count: bool) -> Option<String> {
        let own_type = match found.view() {
            View::Int(count) if is_count => {
                let demand = if count < 0 { "a non-negative integer" } else { "less than or equal to 2147483647" };
                return Some(self.invalid(&self.value(found), &format!("should be {demand}")));
            }
            View::Int(_) => "int64",
            View::Float(_) => "float64",
            View::Bool(_) => "bool",
            View::Str(_) => "string",
            _ => return None,
        };
        let (zero, wanted) = if is_count { ("0", "int64") } else { ("\"\"", "string") };
        let (path, found) = (&self.cause.field, self.bare(found));
        Some(
            self.invalid(zero, &format!("{path} accessor error: {found} is of the type {own_type}, expected {wanted}")),
        )
    }

    fn too_long(&self, most: i64) -> String {
        let demand = if LENGTH_IN_BYTES.contains(self.release) {
            format!("may not be more than {}", self.counted(most, "byte"))
        } else {
            format!("may not be longer than {most}")
        };
        self.error(&["Too long", &demand])
    }

    fn counted(&self, count: i64, noun: &str) -> String {
        format!("{count} {noun}{}", if count == 1 && PLAIN_ERRORS.contains(self.release) { "" } else { "s" })
    }

    fn invalid(&self, value: &str, detail: &str) -> String {
        self.error(&["Invalid value", value, detail])
    }

    fn error(&self, parts: &[&str]) -> String {
        let parts = parts.iter().copied().filter(|part| !part.is_empty());
        std::iter::once(self.cause.field.as_str()).chain(parts).collect::<Vec<_>>().join(": ")
    }

    fn text(&self, text: &str) -> String {
        if self.hides_values { HIDDEN.into() } else { go::quoted(text) }
    }

    fn value(&self, value: &Value) -> String {
        let is_json = PLAIN_ERRORS.contains(self.release);
        match value.view() {
            View::Null => if is_json { "null" } else { "\"null\"" }.into(),
            _ if self.hides_values => HIDDEN.into(),
            View::List(_) | View::Map(_) if is_json => go::json(value),
            _ => go::source(value),
        }
    }

    /// A scalar without quotes.
    fn bare(&self, value: &Value) -> String {
        value.as_str().filter(|_| !self.hides_values).map_or_else(|| self.value(value), Into::into)
    }
}
