//! Scalars without quotes.

use std::borrow::Cow;

use super::nodes::{Scalar, Style};
use super::whitespace::Breaks;
use super::{Indent, Result, Scanner, fault};

/// Where a node stands.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// That of the innermost block.
    pub indent: Indent,
    pub is_in_brackets: bool,
}

impl Context {
    pub fn block(indent: Indent) -> Self {
        Self { indent, is_in_brackets: false }
    }
}

/// Whether a byte starts a plain scalar whatever follows it.
#[inline(always)]
pub(super) fn starts_word(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], b'!' as usize);
        while byte < table.len() {
            table[byte] = true;
            byte += 1;
        }
        let (indicators, mut index) = (b"-?:,[]{}#&*!|>'\"%@`", 0);
        while index < indicators.len() {
            table[indicators[index] as usize] = false;
            index += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

impl<'a> Scanner<'a> {
    pub(super) fn is_at_plain(&self, context: Context) -> bool {
        match self.byte() {
            b'?' | b':' if context.is_in_brackets => false,
            b'-' | b'?' | b':' => !self.is_separator_at(self.at + 1),
            byte => starts_word(byte),
        }
    }

    #[inline(always)]
    pub(super) fn plain(&mut self, context: Context) -> Result<Scalar<'a>> {
        let start = self.at;
        let line = self.plain_line(context);
        let mut scalar = Scalar { text: Cow::Borrowed(line), style: Style::Plain, start, end: start + line.len() };
        if !self.ends_plain_quickly(context) {
            self.plain_lines(&mut scalar, context)?;
        }
        Ok(scalar)
    }

    /// The usual ends: an indicator, or a next line that is not indented enough to go on.
    #[inline(always)]
    fn ends_plain_quickly(&mut self, context: Context) -> bool {
        match self.byte() {
            b'\n' if !context.is_in_brackets => self.ends_plain_at_line_feed(self.at, context.indent),
            byte => matches!(byte, b':' | b',' | b']' | b'}'),
        }
    }

    /// If the next line plainly does not go on with a scalar, the scanner goes to its first token.
    #[inline(always)]
    pub(super) fn ends_plain_at_line_feed(&mut self, line_feed: usize, indent: Indent) -> bool {
        let line_start = line_feed + 1;
        let token = self.padded.after_spaces(line_start);
        let is_token = self.byte_at(token).cast_signed() > b'#'.cast_signed() || line_start == self.text.len();
        let has_ended = is_token && (token - line_start).cast_signed() <= indent;
        if has_ended {
            (self.at, self.line_start, self.may_open_block) = (token, line_start, true);
        }
        has_ended
    }

    /// Where a run of printable ASCII ends, or meets a `#` or a colon that is an indicator. Call such a run a word.
    #[inline(always)]
    pub(super) fn word_end(&self, start: usize) -> usize {
        let mut end = self.padded.next_of(start, *b":#");
        while self.byte_at(end) == b':' && self.byte_at(end + 1) > b' ' {
            end = self.padded.next_of(end + 1, *b":#");
        }
        end
    }

    /// Reads to a line break, a comment or an indicator, and gives the text without its last blanks.
    #[inline(always)]
    pub(super) fn plain_line(&mut self, context: Context) -> &'a str {
        let (start, mut end) = (self.at, self.at);
        loop {
            end = match context.is_in_brackets {
                true => self.padded.next_of(end, *b":#,?[]{}"),
                false => self.padded.next_of(end, *b":#"),
            };
            let byte = self.byte_at(end);
            if byte == b'\n' || if byte == b':' { self.is_separator_at(end + 1) } else { self.ends_plain_line(end) } {
                break;
            }
            end += 1;
        }
        (self.at, self.may_open_block) = (end, false);
        while self.byte_at(end - 1) <= b' ' {
            end -= 1;
        }
        &self.text[start..end]
    }

    #[inline(never)]
    fn ends_plain_line(&mut self, at: usize) -> bool {
        match self.byte_at(at) {
            b',' | b'[' | b']' | b'{' | b'}' => true,
            b'#' => matches!(self.byte_at(at.wrapping_sub(1)), b' ' | b'\t'),
            b'?' => {
                self.object(fault::QUESTION_MARK, at);
                false
            }
            byte => byte == 0 || self.break_at(at).is_some(),
        }
    }

    /// Adds the lines on which a scalar goes on.
    pub(super) fn plain_lines(&mut self, scalar: &mut Scalar<'a>, context: Context) -> Result<()> {
        while self.break_at(self.at).is_some() {
            let breaks = self.breaks_in_plain(context.indent)?;
            if !self.goes_on_with_plain(context) {
                break;
            }
            let (start, text) = (self.at, scalar.text.to_mut());
            let line = self.plain_line(context);
            breaks.fold_into(text);
            text.push_str(line);
            scalar.end = start + line.len();
        }
        self.skip_in(context)
    }

    fn breaks_in_plain(&mut self, indent: Indent) -> Result<Breaks> {
        let mut breaks = Breaks::default();
        while let Some(line_break) = self.take_break() {
            breaks.add(line_break);
            self.at = self.padded.after_spaces(self.at);
            if self.byte() == b'\t' && self.column() <= indent {
                return Err(self.unexpected());
            }
            self.skip_blanks();
        }
        Ok(breaks)
    }

    fn goes_on_with_plain(&self, context: Context) -> bool {
        let is_inside = context.is_in_brackets || (self.at - self.line_start).cast_signed() > context.indent;
        let is_text = match self.byte() {
            0 | b'#' => false,
            b':' => !self.is_separator_at(self.at + 1),
            b',' | b'[' | b']' | b'{' | b'}' => !context.is_in_brackets,
            _ => !self.is_at_marker(),
        };
        is_inside && is_text
    }

    #[inline(always)]
    pub(super) fn skip_in(&mut self, context: Context) -> Result<()> {
        if context.is_in_brackets {
            return self.skip_in_brackets();
        }
        self.skip_to_token();
        Ok(())
    }
}
