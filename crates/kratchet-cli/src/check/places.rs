//! Where the findings of one object stand.

use std::cell::OnceCell;

use kratchet_core::{Finding, Secrecy};
use kratchet_syntax::Position;
use kratchet_syntax::read::Spans;
use kratchet_workspace::check::Judged;

use crate::report::Excerpt;

/// The spans are found at the first question, so an object without findings pays nothing.
pub struct Places<'j, 'a> {
    pub judged: &'j Judged<'a>,
    spans: OnceCell<Spans<'a>>,
}

impl<'j, 'a> Places<'j, 'a> {
    pub fn new(judged: &'j Judged<'a>) -> Self {
        Self { judged, spans: OnceCell::new() }
    }

    pub fn start(&self, finding: &Finding) -> (usize, usize) {
        self.spans().locate(self.position(finding))
    }

    /// `None` in text that was not understood.
    pub fn end(&self, finding: &Finding) -> Option<(usize, usize)> {
        self.spans().locate_end(self.position(finding)).filter(|_| self.judged.secrecy() != Secrecy::Secret)
    }

    pub fn excerpt(&self, finding: &Finding) -> Option<Excerpt> {
        let excerpt = Excerpt::of(self.spans(), self.position(finding), self.judged.secrecy())?;
        let (source, (line, column)) = (self.judged.source, self.start(finding));
        let origin = source.rendering().map(|it| format!("{} (output of {}):{line}:{column}", source.name, it.program));
        Some(Excerpt { origin, ..excerpt })
    }

    /// A finding that has no place in the document stands at the object.
    fn position(&self, finding: &Finding) -> Position {
        finding.position.or(self.judged.position)
    }

    fn spans(&self) -> &Spans<'a> {
        self.spans.get_or_init(|| self.judged.document.spans())
    }
}
