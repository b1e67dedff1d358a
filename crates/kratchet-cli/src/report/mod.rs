//! What commands print: diagnostics for people, and formats for programs.

mod excerpt;
mod formats;
mod text;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

pub use excerpt::Excerpt;
use formats::{Ending, Sink};
pub use formats::{Format, Subject};
use kratchet_workspace::fix::Mend;
use serde::Serialize;
pub use text::{printable, printable_json};

/// The label of a note that only tells of a deletion.
pub const DELETED: &str = "deleted";

/// The keys that a line of `jsonl` about an object starts with.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ObjectKeys<'a> {
    pub file: &'a str,
    pub line: usize,
    pub api_version: &'a str,
    pub kind: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
    pub kubernetes_version: String,
}

/// The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It fails the run.
    Error,
    Warning,
    Note,
}

/// One finding, ready to be shown.
pub struct Diagnostic<'a> {
    pub severity: Severity,
    /// The command's word for it, such as `denied`.
    pub label: &'static str,
    pub rule: Cow<'a, str>,
    /// What the rule asks.
    pub rule_help: Cow<'a, str>,
    pub title: String,
    pub message: String,
    /// Further paragraphs, such as a patch. They may have several lines.
    pub notes: Vec<String>,
    pub file: &'a str,
    pub line: usize,
    pub column: usize,
    /// The line and column after the last character, if they are known.
    pub end: Option<(usize, usize)>,
    pub excerpt: Option<Excerpt>,
    pub mend: Option<Mend>,
}

impl Diagnostic<'_> {
    /// The message and the notes, for a format that has one text for both.
    fn body(&self) -> String {
        let lines = self.notes.iter().flat_map(|note| note.lines());
        std::iter::once(self.message.as_str()).chain(lines).map(printable).collect::<Vec<_>>().join("\n")
    }

    /// All of it as plain text, from `FILE:LINE:COLUMN` on.
    fn paragraph(&self) -> String {
        let Self { file, line, column, label, rule, title, .. } = self;
        format!("{}: {}", printable(&format!("{file}:{line}:{column}: {label}[{rule}]: {title}")), self.body())
    }
}

/// The findings of a command, in the chosen format.
pub struct Report {
    out: Output,
    sink: Box<dyn Sink>,
    /// The last line of `jsonl`, whose memory the next one takes.
    json: Vec<u8>,
}

impl Report {
    pub fn new(format: Format) -> Self {
        Self { out: Output::new(), sink: format.sink(), json: Vec::new() }
    }

    /// Writes a line of `--output jsonl`, whose keys each command chooses.
    pub fn line(&mut self, line: &impl Serialize) -> io::Result<()> {
        self.json.clear();
        serde_json::to_writer(&mut self.json, line)?;
        let json = str::from_utf8(&self.json).map_err(io::Error::other)?;
        writeln!(self.out, "{}", printable_json(json))
    }

    /// Reports one thing that was examined, in any format but `jsonl`. JUnit also lists those without findings.
    pub fn subject(&mut self, file: &str, name: &dyn Display, diagnostics: &[Diagnostic<'_>]) -> io::Result<()> {
        self.changed_subject(Subject { file, name, diagnostics, changes: &[] })
    }

    pub fn changed_subject(&mut self, subject: Subject<'_>) -> io::Result<()> {
        self.sink.subject(&mut self.out, subject)
    }

    /// A line for people, between the findings and the summary.
    pub fn afterword(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out, "{}\n", printable(text))
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// `errors` are about input that could not be read; they have been printed, and a document records them too.
    /// The summary goes to standard error where it would spoil a format.
    pub fn finish(mut self, summary: &dyn Display, errors: &[anyhow::Error]) -> io::Result<()> {
        let errors = errors.iter().map(|error| printable(&format!("{error:#}")).into_owned()).collect();
        self.sink.finish(&mut self.out, Ending { summary, errors })?;
        self.out.flush()
    }
}

/// Standard output, buffered. It keeps colours only on a terminal.
pub struct Output {
    writer: BufWriter<io::Stdout>,
    pub is_coloured: bool,
}

impl Output {
    pub fn new() -> Self {
        let is_coloured = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        Self { writer: BufWriter::with_capacity(64 * 1024, io::stdout()), is_coloured }
    }

    /// Prints a line on standard error, after all that has been written here.
    fn aside(&mut self, line: &dyn Display) -> io::Result<()> {
        self.flush()?;
        writeln!(io::stderr(), "{line}")
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Prints an error on standard error.
pub fn complain(error: &anyhow::Error) {
    // With standard error gone too there is nobody left to tell.
    let _ = writeln!(io::stderr(), "error: {}", printable(&format!("{error:#}")));
}

/// Prints on standard error what is worth knowing and changes no verdict.
pub fn remark(text: &str) {
    let _ = writeln!(io::stderr(), "note: {}", printable(text));
}
