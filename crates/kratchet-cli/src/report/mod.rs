//! What commands print: diagnostics for people, and formats for programs.

mod excerpt;
mod github;
mod human;
mod junit;
mod sarif;
mod text;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

pub use excerpt::Excerpt;
use junit::Junit;
use sarif::Sarif;
use serde::Serialize;
pub use text::printable;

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Snippets of the source, and a summary
    #[default]
    Human,
    /// A JSON object on each line
    Jsonl,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, for test reports
    Junit,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub excerpt: Option<Excerpt<'a>>,
}

impl Diagnostic<'_> {
    /// The message and the notes, for a format that has one text for both.
    fn body(&self) -> String {
        let lines = self.notes.iter().flat_map(|note| note.lines());
        std::iter::once(self.message.as_str()).chain(lines).map(printable).collect::<Vec<_>>().join("\n")
    }
}

/// The findings of a command, in the chosen format.
pub struct Report {
    out: Output,
    sink: Sink,
}

enum Sink {
    Human,
    Jsonl,
    Github,
    Sarif(Sarif),
    Junit(Junit),
}

impl Report {
    pub fn new(format: Format) -> Self {
        let sink = match format {
            Format::Human => Sink::Human,
            Format::Jsonl => Sink::Jsonl,
            Format::Github => Sink::Github,
            Format::Sarif => Sink::Sarif(Sarif::default()),
            Format::Junit => Sink::Junit(Junit::default()),
        };
        Self { out: Output::new(), sink }
    }

    /// Writes a line of `--output jsonl`, whose keys each command chooses.
    pub fn line(&mut self, line: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.out, line)?;
        self.out.write_all(b"\n")
    }

    /// Reports one thing that was examined, in any format but `jsonl`. JUnit also lists those without findings.
    pub fn subject(&mut self, file: &str, name: &dyn Display, diagnostics: &[Diagnostic<'_>]) -> io::Result<()> {
        let (out, mut each) = (&mut self.out, diagnostics.iter());
        match &mut self.sink {
            Sink::Human => return each.try_for_each(|it| out.write_all(human::render(it, out.is_coloured).as_bytes())),
            Sink::Github => return each.try_for_each(|it| github::write(out, it)),
            Sink::Sarif(log) => each.for_each(|it| log.add(it)),
            Sink::Junit(suites) => suites.add(file, &name.to_string(), diagnostics),
            Sink::Jsonl => {}
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// `errors` are about input that could not be read; they have been printed, and a document records them too.
    /// The summary goes to standard error where it would spoil a format.
    pub fn finish(mut self, summary: &dyn Display, errors: &[anyhow::Error]) -> io::Result<()> {
        let is_for_people = matches!(self.sink, Sink::Human | Sink::Github);
        let errors = errors.iter().map(|error| printable(&format!("{error:#}")).into_owned());
        match self.sink {
            Sink::Human | Sink::Github => writeln!(self.out, "{summary}")?,
            Sink::Sarif(log) => log.write(&mut self.out, errors)?,
            Sink::Junit(suites) => suites.write(&mut self.out, errors)?,
            Sink::Jsonl => {}
        }
        self.out.flush()?;
        if is_for_people { Ok(()) } else { writeln!(io::stderr(), "{summary}") }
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
