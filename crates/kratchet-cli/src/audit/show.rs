//! One object's problem as a line of JSON, as remarks, or as a diagnostic.

use kratchet_analysis::audit::{Cause, Diagnosis, Problem};
use kratchet_analysis::trial::Operations;
use kratchet_engine::Identity;
use serde::Serialize;

use crate::report::{Diagnostic, ObjectKeys, Severity};

/// A line of `--output jsonl`.
pub fn line(problem: &Problem, releases: impl ToString) -> impl Serialize {
    #[derive(Serialize)]
    struct Line<'a> {
        #[serde(flatten)]
        object: ObjectKeys<'a>,
        verdict: &'a str,
        #[serde(flatten)]
        diagnosis: &'a Diagnosis,
    }
    let Problem { file, line, api_version, identity: Identity { kind, namespace, name, .. }, diagnosis, .. } = problem;
    let verdict = if diagnosis.blocked.is_empty() { "unknown" } else { "denied" };
    let kubernetes_version = releases.to_string();
    let object = ObjectKeys { file, line: *line, api_version, kind, namespace, name, kubernetes_version };
    Line { object, verdict, diagnosis }
}

/// What is refused and what to do, a line each, with its label.
pub fn remarks(problem: &Problem, blocked: Operations) -> Vec<(&'static str, String)> {
    let Diagnosis { commands, patch_notes, advice, frozen_lists, .. } = &problem.diagnosis;
    let appends = frozen_lists.iter().map(|list| format!("appending to {list}"));
    let refused: Vec<_> = blocked.names().into_iter().map(String::from).chain(appends).collect();
    let mut remarks = vec![("refused", refused.join(", "))];
    remarks.extend(commands.iter().map(|command| ("patch", command.clone())));
    remarks.extend(patch_notes.iter().map(|note| ("note", format!("The patch {note}."))));
    remarks.extend(advice.iter().map(|advice| ("advice", advice.clone())));
    remarks
}

pub fn diagnostic<'a>(problem: &'a Problem, cause: &Cause, fails: bool, names_releases: bool) -> Diagnostic<'a> {
    let path = if cause.path.is_empty() { String::new() } else { format!(": {}", cause.path) };
    let releases = if names_releases { format!(" (on {})", problem.releases) } else { String::new() };
    let remarks = if cause.is_doubt() { Vec::new() } else { remarks(problem, cause.blocked) };
    Diagnostic {
        severity: if fails { Severity::Error } else { Severity::Warning },
        label: if cause.is_doubt() { "unknown" } else { "trapped" },
        rule: cause.rule.id.clone(),
        rule_help: cause.rule.documentation.clone(),
        title: format!("{}{path}{releases}", problem.identity),
        message: cause.message.clone(),
        notes: remarks.iter().map(|(label, text)| format!("{label}: {text}")).collect(),
        file: &problem.file,
        line: cause.line,
        column: cause.column,
        end: cause.end_line.zip(cause.end_column),
        excerpt: None,
        mend: None,
    }
}
