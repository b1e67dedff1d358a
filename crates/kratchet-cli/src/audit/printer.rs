//! Takes audited objects in input order, and reports them in the chosen format.

use std::io;

use anyhow::{Context, ensure};
use kratchet_analysis::trial::Operations;
use kratchet_engine::{Identity, World};
use rustc_hash::FxHashSet;

use super::Arguments;
use super::arguments::Output;
use super::examine::Entry;
use super::grouped::Grouped;
use super::page::Page;
use super::problem::{Cause, Problem};
use super::summary::Summary;
use crate::Status;
use crate::config::Config;
use crate::report::{self, Format, Report};

pub struct Printer {
    report: Report,
    sink: Sink,
    summary: Summary,
    failing: Operations,
    fails_on_unknown: bool,
    has_failed: bool,
    errors: Vec<anyhow::Error>,
    seen: FxHashSet<u64>,
    /// What could not be judged is told once for each reason, such as a kind without its CRD.
    told_doubts: FxHashSet<String>,
}

enum Sink {
    Grouped(Grouped),
    Page(Page),
    Shared(Format),
}

impl Printer {
    /// `errors` are about input that could not be read, and have not been printed yet.
    pub fn new(arguments: &Arguments, config: &Config, worlds: &[World], errors: Vec<anyhow::Error>) -> Self {
        let (sink, format) = match arguments.output {
            Output::Grouped => (Sink::Grouped(Grouped::new(arguments.all)), Format::Human),
            // The page is all that standard output gets, as are the lines of that format.
            Output::Html => (Sink::Page(Page::default()), Format::Jsonl),
            Output::Shared(format) => (Sink::Shared(format), format),
        };
        errors.iter().for_each(report::complain);
        let failing = arguments.failing();
        Self {
            report: Report::new(format),
            sink,
            summary: Summary::new(worlds.iter().map(|it| it.cluster.release).collect(), errors.len()),
            failing,
            fails_on_unknown: !(arguments.ignore_unknown || config.ignore_unknown || failing.is_empty()),
            has_failed: false,
            errors,
            seen: FxHashSet::default(),
            told_doubts: FxHashSet::default(),
        }
    }

    pub fn print(&mut self, entries: Vec<Entry>) -> io::Result<()> {
        for entry in entries {
            match entry {
                Entry::Object { fingerprint, .. } if !self.seen.insert(fingerprint) => self.summary.copies += 1,
                Entry::Object { file, identity, problems, .. } => self.object(&file, &identity, problems)?,
                Entry::Skipped => self.summary.skipped += 1,
                Entry::Unreadable(error) => {
                    report::complain(&error);
                    self.summary.unreadable += 1;
                    self.errors.push(error);
                }
            }
        }
        self.report.flush()
    }

    fn object(&mut self, file: &str, identity: &Identity, problems: Vec<Problem>) -> io::Result<()> {
        let (failing, fails_on_unknown) = (self.failing, self.fails_on_unknown);
        let fails = |cause: &Cause| if cause.is_doubt() { fails_on_unknown } else { cause.blocked.meets(failing) };
        let causes =
            || problems.iter().flat_map(|problem| problem.diagnosis.causes.iter().map(move |it| (problem, it)));
        self.summary.add(&problems);
        self.has_failed |= causes().any(|(_, cause)| fails(cause));
        match &mut self.sink {
            Sink::Grouped(groups) => groups.add(problems),
            Sink::Page(page) => problems.iter().try_for_each(|problem| page.add(problem))?,
            Sink::Shared(Format::Jsonl) => {
                for problem in &problems {
                    problem.releases.iter().try_for_each(|release| self.report.line(&problem.line(release)))?;
                }
            }
            Sink::Shared(format) => {
                // A test report has a result for each object, so there every one of them has to fail.
                let mut is_news = |it: &Cause| {
                    !it.is_doubt() || *format == Format::Junit || self.told_doubts.insert(it.message.clone())
                };
                let names_releases = self.summary.releases.iter().count() > 1;
                let shown = causes().filter(|(_, cause)| is_news(cause));
                let diagnostics: Vec<_> =
                    shown.map(|(problem, it)| problem.diagnostic(it, fails(it), names_releases)).collect();
                self.report.subject(file, identity, &diagnostics)?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> anyhow::Result<Status> {
        let Self { report, sink, summary, errors, .. } = self;
        let skipped = if summary.skipped > 0 { format!("; skipped {}", summary.skipped) } else { String::new() };
        ensure!(summary.objects > 0 || !errors.is_empty(), "found no object to audit{skipped}");
        let written = match sink {
            Sink::Grouped(_) if summary.objects == 0 => Ok(()),
            Sink::Grouped(groups) => report.finish(&groups.with(&summary), &errors),
            Sink::Page(page) => page
                .write(&mut report::Output::new(), &summary, &errors)
                .and_then(|()| report.finish(&summary, &errors)),
            Sink::Shared(_) => report.finish(&summary, &errors),
        };
        written.context("cannot write the report")?;
        Ok(Status::of(self.has_failed, &errors))
    }
}
