//! SARIF 2.1.0.

use std::collections::BTreeMap;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Diagnostic, Severity, printable};

const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Default)]
pub struct Sarif {
    rules: BTreeMap<String, Value>,
    results: Vec<Value>,
}

impl Sarif {
    pub fn add(&mut self, diagnostic: &Diagnostic<'_>) {
        let Diagnostic { rule, rule_help, title, line, column, .. } = diagnostic;
        self.rules.entry(rule.to_string()).or_insert_with(|| {
            let help = message(rule_help.trim());
            json!({"id": rule, "shortDescription": help, "fullDescription": help, "help": help})
        });
        let level = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let region = json!({"startLine": line.max(&1), "startColumn": column.max(&1)});
        self.results.push(json!({
            "ruleId": rule,
            "level": level,
            "message": message(&format!("{}: {}", printable(title), diagnostic.body())),
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": file_uri(diagnostic.file)}, "region": region}}],
        }));
    }

    pub fn write(self, out: &mut impl Write, errors: impl Iterator<Item = String>) -> io::Result<()> {
        let rules: Vec<Value> = self.rules.into_values().collect();
        let errors: Vec<Value> = errors.map(|error| json!({"level": "error", "message": message(&error)})).collect();
        let mut run = json!({
            "tool": {"driver": {"name": "kratchet", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": errors.is_empty(), "toolExecutionNotifications": errors}],
            "columnKind": "unicodeCodePoints",
        });
        run["results"] = self.results.into();
        let mut log = json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0"});
        log["runs"] = vec![run].into();
        serde_json::to_writer_pretty(&mut *out, &log)?;
        out.write_all(b"\n")
    }
}

pub fn file_uri(file: &str) -> String {
    let file = file.replace(std::path::MAIN_SEPARATOR, "/");
    let scheme = if file.starts_with('/') { "file://" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(file.strip_prefix("./").unwrap_or(&file), NOT_IN_PATH))
}

/// Even plain text has links and placeholders. Viewers show needless escapes, so only text that has one is escaped.
fn message(text: &str) -> Value {
    let mut text = text.to_owned();
    if text.contains("](") {
        text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    }
    let is_placeholder = |rest: &str| rest.split_once('}').is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    if text.split('{').skip(1).any(is_placeholder) {
        text = text.replace('{', "{{").replace('}', "}}");
    }
    json!({"text": text})
}
