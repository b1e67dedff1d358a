//! Bounds the work on one object, which can grow with the product of its size and its schema's.

use std::cell::Cell;

use kratchet_core::Cursor;

kratchet_core::rules! {
    /// A custom resource can only be judged if its schema's keywords, and its rules, each take at most five million
    /// steps.
    TOO_MUCH = "schema-too-much-work";
}

const MOST_STEPS: usize = 5_000_000;

/// A step is about the check of one value.
#[derive(Default)]
pub(crate) struct Effort(Cell<usize>);

impl Effort {
    /// What it takes to word and keep a finding.
    pub const FINDING: usize = 50;

    /// Tells whether there was room for it.
    #[inline]
    pub fn spend(&self, steps: usize) -> bool {
        self.0.set(self.0.get() + steps);
        self.0.get() <= MOST_STEPS
    }

    pub fn doubt_if_spent(&self, top: Cursor<'_>) {
        if !self.spend(0) {
            let message = format_args!("cannot be checked against its schema within the limit of {MOST_STEPS} steps");
            top.rule(&TOO_MUCH, |top| top.doubt(message));
        }
    }
}
