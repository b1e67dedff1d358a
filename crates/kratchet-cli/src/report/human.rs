//! A diagnostic as a snippet of the source.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Severity, printable};

pub fn render(diagnostic: &Diagnostic<'_>, is_coloured: bool) -> String {
    let level = match diagnostic.severity {
        Severity::Denied => Level::ERROR.with_name("denied"),
        Severity::Unknown => Level::WARNING.with_name("unknown"),
        Severity::Warning => Level::WARNING,
        Severity::Forgiven => Level::NOTE.with_name("forgiven"),
    };
    let (file, message) = (printable(diagnostic.file), printable(&diagnostic.message));
    let group = Group::with_title(level.primary_title(printable(&diagnostic.title)).id(diagnostic.rule));
    let group = match &diagnostic.excerpt {
        Some(excerpt) => {
            let mark = AnnotationKind::Primary.span(excerpt.mark.clone()).label(message);
            group.element(
                Snippet::source(excerpt.text).line_start(excerpt.first_line).path(file).fold(false).annotation(mark),
            )
        }
        None => group
            .element(Origin::path(file).line(diagnostic.line).char_column(diagnostic.column))
            .element(Level::NOTE.no_name().message(message)),
    };
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    // Wide enough that a long message never crowds out the source.
    renderer.term_width(1000).render(&[group]) + "\n\n"
}
