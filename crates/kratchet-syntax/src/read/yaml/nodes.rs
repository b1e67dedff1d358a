//! Makes values of what was read: the meaning of scalars, aliases and merge keys, and the spans of all of them.

use std::borrow::Cow;

use super::plain::Context;
use super::properties::Properties;
use super::{Result, Scanner, fault};
use crate::read::scalar::{self, Tag};
use crate::read::{Dropped, Form, MAX_DEPTH, SyntaxError};
use crate::value::{MapBuilder, Room};
use crate::{Data, Position, Text, Value};

/// How many bytes the anchors and aliases of one document may copy.
const MAX_EXPANSION: usize = 64 << 20;

/// In characters.
pub(super) const LONGEST_KEY: usize = 1024;

/// A scalar or an alias, before it is known whether it is a key.
pub(super) struct Scalar<'a> {
    pub text: Cow<'a, str>,
    pub style: Style,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Plain,
    /// A string, whatever it looks like.
    Quoted,
    Alias,
}

impl Scalar<'_> {
    pub fn empty(at: usize) -> Self {
        Self { text: Cow::Borrowed(""), style: Style::Plain, start: at, end: at }
    }
}

pub(super) struct Key {
    /// `None` for the merge key `<<`.
    pub name: Option<Text>,
    pub start: usize,
}

/// A mapping that is being read.
pub(super) struct Entries<'m> {
    pub builder: MapBuilder<'m>,
    has_merge: bool,
}

impl<'m> Entries<'m> {
    #[inline(always)]
    pub fn in_place_of(value: &'m mut Value, room: Room) -> Self {
        Self { builder: MapBuilder::in_place_of(value, room), has_merge: false }
    }

    pub fn add(&mut self, key: Key, value: Value) -> Result<()> {
        let Some(name) = key.name else { return self.merge(value) };
        *self.builder.add(&name) = Value::of(value.data, Position::at(key.start).of_key());
        Ok(())
    }

    /// Adds what `<<` merges. Later entries win, so of several sources the first goes in last.
    fn merge(&mut self, source: Value) -> Result<()> {
        self.has_merge = true;
        let position = source.position;
        let sources = if let Data::List(items) = source.data { items } else { vec![source] };
        for source in sources.into_iter().rev() {
            let Data::Map(map) = source.data else {
                return Err(fault::new("`<<` merges a mapping or a list of mappings", position));
            };
            map.into_entries().for_each(|(key, value)| *self.builder.add(&key) = value);
        }
        Ok(())
    }
}

impl<'a> Scanner<'a> {
    /// The scalar or alias that is next. After properties there may be nothing.
    pub(super) fn scalar(&mut self, properties: &Properties<'a>, context: Context) -> Result<Scalar<'a>> {
        let scalar = match (self.byte(), properties.written) {
            (b'"' | b'\'', _) => self.quoted()?,
            _ if self.is_at_plain(context) => return self.plain(context),
            (_, Some((_, end))) => return Ok(Scalar::empty(end)),
            (b'*', None) => self.alias()?,
            _ => return Err(self.unexpected()),
        };
        self.skip_in(context)?;
        Ok(scalar)
    }

    pub(super) fn alias(&mut self) -> Result<Scalar<'a>> {
        let start = self.at;
        let text = Cow::Borrowed(self.anchor_name()?);
        self.may_open_block = false;
        Ok(Scalar { text, style: Style::Alias, start, end: self.at })
    }

    /// Whether a colon here would make a key of what starts there: a key has one line, and a limited length.
    #[inline(always)]
    pub(super) fn could_be_key(&self, start: usize) -> bool {
        #[cold]
        fn is_short(text: &str) -> bool {
            text.chars().nth(LONGEST_KEY).is_none()
        }
        self.line_start <= start && (self.at - start <= LONGEST_KEY || is_short(&self.text[start..self.at]))
    }

    /// For an unquoted scalar of one line and without properties, where the scanner has no other duties.
    #[inline(always)]
    pub(super) fn fill_with_word(&self, out: &mut Value, start: usize, end: usize) -> Result<()> {
        let word = &self.text[start..end];
        if scalar::is_surely_text(word.as_bytes()) {
            out.fill_with_text(word);
            return Ok(());
        }
        fill_with_meaning(out, word, Position::in_document(start))
    }

    /// Whether a scalar at this depth needs neither a span nor a refusal.
    #[inline(always)]
    pub(super) fn has_no_duties(&self, depth: usize) -> bool {
        depth < self.first_depth_with_duties
    }

    pub(super) fn fill(
        &mut self,
        out: &mut Value,
        scalar: Scalar<'a>,
        properties: &Properties<'a>,
        depth: usize,
    ) -> Result<()> {
        let (start, style) = (properties.start_or(scalar.start), scalar.style);
        let position = within_depth(depth, start)?;
        out.position = position;
        if let Some(spans) = &mut self.spans {
            spans.add(if style == Style::Alias { Form::Alias } else { Form::Scalar }, start..scalar.end);
            out.fill(Data::Str(Text::default()));
            return Ok(());
        }
        match (style, properties.tag, scalar.text) {
            (Style::Alias, _, name) => out.fill(self.expand(&name, properties, position, depth)?),
            (_, Some(tag), text) => {
                let data = scalar::resolve_tagged(tag, &text).map_err(|why| fault::new(why, position))?;
                fill_with_finite(out, data)?;
            }
            (_, None, Cow::Owned(text)) => out.fill(Data::Str(text.into())),
            (Style::Plain, None, Cow::Borrowed(text)) => fill_with_meaning(out, text, position)?,
            (Style::Quoted, None, Cow::Borrowed(text)) => out.fill_with_text(text),
        }
        self.anchor(out, properties, depth)
    }

    pub(super) fn fill_with_nothing(&mut self, out: &mut Value, depth: usize) -> Result<()> {
        self.fill(out, Scalar::empty(self.at), &Properties::NONE, depth)
    }

    pub(super) fn key_of(&mut self, scalar: Scalar<'a>, properties: &Properties<'a>, depth: usize) -> Result<Key> {
        let start = properties.start_or(scalar.start);
        // yq writes the tag out: `!!merge <<: *defaults`.
        let may_merge = properties.tag.map_or(scalar.style == Style::Plain, |tag| tag == Tag::Merge);
        let merges = may_merge && scalar.text == "<<" && self.spans.is_none();
        let mut value = Value::null();
        self.fill(&mut value, scalar, properties, depth)?;
        if merges { Ok(Key { name: None, start }) } else { key_from(value) }
    }

    /// Starts a list or a mapping.
    #[inline(always)]
    pub(super) fn open(&mut self, form: Form, start: usize, depth: usize) -> Result<Position> {
        let position = within_depth(depth, start)?;
        if let Some(spans) = &mut self.spans {
            spans.open(form, start).ok_or_else(|| fault::new(fault::BAD_KEY, position))?;
        }
        Ok(position)
    }

    #[inline(always)]
    pub(super) fn close(&mut self, bracket_end: Option<usize>) {
        if let Some(spans) = &mut self.spans {
            spans.close(bracket_end);
        }
    }

    #[inline(always)]
    pub(super) fn finish(&mut self, Entries { builder, has_merge }: Entries<'_>) {
        // Overriding a merged key is what merging is for, so only a mapping without merges reports repeats.
        builder.finish(|key, last, _| {
            if !has_merge {
                self.dropped.push((Dropped::RepeatedKey(key.into()), last.position));
            }
        });
    }

    #[inline(always)]
    pub(super) fn anchor(&mut self, value: &Value, properties: &Properties<'a>, depth: usize) -> Result<()> {
        if let Some(name) = properties.anchor { self.remember(name, value, depth) } else { Ok(()) }
    }

    /// An anchor of the same name inside the value is the later one, and stays.
    #[cold]
    fn remember(&mut self, name: &'a str, value: &Value, depth: usize) -> Result<()> {
        if let Some(slot @ None) = self.anchors.get_mut(name).filter(|_| self.spans.is_none()) {
            charge(&mut self.expansion, value, depth, value.position)?;
            *slot = Some(value.clone());
        }
        Ok(())
    }

    fn expand(&mut self, name: &str, properties: &Properties<'a>, position: Position, depth: usize) -> Result<Data> {
        let value = match self.anchors.get(name) {
            _ if properties.written.is_some() => Err("an alias takes no anchor and no tag"),
            Some(Some(value)) => Ok(value),
            Some(None) => Err("this alias lies inside the value of its own anchor"),
            None => Err("this alias names no anchor earlier in the same document"),
        };
        let value = value.map_err(|why| fault::new(why, position))?;
        charge(&mut self.expansion, value, depth, position)?;
        Ok(value.data.clone())
    }
}

#[inline(never)]
fn fill_with_meaning(out: &mut Value, text: &str, position: Position) -> Result<()> {
    out.position = position;
    match scalar::resolve(text) {
        Some(data) => return fill_with_finite(out, data),
        None => out.fill_with_text(text),
    }
    Ok(())
}

#[inline(always)]
fn fill_with_finite(out: &mut Value, data: Data) -> Result<()> {
    if matches!(data, Data::Float(number) if !number.is_finite()) {
        return Err(fault::new("JSON has no infinity or NaN; quote the value", out.position));
    }
    out.fill(data);
    Ok(())
}

#[inline(always)]
fn within_depth(depth: usize, start: usize) -> Result<Position> {
    let position = Position::in_document(start);
    if depth > MAX_DEPTH { Err(SyntaxError::too_deep(position).into()) } else { Ok(position) }
}

pub(super) fn key_from(value: Value) -> Result<Key> {
    let name = scalar::key_text(value.data).ok_or_else(|| fault::new(fault::BAD_KEY, value.position))?;
    Ok(Key { name: Some(name), start: value.position.offset().unwrap_or(0) })
}

/// Counts a copy of the value against the limits before it is made.
fn charge(spent: &mut usize, value: &Value, depth: usize, position: Position) -> Result<()> {
    *spent += size_of::<(Text, Value)>() + value.str().len();
    if *spent > MAX_EXPANSION {
        let message = format_args!("anchors and aliases expand past the limit of {} MiB", MAX_EXPANSION >> 20);
        return Err(fault::new(message, position));
    }
    if depth > MAX_DEPTH {
        return Err(SyntaxError::too_deep(position).into());
    }
    value.items().iter().try_for_each(|item| charge(spent, item, depth + 1, position))?;
    value.entries().try_for_each(|(key, child)| {
        *spent += key.len();
        charge(spent, child, depth + 1, position)
    })
}
