//! Cuts a large `List` into its items without parsing them, so that they can be parsed in parallel and one at a time.

use jiter::{Jiter, Peek};

use super::{Document, Syntax, count_lines};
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
        let (syntax, bounds) = match self.syntax {
            Syntax::Json => (Syntax::Json, json_items(self.text)?),
            Syntax::Yaml => (Syntax::YamlItem, yaml_items(self.text)?),
            Syntax::YamlItem | Syntax::BadSeparator => return None,
        };
        let header = format!("{}{}", &self.text[..bounds.first()?.0], &self.text[bounds.last()?.1..]);
        let header = Document { text: &header, ..*self }.parse().ok()?.value;
        let (mut counted, mut first_line, mut first_column) = (0, self.first_line, self.first_column);
        let items = bounds.into_iter().map(|(start, end)| {
            let passed = &self.text[counted..start];
            first_line += count_lines(passed);
            first_column = match passed.rsplit_once('\n') {
                Some((_, line)) => 1 + line.chars().count(),
                None => first_column + passed.chars().count(),
            };
            counted = start;
            Document { text: &self.text[start..end], first_line, first_column, start: 0, syntax }
        });
        Some(Listing { header, items: items.collect() })
    }
}

fn json_items(text: &str) -> Option<Vec<(usize, usize)>> {
    let mut jiter = Jiter::new(text.as_bytes());
    let mut is_items = jiter.next_object().ok()?? == "items";
    while !is_items {
        jiter.next_skip().ok()?;
        is_items = jiter.next_key().ok()?? == "items";
    }
    (jiter.peek().ok()? == Peek::Array).then_some(())?;
    let (mut bounds, mut next) = (Vec::new(), jiter.known_array().ok()?);
    while let Some(peek) = next {
        let start = jiter.current_index();
        jiter.known_skip(peek).ok()?;
        bounds.push((start, jiter.current_index()));
        next = jiter.array_step().ok()?;
    }
    Some(bounds)
}

fn yaml_items(text: &str) -> Option<Vec<(usize, usize)>> {
    let mut end = 0;
    let mut lines = text.split_inclusive('\n').map(|line| {
        end += line.len();
        (end - line.len(), line)
    });
    lines.find(|(_, line)| line.trim_end() == "items:")?;
    let (mut starts, mut item_indent, mut list_end) = (Vec::new(), None, text.len());
    for (start, line) in lines {
        let content = line.trim_start_matches(' ');
        let indent = line.len() - content.len();
        if item_indent.is_some_and(|its| indent > its) || content.starts_with(['#', '\n', '\r']) {
            continue;
        }
        if indent != *item_indent.get_or_insert(indent)
            || !matches!(content.as_bytes(), [b'-', b' ' | b'\n' | b'\r', ..])
        {
            list_end = start;
            break;
        }
        starts.push(start);
    }
    let ends = starts.iter().skip(1).copied().chain([list_end]);
    Some(starts.iter().copied().zip(ends).collect())
}
