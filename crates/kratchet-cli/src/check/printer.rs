//! Prints what was judged, in input order.

use std::io::{self, IsTerminal};

use anyhow::{Context, bail};
use indicatif::ProgressBar;
use kratchet_core::Finding;
use kratchet_workspace::check::{Batch, Check, Entry, Judged, Operation, Summary};
use kratchet_workspace::counted;
use kratchet_workspace::input::Skipped;
use rustc_hash::FxHashSet;

use super::diagnostics::{self, Category, DENIED, FORGIVEN, NOTE, STALLS, UNKNOWN, WARNING};
use super::places::Places;
use super::repeats::Repeats;
use super::{Arguments, jsonl};
use crate::Status;
use crate::notices;
use crate::report::{self, Diagnostic, Format, Report, Subject};

/// A run of fewer documents is over before a progress bar would help.
const MANY_DOCUMENTS: usize = 2048;

pub struct Printer {
    report: Report,
    format: Format,
    progress: Option<ProgressBar>,
    shows_skipped: bool,
    repeats: Repeats,
    names_releases: bool,
    /// What could not be judged is told once for each reason, such as a kind without its CRD.
    told_doubts: FxHashSet<String>,
    mendable: usize,
}

impl Printer {
    pub fn new(arguments: &Arguments, check: &Check<'_>) -> Self {
        check.skipped().iter().filter(|_| arguments.show_skipped).for_each(tell_of);
        Self {
            report: Report::new(arguments.output),
            format: arguments.output,
            progress: None,
            shows_skipped: arguments.show_skipped,
            repeats: Repeats::default(),
            names_releases: check.releases().iter().count() > 1,
            told_doubts: FxHashSet::default(),
            mendable: 0,
        }
    }

    pub fn print(&mut self, Batch { entries, notes, progress: (done, all) }: Batch<'_>) -> anyhow::Result<()> {
        let is_slow = all > MANY_DOCUMENTS && io::stderr().is_terminal();
        let start = || if is_slow { ProgressBar::new(all as u64) } else { ProgressBar::hidden() };
        let progress = self.progress.get_or_insert_with(start).clone();
        let printed = progress.suspend(|| {
            notes.iter().for_each(|note| report::remark(note));
            entries.iter().try_for_each(|entry| self.print_entry(entry))?;
            self.report.flush()
        });
        if done < all {
            progress.set_position(done as u64)
        } else {
            progress.finish_and_clear()
        }
        printed.context("cannot write the report")
    }

    fn print_entry(&mut self, entry: &Entry<'_>) -> io::Result<()> {
        match entry {
            Entry::Skipped(skipped) if self.shows_skipped => tell_of(skipped),
            Entry::Skipped(_) => {}
            Entry::Judged(judged) if self.format == Format::Jsonl => jsonl::write(&mut self.report, judged)?,
            Entry::Judged(judged) if self.format == Format::Human && judged.has_nothing_to_tell() => {}
            Entry::Judged(judged) => {
                let mut diagnostics = self.diagnostics(judged);
                diagnostics.retain(|it| self.format != Format::Human || !self.repeats.has_told(judged, it));
                self.mendable += diagnostics.iter().filter(|it| it.mend.is_some()).count();
                let (file, changes) = (judged.source.name.as_str(), judged.changes.as_slice());
                self.report.changed_subject(Subject { file, name: judged, diagnostics: &diagnostics, changes })?;
            }
        }
        Ok(())
    }

    fn diagnostics<'a>(&mut self, judged: &'a Judged<'_>) -> Vec<Diagnostic<'a>> {
        if judged.has_nothing_to_tell() {
            return Vec::new();
        }
        let mut doubts = UNKNOWN.merged(judged);
        // A test report has a result for each object, so there every one of them has to fail.
        let mut is_news =
            |doubt: &Finding| self.format == Format::Junit || self.told_doubts.insert(doubt.message.clone());
        doubts.retain(|(doubt, _)| !judged.is_tolerated && is_news(doubt));
        let [denials, stalls, warnings, forgiven] =
            [DENIED, STALLS, WARNING, FORGIVEN].map(|it| (it.merged(judged), it));
        let places = Places::new(judged);
        let is_listed =
            judged.operation == Operation::Delete && matches!(self.format, Format::Human | Format::Markdown);
        let mut diagnostics = Vec::from_iter(is_listed.then(|| diagnostics::of_deletion(judged)));
        let is_annotation = matches!(self.format, Format::Sarif | Format::Github);
        // A template is traced only to the start of a line's entry.
        let has_ends = is_annotation && judged.source.rendering().is_none();
        let diagnose = |category: &Category, finding, releases| Diagnostic {
            end: has_ends.then(|| places.end(finding)).flatten(),
            ..category.diagnostic(&places, finding, releases)
        };
        for (findings, category) in [denials, stalls, (doubts, UNKNOWN), warnings, forgiven] {
            let on = |releases| self.names_releases.then_some(releases);
            diagnostics
                .extend(findings.into_iter().map(|(finding, releases)| diagnose(&category, finding, on(releases))));
        }
        // Those formats list only findings. In the others the object's title tells as much.
        if is_annotation {
            diagnostics.extend(judged.notes.iter().map(|note| diagnose(&NOTE, note, None)));
        }
        diagnostics
    }

    /// `errors` are about input that could not be read.
    pub fn finish(mut self, summary: &Summary, errors: &[anyhow::Error]) -> anyhow::Result<Status> {
        let offer = format!("--fix can mend {}; --diff shows how", counted(self.mendable, "finding"));
        let mut afterwords =
            self.repeats.lines().chain((self.mendable > 0 && self.format == Format::Human).then_some(offer));
        afterwords.try_for_each(|line| self.report.afterword(&line)).context("cannot write the report")?;
        match (summary.has_found_any(), errors, summary.left_out()) {
            (false, [], left_out) if left_out.is_empty() => bail!("found no object to check"),
            (false, [], left_out) => bail!("found no object to check; skipped {left_out}"),
            (false, _, _) if self.format == Format::Human => return Ok(Status::Trouble),
            _ => self.report.finish(summary, errors).context("cannot write the report")?,
        }
        Ok(Status::of(summary.fails(), errors))
    }
}

fn tell_of(Skipped { path, line, omission }: &Skipped) {
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    notices::tell("skipped", &format!("{}{line}: {}", path.display(), omission.reason()));
}
