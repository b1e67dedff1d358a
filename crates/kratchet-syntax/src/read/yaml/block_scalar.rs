//! Scalars after `|` or `>`.

use std::borrow::Cow;

use super::nodes::{Scalar, Style};
use super::whitespace::Breaks;
use super::{Indent, Result, Scanner, fault};

/// What becomes of the line breaks at the end.
#[derive(Clone, Copy)]
enum Chomping {
    Strip,
    Clip,
    Keep,
}

impl<'a> Scanner<'a> {
    pub(super) fn block_scalar(&mut self, parent: Indent) -> Result<Scalar<'a>> {
        let (start, folds) = (self.at, self.byte() == b'>');
        let (chomping, deeper) = self.block_scalar_header()?;
        let mut breaks = Breaks::default();
        let indent = match deeper {
            Some(deeper) => {
                let indent = parent.max(0).cast_unsigned() + deeper;
                self.empty_lines(indent, &mut breaks)?;
                indent
            }
            None => self.empty_lines(usize::MAX, &mut breaks)?.max(parent.max(0).cast_unsigned() + 1),
        };

        let (mut text, mut was_flush) = (String::new(), false);
        while self.at - self.line_start == indent && self.at < self.text.len() {
            // A line with an indentation of its own keeps the breaks around it.
            let is_flush = !matches!(self.byte(), b' ' | b'\t');
            if folds && was_flush && is_flush {
                breaks.fold_into(&mut text)
            } else {
                breaks.keep_in(&mut text)
            }
            was_flush = is_flush;
            let end = self.line_end(self.at);
            text.push_str(&self.text[self.at..end]);
            self.at = end;
            breaks.first = self.take_break().unwrap_or_default();
            breaks.more.clear();
            self.empty_lines(indent, &mut breaks)?;
        }
        match chomping {
            Chomping::Strip => {}
            Chomping::Clip => text.push_str(breaks.first),
            Chomping::Keep => breaks.keep_in(&mut text),
        }

        let end = start + self.text[start..self.line_start].trim_ascii_end().len();
        self.skip_to_token();
        Ok(Scalar { text: Cow::Owned(text), style: Style::Quoted, start, end })
    }

    /// Reads the first line, which may say by how much the text is indented.
    fn block_scalar_header(&mut self) -> Result<(Chomping, Option<usize>)> {
        let (mut chomping, mut deeper) = (None, None);
        loop {
            self.at += 1;
            match self.byte() {
                b'-' if chomping.is_none() => chomping = Some(Chomping::Strip),
                b'+' if chomping.is_none() => chomping = Some(Chomping::Keep),
                digit @ b'1'..=b'9' if deeper.is_none() => deeper = Some(usize::from(digit - b'0')),
                _ => break,
            }
        }
        self.skip_blanks();
        if self.byte() == b'#' {
            self.at = self.line_end(self.at);
        }
        self.take_break().ok_or_else(|| fault::invalid(fault::TEXT_AFTER_HEADER, self.at))?;
        Ok((chomping.unwrap_or(Chomping::Clip), deeper))
    }

    /// Passes empty lines and the indentation of the next one, up to `indent`. Gives the deepest that it passed.
    fn empty_lines(&mut self, indent: usize, breaks: &mut Breaks) -> Result<usize> {
        let mut deepest = 0;
        loop {
            let spaces = indent.min(self.padded.after_spaces(self.at) - self.at);
            self.at += spaces;
            deepest = deepest.max(spaces);
            if spaces < indent && self.byte() == b'\t' {
                return Err(self.unexpected());
            }
            let Some(line_break) = self.take_break() else { return Ok(deepest) };
            breaks.more.push_str(line_break);
        }
    }
}
