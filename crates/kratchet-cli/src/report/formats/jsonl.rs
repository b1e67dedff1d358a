//! JSON lines. Each command chooses their keys, and writes them with `Report::line`.

use std::io;

use super::{Ending, Sink, Subject};
use crate::report::Output;

#[derive(Default)]
pub struct Jsonl;

impl Sink for Jsonl {
    fn subject(&mut self, _: &mut Output, _: Subject<'_>) -> io::Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Output, ending: Ending<'_>) -> io::Result<()> {
        out.aside(ending.summary)
    }
}
