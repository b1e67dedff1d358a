//! SARIF 2.1.0.

use std::collections::BTreeMap;
use std::io::{self, Write};

use kratchet_syntax::edit::Edit;
use kratchet_workspace::fix::{FileEdits, Mend};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Ending, Sink, Subject};
use crate::report::{Diagnostic, Output, Severity, printable, printable_json};

const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// Code scanning refuses a whole log that has more results.
const MOST_RESULTS: usize = 25_000;
/// Of those it shows only so many, the most severe.
const MOST_SHOWN: usize = 5_000;

#[derive(Default)]
pub struct Sarif {
    rules: BTreeMap<String, Value>,
    results: BTreeMap<Severity, Vec<Value>>,
    count: usize,
}

impl Sink for Sarif {
    fn subject(&mut self, _: &mut Output, subject: Subject<'_>) -> io::Result<()> {
        for diagnostic in subject.diagnostics {
            self.rules.entry(diagnostic.rule.to_string()).or_insert_with(|| {
                let help = message(diagnostic.rule_help.trim());
                json!({"id": diagnostic.rule, "shortDescription": help, "fullDescription": help, "help": help})
            });
            self.count += 1;
            let results = self.results.entry(diagnostic.severity).or_default();
            if results.len() < MOST_RESULTS {
                results.push(result(diagnostic));
            }
        }
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Output, Ending { summary, errors }: Ending<'_>) -> io::Result<()> {
        let overflow = overflow(self.count);
        let notification = |level, text: &String| json!({"level": level, "message": message(text)});
        let notifications: Vec<Value> = (errors.iter().map(|error| notification("error", error)))
            .chain(overflow.iter().map(|text| notification("warning", text)))
            .collect();
        let rules: Vec<Value> = self.rules.into_values().collect();
        let mut run = json!({
            "tool": {"driver": {"name": "kratchet", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": errors.is_empty(), "toolExecutionNotifications": notifications}],
            "columnKind": "unicodeCodePoints",
        });
        run["results"] = self.results.into_values().flatten().take(MOST_RESULTS).collect();
        let mut log = json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0"});
        log["runs"] = vec![run].into();
        writeln!(out, "{}", printable_json(&serde_json::to_string_pretty(&log)?))?;
        overflow.iter().try_for_each(|text| out.aside(&format_args!("warning: {text}")))?;
        out.aside(summary)
    }
}

/// What a reader of code scanning will not see.
fn overflow(count: usize) -> Option<String> {
    let shown = format!("code scanning shows only {MOST_SHOWN} of the {count} findings, errors first");
    match count.saturating_sub(MOST_RESULTS) {
        0 => (count > MOST_SHOWN).then_some(shown),
        left_out => Some(format!(
            "{shown}, and takes at most {MOST_RESULTS}, so this log leaves out {left_out}; --output jsonl has all"
        )),
    }
}

fn result(diagnostic: &Diagnostic<'_>) -> Value {
    let Diagnostic { rule, title, line, column, .. } = diagnostic;
    let level = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    };
    let mut region = json!({"startLine": line.max(&1), "startColumn": column.max(&1)});
    if let Some((line, column)) = diagnostic.end {
        (region["endLine"], region["endColumn"]) = (line.into(), column.into());
    }
    let mut result = json!({
        "ruleId": rule,
        "level": level,
        "message": message(&format!("{}: {}", printable(title), diagnostic.body())),
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": file_uri(diagnostic.file)}, "region": region}}],
    });
    diagnostic.mend.iter().for_each(|mend| result["fixes"] = json!([fix(mend)]));
    result
}

fn fix(mend: &Mend) -> Value {
    let replacement = |Edit { start, end, text, .. }: &Edit| {
        let region = json!({"startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1});
        json!({"deletedRegion": region, "insertedContent": {"text": text}})
    };
    let change = |FileEdits { file, edits }: &FileEdits| {
        let replacements: Vec<_> = edits.iter().map(replacement).collect();
        json!({"artifactLocation": {"uri": file_uri(&file.name)}, "replacements": replacements})
    };
    json!({"description": message(&mend.title()), "artifactChanges": mend.changes.iter().map(change).collect::<Vec<_>>()})
}

fn file_uri(file: &str) -> String {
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
