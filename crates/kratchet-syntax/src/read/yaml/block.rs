//! Lists and mappings that their indentation holds together.
//!
//! The layout that nearly every line has is tried first, and leaves the scanner as it was if it does not fit.

use super::nodes::{Entries, Key, LONGEST_KEY, Scalar, Style, key_from};
use super::plain::{Context, starts_word};
use super::properties::Properties;
use super::{Indent, Result, Scanner, fault};
use crate::read::{Form, scalar};
use crate::value::Room;
use crate::{Position, Value};

/// The block that a node lies in.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    pub indent: Indent,
    /// The dashes of a mapping's value may stand in the column of its keys.
    pub is_mapping: bool,
}

/// A key that has been read up to its colon.
type ReadKey<'a> = (Scalar<'a>, Properties<'a>);

/// A key that is a word, and means its text.
#[derive(Clone, Copy)]
struct WordKey {
    colon: usize,
    /// No word that follows the colon ends before this offset.
    earliest_end: usize,
}

impl<'a> Scanner<'a> {
    /// The node that follows an indicator or the start of the document.
    #[inline(never)]
    pub(super) fn block_node(&mut self, out: &mut Value, parent: Parent, depth: usize) -> Result<()> {
        self.usual_block_node(out, parent, depth)
    }

    #[inline(always)]
    fn usual_block_node(&mut self, out: &mut Value, parent: Parent, depth: usize) -> Result<()> {
        let after_indicator = self.at;
        self.skip_to_token();
        let (start, column) = (self.at, (self.at - self.line_start).cast_signed());
        if self.may_open_block && column >= parent.indent && self.has_no_duties(depth + 1) {
            if column > parent.indent && starts_word(self.byte()) {
                if let Some(key) = self.word_key(start) {
                    return self.usual_mapping(out, key, depth);
                }
                let end = self.word_end(start);
                if column > 0 && self.ends_word(end, parent) {
                    out.position = Position::in_document(start);
                    return self.fill_with_word(out, start, end);
                }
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
                    return self.any_mapping(out, None, start, &outer, depth);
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
                return self.any_mapping(out, Some((scalar, own)), start, &outer, depth);
            }
            return self.fill(out, scalar, &outer.and(own)?, depth);
        }
    }

    #[inline(never)]
    fn block_list(&mut self, out: &mut Value, parent: Parent, properties: &Properties<'a>, depth: usize) -> Result<()> {
        let indent = self.column();
        out.position = self.open(Form::List, properties.start_or(self.at), depth)?;
        loop {
            self.at += 1;
            self.usual_block_node(out.next_item(), Parent { indent, is_mapping: false }, depth + 1)?;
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

    /// One without properties or duties, whose first key starts here.
    #[inline(never)]
    fn usual_mapping(&mut self, out: &mut Value, mut key: WordKey, depth: usize) -> Result<()> {
        let (mut start, indent) = (self.at, (self.at - self.line_start).cast_signed());
        out.position = Position::in_document(start);
        let (parent, mut entries) = (Parent { indent, is_mapping: true }, Entries::in_place_of(out, Room::Ample));
        loop {
            let value = entries.builder.add(&self.text[start..key.colon]);
            self.entry_value(value, key, parent, depth + 1)?;
            value.position = Position::in_document(start).of_key();
            loop {
                if !self.has_next_entry(indent)? {
                    self.finish(entries);
                    return Ok(());
                }
                if let Some(next) = self.word_key(self.at) {
                    (start, key) = (self.at, next);
                    break;
                }
                entries = self.any_entry(entries, None, parent, depth + 1)?;
            }
        }
    }

    /// Its first entry is at `start`, on this line.
    fn any_mapping(
        &mut self,
        out: &mut Value,
        first_key: Option<ReadKey<'a>>,
        start: usize,
        properties: &Properties<'a>,
        depth: usize,
    ) -> Result<()> {
        let parent = Parent { indent: (start - self.line_start).cast_signed(), is_mapping: true };
        out.position = self.open(Form::Map, properties.start_or(start), depth)?;
        let mut entries = self.any_entry(Entries::in_place_of(out, Room::Ample), first_key, parent, depth + 1)?;
        while self.has_next_entry(parent.indent)? {
            entries = self.any_entry(entries, None, parent, depth + 1)?;
        }
        self.finish(entries);
        self.close(None);
        self.anchor(out, properties, depth)
    }

    #[inline(always)]
    fn has_next_entry(&self, indent: Indent) -> Result<bool> {
        match self.column() {
            column if column < indent => Ok(false),
            column if column == indent && self.may_open_block => Ok(true),
            _ => Err(self.misplaced(indent, fault::NO_KEY)),
        }
    }

    #[inline(always)]
    fn word_key(&self, start: usize) -> Option<WordKey> {
        let (ahead, [length, next]) = self.padded.next_two_of(start, *b":#");
        if ahead[length] != b':' || ahead[length + 1] > b' ' {
            return if ahead[length] == b'\n' { None } else { self.long_word_key(start) };
        }
        is_word_key(&ahead[..length]).then_some(WordKey { colon: start + length, earliest_end: start + next })
    }

    #[inline(never)]
    fn long_word_key(&self, start: usize) -> Option<WordKey> {
        let colon = self.word_end(start);
        let is_key =
            self.byte_at(colon) == b':' && colon - start <= LONGEST_KEY && is_word_key(&self.bytes()[start..colon]);
        is_key.then_some(WordKey { colon, earliest_end: colon + 1 })
    }

    /// Whether a word is a whole scalar. If so, the scanner goes on to the next token.
    #[inline(always)]
    fn ends_word(&mut self, end: usize, parent: Parent) -> bool {
        self.byte_at(end) == b'\n' && self.byte_at(end - 1) != b' ' && self.ends_plain_at_line_feed(end, parent.indent)
    }

    /// The value of a key, where the scanner has no duties.
    #[inline(always)]
    fn entry_value(&mut self, out: &mut Value, key: WordKey, parent: Parent, depth: usize) -> Result<()> {
        let WordKey { colon, earliest_end } = key;
        if self.byte_at(colon + 1) == b' ' && starts_word(self.byte_at(colon + 2)) {
            let end = if self.byte_at(earliest_end) == b'\n' { earliest_end } else { self.word_end(earliest_end) };
            if self.ends_word(end, parent) {
                return self.fill_with_word(out, colon + 2, end);
            }
        }
        (self.at, self.may_open_block) = (colon + 1, false);
        self.usual_block_node(out, parent, depth)
    }

    #[inline(never)]
    fn any_entry<'m>(
        &mut self,
        mut entries: Entries<'m>,
        key: Option<ReadKey<'a>>,
        parent: Parent,
        depth: usize,
    ) -> Result<Entries<'m>> {
        let (scalar, properties) = match key {
            Some(key) => key,
            None if self.is_at_indicator(b'?') => {
                return self.explicit_entry(&mut entries, parent, depth).map(|()| entries);
            }
            None if let Some(WordKey { colon, .. }) = self.word_key(self.at) => {
                let start = std::mem::replace(&mut self.at, colon);
                let text = self.text[start..colon].into();
                (Scalar { text, style: Style::Plain, start, end: colon }, Properties::NONE)
            }
            None => self.later_key(parent.indent)?,
        };
        let (key, mut value) = (self.key_of(scalar, &properties, depth)?, Value::null());
        (self.at, self.may_open_block) = (self.at + 1, false);
        self.block_node(&mut value, parent, depth)?;
        entries.add(key, value).map(|()| entries)
    }

    /// What stands where only a key can.
    fn later_key(&mut self, indent: Indent) -> Result<ReadKey<'a>> {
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

#[inline(always)]
fn is_word_key(word: &[u8]) -> bool {
    matches!(word, [first, ..] if starts_word(*first)) && word.last() != Some(&b' ') && scalar::is_surely_text(word)
}
