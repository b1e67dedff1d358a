//! `--output jsonl`: a line for each object and release. Keys are only ever added.

use kratchet_core::server_text::Wording;
use kratchet_core::{Finding, Outcome, Release};
use kratchet_workspace::check::{Accepted, Judged};
use serde::Serialize;

use super::places::Places;
use crate::report::{ObjectKeys, Report};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    #[serde(flatten)]
    object: ObjectKeys<'a>,
    bundle: String,
    operation: &'a str,
    verdict: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    schema_only: bool,
    causes: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    server_message: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stalls: Vec<Entry<'a>>,
    warnings: Vec<Entry<'a>>,
    forgiven: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ignored: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    accepted: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    admitted: Option<&'a kratchet_syntax::Value>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    rule: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    plugin: Option<&'a str>,
    reason: &'a str,
    field: &'a str,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    server_message: Option<String>,
    line: usize,
    column: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    end_line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end_column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    template: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    edited: Option<String>,
}

pub fn write(report: &mut Report, judged: &Judged<'_>) -> std::io::Result<()> {
    let places = Places::new(judged);
    let mut outcomes = judged.releases.iter().zip(&judged.outcomes).enumerate();
    outcomes.try_for_each(|(index, (release, it))| write_line(report, &places, release, it, judged.accepted.get(index)))
}

fn write_line(
    report: &mut Report,
    places: &Places<'_, '_>,
    release: Release,
    outcome: &Outcome,
    accepted: Option<&Accepted>,
) -> std::io::Result<()> {
    let judged = places.judged;
    let object = ObjectKeys {
        file: &judged.source.name,
        line: judged.line(),
        api_version: &judged.api_version,
        kind: &judged.identity.kind,
        namespace: judged.namespace(),
        name: &judged.identity.name,
        kubernetes_version: release.to_string(),
    };
    let line = Line {
        object,
        bundle: judged.source.bundle.id.to_string(),
        operation: judged.operation.as_str(),
        verdict: accepted.map_or(outcome.verdict(), |it| it.verdict).as_str(),
        schema_only: judged.is_schema_only,
        causes: entries(places, if outcome.causes.is_empty() { &outcome.doubts } else { &outcome.causes }),
        server_message: Wording::default().refusal(&outcome.causes),
        stalls: entries(places, &outcome.stalls),
        admitted: outcome.admitted.as_ref(),
        warnings: entries(places, &outcome.warnings),
        forgiven: entries(places, &outcome.forgiven),
        ignored: entries(places, &outcome.ignored),
        accepted: entries(places, accepted.map_or(&[], |it| &it.findings)),
    };
    report.line(&line)
}

fn entries<'a>(places: &Places<'_, '_>, findings: &'a [Finding]) -> Vec<Entry<'a>> {
    let entry = |finding: &'a Finding| {
        let (line, column) = places.start(finding);
        let (end_line, end_column) = places.end(finding).unzip();
        let template = places.judged.source.rendering().map(|_| places.judged.written_at((line, column)));
        Entry {
            rule: &finding.rule.id,
            plugin: finding.plugin,
            reason: finding.reason.as_str(),
            field: &finding.field,
            message: &finding.message,
            server_message: Wording::default().cause(finding),
            line,
            column,
            end_line,
            end_column,
            edited: places.judged.edited_at((line, column)).map(|(file, line, _)| format!("{file}:{line}")),
            template: template.map(|(file, line, _)| format!("{file}:{line}")),
        }
    };
    findings.iter().map(entry).collect()
}
