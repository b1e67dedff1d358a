//! Gathers spans as a parser meets them.

use std::ops::Range;

use super::{Form, Span};
use crate::read::MAX_DEPTH;

#[derive(Default)]
pub(super) struct Gatherer {
    entries: Vec<Span>,
    /// The collections that have not ended, the outermost first.
    open: Vec<usize>,
    /// The key whose value comes next.
    key: Option<Range<usize>>,
    /// Where the last value or bracket ended.
    reached: usize,
}

impl Gatherer {
    /// Takes a key, a scalar or the start of a collection. `None` if no manifest can have it there.
    pub fn add(&mut self, form: Form, written: Range<usize>) -> Option<()> {
        let (index, parent) = (self.entries.len(), self.open.last().copied());
        let is_collection = matches!(form, Form::List | Form::Map);
        if self.key.is_none() && parent.is_some_and(|parent| self.entries[parent].form == Form::Map) {
            self.key = Some(written);
            return (!is_collection).then_some(());
        }
        (self.open.len() <= MAX_DEPTH).then_some(())?;
        if is_collection {
            self.open.push(index);
        }
        self.reached = written.end;
        self.entries.push(Span { key: self.key.take(), value: written, form, index, parent, after: index + 1 });
        Some(())
    }

    /// Ends a collection after its closing bracket, or else with its last value.
    pub fn close(&mut self, bracket_end: Option<usize>) {
        let Some(index) = self.open.pop() else { return };
        self.reached = bracket_end.unwrap_or(self.reached);
        self.entries[index].after = self.entries.len();
        self.entries[index].value.end = self.reached;
    }

    pub fn is_complete(&self) -> bool {
        self.open.is_empty() && !self.entries.is_empty()
    }

    pub fn finish(mut self) -> Vec<Span> {
        while !self.open.is_empty() {
            self.close(None);
        }
        self.entries
    }
}
