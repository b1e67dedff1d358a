//! A diagnostic as a snippet of the source.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Severity, printable};

pub fn render(diagnostic: &Diagnostic<'_>, is_coloured: bool) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let level = level.with_name(diagnostic.label);
    let (file, message) = (printable(diagnostic.file), printable(&diagnostic.message));
    let group = Group::with_title(level.primary_title(printable(&diagnostic.title)).id(&*diagnostic.rule));
    let group = match &diagnostic.excerpt {
        Some(excerpt) => {
            let mark = AnnotationKind::Primary.span(excerpt.mark.clone()).label(message);
            let snippet = Snippet::source(excerpt.text).line_start(excerpt.first_line).fold(false).annotation(mark);
            match &excerpt.origin {
                None => group.element(snippet.path(file)),
                Some(origin) => {
                    let place = format!("from {file}:{}", diagnostic.line);
                    group.element(snippet.path(printable(origin))).element(Level::NOTE.no_name().message(place))
                }
            }
        }
        None => group
            .element(Origin::path(file).line(diagnostic.line).char_column(diagnostic.column))
            .element(Level::NOTE.no_name().message(message)),
    };
    let lines = |note: &String| note.lines().map(printable).collect::<Vec<_>>().join("\n");
    let group = group.elements(diagnostic.notes.iter().map(|note| Level::NOTE.no_name().message(lines(note))));
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    // Wide enough that a long message never crowds out the source.
    renderer.term_width(1000).render(&[group]) + "\n\n"
}
