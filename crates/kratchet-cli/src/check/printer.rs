//! Prints judged objects in input order, and keeps the counts.

use std::collections::hash_map::Entry as Slot;
use std::io;

use anyhow::{Context, anyhow};
use kratchet::engine::{Engine, Identity};
use kratchet_core::{Finding, Path, Reason, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::diagnostics::{DENIED, FORGIVEN, UNKNOWN, WARNING};
use super::jsonl;
use super::judge::{Entry, Judged};
use super::summary::{Counts, Summary};
use crate::Status;
use crate::report::{self, Diagnostic, Format, Report};

kratchet_core::rules! {
    /// Two inputs are the same object in a cluster, so the later one overwrites the earlier.
    SAME_IDENTITY = "same-identity".warning();
}

pub struct Printer<'a> {
    report: Report,
    format: Format,
    release_names: Vec<String>,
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
            report: Report::new(format),
            format,
            release_names: releases().map(|release| release.to_string()).collect(),
            summary: Summary { releases: releases().collect(), ignores_unknown, counts: Counts::default() },
            first_seen: FxHashMap::default(),
            told_doubts: FxHashSet::default(),
        }
    }

    pub fn print(&mut self, batch: Vec<Vec<Entry<'a>>>) -> anyhow::Result<()> {
        let printed = batch.into_iter().flatten().try_for_each(|entry| self.print_entry(entry));
        printed.and_then(|()| self.report.flush()).context("cannot write the report")
    }

    fn print_entry(&mut self, entry: Entry<'a>) -> io::Result<()> {
        let Entry::Judged(mut judged) = entry else {
            self.summary.counts.skipped += 1;
            return Ok(());
        };
        self.warn_of_twin(&mut judged);
        self.summary.counts.add(&judged);
        if self.format == Format::Jsonl {
            let mut outcomes = self.release_names.iter().zip(&judged.outcomes);
            return outcomes.try_for_each(|(release, it)| jsonl::write(&mut self.report, &judged, release, it));
        }
        let diagnostics = self.diagnostics(&judged);
        self.report.subject(&judged.source.name, &judged, &diagnostics)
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
        let releases = self.summary.releases;
        let mut doubts = UNKNOWN.merged(judged, releases);
        // A test report has a result for each object, so there every one of them has to fail.
        let mut is_news = |doubt: &Finding| {
            self.format == Format::Junit
                || self.told_doubts.insert((judged.identity.kind.clone(), doubt.message.clone()))
        };
        doubts.retain(|(doubt, _)| !self.summary.ignores_unknown && is_news(doubt));
        let [denials, warnings, forgiven] = [DENIED, WARNING, FORGIVEN].map(|it| (it.merged(judged, releases), it));
        let mut diagnostics = Vec::new();
        for (findings, category) in [denials, (doubts, UNKNOWN), warnings, forgiven] {
            diagnostics.extend(findings.into_iter().map(|(finding, on)| category.diagnostic(judged, finding, on)));
        }
        diagnostics
    }

    /// `errors` are about input that could not be read.
    pub fn finish(self, errors: &[anyhow::Error]) -> anyhow::Result<Status> {
        let counts = &self.summary.counts;
        match (counts.objects(), errors, counts.skipped) {
            (0, [], 0) => Err(anyhow!("found no object to check"))?,
            (0, [], skipped) => {
                Err(anyhow!("found no object to check, only {}", report::counted(skipped, "other document")))?
            }
            (0, _, _) if self.format == Format::Human => return Ok(Status::Trouble),
            _ => self.report.finish(&self.summary, errors).context("cannot write the report")?,
        }
        let has_findings = counts.denied > 0 || (counts.unknown > 0 && !self.summary.ignores_unknown);
        Ok(Status::of(has_findings, errors))
    }
}
