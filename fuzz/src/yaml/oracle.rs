//! Builds values and spans from the events of `libyaml-safer`, as plainly as can be.

use std::collections::HashMap;
use std::ops::Range;

use kratchet_syntax::read::{self, Form};
use kratchet_syntax::{Map, Value, View};
use libyaml_safer::{Event, EventData, MappingStyle, Parser, ScalarStyle, SequenceStyle};

/// The key, the value and the form of an entry.
pub type Written = (Option<Range<usize>>, Range<usize>, Form);

pub enum Answer {
    Read {
        value: Value,
        written: Vec<Written>,
        has_rest: bool,
    },
    Refused(String),
    /// kubectl's parser descends from an older libyaml, and here the two are known to part.
    KubectlDiffers,
}

pub fn read(text: &str) -> Answer {
    if has_other_dialect(text) {
        return Answer::KubectlDiffers;
    }
    let ended = if text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") };
    let mut parser = Parser::new();
    parser.set_input(ended.as_bytes());
    let mut builder = Builder { text, parser, anchors: HashMap::new(), written: Vec::new(), copied: 0 };
    match builder.document() {
        // Such a root is no object, so it makes no difference which part of the text is called the fault.
        Ok((value, true)) if !value.is_collection() => Answer::KubectlDiffers,
        Ok((value, has_rest)) => Answer::Read { value, written: builder.written, has_rest },
        Err(why) if why.contains("unexpected ':'") || why == TOO_LARGE => Answer::KubectlDiffers,
        Err(why) if why.contains("unknown escape") && text.contains("\\'") => Answer::KubectlDiffers,
        Err(why) => Answer::Refused(why),
    }
}

/// kubectl takes `,`, `[` and `]` into a tag, has other directives, and no byte order mark after the first.
fn has_other_dialect(text: &str) -> bool {
    let is_odd_tag = |word: &str| word.split_once('!').is_some_and(|(_, tag)| tag.contains([',', '[', ']', '%']));
    let has_directive = text.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']).any(|line| line.starts_with('%'));
    // The oracle also takes every first character from U+F000 on for a broken mark.
    let has_mark = text.contains('\u{feff}') || text.bytes().next() == Some(0xef);
    has_directive || has_mark || text.split([' ', '\t', '\n', '\r']).any(is_odd_tag)
}

const TOO_LARGE: &str = "the oracle has no room for this";

struct Builder<'a> {
    text: &'a str,
    parser: Parser<&'a [u8]>,
    anchors: HashMap<String, Option<Value>>,
    written: Vec<Written>,
    copied: usize,
}

impl Builder<'_> {
    fn next(&mut self) -> Result<Event, String> {
        self.parser.parse().map_err(|error| error.problem().to_owned())
    }

    fn document(&mut self) -> Result<(Value, bool), String> {
        self.next()?;
        if !matches!(self.next()?.data, EventData::DocumentStart { .. }) {
            return Ok((Value::null(), false));
        }
        let first = self.next()?;
        let value = self.node(first, None, 0)?;
        let end = self.next()?.end_mark.index as usize;
        let mut lines = self.text.get(end..).unwrap_or_default().split(['\n', '\r']).map(str::trim);
        Ok((value, lines.any(|line| !matches!(line, "" | "---" | "...") && !line.starts_with('#'))))
    }

    /// A block scalar comes with the blank lines after it.
    fn range(&self, event: &Event) -> Range<usize> {
        let [start, end] = [event.start_mark, event.end_mark].map(|mark| self.text.len().min(mark.index as usize));
        start..start + self.text[start..end].trim_ascii_end().len()
    }

    fn node(&mut self, event: Event, key: Option<Range<usize>>, depth: usize) -> Result<Value, String> {
        if depth >= read::MAX_DEPTH {
            return Err(TOO_LARGE.into());
        }
        let (range, index) = (self.range(&event), self.written.len());
        let is_flow = matches!(
            event.data,
            EventData::SequenceStart { style: SequenceStyle::Flow, .. }
                | EventData::MappingStart { style: MappingStyle::Flow, .. }
        );
        let has_bracket = is_flow && self.text[range.clone()].ends_with(['[', '{']);
        let (form, anchor) = match &event.data {
            EventData::Scalar { anchor, .. } => (Form::Scalar, anchor.clone()),
            EventData::SequenceStart { anchor, .. } => (Form::List, anchor.clone()),
            EventData::MappingStart { anchor, .. } => (Form::Map, anchor.clone()),
            _ => (Form::Alias, None),
        };
        self.written.push((key, range, form));
        self.anchors.extend(anchor.clone().map(|name| (name, None)));
        let (value, last) = match event.data {
            EventData::Scalar { value, tag, style, .. } => (scalar(&value, tag.as_deref(), style)?, None),
            EventData::Alias { anchor } => (self.alias(&anchor)?, None),
            EventData::SequenceStart { .. } => self.items(depth).map(|(items, last)| (items.into(), Some(last)))?,
            _ => self.entries(depth).map(|(map, last)| (map.into(), Some(last)))?,
        };
        if let Some(last) = last {
            let inner_end = self.written[index + 1..].iter().map(|(_, value, _)| value.end).max();
            self.written[index].1.end = inner_end.filter(|_| !has_bracket).unwrap_or(last.end_mark.index as usize);
        }
        if let Some(slot @ None) = anchor.and_then(|name| self.anchors.get_mut(&name)) {
            *slot = Some(value.clone());
        }
        Ok(value)
    }

    fn alias(&mut self, name: &str) -> Result<Value, String> {
        let value = self.anchors.get(name).cloned().flatten().ok_or("no such anchor")?;
        self.copied += value.rough_size();
        if self.copied > 1 << 20 { Err(TOO_LARGE.into()) } else { Ok(value) }
    }

    fn items(&mut self, depth: usize) -> Result<(Vec<Value>, Event), String> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                last @ Event { data: EventData::SequenceEnd, .. } => return Ok((items, last)),
                event => items.push(self.node(event, None, depth + 1)?),
            }
        }
    }

    fn entries(&mut self, depth: usize) -> Result<(Map, Event), String> {
        let mut map = Map::new();
        loop {
            let event = self.next()?;
            let merges = match &event.data {
                EventData::MappingEnd => return Ok((map, event)),
                EventData::Scalar { value, tag: Some(tag), .. } => value == "<<" && tag == "tag:yaml.org,2002:merge",
                EventData::Scalar { value, style, .. } => value == "<<" && *style == ScalarStyle::Plain,
                _ => false,
            };
            let key = self.node(event, None, depth + 1)?;
            let name = key_text(&key).ok_or("a key is no scalar")?;
            let (written, event) = (self.written.pop().map(|(_, range, _)| range), self.next()?);
            let value = self.node(event, written, depth + 1)?;
            if !merges {
                map.insert(&name, value);
                continue;
            }
            for source in value.as_list().unwrap_or(std::slice::from_ref(&value)).iter().rev() {
                let source = source.as_map().ok_or("only mappings merge")?;
                source.iter().for_each(|(name, value)| map.insert(name, value.clone()));
            }
        }
    }
}

/// What a scalar means is not the scanner's matter, and has tests of its own.
fn scalar(text: &str, tag: Option<&str>, style: ScalarStyle) -> Result<Value, String> {
    let name = tag.and_then(|tag| tag.strip_prefix("tag:yaml.org,2002:"));
    let value = match (tag, name) {
        (None, _) if style == ScalarStyle::Plain => read::unquoted(text),
        (_, Some(name @ ("null" | "bool" | "int" | "float" | "binary"))) => {
            let escaped: String = text.chars().map(|letter| format!("\\U{:08x}", u32::from(letter))).collect();
            read::parse(&format!("!!{name} \"{escaped}\"")).map_err(|error| error.message)?
        }
        _ => text.into(),
    };
    if value.as_float().is_some_and(|number| !number.is_finite()) { Err("not finite".into()) } else { Ok(value) }
}

fn key_text(key: &Value) -> Option<String> {
    match key.view() {
        View::Str(text) => Some(text.into()),
        View::Bool(_) | View::Int(_) => Some(key.to_string()),
        View::Float(number) => Some((number as f32).to_string()),
        View::Null | View::List(_) | View::Map(_) => None,
    }
}

/// The oracle looks 1,024 bytes ahead for the end of a key, and kubectl as many characters.
pub fn may_look_less_far(text: &str) -> bool {
    text.lines().any(|line| line.len() > 1024 && !line.is_ascii())
}
