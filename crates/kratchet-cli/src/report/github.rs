//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use super::{Diagnostic, Severity, printable};

pub fn write(out: &mut impl Write, diagnostic: &Diagnostic<'_>) -> io::Result<()> {
    let Diagnostic { label, rule, title, file, line, column, .. } = diagnostic;
    let command = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let file = property(file.strip_prefix("./").unwrap_or(file));
    let heading = property(&format!("{label} ({rule})"));
    // The log shows only the message, so that names the object too.
    let message = data(&format!("{}: {}", printable(title), diagnostic.body()));
    writeln!(out, "::{command} file={file},line={line},col={column},title={heading}::{message}")
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&printable(text)).replace(':', "%3A").replace(',', "%2C")
}
