//! Builds a value from libyaml's events: anchors, merge keys and YAML 1.1 scalars.

use std::borrow::Cow;
use std::ops::Range;

use libyaml_safer::{EventData, MappingStyle, Parser, ScalarStyle, SequenceStyle};
use rustc_hash::FxHashMap;

use super::dialect::{self, Respelled};
use super::{Dropped, MAX_DEPTH, Parsed, SyntaxError, guard, scalar};
use crate::{Data, Map, Position, Text, Value};

/// How many bytes the anchors and aliases of one document may copy.
const MAX_EXPANSION: usize = 64 << 20;

const INVALID: &str = "invalid YAML";

pub(super) fn parse(text: &str) -> Result<Parsed, SyntaxError> {
    let respelled = |error: SyntaxError| match error.message.starts_with(INVALID).then(|| Respelled::of(text)) {
        Some(Some(respelled)) => respelled.restore(guard::contained(&respelled.text, build)),
        _ => Err(error),
    };
    guard::contained(text, build).or_else(respelled).map_err(|error| {
        // A fault that shows only at the end of the input is reported on the last line that has text.
        let offset = text.floor_char_boundary(error.position.offset().unwrap_or(0).min(text.trim_end().len()));
        let hint = invisible_cause(text, offset).filter(|_| error.message.starts_with(INVALID)).unwrap_or_default();
        SyntaxError { position: Position::at(offset), message: error.message + hint }
    })
}

/// What an editor does not show. A no-break space joins its line to the next, where the fault then appears.
fn invisible_cause(text: &str, offset: usize) -> Option<&'static str> {
    let (before, after) = text.split_at(offset);
    let mut lines = before.rsplit('\n').take(2).chain(after.lines().next());
    if after.starts_with('\t') {
        Some("; indent with spaces, not with tabs")
    } else {
        lines.any(|line| line.contains('\u{a0}')).then_some("; a no-break space (U+00A0) nearby is no space to YAML")
    }
}

/// Whether anything but comments and separators is left.
fn has_content(rest: &str) -> bool {
    rest.split(['\n', '\r']).map(str::trim).any(|line| !matches!(line, "" | "---" | "...") && !line.starts_with('#'))
}

fn build(text: &str) -> Result<Parsed, SyntaxError> {
    // kubectl ends every line, the last one too, which decides how a final block scalar ends.
    let text = if text.ends_with('\n') { Cow::Borrowed(text) } else { Cow::Owned(format!("{text}\n")) };
    let mut parser = Parser::new();
    parser.set_input(text.as_bytes());
    let (anchors, dropped) = Default::default();
    let mut builder =
        Builder { text: &text, parser, anchors, dropped, objection: None, expansion: 0, is_in_brackets: false };
    builder.parser.parse()?;
    let mut value = None;
    if matches!(builder.parser.parse()?.data, EventData::DocumentStart { .. }) {
        value = builder.value(0)?;
        let end = builder.parser.parse()?.end_mark.index as usize;
        if let Some(rest) = text.get(end..).filter(|rest| has_content(rest)) {
            builder.dropped.push((Dropped::Rest, Position::at(text.len() - rest.trim_start().len())));
        }
    }
    Ok(Parsed { value: value.unwrap_or(Value::null()), dropped: builder.dropped, objection: builder.objection })
}

impl From<libyaml_safer::Error> for SyntaxError {
    #[cold]
    fn from(error: libyaml_safer::Error) -> Self {
        let position = Position::at(error.problem_mark().map_or(0, |mark| mark.index as usize));
        let context = error.context().map(|context| format!(" {context}")).unwrap_or_default();
        Self::new(format_args!("{INVALID}: {}{context}", error.problem()), position)
    }
}

struct Builder<'a> {
    text: &'a str,
    parser: Parser<&'a [u8]>,
    anchors: FxHashMap<String, Value>,
    dropped: Vec<(Dropped, Position)>,
    objection: Option<SyntaxError>,
    expansion: usize,
    is_in_brackets: bool,
}

impl Builder<'_> {
    /// The next value, or `None` at the end of a list or mapping. The merge key `<<` comes as an unset string.
    #[inline(always)]
    fn node(&mut self, depth: usize) -> Result<Option<Value>, SyntaxError> {
        // The event is large, so it is read where it lies and never moved.
        let mut parsed = self.parser.parse();
        let Ok(event) = &mut parsed else { return parsed.map(|_| None).map_err(SyntaxError::from) };
        let position = Position::at(event.start_mark.index as usize);
        if let EventData::Scalar { style, .. } = event.data
            && (self.is_in_brackets || style == ScalarStyle::DoubleQuoted)
        {
            self.object_to(event.start_mark.index as usize..event.end_mark.index as usize, style);
        }
        let (data, anchor) = match &mut event.data {
            EventData::SequenceEnd | EventData::MappingEnd => return Ok(None),
            _ if depth > MAX_DEPTH => return Err(SyntaxError::too_deep(position)),
            EventData::Scalar { value, tag, style, .. } if value == "<<" && means_merge(tag.as_deref(), *style) => {
                let mut merge_key = Value::of(Data::Str("<<".into()), position);
                merge_key.unset();
                return Ok(Some(merge_key));
            }
            EventData::Scalar { value, tag: None, style, anchor, .. } => {
                let resolved = (*style == ScalarStyle::Plain).then(|| scalar::resolve(value)).flatten();
                (resolved.unwrap_or_else(|| Data::Str(std::mem::take(value).into())), anchor)
            }
            EventData::Scalar { value, tag: Some(tag), anchor, .. } => {
                (scalar::resolve_tagged(tag, value).map_err(|why| SyntaxError::new(why, position))?, anchor)
            }
            EventData::SequenceStart { anchor, style, .. } => {
                (Data::List(self.inside(*style == SequenceStyle::Flow, |it| it.items(depth))?), anchor)
            }
            EventData::MappingStart { anchor, style, .. } => {
                (Data::Map(self.inside(*style == MappingStyle::Flow, |it| it.entries(depth))?), anchor)
            }
            EventData::Alias { anchor } => return self.expand(anchor, position, depth).map(Some),
            _ => return Err(SyntaxError::new("invalid YAML: a value is missing", position)),
        };
        if matches!(data, Data::Float(number) if !number.is_finite()) {
            return Err(SyntaxError::new("JSON has no infinity or NaN; quote the value", position));
        }
        let value = Value::of(data, position);
        if let Some(anchor) = anchor.take() {
            charge(&mut self.expansion, &value, depth, position)?;
            self.anchors.insert(anchor, value.clone());
        }
        Ok(Some(value))
    }

    #[inline(always)]
    fn value(&mut self, depth: usize) -> Result<Option<Value>, SyntaxError> {
        Ok(self.node(depth)?.map(|node| Value::of(node.data, node.position)))
    }

    #[inline(always)]
    fn inside<T>(&mut self, has_brackets: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let outside = std::mem::replace(&mut self.is_in_brackets, has_brackets);
        let content = read(self);
        self.is_in_brackets = outside;
        content
    }

    fn object_to(&mut self, span: Range<usize>, style: ScalarStyle) {
        let written = self.text.get(span.clone()).unwrap_or_default();
        if let Some((offset, message)) = dialect::objection(written, style, self.is_in_brackets) {
            self.objection.get_or_insert_with(|| SyntaxError::new(message, Position::at(span.start + offset)));
        }
    }

    fn expand(&mut self, anchor: &str, position: Position, depth: usize) -> Result<Value, SyntaxError> {
        let unknown = || SyntaxError::new("this alias names no anchor earlier in the same document", position);
        let value = self.anchors.get(anchor).ok_or_else(unknown)?;
        charge(&mut self.expansion, value, depth, position)?;
        Ok(Value::of(value.data.clone(), position))
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Value>, SyntaxError> {
        let mut items = Vec::new();
        while let Some(item) = self.value(depth + 1)? {
            items.push(item);
        }
        Ok(items)
    }

    fn entries(&mut self, depth: usize) -> Result<Map, SyntaxError> {
        let mut entries = Vec::new();
        // Overriding a merged key is what merging is for, so only a mapping without merges reports repeats.
        let mut has_merge = false;
        while let Some(key) = self.node(depth + 1)? {
            let value = self.node(depth + 1)?.unwrap_or(Value::null());
            if key.is_set() {
                let name = scalar::key_text(key.data).ok_or_else(|| SyntaxError::new(BAD_KEY, key.position))?;
                entries.push((name, Value::of(value.data, key.position.of_key())));
            } else {
                has_merge = true;
                merge(&mut entries, value)?;
            }
        }
        Ok(Map::from_entries(entries, |key, last, _| {
            if !has_merge {
                self.dropped.push((Dropped::RepeatedKey(key.into()), last.position));
            }
        }))
    }
}

/// yq writes the tag out: `!!merge <<: *defaults`.
fn means_merge(tag: Option<&str>, style: ScalarStyle) -> bool {
    tag.map_or(style == ScalarStyle::Plain, |tag| tag == "tag:yaml.org,2002:merge")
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
