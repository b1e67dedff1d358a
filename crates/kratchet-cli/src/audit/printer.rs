//! Takes audited objects in input order, and reports them in the chosen format.

use std::io;

use anyhow::Context;
use kratchet_analysis::audit::{Audit, Cause, Entry, Gate, Problem, Summary};
use kratchet_engine::Identity;
use rustc_hash::FxHashSet;

use super::arguments::Output;
use super::grouped::Grouped;
use super::page::Page;
use super::{Arguments, show};
use crate::Status;
use crate::report::{self, Format, Report};

pub struct Printer {
    report: Report,
    sink: Sink,
    gate: Gate,
    names_releases: bool,
    errors: Vec<anyhow::Error>,
    /// What could not be judged is told once for each reason, such as a kind without its CRD.
    told_doubts: FxHashSet<String>,
}

enum Sink {
    Grouped(Grouped),
    Page(Page),
    Shared(Format),
}

impl Printer {
    /// `errors` are about input that could not be read, and have been printed.
    pub fn new(arguments: &Arguments, audit: &Audit<'_>, errors: Vec<anyhow::Error>) -> Self {
        let (sink, format) = match arguments.output {
            Output::Grouped => (Sink::Grouped(Grouped::new(arguments.all)), Format::Human),
            // The page is all that standard output gets, as are the lines of that format.
            Output::Html => (Sink::Page(Page::default()), Format::Jsonl),
            Output::Shared(format) => (Sink::Shared(format), format),
        };
        let (gate, names_releases) = (audit.gate(), audit.releases().iter().count() > 1);
        Self { report: Report::new(format), sink, gate, names_releases, errors, told_doubts: FxHashSet::default() }
    }

    pub fn print(&mut self, entries: Vec<Entry>) -> io::Result<()> {
        for entry in entries {
            match entry {
                Entry::Object { file, identity, problems } => self.object(&file, &identity, problems)?,
                Entry::Unreadable(error) => {
                    report::complain(&error);
                    self.errors.push(error);
                }
            }
        }
        self.report.flush()
    }

    fn object(&mut self, file: &str, identity: &Identity, problems: Vec<Problem>) -> io::Result<()> {
        let causes =
            || problems.iter().flat_map(|problem| problem.diagnosis.causes.iter().map(move |it| (problem, it)));
        match &mut self.sink {
            Sink::Grouped(groups) => groups.add(problems),
            Sink::Page(page) => problems.iter().try_for_each(|problem| page.add(problem))?,
            Sink::Shared(Format::Jsonl) => {
                for problem in &problems {
                    problem.releases.iter().try_for_each(|release| self.report.line(&show::line(problem, release)))?;
                }
            }
            Sink::Shared(format) => {
                // A test report has a result for each object, so there every one of them has to fail.
                let mut is_news = |it: &Cause| {
                    !it.is_doubt() || *format == Format::Junit || self.told_doubts.insert(it.message.clone())
                };
                let shown = causes().filter(|(_, cause)| is_news(cause));
                let diagnostics: Vec<_> = shown
                    .map(|(problem, it)| show::diagnostic(problem, it, self.gate.fails(it), self.names_releases))
                    .collect();
                self.report.subject(file, identity, &diagnostics)?;
            }
        }
        Ok(())
    }

    pub fn finish(self, summary: &Summary) -> anyhow::Result<Status> {
        let Self { report, sink, errors, .. } = self;
        summary.notes.iter().for_each(|note| report::remark(note));
        let written = match sink {
            Sink::Grouped(_) if summary.objects == 0 => Ok(()),
            Sink::Grouped(groups) => report.finish(&groups.with(summary), &errors),
            Sink::Page(page) => {
                page.write(&mut report::Output::new(), summary, &errors).and_then(|()| report.finish(summary, &errors))
            }
            Sink::Shared(_) => report.finish(summary, &errors),
        };
        written.context("cannot write the report")?;
        Ok(Status::of(summary.has_failed, &errors))
    }
}
