//! Workflow commands, which GitHub Actions shows as annotations.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::{Ending, Sink, Subject};
use crate::report::{Diagnostic, Output, Severity, printable};

/// GitHub shows this many annotations of each level for a step, and drops the others without a word.
const MOST_ANNOTATIONS: usize = 10;

#[derive(Default)]
pub struct Github {
    levels: BTreeMap<Severity, Level>,
}

#[derive(Default)]
struct Level {
    /// The first findings as commands.
    annotations: Vec<String>,
    /// All findings as lines of the log.
    paragraphs: Vec<String>,
}

impl Sink for Github {
    fn subject(&mut self, _: &mut Output, subject: Subject<'_>) -> io::Result<()> {
        for diagnostic in subject.diagnostics {
            let level = self.levels.entry(diagnostic.severity).or_default();
            level.paragraphs.push(diagnostic.paragraph());
            if level.annotations.len() < MOST_ANNOTATIONS {
                level.annotations.push(annotation(diagnostic));
            }
        }
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Output, ending: Ending<'_>) -> io::Result<()> {
        for (severity, Level { mut annotations, paragraphs }) in self.levels {
            // The last annotation that is shown tells of the rest.
            let shown = if paragraphs.len() > MOST_ANNOTATIONS { MOST_ANNOTATIONS - 1 } else { paragraphs.len() };
            let (command, rest) = (command(severity), &paragraphs[shown..]);
            annotations.truncate(shown);
            if !rest.is_empty() {
                annotations.push(format!(
                    "::{command} title=kratchet::{} more {command}s are in the log of this step, since GitHub shows \
                     only {MOST_ANNOTATIONS} annotations of a level",
                    rest.len()
                ));
            }
            annotations.iter().chain(rest).try_for_each(|line| writeln!(out, "{line}"))?;
        }
        writeln!(out, "{}", ending.summary)
    }
}

fn command(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    }
}

fn annotation(diagnostic: &Diagnostic<'_>) -> String {
    let Diagnostic { label, rule, title, file, line, column, .. } = diagnostic;
    let file = property(file.strip_prefix("./").unwrap_or(file));
    // GitHub takes columns only within one line.
    let place = match diagnostic.end {
        Some((end_line, _)) if end_line > *line => format!("line={line},endLine={end_line}"),
        Some((_, end_column)) => format!("line={line},endLine={line},col={column},endColumn={end_column}"),
        None => format!("line={line},col={column}"),
    };
    let heading = property(&format!("{label} ({rule})"));
    // The log shows only the message, so that names the object too.
    let message = data(&format!("{}: {}", printable(title), diagnostic.body()));
    format!("::{} file={file},{place},title={heading}::{message}", command(diagnostic.severity))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&printable(text)).replace(':', "%3A").replace(',', "%2C")
}
