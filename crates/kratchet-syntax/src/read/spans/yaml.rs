use std::panic::{self, AssertUnwindSafe};

use libyaml_safer::{EventData, Parser};

use super::gatherer::Gatherer;
use super::{Form, Span};
use crate::read::dialect::Respelled;

pub(super) fn entries(text: &str) -> Vec<Span> {
    let mut gatherer = gather(text, text, |offset| offset);
    if !gatherer.is_complete()
        && let Some(respelled) = Respelled::of(text)
    {
        gatherer = gather(text, &respelled.text, |offset| respelled.offset(offset));
    }
    gatherer.finish()
}

/// Reads `spelled` to its first fault; `in_original` turns its offsets into those of `original`.
fn gather(original: &str, spelled: &str, in_original: impl Fn(usize) -> usize) -> Gatherer {
    let mut gatherer = Gatherer::default();
    let read = || {
        let (mut parser, mut has_bracket) = (Parser::new(), Vec::new());
        parser.set_input(spelled.as_bytes());
        while !gatherer.is_complete() {
            let event = parser.parse().ok()?;
            let [start, end] = [event.start_mark, event.end_mark].map(|mark| in_original(mark.index as usize));
            // A block scalar comes with the blank lines after it.
            let written = start..start + original.get(start..end)?.trim_ascii_end().len();
            if matches!(event.data, EventData::SequenceStart { .. } | EventData::MappingStart { .. }) {
                has_bracket.push(original[written.clone()].ends_with(['[', '{']));
            }
            match event.data {
                EventData::Scalar { .. } => gatherer.add(Form::Scalar, written)?,
                EventData::Alias { .. } => gatherer.add(Form::Alias, written)?,
                EventData::SequenceStart { .. } => gatherer.add(Form::List, written)?,
                EventData::MappingStart { .. } => gatherer.add(Form::Map, written)?,
                EventData::SequenceEnd | EventData::MappingEnd => gatherer.close(has_bracket.pop()?.then_some(end)),
                EventData::StreamStart { .. } | EventData::DocumentStart { .. } => {}
                EventData::DocumentEnd { .. } | EventData::StreamEnd => break,
            }
        }
        Some(())
    };
    // A panic of the parser is one more fault; see `guard`.
    let _ = panic::catch_unwind(AssertUnwindSafe(read));
    gatherer
}
