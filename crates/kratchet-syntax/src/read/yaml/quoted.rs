//! Scalars in single or double quotes.

use std::borrow::Cow;

use super::nodes::{Scalar, Style};
use super::whitespace::Breaks;
use super::{Result, Scanner, fault};

impl<'a> Scanner<'a> {
    /// Stops right after the closing quote.
    #[inline(always)]
    pub(super) fn quoted(&mut self) -> Result<Scalar<'a>> {
        let (start, quote) = (self.at, self.byte());
        let stop = self.padded.next_of(start + 1, [quote, b'\\']);
        let text = if self.byte_at(stop) == quote && self.byte_at(stop + 1) != b'\'' {
            self.at = stop + 1;
            Cow::Borrowed(&self.text[start + 1..stop])
        } else {
            Cow::Owned(self.unescaped(quote)?)
        };
        self.may_open_block = false;
        Ok(Scalar { text, style: Style::Quoted, start, end: self.at })
    }

    fn unescaped(&mut self, quote: u8) -> Result<String> {
        let (start, mut text) = (self.at, String::new());
        self.at += 1;
        loop {
            let run = self.run_in_quotes(quote);
            match self.byte() {
                b'\'' if self.byte_at(self.at + 1) == b'\'' => {
                    text.extend([run, "'"]);
                    self.at += 2;
                }
                b'\'' | b'"' => {
                    self.at += 1;
                    return Ok(text + run);
                }
                b'\\' if self.break_at(self.at + 1).is_some() => {
                    self.at += 1;
                    text.extend([run, &self.breaks_in_quotes(start)?.more]);
                }
                b'\\' => {
                    text.push_str(run);
                    text.push(self.escape()?);
                }
                _ => {
                    text.push_str(run.trim_end_matches([' ', '\t']));
                    self.breaks_in_quotes(start)?.fold_into(&mut text);
                }
            }
        }
    }

    /// Reads what stands for itself.
    fn run_in_quotes(&mut self, quote: u8) -> &'a str {
        let (start, escape) = (self.at, if quote == b'"' { b'\\' } else { quote });
        loop {
            self.at = self.padded.next_of(self.at, [quote, escape]);
            if [quote, escape, 0].contains(&self.byte()) || self.break_at(self.at).is_some() {
                return &self.text[start..self.at];
            }
            self.at += 1;
        }
    }

    fn breaks_in_quotes(&mut self, opening_quote: usize) -> Result<Breaks> {
        let mut breaks = Breaks::default();
        while let Some(line_break) = self.take_break() {
            breaks.add(line_break);
            self.skip_blanks();
        }
        match self.byte() == 0 || self.is_at_marker() {
            true => Err(fault::invalid("this quote is not closed", opening_quote)),
            false => Ok(breaks),
        }
    }

    fn escape(&mut self) -> Result<char> {
        let (backslash, name) = (self.at, self.byte_at(self.at + 1));
        self.at += 2;
        let letter = match name {
            b' ' | b'\t' | b'"' | b'\'' | b'\\' => Some(char::from(name)),
            b'/' => {
                self.object(fault::ESCAPED_SLASH, backslash);
                Some('/')
            }
            b'0' => Some('\0'),
            b'a' => Some('\x07'),
            b'b' => Some('\x08'),
            b't' => Some('\t'),
            b'n' => Some('\n'),
            b'v' => Some('\x0b'),
            b'f' => Some('\x0c'),
            b'r' => Some('\r'),
            b'e' => Some('\x1b'),
            b'N' => Some('\u{85}'),
            b'_' => Some('\u{a0}'),
            b'L' => Some('\u{2028}'),
            b'P' => Some('\u{2029}'),
            b'x' => self.code_point(2),
            b'u' => self.code_point(4),
            b'U' => self.code_point(8),
            _ => None,
        };
        letter.ok_or_else(|| fault::invalid(fault::UNKNOWN_ESCAPE, backslash))
    }

    fn code_point(&mut self, length: usize) -> Option<char> {
        let digits = self.text.get(self.at..self.at + length).filter(|digits| !digits.starts_with('+'))?;
        self.at += length;
        char::from_u32(u32::from_str_radix(digits, 16).ok()?)
    }
}
