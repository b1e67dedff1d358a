//! What commands print: diagnostics for people, and lines for programs.

mod excerpt;
mod human;

use std::borrow::Cow;
use std::io::{BufWriter, Write};

pub use excerpt::Excerpt;
pub use human::render;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Snippets of the source, and a summary
    #[default]
    Human,
    /// A JSON object on each line
    Jsonl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Denied,
    Unknown,
    Warning,
    Forgiven,
}

/// One finding, ready to be shown.
pub struct Diagnostic<'a> {
    pub severity: Severity,
    pub rule: &'a str,
    pub title: String,
    pub message: String,
    pub file: &'a str,
    pub line: usize,
    pub column: usize,
    pub excerpt: Option<Excerpt<'a>>,
}

/// Standard output, buffered. It keeps colours only on a terminal.
pub struct Output {
    writer: BufWriter<std::io::Stdout>,
    pub is_coloured: bool,
}

impl Output {
    pub fn new() -> Self {
        let is_coloured = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
        Self { writer: BufWriter::with_capacity(64 * 1024, std::io::stdout()), is_coloured }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.writer.flush()
    }
}

/// Prints an error on standard error.
pub fn complain(error: &anyhow::Error) {
    // With standard error gone too there is nobody left to tell.
    let _ = writeln!(std::io::stderr(), "error: {}", printable(&format!("{error:#}")));
}

/// A user's text with its control characters spelled out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    text.chars().map(|it| if it.is_control() { it.escape_default().to_string() } else { it.to_string() }).collect()
}

/// `1 object`, `2 objects`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
