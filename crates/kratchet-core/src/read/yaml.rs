//! Builds a value from libyaml's events: anchors, merge keys and YAML 1.1 scalars.

use std::borrow::Cow;

use libyaml_safer::{Event, EventData, Parser, ScalarStyle};
use rustc_hash::FxHashMap;

use super::{MAX_DEPTH, Parsed, SyntaxError, scalar};
use crate::{Data, Map, Position, Text, Value};

/// How many bytes the anchors and aliases of one document may copy.
const MAX_EXPANSION: usize = 64 << 20;

pub(super) fn parse(text: &str) -> Result<Parsed, SyntaxError> {
    // A fault that shows only at the end of the input is reported on the last line that has text.
    build(text)
        .map_err(|error| SyntaxError { position: error.position.min(Position::at(text.trim_end().len())), ..error })
}

fn build(text: &str) -> Result<Parsed, SyntaxError> {
    // kubectl ends every line, the last one too, which decides how a final block scalar ends.
    let text = if text.ends_with('\n') { Cow::Borrowed(text) } else { Cow::Owned(format!("{text}\n")) };
    let mut parser = Parser::new();
    parser.set_input(text.as_bytes());
    let mut builder = Builder { parser, anchors: FxHashMap::default(), repeated_keys: Vec::new(), expansion: 0 };
    builder.next()?;
    let value = match builder.next()?.data {
        EventData::DocumentStart { .. } => {
            let first = builder.next()?;
            let value = builder.value(first, 0)?;
            builder.next()?;
            value
        }
        _ => Value::null(),
    };
    Ok(Parsed { value, repeated_keys: builder.repeated_keys })
}

struct Builder<'a> {
    parser: Parser<&'a [u8]>,
    anchors: FxHashMap<String, Value>,
    repeated_keys: Vec<(Text, Position)>,
    expansion: usize,
}

impl Builder<'_> {
    #[inline]
    fn next(&mut self) -> Result<Event, SyntaxError> {
        self.parser.parse().map_err(|error| {
            let position = Position::at(error.problem_mark().map_or(0, |mark| mark.index as usize));
            let context = error.context().map(|context| format!(" {context}")).unwrap_or_default();
            SyntaxError::new(format_args!("invalid YAML: {}{context}", error.problem()), position)
        })
    }

    fn value(&mut self, event: Event, depth: usize) -> Result<Value, SyntaxError> {
        let position = Position::at(event.start_mark.index as usize);
        let (data, anchor) = match event.data {
            _ if depth > MAX_DEPTH => return Err(SyntaxError::too_deep(position)),
            EventData::Scalar { anchor, tag, value, style, .. } => {
                let data = match (tag, style) {
                    (Some(tag), _) => {
                        scalar::resolve_tagged(&tag, &value).map_err(|why| SyntaxError::new(why, position))?
                    }
                    (None, ScalarStyle::Plain) => scalar::resolve(&value).unwrap_or_else(|| Data::Str(value.into())),
                    (None, _) => Data::Str(value.into()),
                };
                if matches!(data, Data::Float(number) if !number.is_finite()) {
                    return Err(SyntaxError::new("JSON has no infinity or NaN; quote the value", position));
                }
                (data, anchor)
            }
            EventData::SequenceStart { anchor, .. } => (Data::List(self.items(depth)?), anchor),
            EventData::MappingStart { anchor, .. } => (Data::Map(self.entries(depth)?), anchor),
            EventData::Alias { anchor } => (self.expand(&anchor, position, depth)?, None),
            _ => return Err(SyntaxError::new("invalid YAML: a value is missing", position)),
        };
        let value = Value::new(data, position);
        if let Some(anchor) = anchor {
            charge(&mut self.expansion, &value, depth, position)?;
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    fn expand(&mut self, anchor: &str, position: Position, depth: usize) -> Result<Data, SyntaxError> {
        let unknown = || SyntaxError::new("this alias names no anchor earlier in the same document", position);
        let value = self.anchors.get(anchor).ok_or_else(unknown)?;
        charge(&mut self.expansion, value, depth, position)?;
        Ok(value.data.clone())
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Value>, SyntaxError> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event { data: EventData::SequenceEnd, .. } => return Ok(items),
                event => items.push(self.value(event, depth + 1)?),
            }
        }
    }

    fn entries(&mut self, depth: usize) -> Result<Map, SyntaxError> {
        let mut entries = Vec::new();
        // Overriding a merged key is what merging is for, so only a mapping without merges reports repeats.
        let mut has_merge = false;
        loop {
            let event = self.next()?;
            let is_merge = match &event.data {
                EventData::MappingEnd => break,
                EventData::Scalar { value, style: ScalarStyle::Plain, tag: None, .. } => value == "<<",
                _ => false,
            };
            let Value { data: key, position, .. } = self.value(event, depth + 1)?;
            let event = self.next()?;
            let value = self.value(event, depth + 1)?;
            if is_merge {
                has_merge = true;
                merge(&mut entries, value)?;
            } else {
                let key = scalar::key_text(key).ok_or_else(|| SyntaxError::new(BAD_KEY, position))?;
                entries.push((key, Value::new(value.data, position)));
            }
        }
        Ok(Map::from_entries(entries, |key, last, _| {
            if !has_merge {
                self.repeated_keys.push((key.into(), last.position));
            }
        }))
    }
}

const BAD_KEY: &str = "a key must be a string, a number or a boolean; is this a template that was not rendered?";

/// Appends what `<<` merges. Later entries win, so of several sources the first goes in last.
fn merge(entries: &mut Vec<(Text, Value)>, source: Value) -> Result<(), SyntaxError> {
    let position = source.position;
    let sources = if let Data::List(items) = source.data { items } else { vec![source] };
    for source in sources.into_iter().rev() {
        let Data::Map(map) = source.data else {
            return Err(SyntaxError::new("`<<` merges a mapping or a list of mappings", position));
        };
        entries.extend(map.into_entries());
    }
    Ok(())
}

/// Counts a copy of the value against the limits before it is made.
fn charge(spent: &mut usize, value: &Value, depth: usize, position: Position) -> Result<(), SyntaxError> {
    *spent += size_of::<(Text, Value)>() + value.str().len();
    if *spent > MAX_EXPANSION {
        let message = format_args!("anchors and aliases expand past the limit of {} MiB", MAX_EXPANSION >> 20);
        return Err(SyntaxError::new(message, position));
    }
    if depth > MAX_DEPTH {
        return Err(SyntaxError::too_deep(position));
    }
    value.items().iter().try_for_each(|item| charge(spent, item, depth + 1, position))?;
    value.entries().try_for_each(|(key, child)| {
        *spent += key.len();
        charge(spent, child, depth + 1, position)
    })
}
