//! Gathers spans as a parser meets them.

use std::ops::Range;

use super::{Form, Span};
use crate::read::MAX_DEPTH;

pub(in crate::read) struct Gatherer {
    entries: Vec<Span>,
    /// The collections that have not ended, the outermost first.
    open: Vec<usize>,
    /// The key whose value comes next.
    key: Option<Range<usize>>,
    /// Where the last value or bracket ended.
    reached: usize,
    /// The end of the text. The parser may have added a line feed to it.
    end: usize,
}

impl Gatherer {
    pub fn within(end: usize) -> Self {
        Self { entries: Vec::with_capacity(end / 32), open: Vec::new(), key: None, reached: 0, end }
    }

    fn expects_key(&self) -> bool {
        self.key.is_none() && self.open.last().is_some_and(|parent| self.entries[*parent].form == Form::Map)
    }

    /// Takes a key, a scalar or an alias.
    pub fn add(&mut self, form: Form, written: Range<usize>) {
        let written = written.start.min(self.end)..written.end.min(self.end);
        if self.expects_key() {
            self.key = Some(written);
            return;
        }
        let (index, parent) = (self.entries.len(), self.open.last().copied());
        self.reached = written.end;
        self.entries.push(Span { key: self.key.take(), value: written, form, index, parent, after: index + 1 });
    }

    /// Takes the start of a collection. `None` if no manifest can have it there.
    pub fn open(&mut self, form: Form, start: usize) -> Option<()> {
        (!self.expects_key() && self.open.len() <= MAX_DEPTH).then_some(())?;
        self.add(form, start..start + 1);
        self.open.push(self.entries.len() - 1);
        Some(())
    }

    /// Ends a collection after its closing bracket, or else with its last value.
    pub fn close(&mut self, bracket_end: Option<usize>) {
        let Some(index) = self.open.pop() else { return };
        self.reached = bracket_end.unwrap_or(self.reached);
        self.entries[index].after = self.entries.len();
        self.entries[index].value.end = self.reached;
    }

    pub fn finish(mut self) -> Vec<Span> {
        while !self.open.is_empty() {
            self.close(None);
        }
        self.entries
    }
}
