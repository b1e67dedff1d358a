//! Blanks, comments and line breaks, of which YAML 1.1 has five.

use super::{Indent, OUTSIDE, Result, Scanner, fault};

/// The line breaks between two lines of a scalar's text.
#[derive(Default)]
pub(super) struct Breaks {
    pub first: &'static str,
    /// Those of the empty lines.
    pub more: String,
}

impl Breaks {
    pub fn add(&mut self, line_break: &'static str) {
        if self.first.is_empty() { self.first = line_break } else { self.more.push_str(line_break) }
    }

    /// One line feed becomes a space, and of several the first goes.
    pub fn fold_into(&self, text: &mut String) {
        match self.first {
            "\n" if self.more.is_empty() => text.push(' '),
            "\n" => text.push_str(&self.more),
            _ => self.keep_in(text),
        }
    }

    pub fn keep_in(&self, text: &mut String) {
        text.extend([self.first, &self.more]);
    }
}

impl<'a> Scanner<'a> {
    #[inline(always)]
    pub(super) fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes()
    }

    /// Zero past the end. The text has none of its own.
    #[inline(always)]
    pub(super) fn byte_at(&self, at: usize) -> u8 {
        self.padded.0.get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(super) fn byte(&self) -> u8 {
        self.byte_at(self.at)
    }

    /// The length of the line break at this offset, and what it reads as.
    #[inline]
    pub(super) fn break_at(&self, at: usize) -> Option<(usize, &'static str)> {
        match self.bytes().get(at..)? {
            [b'\r', b'\n', ..] | [0xc2, 0x85, ..] => Some((2, "\n")),
            [b'\n' | b'\r', ..] => Some((1, "\n")),
            [0xe2, 0x80, 0xa8, ..] => Some((3, "\u{2028}")),
            [0xe2, 0x80, 0xa9, ..] => Some((3, "\u{2029}")),
            _ => None,
        }
    }

    /// Whether a blank, a line break or the end is at this offset.
    #[inline(always)]
    pub(super) fn is_separator_at(&self, at: usize) -> bool {
        let byte = self.byte_at(at);
        byte <= b' ' || !byte.is_ascii() && self.is_rare_break_at(at)
    }

    #[cold]
    #[inline(never)]
    fn is_rare_break_at(&self, at: usize) -> bool {
        self.break_at(at).is_some()
    }

    /// Whether this indicator is next, and not the start of a word.
    #[inline(always)]
    pub(super) fn is_at_indicator(&self, indicator: u8) -> bool {
        self.byte() == indicator && self.is_separator_at(self.at + 1)
    }

    /// Whether a line starts here with `---` or `...`.
    #[inline]
    pub(super) fn is_at_marker(&self) -> bool {
        self.at == self.line_start
            && matches!(self.bytes().get(self.at..self.at + 3), Some(b"---" | b"..."))
            && self.is_separator_at(self.at + 3)
    }

    /// The column of the next token.
    #[inline(always)]
    pub(super) fn column(&self) -> Indent {
        match self.at - self.line_start {
            0 if matches!(self.byte(), 0 | b'%') || self.byte() <= b'.' && self.is_at_marker() => OUTSIDE,
            column => column.cast_signed(),
        }
    }

    #[inline(always)]
    pub(super) fn start_line(&mut self, at: usize) {
        (self.at, self.line_start, self.may_open_block) = (at, at, true);
    }

    #[inline]
    pub(super) fn take_break(&mut self) -> Option<&'static str> {
        let (length, line_break) = self.break_at(self.at)?;
        self.start_line(self.at + length);
        Some(line_break)
    }

    /// The offset of the next line break.
    pub(super) fn line_end(&self, mut at: usize) -> usize {
        loop {
            at = self.padded.next_of(at, []);
            if at >= self.text.len() || self.break_at(at).is_some() {
                return at;
            }
            at += 1;
        }
    }

    pub(super) fn skip_blanks(&mut self) {
        while matches!(self.byte(), b' ' | b'\t') {
            self.at += 1;
        }
    }

    /// Goes to the next token of a block. A tab where a key could start counts as one, and so as a fault.
    #[inline(always)]
    pub(super) fn skip_to_token(&mut self) {
        if self.byte() == b'\n' {
            self.start_line(self.at + 1);
        }
        self.at = self.padded.after_spaces(self.at);
        if self.may_be_before_token() {
            self.skip_lines();
        }
    }

    /// Rules out blanks, comments and line breaks with one comparison.
    #[inline(always)]
    pub(super) fn may_be_before_token(&self) -> bool {
        self.byte().cast_signed() <= b'#'.cast_signed()
    }

    fn skip_lines(&mut self) {
        loop {
            match self.byte() {
                b' ' => self.at = self.padded.after_spaces(self.at),
                b'\t' if !self.may_open_block => self.at += 1,
                b'#' => self.at = self.line_end(self.at),
                _ if self.take_break().is_some() => {}
                _ => return,
            }
        }
    }

    #[inline(always)]
    pub(super) fn skip_in_brackets(&mut self) -> Result<()> {
        self.at += usize::from(self.byte() == b' ');
        if self.may_be_before_token() || self.at == self.line_start { self.skip_lines_in_brackets() } else { Ok(()) }
    }

    fn skip_lines_in_brackets(&mut self) -> Result<()> {
        loop {
            self.skip_lines();
            match self.byte() {
                b'\t' => self.skip_blanks(),
                _ if self.column() == OUTSIDE => return Err(fault::invalid(fault::OPEN_BRACKET, self.open_bracket)),
                _ => return Ok(()),
            }
        }
    }
}
