//! Lists and mappings between brackets, which YAML calls flow collections.

use super::nodes::{Entries, Key};
use super::plain::Context;
use super::properties::Properties;
use super::{Indent, Result, Scanner, fault};
use crate::read::Form;
use crate::value::Room;
use crate::{Data, Position, Value};

impl<'a> Scanner<'a> {
    pub(super) fn brackets_in_block(
        &mut self,
        out: &mut Value,
        indent: Indent,
        properties: &Properties<'a>,
        depth: usize,
    ) -> Result<()> {
        self.brackets(out, Context { indent, is_in_brackets: true }, properties, depth)?;
        self.may_open_block = false;
        self.skip_to_token();
        match !self.may_open_block && self.is_at_indicator(b':') {
            true => Err(fault::new(fault::BAD_KEY, out.position)),
            false => Ok(()),
        }
    }

    /// Stops right after the closing bracket.
    fn brackets(&mut self, out: &mut Value, context: Context, properties: &Properties<'a>, depth: usize) -> Result<()> {
        let (start, is_list) = (properties.start_or(self.at), self.byte() == b'[');
        out.position = self.open(if is_list { Form::List } else { Form::Map }, start, depth)?;
        let outer_bracket = std::mem::replace(&mut self.open_bracket, self.at);
        if is_list {
            out.fill(Data::List(Vec::new()));
            while self.has_next_in_brackets(b']')? {
                self.item_in_brackets(out.next_item(), context, depth + 1)?;
                self.expect_comma_or(b']')?;
            }
        } else {
            let mut entries = Entries::in_place_of(out, Room::AsNeeded);
            while self.has_next_in_brackets(b'}')? {
                self.entry_in_brackets(&mut entries, context, depth + 1)?;
                self.expect_comma_or(b'}')?;
            }
            self.finish(entries);
        }
        (self.at, self.open_bracket) = (self.at + 1, outer_bracket);
        self.close(Some(self.at));
        self.anchor(out, properties, depth)
    }

    /// Passes the opening bracket or a comma.
    fn has_next_in_brackets(&mut self, closing: u8) -> Result<bool> {
        if self.byte() != closing {
            self.pass_indicator()?;
        }
        Ok(self.byte() != closing)
    }

    fn pass_indicator(&mut self) -> Result<()> {
        self.at += 1;
        self.skip_in_brackets()
    }

    fn expect_comma_or(&self, closing: u8) -> Result<()> {
        if [b',', closing].contains(&self.byte()) { Ok(()) } else { Err(fault::invalid(fault::NO_COMMA, self.at)) }
    }

    /// An item, which may be a mapping of one entry without brackets of its own.
    fn item_in_brackets(&mut self, out: &mut Value, context: Context, depth: usize) -> Result<()> {
        let (start, mut key) = (self.at, None);
        if self.byte() != b'?' {
            let properties = self.properties(context)?;
            if matches!(self.byte(), b'[' | b'{') {
                return self.nested_brackets(out, context, &properties, depth);
            }
            let scalar = self.scalar(&properties, context)?;
            if self.byte() != b':' || !self.could_be_key(start) {
                return self.fill(out, scalar, &properties, depth);
            }
            key = Some((scalar, properties));
        }
        out.position = self.open(Form::Map, start, depth)?;
        let mut entries = Entries::in_place_of(out, Room::AsNeeded);
        match key {
            Some((scalar, properties)) => {
                let key = self.key_of(scalar, &properties, depth + 1)?;
                self.value_in_brackets(&mut entries, key, true, context, depth + 1)?;
            }
            None => self.entry_in_brackets(&mut entries, context, depth + 1)?,
        }
        self.finish(entries);
        self.close(None);
        Ok(())
    }

    fn entry_in_brackets(&mut self, entries: &mut Entries<'_>, context: Context, depth: usize) -> Result<()> {
        let is_explicit = self.byte() == b'?';
        if is_explicit {
            self.pass_indicator()?;
        }
        let start = self.at;
        let properties = self.properties(context)?;
        if matches!(self.byte(), b'[' | b'{') {
            return Err(fault::new(fault::BAD_KEY, Position::at(start)));
        }
        let scalar = self.scalar(&properties, context)?;
        let has_colon = self.byte() == b':' && (is_explicit || self.could_be_key(start));
        let key = self.key_of(scalar, &properties, depth)?;
        self.value_in_brackets(entries, key, has_colon, context, depth)
    }

    fn value_in_brackets(
        &mut self,
        entries: &mut Entries<'_>,
        key: Key,
        has_colon: bool,
        context: Context,
        depth: usize,
    ) -> Result<()> {
        if has_colon {
            self.pass_indicator()?;
        }
        let mut value = Value::null();
        if !has_colon || matches!(self.byte(), b',' | b']' | b'}') {
            self.fill_with_nothing(&mut value, depth)?;
        } else {
            let properties = self.properties(context)?;
            if matches!(self.byte(), b'[' | b'{') {
                self.nested_brackets(&mut value, context, &properties, depth)?;
            } else {
                let scalar = self.scalar(&properties, context)?;
                self.fill(&mut value, scalar, &properties, depth)?;
            }
        }
        entries.add(key, value)
    }

    fn nested_brackets(
        &mut self,
        out: &mut Value,
        context: Context,
        properties: &Properties<'a>,
        depth: usize,
    ) -> Result<()> {
        self.brackets(out, context, properties, depth)?;
        self.skip_in_brackets()
    }
}
