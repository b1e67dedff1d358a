//! Prints judged objects in input order, and keeps the counts.

use std::collections::hash_map::Entry as Slot;
use std::io::{self, Write};

use anyhow::{Context, bail};
use kratchet::engine::{Engine, Identity};
use kratchet_core::{Finding, Outcome, Path, Reason, Release, Releases, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::jsonl;
use super::judge::{Entry, Judged};
use super::summary::{Counts, Summary};
use crate::Status;
use crate::report::{self, Diagnostic, Excerpt, Format, Output, Severity};

kratchet_core::rules! {
    /// Two inputs are the same object in a cluster, so the later one overwrites the earlier.
    SAME_IDENTITY = "same-identity".warning();
}

pub struct Printer<'a> {
    out: Output,
    format: Format,
    releases: Vec<(Release, String)>,
    summary: Summary,
    /// The file and line at which each object first stood.
    first_seen: FxHashMap<Identity, (&'a str, usize)>,
    /// What could not be judged is told once for each kind and reason.
    told_doubts: FxHashSet<(Text, String)>,
}

impl<'a> Printer<'a> {
    pub fn new(format: Format, engines: &[Engine], ignores_unknown: bool) -> Self {
        let releases = || engines.iter().map(|engine| engine.cluster.release);
        Self {
            out: Output::new(),
            format,
            releases: releases().map(|release| (release, release.to_string())).collect(),
            summary: Summary { releases: releases().collect(), ignores_unknown, counts: Counts::default() },
            first_seen: FxHashMap::default(),
            told_doubts: FxHashSet::default(),
        }
    }

    pub fn print(&mut self, batch: Vec<Vec<Entry<'a>>>) -> anyhow::Result<()> {
        let printed = batch.into_iter().flatten().try_for_each(|entry| self.print_entry(entry));
        printed.and_then(|()| self.out.flush()).context("cannot write the report")
    }

    fn print_entry(&mut self, entry: Entry<'a>) -> io::Result<()> {
        let Entry::Judged(mut judged) = entry else {
            self.summary.counts.skipped += 1;
            return Ok(());
        };
        self.warn_of_twin(&mut judged);
        self.summary.counts.add(&judged);
        match self.format {
            Format::Jsonl => std::iter::zip(&self.releases, &judged.outcomes)
                .try_for_each(|((_, release), outcome)| jsonl::write(&mut self.out, &judged, release, outcome)),
            Format::Human => self.diagnostics(&judged).iter().try_for_each(|diagnostic| {
                let text = report::render(diagnostic, self.out.is_coloured);
                self.out.write_all(text.as_bytes())
            }),
        }
    }

    fn warn_of_twin(&mut self, judged: &mut Judged<'a>) {
        if judged.identity.name.is_empty() {
            return;
        }
        match self.first_seen.entry(judged.identity.clone()) {
            Slot::Vacant(slot) => drop(slot.insert((&judged.source.name, judged.line()))),
            Slot::Occupied(slot) => {
                let message = format!("is the same object as the one at {}:{}", slot.get().0, slot.get().1);
                let warning =
                    Finding::new(&SAME_IDENTITY, Reason::Duplicate, Path::default(), judged.position, message);
                judged.outcomes.iter_mut().for_each(|outcome| outcome.warnings.push(warning.clone()));
            }
        }
    }

    fn diagnostics(&mut self, judged: &Judged<'a>) -> Vec<Diagnostic<'a>> {
        type List = fn(&Outcome) -> &[Finding];
        let lists: [(Severity, List); 4] = [
            (Severity::Denied, |outcome| &outcome.causes),
            (Severity::Unknown, |outcome| if outcome.causes.is_empty() { &outcome.doubts } else { &[] }),
            (Severity::Warning, |outcome| &outcome.warnings),
            (Severity::Forgiven, |outcome| &outcome.forgiven),
        ];
        let mut diagnostics = Vec::new();
        for (severity, list) in lists {
            let by_release =
                std::iter::zip(&self.releases, &judged.outcomes).map(|((release, _), it)| (*release, list(it)));
            for (finding, releases) in once_each(by_release) {
                let is_told = severity == Severity::Unknown
                    && (self.summary.ignores_unknown
                        || !self.told_doubts.insert((judged.identity.kind.clone(), finding.message.clone())));
                if !is_told {
                    diagnostics.push(diagnostic(
                        judged,
                        severity,
                        finding,
                        (self.releases.len() > 1).then_some(releases),
                    ));
                }
            }
        }
        diagnostics
    }

    /// `had_errors` tells that some input could not be read.
    pub fn finish(mut self, had_errors: bool) -> anyhow::Result<Status> {
        let counts = &self.summary.counts;
        match (counts.objects(), had_errors) {
            (0, true) => return Ok(Status::Trouble),
            (0, false) if counts.skipped > 0 => {
                bail!("found no object to check, only {}", report::counted(counts.skipped, "other document"))
            }
            (0, false) => bail!("found no object to check"),
            _ => {}
        }
        let written = match self.format {
            Format::Human => writeln!(self.out, "{}", self.summary).and_then(|()| self.out.flush()),
            Format::Jsonl => writeln!(io::stderr(), "{}", self.summary),
        };
        written.context("cannot write the report")?;
        let has_findings = counts.denied > 0 || (counts.unknown > 0 && !self.summary.ignores_unknown);
        Ok(if had_errors {
            Status::Trouble
        } else if has_findings {
            Status::Findings
        } else {
            Status::Clean
        })
    }
}

/// Each finding once, with the releases that have it.
fn once_each<'f>(by_release: impl Iterator<Item = (Release, &'f [Finding])>) -> Vec<(&'f Finding, Releases)> {
    let (mut merged, mut indexes) = (Vec::new(), FxHashMap::default());
    for (release, finding) in by_release.flat_map(|(release, findings)| findings.iter().map(move |it| (release, it))) {
        let index = *indexes.entry((&finding.path, finding.position, &finding.message)).or_insert_with(|| {
            merged.push((finding, Releases::NONE));
            merged.len() - 1
        });
        merged[index].1 = merged[index].1.or([release].into_iter().collect());
    }
    merged
}

fn diagnostic<'a>(
    judged: &Judged<'a>,
    severity: Severity,
    finding: &Finding,
    releases: Option<Releases>,
) -> Diagnostic<'a> {
    let Identity { kind, name, .. } = &judged.identity;
    let mut title = match (kind.is_empty(), judged.namespace()) {
        (true, _) => "document".to_owned(),
        (false, "") => format!("{kind} {name}").trim_end().to_owned(),
        (false, namespace) => format!("{kind} {namespace}/{name}"),
    };
    if !finding.path.0.is_empty() {
        title += &format!(": {}", finding.path);
    }
    if let Some(releases) = releases {
        title += &format!(" (on {releases})");
    }
    let (line, column) = judged.locate(finding);
    let offset = finding.position.or(judged.position).offset().unwrap_or(0);
    let excerpt = Some(Excerpt::around(judged.document.text, offset, line)).filter(|_| !may_hold_secret(judged));
    let (rule, message, file) = (finding.rule.id, finding.message.clone(), judged.source.name.as_str());
    Diagnostic { severity, rule, title, message, file, line, column, excerpt }
}

/// Whether the document has a Secret anywhere: as itself, as a neighbour in a list, or under a fault that hid its kind.
fn may_hold_secret(judged: &Judged<'_>) -> bool {
    let (text, kind) = (judged.document.text, judged.identity.kind.to_lowercase());
    let is_kind = |(index, _)| text[..index].trim_end_matches([' ', '\t', '"', '\'', ':']).ends_with("kind");
    kind.contains("secret") && kind.len() <= "secrets".len()
        || text.match_indices("Secret").any(is_kind)
        || (kind.is_empty() && (text.contains("data:") && !text.contains("kind") || text.contains("stringData")))
}
