//! A diagnostic as a snippet of the source, in the layout of rustc.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Ending, Sink, Subject};
use crate::report::{Diagnostic, Excerpt, Output, Severity, printable};

#[derive(Default)]
pub struct Human;

impl Sink for Human {
    fn subject(&mut self, out: &mut Output, subject: Subject<'_>) -> io::Result<()> {
        subject.diagnostics.iter().try_for_each(|diagnostic| Layout::of(diagnostic, out.is_coloured).write(out))
    }

    fn finish(self: Box<Self>, out: &mut Output, ending: Ending<'_>) -> io::Result<()> {
        writeln!(out, "{}", ending.summary)
    }
}

struct Layout<'a> {
    diagnostic: &'a Diagnostic<'a>,
    /// As wide as the largest line number.
    margin: String,
    level: Style,
    bold: Style,
    frame: Style,
}

impl<'a> Layout<'a> {
    fn of(diagnostic: &'a Diagnostic<'a>, is_coloured: bool) -> Self {
        let colour = match diagnostic.severity {
            Severity::Error => AnsiColor::BrightRed,
            Severity::Warning => AnsiColor::Yellow,
            Severity::Note => AnsiColor::BrightGreen,
        };
        let [level, bold, frame] = [colour.on_default(), Style::new(), AnsiColor::BrightBlue.on_default()]
            .map(|style| if is_coloured { style.bold() } else { Style::new() });
        let last_line = diagnostic.excerpt.as_ref().and_then(|excerpt| excerpt.lines.last());
        let margin = " ".repeat(last_line.map_or(1, |(number, _)| number.to_string().len()));
        Self { diagnostic, margin, level, bold, frame }
    }

    fn write(&self, out: &mut Output) -> io::Result<()> {
        let Self { diagnostic, margin, level, bold, frame } = self;
        let Diagnostic { label, rule, title, file, line, column, excerpt, .. } = diagnostic;
        let origin = excerpt.as_ref().and_then(|excerpt| excerpt.origin.clone());
        let place = origin.clone().unwrap_or_else(|| format!("{file}:{line}:{column}"));
        writeln!(out, "{level}{label}[{}]{level:#}{bold}: {}{bold:#}", printable(rule), printable(title))?;
        writeln!(out, "{margin}{frame}-->{frame:#} {}", printable(&place))?;
        writeln!(out, "{margin} {frame}|{frame:#}")?;

        let source = origin.map(|_| format!("from {file}:{line}"));
        let mend = diagnostic.mend.as_ref().map(|mend| format!("--fix can {}", mend.title()));
        let notes: Vec<&String> = source.iter().chain(&diagnostic.notes).chain(&mend).collect();
        match excerpt {
            Some(excerpt) => self.excerpt(out, excerpt)?,
            None => writeln!(out, "{margin} {frame}={frame:#} {}", printable(&diagnostic.message))?,
        }
        if excerpt.is_some() && !notes.is_empty() {
            writeln!(out, "{margin} {frame}|{frame:#}")?;
        }
        for (index, text) in notes.iter().flat_map(|note| note.lines().enumerate()) {
            writeln!(out, "{margin} {frame}{}{frame:#} {}", if index == 0 { '=' } else { ' ' }, printable(text))?;
        }
        writeln!(out)
    }

    fn excerpt(&self, out: &mut Output, Excerpt { lines, mark, .. }: &Excerpt) -> io::Result<()> {
        let Self { diagnostic, margin, level, frame, .. } = self;
        let shown = |text: &str| printable(&text.replace('\t', "    ")).into_owned();
        for (number, text) in lines {
            writeln!(out, "{frame}{number:>width$} |{frame:#} {}", shown(text), width = margin.len())?;
        }
        let last = lines.last().map_or("", |(_, text)| text);
        let [start, end] = [mark.start, mark.end].map(|end| shown(last.get(..end).unwrap_or(last)).width());
        let (space, carets) = (" ".repeat(start), "^".repeat(end.saturating_sub(start).max(1)));
        writeln!(out, "{margin} {frame}|{frame:#} {space}{level}{carets} {}{level:#}", printable(&diagnostic.message))
    }
}
