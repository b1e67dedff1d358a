//! Which values no message and no snippet may show. Where it is in doubt, it hides.

mod words;

use kratchet_syntax::{Path, Segment, Value, View};

/// What is known of a place, from the keys that lead to it. The items of a list are as their list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secrecy {
    /// Nothing here is secret, as in a CRD's schema, whose keys only name fields.
    Public,
    Open,
    /// Environment variables.
    Variables,
    /// Its key sounds secret, as `password` does. That hides a scalar, and says nothing of the fields below.
    Named,
    /// A Secret, or what may be one: only the fields that identify it are shown.
    Guarded,
    GuardedMetadata,
    Secret,
}

impl Secrecy {
    /// At the root of a document. One without a kind may be any stray part of a Secret.
    pub fn of_kind(kind: &str, is_known: bool) -> Self {
        match kind {
            "" => Self::Secret,
            _ if is_known && kind != "Secret" => Self::Open,
            _ => Self::Guarded,
        }
    }

    /// At an entry of a mapping. `sibling` gives the text of another entry, or nothing.
    pub fn enter<'a>(self, key: &str, sibling: impl Fn(&str) -> &'a str) -> Self {
        let is = |name: &str| key.eq_ignore_ascii_case(name);
        let is_in_secret = || ["Secret", "Secrets"].iter().any(|kind| sibling("kind").eq_ignore_ascii_case(kind));
        match self {
            Self::Public | Self::Secret => self,
            Self::GuardedMetadata if matches!(key, "name" | "namespace" | "generateName") => Self::Open,
            Self::GuardedMetadata => Self::Secret,
            _ if self == Self::Guarded || is_in_secret() => match key {
                "apiVersion" | "kind" | "type" | "immutable" => Self::Open,
                "metadata" => Self::GuardedMetadata,
                _ => Self::Secret,
            },
            _ if (is("data") || is("stringData")) && sibling("kind") != "ConfigMap" => Self::Secret,
            Self::Variables if matches!(key, "name" | "valueFrom") => Self::Open,
            // A misspelled or misplaced `value` is as secret as a right one.
            Self::Variables if sibling("name").is_empty() || words::may_name_secret(sibling("name")) => Self::Secret,
            _ if is("value") && words::may_name_secret(sibling("name")) => Self::Secret,
            _ if is("env") => Self::Variables,
            _ if key == "openAPIV3Schema" => Self::Public,
            _ if words::names_secret(key) => Self::Named,
            _ => Self::Open,
        }
    }

    pub fn enter_value(self, key: &str, holder: &Value) -> Self {
        self.enter(key, |name| holder.get(name).str())
    }

    /// At the end of a path down from `top`, which lies here.
    pub fn along(self, path: &Path, top: &Value) -> Self {
        let step = |(secrecy, holder): (Self, _), segment: &Segment| match segment {
            Segment::Field(key) | Segment::Key(key) => (secrecy.enter_value(key, holder), holder.get(key)),
            Segment::Index(index) => (secrecy, holder.items().get(*index).unwrap_or(Value::absent())),
        };
        path.0.iter().fold((self, top), step).0
    }

    /// For a walk that cannot see a value's siblings, and knows that its `data` is no secret.
    pub fn of_last_key(path: &Path) -> Self {
        match path.0.iter().rev().find_map(Segment::name).unwrap_or_default() {
            key if key == "value" || words::names_secret(key) => Self::Named,
            _ => Self::Open,
        }
    }

    /// Whether a scalar with this text stays hidden here.
    pub fn hides_text(self, text: &str) -> bool {
        match self {
            Self::Public => false,
            Self::Open | Self::Variables => words::holds_secret(text),
            Self::Named | Self::Guarded | Self::GuardedMetadata | Self::Secret => true,
        }
    }

    /// Whether the value, or any part of it, stays hidden here.
    pub fn hides(self, value: &Value) -> bool {
        match value.view() {
            View::Null => false,
            View::List(items) => items.iter().any(|item| self.hides(item)),
            View::Map(map) => map.iter().any(|(key, child)| self.enter_value(key, value).hides(child)),
            _ => self.hides_text(value.str()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_hidden(text: &str) -> bool {
        Secrecy::Open.hides(&kratchet_syntax::read::parse(text).unwrap())
    }

    #[test]
    fn hides_what_may_be_secret() {
        for text in [
            "{kind: Widget, spec: {stringData: {a: b}}}",
            "{manifests: [{kind: secret, dta: {a: b}}]}",
            "{env: [{name: DB_PASSWORD, valeu: b}]}",
            "{env: [{value: b}]}",
            "{httpHeaders: [{name: Authorization, value: b}]}",
            "{adminPassword: 1234}",
            "{args: [--api-key=b]}",
            "{url: 'postgres://a:b@c/d'}",
            r#"{applied: '{"data":{"a":"b"},"kind":"Secret"}'}"#,
            "{file: '-----BEGIN EC PRIVATE KEY-----'}",
        ] {
            assert!(is_hidden(text), "{text}");
        }
    }

    #[test]
    fn shows_the_rest() {
        for text in [
            "{kind: ConfigMap, data: {a: b}}",
            "{kind: Secret, type: Opaque, metadata: {name: a}}",
            "{env: [{name: PORT, value: 80}, {name: TOKEN, valueFrom: {secretKeyRef: {name: a, key: b}}}]}",
            "{secret: {secretName: a}, args: [--port=80], url: 'http://a:80/b@c'}",
            "{openAPIV3Schema: {properties: {data: {maxLength: 1}}}}",
        ] {
            assert!(!is_hidden(text), "{text}");
        }
    }
}
