//! Where the findings of one object stand.

use std::cell::OnceCell;

use kratchet_core::{Finding, Secrecy};
use kratchet_syntax::Position;
use kratchet_syntax::read::Spans;
use kratchet_workspace::check::Judged;

use crate::report::Excerpt;

/// The fields that a document's head has. [`Secrecy`] reads a `kind` and a `name` beside a key, so those must be in it.
const HEAD: [&str; 4] = ["apiVersion", "kind", "metadata", "name"];

/// The spans are found at the first question, so an object without findings pays nothing.
pub struct Places<'j, 'a> {
    pub judged: &'j Judged<'a>,
    /// Most findings of a large object, such as a CRD, stand in its first lines.
    head: OnceCell<Option<Spans<'a>>>,
    whole: OnceCell<Spans<'a>>,
}

impl<'j, 'a> Places<'j, 'a> {
    pub fn new(judged: &'j Judged<'a>) -> Self {
        Self { judged, head: OnceCell::new(), whole: OnceCell::new() }
    }

    pub fn start(&self, finding: &Finding) -> (usize, usize) {
        self.spans_of(finding).locate(self.position(finding))
    }

    /// `None` in text that was not understood.
    pub fn end(&self, finding: &Finding) -> Option<(usize, usize)> {
        let (position, spans) = (self.position(finding), self.spans_of(finding));
        let is_root = spans.of(position).is_some_and(|span| spans.ancestors(&span).next().is_none());
        let spans = if is_root { self.whole() } else { spans };
        spans.locate_end(position).filter(|_| self.judged.secrecy() != Secrecy::Secret)
    }

    pub fn excerpt(&self, finding: &Finding) -> Option<Excerpt> {
        let excerpt = Excerpt::of(self.spans_of(finding), self.position(finding), self.judged.secrecy())?;
        let (source, (line, column)) = (self.judged.source, self.start(finding));
        let origin = source.rendering().map(|it| format!("{} (output of {}):{line}:{column}", source.name, it.program));
        Some(Excerpt { origin, ..excerpt })
    }

    /// A finding that has no place in the document stands at the object.
    fn position(&self, finding: &Finding) -> Position {
        finding.position.or(self.judged.position)
    }

    fn spans_of(&self, finding: &Finding) -> &Spans<'a> {
        let find_head = || self.judged.document.up_to_last_of(&HEAD).filter(|it| it.parse().is_ok());
        let head = self.head.get_or_init(|| find_head().map(|head| head.spans())).as_ref();
        head.filter(|head| head.of(self.position(finding)).is_some()).unwrap_or_else(|| self.whole())
    }

    fn whole(&self) -> &Spans<'a> {
        self.whole.get_or_init(|| self.judged.document.spans())
    }
}
