//! Prints the differences in the chosen format.

use std::cell::LazyCell;

use kratchet_analysis::diff::{Assessment, Difference, Proof, Ratchet, Severity};
use kratchet_analysis::trial::Operation;
use kratchet_core::{Releases, Secrecy};
use kratchet_syntax::Value;
use kratchet_syntax::read::Spans;
use kratchet_workspace::counted;
use serde::Serialize;

use super::{Arguments, Compared, Gate};
use crate::Status;
use crate::report::{self, Diagnostic, Excerpt, Format, Report};

const RULE_HELP: &str = "A change of a CRD keeps accepting every object and every update that it accepted before.";

#[derive(Serialize)]
struct Line<'a> {
    crd: &'a str,
    version: Option<&'a str>,
    field: &'a str,
    change: &'a str,
    severity: &'a str,
    blocked: Vec<&'a str>,
    alone: Option<bool>,
    witness: Option<&'a Value>,
    stored: Option<&'a Value>,
    message: &'a str,
    effect: Option<&'a str>,
    ratchet: Option<&'a Ratchet>,
    file: &'a str,
    line: usize,
    releases: Vec<String>,
}

pub fn print(
    compared: &[Compared<'_>],
    Gate { clusters, least, .. }: Gate<'_>,
    arguments: &Arguments,
) -> anyhow::Result<Status> {
    let chosen: Releases = clusters.iter().map(|cluster| cluster.release).collect();
    let fails = |it: &Difference| it.fails(least);
    let mut report = Report::new(arguments.output);
    for crd in compared {
        let spans = LazyCell::new(|| crd.crd.document.spans());
        if arguments.output == Format::Jsonl {
            crd.differences.iter().try_for_each(|(it, releases)| report.line(&line(crd, &spans, it, *releases)))?;
            continue;
        }
        let mut shown: Vec<_> = crd.differences.iter().collect();
        shown.retain(|(it, _)| arguments.show_safe || it.severity() != Severity::Safe);
        shown.sort_by_key(|(it, _)| std::cmp::Reverse((matches!(it.assessment, Assessment::Refused), it.severity())));
        let diagnose = |(it, releases): &(_, Releases)| {
            diagnostic(crd, &spans, it, fails(it), Some(*releases).filter(|it| *it != chosen))
        };
        report.subject(crd.crd.file, &crd.name, &shown.into_iter().map(diagnose).collect::<Vec<_>>())?;
    }
    let all = || compared.iter().flat_map(|crd| &crd.differences).map(|(it, _)| it);
    let count = |severity| all().filter(|it| it.severity() == severity).count();
    let told = |severity: Severity| format!("{} {}", count(severity), severity.as_str());
    let mut counts = [Severity::Breaking, Severity::Unproven, Severity::Safe].map(told).join(", ");
    if let notices @ 1.. = count(Severity::Notice) {
        counts += &format!(", {}", counted(notices, "notice"));
    }
    if let accepted @ 1.. = compared.iter().map(|crd| crd.accepted).sum::<usize>() {
        counts += &format!(", {accepted} accepted");
    }
    let is_refused =
        |crd: &&Compared<'_>| crd.differences.iter().any(|it| matches!(it.0.assessment, Assessment::Refused));
    if let refused @ 1.. = compared.iter().filter(is_refused).count() {
        counts += &format!("; the server refuses {}", counted(refused, "new CRD"));
    }
    report.finish(&format!("{} compared for Kubernetes {chosen}: {counts}", counted(compared.len(), "CRD")), &[])?;
    Ok(Status::of(all().any(fails), &[]))
}

fn line<'a>(compared: &'a Compared<'a>, spans: &Spans<'_>, it: &'a Difference, releases: Releases) -> Line<'a> {
    Line {
        crd: &compared.name,
        version: it.version.as_deref(),
        field: &it.field,
        change: it.change,
        severity: it.severity().as_str(),
        blocked: it.proof().map(|proof| proof.blocked.names()).unwrap_or_default(),
        alone: it.proof().map(|proof| !proof.has_other_causes),
        witness: it.witness(),
        stored: it.proof().and_then(|proof| proof.stored.as_ref()),
        message: &it.message,
        effect: effect(it),
        ratchet: it.proof().and_then(|proof| proof.ratchet.as_ref()),
        file: compared.crd.file,
        line: spans.locate(it.position.or(compared.crd.value.position)).0,
        releases: releases.iter().map(|release| release.to_string()).collect(),
    }
}

fn diagnostic<'a>(
    compared: &Compared<'a>,
    spans: &Spans<'_>,
    it: &Difference,
    fails: bool,
    releases: Option<Releases>,
) -> Diagnostic<'a> {
    let mut title = compared.name.to_owned();
    title.extend(it.version.iter().map(|version| format!(" {version}")));
    title.extend((!it.field.is_empty()).then(|| format!(": {}", it.field)));
    title.extend(releases.map(|releases| format!(" (on {releases})")));
    let position = it.position.or(compared.crd.value.position);
    let (line, column) = spans.locate(position);
    Diagnostic {
        severity: match it.severity() {
            _ if fails => report::Severity::Error,
            Severity::Safe | Severity::Notice => report::Severity::Note,
            _ => report::Severity::Warning,
        },
        label: if matches!(it.assessment, Assessment::Refused) { "denied" } else { it.severity().as_str() },
        rule: it.change.into(),
        rule_help: RULE_HELP.into(),
        title,
        message: it.message.clone(),
        notes: match &it.assessment {
            Assessment::Breaking(proof) => notes(proof),
            _ => effect(it)
                .map(str::to_owned)
                .into_iter()
                .chain(it.witness().map(|it| format!("witness: {}", shown(it))))
                .collect(),
        },
        file: compared.crd.file,
        line,
        column,
        end: spans.locate_end(position),
        excerpt: Excerpt::of(spans, position, Secrecy::Open),
        mend: None,
    }
}

fn effect(it: &Difference) -> Option<&str> {
    match &it.assessment {
        Assessment::Notice(text) | Assessment::Unproven(text) => Some(text),
        Assessment::Loss { effect, .. } | Assessment::Unserved(effect) => Some(effect),
        Assessment::Safe | Assessment::Refused | Assessment::Breaking(_) => None,
    }
}

fn notes(proof: &Proof) -> Vec<String> {
    let mut notes = match &proof.stored {
        Some(stored) => {
            vec![format!("blocks this update, from: {}", shown(stored)), format!("to: {}", shown(&proof.witness))]
        }
        None => vec![format!("blocks: {}", blocked(proof)), format!("witness: {}", shown(&proof.witness))],
    };
    notes.extend(proof.cause.iter().map(|cause| match cause.path.0.is_empty() {
        true => format!("cause: it {}", cause.message),
        false => format!("cause: {} {}", cause.path, cause.message),
    }));
    notes.extend(proof.has_other_causes.then(|| "other changes refuse this witness too, and may block more".into()));
    notes.extend(proof.ratchet.iter().map(|Ratchet { field, replaces, crd, marker }| {
        let field = if field.is_empty() { "the root" } else { field };
        format!("to let stored objects be edited, drop {replaces} and give {field} this:\n{crd}\nor in Go:\n{marker}")
    }));
    notes
}

fn blocked(proof: &Proof) -> String {
    let names = proof.blocked.names().join(", ");
    if proof.blocked.contains(Operation::Metadata) {
        format!("{names}; a stored object like this is stuck, and even keeps its finalizers")
    } else if proof.freezes_list {
        format!("{names}, and appending to the list that holds the value")
    } else {
        names
    }
}

fn shown(object: &Value) -> String {
    const LONGEST: usize = 800;
    let text = object.to_string();
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}… (--output jsonl has all {} bytes)", &text[..end], text.len()),
        None => text,
    }
}
