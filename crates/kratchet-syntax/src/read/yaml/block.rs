//! Lists and mappings that their indentation holds together.
//!
//! The layout that nearly every line has is tried first, and leaves the scanner as it was if it does not fit.

use std::borrow::Cow;

use super::nodes::{Entries, Key, Scalar, Style, key_from};
use super::plain::{Context, starts_word};
use super::properties::Properties;
use super::{Indent, OUTSIDE, Result, Scanner, fault};
use crate::read::{Form, scalar};
use crate::{Position, Value};

/// Room for most mappings of a manifest, with their defaults.
const CAPACITY: usize = 6;

/// The block that a node lies in.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    pub indent: Indent,
    /// The dashes of a mapping's value may stand in the column of its keys.
    pub is_mapping: bool,
}

/// How an entry starts. A key has been read up to its colon.
enum Opening<'a> {
    /// A key without quotes, properties, or another meaning than its text.
    Word(&'a str),
    Key(Box<(Scalar<'a>, Properties<'a>)>),
    Unread,
}

impl<'a> Scanner<'a> {
    /// The node that follows an indicator or the start of the document.
    #[inline(never)]
    pub(super) fn block_node(&mut self, out: &mut Value, parent: Parent, depth: usize) -> Result<()> {
        let after_indicator = self.at;
        self.skip_to_token();
        let (start, column) = (self.at, (self.at - self.line_start).cast_signed());
        if self.may_open_block && column >= parent.indent {
            if column > parent.indent && starts_word(self.byte()) && !self.is_at_marker() {
                let text = self.plain_line(Context::block(OUTSIDE));
                if self.is_word_key(text, start) {
                    return self.block_mapping(out, Opening::Word(text), start, &Properties::NONE, depth);
                }
                if self.ends_word(parent, depth) {
                    return self.fill_with_word(out, text, start);
                }
                (self.at, self.may_open_block) = (start, true);
            } else if parent.is_mapping && self.is_at_indicator(b'-') {
                return self.block_list(out, parent, &Properties::NONE, depth);
            }
        }
        self.any_block_node(out, after_indicator, parent, depth)
    }

    #[inline(never)]
    fn any_block_node(&mut self, out: &mut Value, after_indicator: usize, parent: Parent, depth: usize) -> Result<()> {
        let context = Context::block(parent.indent);
        // Those of earlier lines. They belong to the node even if it turns out to be a mapping.
        let mut outer = Properties::NONE;
        loop {
            let (start, column, may_open) = (self.at, self.column(), self.may_open_block);
            let may_hold_items = column > parent.indent || column == parent.indent && parent.is_mapping;
            match self.byte() {
                b'-' if may_open && may_hold_items && self.is_at_indicator(b'-') => {
                    return self.block_list(out, parent, &outer, depth);
                }
                b'|' | b'>' if column >= parent.indent => {
                    let scalar = self.block_scalar(parent.indent)?;
                    return self.fill(out, scalar, &outer, depth);
                }
                _ if column <= parent.indent => {
                    let end = outer.written.map_or(after_indicator, |(_, end)| end);
                    return self.fill(out, Scalar::empty(end), &outer, depth);
                }
                b'?' if may_open && self.is_at_indicator(b'?') => {
                    return self.block_mapping(out, Opening::Unread, start, &outer, depth);
                }
                b'"' | b'\'' if !may_open => {
                    let scalar = self.quoted()?;
                    self.skip_to_token();
                    return self.fill(out, scalar, &outer, depth);
                }
                _ => {}
            }

            self.key_place = may_open.then_some(start);
            let own = self.properties(context)?;
            if own.written.is_some() && (self.may_open_block || matches!(self.byte(), b'|' | b'>')) {
                outer = outer.and(own)?;
                continue;
            }
            if matches!(self.byte(), b'[' | b'{') {
                return self.brackets_in_block(out, parent.indent, &outer.and(own)?, depth);
            }
            let scalar = self.scalar(&own, context)?;
            if may_open && self.is_at_indicator(b':') && self.could_be_key(start) {
                return self.block_mapping(out, Opening::Key(Box::new((scalar, own))), start, &outer, depth);
            }
            return self.fill(out, scalar, &outer.and(own)?, depth);
        }
    }

    fn block_list(&mut self, out: &mut Value, parent: Parent, properties: &Properties<'a>, depth: usize) -> Result<()> {
        let indent = self.column();
        out.position = self.open(Form::List, properties.start_or(self.at), depth)?;
        loop {
            self.at += 1;
            self.block_node(out.next_item(), Parent { indent, is_mapping: false }, depth + 1)?;
            let column = self.column();
            if column == indent && self.may_open_block && self.is_at_indicator(b'-') {
                continue;
            }
            if column < indent || column == parent.indent {
                break;
            }
            return Err(self.misplaced(indent, fault::NO_DASH));
        }
        self.close(None);
        self.anchor(out, properties, depth)
    }

    /// Its first entry is at `start`, on this line.
    fn block_mapping(
        &mut self,
        out: &mut Value,
        mut opening: Opening<'a>,
        mut start: usize,
        properties: &Properties<'a>,
        depth: usize,
    ) -> Result<()> {
        let indent = (start - self.line_start).cast_signed();
        out.position = self.open(Form::Map, properties.start_or(start), depth)?;
        let (parent, mut entries) = (Parent { indent, is_mapping: true }, Entries::in_place_of(out, CAPACITY));
        loop {
            match opening {
                Opening::Word(key) if self.has_no_duties(depth + 1) => {
                    let value = entries.builder.add(key);
                    self.entry_value(value, parent, depth + 1)?;
                    value.position = Position::at(start).of_key();
                }
                _ => self.any_entry(&mut entries, opening, start, parent, depth + 1)?,
            }
            match self.column() {
                column if column < indent => break,
                column if column == indent && self.may_open_block => (start, opening) = (self.at, self.word_key()),
                _ => return Err(self.misplaced(indent, fault::NO_KEY)),
            }
        }
        self.finish(entries);
        self.close(None);
        self.anchor(out, properties, depth)
    }

    #[inline(always)]
    fn word_key(&mut self) -> Opening<'a> {
        let start = self.at;
        if starts_word(self.byte()) {
            let key = self.plain_line(Context::block(OUTSIDE));
            if self.is_word_key(key, start) {
                return Opening::Word(key);
            }
            (self.at, self.may_open_block) = (start, true);
        }
        Opening::Unread
    }

    #[inline(always)]
    fn is_word_key(&self, text: &str, start: usize) -> bool {
        self.byte() == b':' && self.could_be_key(start) && scalar::is_surely_text(text)
    }

    /// Whether the line that was just read is a whole scalar. If so, the scanner goes on to the next token.
    #[inline(always)]
    fn ends_word(&mut self, parent: Parent, depth: usize) -> bool {
        self.byte() == b'\n' && self.has_no_duties(depth) && self.ends_plain_quickly(Context::block(parent.indent))
    }

    /// The value after the colon that is next.
    #[inline(always)]
    fn entry_value(&mut self, out: &mut Value, parent: Parent, depth: usize) -> Result<()> {
        let (after_colon, start) = (self.at + 1, self.at + 2);
        let first = self.byte_at(start);
        if self.byte_at(after_colon) == b' ' && first.is_ascii() && starts_word(first) {
            self.at = start;
            let text = self.plain_line(Context::block(OUTSIDE));
            if self.ends_word(parent, depth) {
                return self.fill_with_word(out, text, start);
            }
        }
        (self.at, self.may_open_block) = (after_colon, false);
        self.block_node(out, parent, depth)
    }

    #[inline(never)]
    fn any_entry(
        &mut self,
        entries: &mut Entries<'_>,
        opening: Opening<'a>,
        start: usize,
        parent: Parent,
        depth: usize,
    ) -> Result<()> {
        let (scalar, properties) = match opening {
            Opening::Word(key) => {
                let end = start + key.len();
                (Scalar { text: Cow::Borrowed(key), style: Style::Plain, start, end }, Properties::NONE)
            }
            Opening::Key(key) => *key,
            Opening::Unread if self.is_at_indicator(b'?') => return self.explicit_entry(entries, parent, depth),
            Opening::Unread => self.later_key(parent.indent)?,
        };
        let (key, mut value) = (self.key_of(scalar, &properties, depth)?, Value::null());
        self.entry_value(&mut value, parent, depth)?;
        entries.add(key, value)
    }

    /// What stands where only a key can.
    fn later_key(&mut self, indent: Indent) -> Result<(Scalar<'a>, Properties<'a>)> {
        let (start, context) = (self.at, Context::block(indent));
        let properties = self.properties(context)?;
        if self.is_at_indicator(b'-') {
            return Err(fault::invalid(fault::DASH_AMONG_KEYS, start));
        }
        if self.line_start <= start && !matches!(self.byte(), b'[' | b'{') {
            let scalar = self.scalar(&properties, context)?;
            if self.is_at_indicator(b':') && self.could_be_key(start) {
                return Ok((scalar, properties));
            }
        }
        Err(fault::invalid(fault::NO_KEY, start))
    }

    /// `? key`, and perhaps `: value` on a later line.
    fn explicit_entry(&mut self, entries: &mut Entries<'_>, parent: Parent, depth: usize) -> Result<()> {
        let (after_indicator, mut node, mut value) = (self.at + 1, Value::null(), Value::null());
        self.at = after_indicator;
        self.block_node(&mut node, parent, depth)?;
        let is_unquoted = || self.text[node.position.offset().unwrap_or(0)..].starts_with('<');
        let merges = node.str() == "<<" && is_unquoted();
        let key = if merges { Key { name: None, start: after_indicator } } else { key_from(node)? };
        if self.column() == parent.indent && self.may_open_block && self.is_at_indicator(b':') {
            self.at += 1;
            self.block_node(&mut value, parent, depth)?;
        } else {
            self.fill_with_nothing(&mut value, depth)?;
        }
        entries.add(key, value)
    }
}
