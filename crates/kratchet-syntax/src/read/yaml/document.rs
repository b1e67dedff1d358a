//! What stands before and after the root of a document.

use super::block::Parent;
use super::plain::Context;
use super::{OUTSIDE, Result, Scanner, fault};
use crate::read::Dropped;
use crate::{Position, Value};

impl Scanner<'_> {
    pub(super) fn document(&mut self) -> Result<Value> {
        if let Some(offset) = self.padded.forbidden_character(self.text) {
            return Err(fault::invalid(
                "a control character is not allowed; remove it, or write it as an escape",
                offset,
            ));
        }
        self.skip_to_token();
        if self.byte() == 0 {
            return Ok(Value::null());
        }
        if self.column() == OUTSIDE {
            self.document_start()?;
        }
        let mut root = Value::null();
        self.block_node(&mut root, Parent { indent: OUTSIDE, is_mapping: false }, 0)?;
        if self.byte() != 0 {
            self.rest()?;
        }
        Ok(root)
    }

    /// kubectl cuts a stream at each `---` after a line feed, so only other line breaks leave one behind a directive.
    fn document_start(&mut self) -> Result<()> {
        let start = self.at;
        while self.byte() == b'%' && self.at == self.line_start {
            self.directive(true)?;
            self.skip_to_token();
        }
        if !self.is_at_marker() || self.byte() != b'-' {
            let problem = if self.at == start { "`...` ends no document here; remove it" } else { fault::DIRECTIVE };
            return Err(fault::invalid(problem, start));
        }
        self.at += "---".len();
        self.may_open_block = false;
        Ok(())
    }

    fn directive(&mut self, is_heeded: bool) -> Result<()> {
        let end = self.line_end(self.at);
        let line = &self.text[self.at..end];
        let words: Vec<_> = line.split_ascii_whitespace().take_while(|word| !word.starts_with('#')).take(4).collect();
        let is_number = |text: &str| text.len() <= 2 && text.bytes().all(|it| it.is_ascii_digit()) && !text.is_empty();
        let is_version = |text: &str| text.split_once('.').is_some_and(|it| is_number(it.0) && is_number(it.1));
        match words[..] {
            ["%YAML", version] if version == "1.1" || !is_heeded && is_version(version) => {}
            ["%TAG", handle, prefix] if handle.starts_with('!') && handle.ends_with('!') => {
                // Few are ever declared, and each tag looks through all of them.
                const MOST: usize = 100;
                self.tag_prefixes.truncate(MOST);
                self.tag_prefixes.push((handle, prefix));
            }
            _ => return Err(fault::invalid(fault::DIRECTIVE, self.at)),
        }
        self.at = end;
        Ok(())
    }

    /// kubectl drops what follows the root, but for a fault in as much of it as might still be a key.
    #[cold]
    fn rest(&mut self) -> Result<()> {
        let is_end_marker = self.is_at_marker() && self.byte() == b'.';
        let start = self.at + if is_end_marker { "...".len() } else { 0 };
        let rest = &self.text[start..];
        if has_content(rest) {
            self.dropped.push((Dropped::Rest, Position::at(self.text.len() - rest.trim_start().len())));
        }

        let root_key = self.key_place.filter(|start| self.could_be_key(*start));
        let key = root_key.or(self.may_open_block.then_some(self.at));
        let mut open_brackets = 0_usize;
        loop {
            let context = Context { indent: OUTSIDE, is_in_brackets: open_brackets > 0 };
            match self.byte() {
                b'%' if self.column() == OUTSIDE => return self.directive(false),
                _ if self.column() == OUTSIDE => return Ok(()),
                b'"' | b'\'' => drop(self.quoted()?),
                b'&' | b'*' => drop(self.alias()?),
                b'!' => _ = self.written_tag().ok_or_else(|| fault::invalid(fault::BAD_TAG, self.at))?,
                _ if self.is_at_plain(context) => {
                    self.plain_line(context);
                    if self.break_at(self.at).is_some() {
                        return Ok(());
                    }
                }
                b'[' | b'{' => (self.at, open_brackets) = (self.at + 1, open_brackets + 1),
                b']' | b'}' if open_brackets > 0 => (self.at, open_brackets) = (self.at + 1, open_brackets - 1),
                b',' | b':' | b'?' | b'-' if open_brackets > 0 => self.at += 1,
                b']' | b'}' | b',' => return Ok(()),
                b'|' | b'>' if open_brackets == 0 => return self.block_scalar(OUTSIDE).map(drop),
                b'-' | b'?' | b':' if self.may_open_block => return Ok(()),
                b':' if root_key.is_none() && key.is_some() => return Ok(()),
                _ => return Err(self.unexpected()),
            }
            if !key.is_some_and(|start| self.could_be_key(start)) {
                return Ok(());
            }
            self.may_open_block = false;
            if open_brackets == 0 {
                self.skip_to_token();
            } else {
                // The end of the document is no fault here.
                let _ = self.skip_in_brackets();
            }
        }
    }
}

/// Whether anything but comments and separators is left.
fn has_content(rest: &str) -> bool {
    rest.split(['\n', '\r']).map(str::trim).any(|line| !matches!(line, "" | "---" | "...") && !line.starts_with('#'))
}
