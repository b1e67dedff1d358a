//! What tells one fault of an object from another, wherever its lines and items stand. Stored entries have these
//! fingerprints, so what goes into them never changes.

use kratchet_core::{Expected, Finding, Secrecy};
use kratchet_engine::Identity;
use kratchet_syntax::{Path, Segment, Value, View};
use ring::digest;

use super::Entry;
use crate::live::LiveCluster;

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    rule: String,
    /// An item stands by its name, or else as `[*]`.
    field: String,
    fingerprint: String,
}

impl Fault {
    /// A cause in an object. No value that `secrecy` hides goes into it, so none can be guessed from it.
    pub fn of(finding: &Finding, object: &Value, secrecy: Secrecy) -> Self {
        let (field, value, secrecy) = follow(&finding.path, object, secrecy);
        let mut content = String::new();
        match finding.expected.as_deref() {
            // The fault is in the name, and a misspelled one does not tell whether its value is secret.
            Some(Expected::KnownField { .. }) => {}
            _ if finding.is_of(&kratchet_catalog::UNKNOWN_FIELD) => {}
            _ if finding.path.0.is_empty() => {
                write_entries(value, secrecy, &|key| !matches!(key, "metadata" | "status"), &mut content);
            }
            _ => write_open_parts(value, secrecy, &mut content),
        }
        Self::with_content(finding, field, &content)
    }

    /// What cannot be judged, whatever its value.
    pub fn of_doubt(finding: &Finding, object: &Value, secrecy: Secrecy) -> Self {
        Self::with_content(finding, follow(&finding.path, object, secrecy).0, "")
    }

    /// A cause that has no object, such as a syntax error. Its words stand in for the value, without line numbers.
    pub fn of_words(finding: &Finding) -> Self {
        Self::with_content(finding, String::new(), &finding.message.replace(|it: char| it.is_ascii_digit(), ""))
    }

    fn with_content(finding: &Finding, field: String, content: &str) -> Self {
        // The CEL rules of a CRD share their ids.
        let expression = if let Some(Expected::Expression(text)) = finding.expected.as_deref() { text } else { "" };
        let expression = expression.split_whitespace().collect::<String>();
        let fingerprint = fingerprint([finding.reason.as_str(), &expression, content]);
        Self { rule: finding.rule.id.to_string(), field, fingerprint }
    }

    /// The same fault is another if this differs.
    pub fn with(self, more: &str) -> Self {
        Self { fingerprint: fingerprint([&self.fingerprint, more]), ..self }
    }

    /// `subject` says where it is, and in what.
    pub fn entry(self, subject: &Entry) -> Entry {
        Entry { finding: self.rule, field: self.field, fingerprint: self.fingerprint, ..subject.clone() }
    }
}

/// The first 12 bytes of the SHA-256 hash of the parts, with a zero between them.
pub fn fingerprint<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let hash = digest::digest(&digest::SHA256, Vec::from_iter(parts).join("\0").as_bytes());
    hash.as_ref().iter().take(12).map(|byte| format!("{byte:02x}")).collect()
}

/// Such as `Deployment.apps shop/web`.
pub fn name_of(Identity { group, kind, namespace, name }: &Identity) -> String {
    let (dot, slash) = (if group.is_empty() { "" } else { "." }, if namespace.is_empty() { "" } else { "/" });
    if kind.is_empty() { "document".into() } else { format!("{kind}{dot}{group} {namespace}{slash}{name}") }
}

/// Tells clusters apart, and does not spell out the address.
pub fn cluster_mark(live: &dyn LiveCluster) -> String {
    fingerprint([live.address()]).chars().take(8).collect()
}

/// The path without its indexes, and what it leads to.
fn follow<'a>(path: &Path, object: &'a Value, secrecy: Secrecy) -> (String, &'a Value, Secrecy) {
    let (mut lasting, mut value, mut secrecy) = (Path::default(), object, secrecy);
    for segment in &path.0 {
        lasting.0.push(match segment {
            Segment::Field(key) | Segment::Key(key) => {
                (secrecy, value) = (secrecy.enter_value(key, value), value.get(key));
                segment.clone()
            }
            Segment::Index(index) => {
                value = value.items().get(*index).unwrap_or(Value::absent());
                let name =
                    value.get("name").as_str().filter(|name| !secrecy.enter_value("name", value).hides_text(name));
                Segment::Key(name.map_or("*".into(), |name| format!("name={name}").into()))
            }
        });
    }
    (lasting.to_string(), value, secrecy)
}

/// One text for equal values, with a mark in the place of each secret.
pub fn open_parts(value: &Value, secrecy: Secrecy) -> String {
    let mut text = String::new();
    write_open_parts(value, secrecy, &mut text);
    text
}

fn write_open_parts(value: &Value, secrecy: Secrecy, out: &mut String) {
    match value.view() {
        View::Null => out.push_str("null"),
        _ if secrecy == Secrecy::Secret => out.push('?'),
        View::List(items) => {
            out.push('[');
            items.iter().for_each(|item| write_open_parts(item, secrecy, out));
            out.push(']');
        }
        View::Map(_) => write_entries(value, secrecy, &|_| true, out),
        _ if secrecy.hides(value) => out.push('?'),
        _ => out.push_str(&value.to_string()),
    }
    out.push(',');
}

fn write_entries(map: &Value, secrecy: Secrecy, counts: &dyn Fn(&str) -> bool, out: &mut String) {
    let mut entries: Vec<_> = map.entries().filter(|(key, _)| secrecy != Secrecy::Secret && counts(key)).collect();
    entries.sort_unstable_by_key(|(key, _)| *key);
    out.push('{');
    for (key, value) in entries {
        out.extend([&Value::from(key).to_string(), ":"]);
        write_open_parts(value, secrecy.enter_value(key, map), out);
    }
    out.push('}');
}
