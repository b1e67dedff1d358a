//! Cuts a large `List` into its items without parsing them, so that they can be parsed in parallel and one at a time.

mod cutter;
mod scan;

use std::ops::Range;

pub use cutter::Cutter;
use scan::{Boundary, Scan};

use super::{Document, Syntax, place};
use crate::Value;

/// A document that holds a list of objects.
pub struct Listing<'a> {
    /// The list without its items.
    pub header: Value,
    pub items: Vec<Document<'a>>,
}

impl<'a> Document<'a> {
    /// `None` unless `items` is a top-level field laid out as tools write it. In YAML the cut goes by indentation,
    /// so an item that has an alias to another, or text that only looks like the next item, will not parse alone.
    pub fn cut_list(&self) -> Option<Listing<'a>> {
        let syntax = match self.syntax {
            Syntax::Json => Syntax::Json,
            Syntax::Yaml => Syntax::YamlItem,
            Syntax::YamlItem | Syntax::BadSeparator | Syntax::StrayMark => return None,
        };
        let bounds = item_bounds(self.text, syntax == Syntax::Json);
        let header = format!("{}{}", &self.text[..bounds.first()?.start], &self.text[bounds.last()?.end..]);
        let header = Document { text: &header, ..*self }.parse().ok()?.value;
        // Of two fields `items` the later counts.
        header.get("items").is_empty().then_some(())?;

        let (mut counted, mut reached) = (0, (self.first_line, self.first_column));
        let items = bounds.into_iter().map(|item| {
            reached = place::after(reached, self.text, counted..item.start);
            counted = item.start;
            Document { text: &self.text[item], first_line: reached.0, first_column: reached.1, start: 0, syntax }
        });
        Some(Listing { header, items: items.collect() })
    }
}

fn item_bounds(text: &str, is_json: bool) -> Vec<Range<usize>> {
    let (mut scan, mut bounds) = (Scan::of_whole(is_json), Vec::<Range<usize>>::new());
    while let Some(boundary) = scan.next(text.as_bytes()) {
        let (end, next) = match boundary {
            Boundary::Item { end, start } => (end, Some(start)),
            Boundary::EndOfItems(end) | Boundary::Document(end) => (end, None),
        };
        if let Some(last) = bounds.last_mut() {
            last.end = end;
        }
        let Some(start) = next else { break };
        bounds.push(start..text.len());
    }
    if is_json {
        for item in &mut bounds {
            item.start = item.end - text[item.clone()].trim_ascii_start().len();
            item.end = item.start + text[item.clone()].trim_ascii_end().len();
        }
        bounds.retain(|item| !item.is_empty());
    }
    bounds
}
