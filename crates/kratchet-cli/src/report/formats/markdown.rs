//! A comment for a pull request, or a job's summary. All of a user's text stands in code, where nothing is markup.

use std::fmt::Write as _;
use std::io::{self, Write};

use kratchet_workspace::change::{FieldChange, Shown};
use kratchet_workspace::counted;
use similar::{ChangeTag, TextDiff};

use super::{Ending, Sink, Subject};
use crate::report::{DELETED, Diagnostic, Output, Severity, printable};

/// GitHub takes comments of 65,536 characters. The rest is for headings and the words on what was left out.
const MOST_BYTES: usize = 63_000;
const LONGEST_LINE: usize = 500;
const MOST_LINES_OF_OBJECT: usize = 120;

/// The sections, in the order in which they are shown and get room.
#[derive(Default)]
pub struct Markdown {
    errors: Vec<String>,
    deletions: Vec<String>,
    warnings: Vec<String>,
    changes: Vec<String>,
}

impl Sink for Markdown {
    fn subject(&mut self, _: &mut Output, subject: Subject<'_>) -> io::Result<()> {
        for diagnostic in subject.diagnostics {
            match diagnostic.severity {
                _ if diagnostic.label == DELETED => self.deletions.push(item(diagnostic, "")),
                Severity::Error => self.errors.push(finding(diagnostic)),
                Severity::Warning | Severity::Note => self.warnings.push(finding(diagnostic)),
            }
        }
        self.changes.extend((!subject.changes.is_empty()).then(|| folded(&subject.name.to_string(), subject.changes)));
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Output, ending: Ending<'_>) -> io::Result<()> {
        let summary = ending.summary.to_string();
        let bundles = summary.lines().filter_map(|line| line.strip_prefix("  ")).map(|it| format!("- {}\n", code(it)));
        let (bundles, summary) = (bundles.collect(), code(summary.lines().last().unwrap_or_default()));
        writeln!(out, "## kratchet\n\n{summary}")?;
        let sections = [
            ("Could not be read", ending.errors.iter().map(|error| format!("- {}\n", code(error))).collect()),
            ("Fails", self.errors),
            ("Removed", self.deletions),
            ("Not judged or refused", bundles),
            ("Warnings and notes", self.warnings),
            ("Changes after rendering", self.changes),
        ];
        let mut room = MOST_BYTES.saturating_sub(summary.len());
        for (heading, entries) in sections.iter().filter(|(_, entries)| !entries.is_empty()) {
            writeln!(out, "\n### {heading}\n")?;
            let mut left_out = 0;
            for entry in entries {
                match room.checked_sub(entry.len()) {
                    Some(rest) => (room, ()) = (rest, out.write_all(entry.as_bytes())?),
                    None => left_out += 1,
                }
            }
            if left_out > 0 {
                writeln!(
                    out,
                    "\n{left_out} more did not fit into GitHub's limit. The other formats have no such limit."
                )?;
            }
        }
        Ok(())
    }
}

fn finding(diagnostic: &Diagnostic<'_>) -> String {
    let body: String = diagnostic.body().lines().map(|line| format!("  - {}\n", code(line))).collect();
    item(diagnostic, &format!("**{}** {} ", diagnostic.label, code(&diagnostic.rule))) + &body
}

fn item(Diagnostic { title, file, line, .. }: &Diagnostic<'_>, start: &str) -> String {
    format!("- {start}{} in {}\n", code(title), code(&format!("{file}:{line}")))
}

fn folded(name: &str, changes: &[FieldChange]) -> String {
    let mut lines: Vec<_> = changes.iter().flat_map(lines_of).map(|line| clipped(&line)).collect();
    if let Some(rest @ 1..) = lines.len().checked_sub(MOST_LINES_OF_OBJECT) {
        lines.splice(MOST_LINES_OF_OBJECT.., [format!("  … and {}", counted(rest, "more line"))]);
    }
    let (text, fields) = (lines.join("\n"), counted(changes.len(), "field"));
    let fence = "`".repeat(3.max(1 + longest_run_of_backticks(&text)));
    let name = clipped(name).chars().fold(String::new(), |mut html, letter| {
        let is_plain = letter.is_alphanumeric() || " /.-".contains(letter);
        let _ = if is_plain { html.write_char(letter) } else { write!(html, "&#{};", u32::from(letter)) };
        html
    });
    format!("<details><summary><code>{name}</code>: {fields}</summary>\n\n{fence}diff\n{text}\n{fence}\n\n</details>\n")
}

fn lines_of(FieldChange { path, old, new }: &FieldChange) -> Vec<String> {
    let text = |shown: &Shown| if let Shown::Text(text) = shown { text.clone() } else { String::new() };
    let (old_text, new_text) = (text(old), text(new));
    if old_text.contains('\n') || new_text.contains('\n') {
        let deadline = std::time::Duration::from_millis(200);
        let diff = TextDiff::configure().timeout(deadline).diff_lines(&old_text, &new_text);
        let edits = diff.iter_all_changes().filter(|line| line.tag() != ChangeTag::Equal);
        let edits = edits.map(|line| format!("{}   {}", line.tag(), line.value().trim_end_matches('\n')));
        return [format!("  {path}:")].into_iter().chain(edits).collect();
    }
    let line = |(sign, shown): (char, &Shown)| match shown {
        Shown::Absent => None,
        Shown::Hidden => Some(format!("{sign} {path}: (hidden)")),
        Shown::Text(text) => Some(format!("{sign} {path}: {text}")),
    };
    [('-', old), ('+', new)].into_iter().filter_map(line).collect()
}

/// A code span, which no backtick in the text can end.
fn code(text: &str) -> String {
    let text = clipped(text);
    let marks = "`".repeat(1 + longest_run_of_backticks(&text));
    let padding = if marks.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{marks}{padding}{text}{padding}{marks}")
}

fn clipped(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_LINE);
    format!("{}{}", printable(&text[..end]), if end < text.len() { "…" } else { "" })
}

fn longest_run_of_backticks(text: &str) -> usize {
    text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0)
}
