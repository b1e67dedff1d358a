//! Cuts a stream into documents without parsing their YAML.

use super::search::{before_separator, count_lines};
use super::{Document, Syntax, json};

/// The documents of a stream, in order.
pub struct Documents<'a> {
    rest: &'a str,
    line: usize,
    /// A stream that starts with `{` is JSON values one after another, for as long as it reads as such.
    may_be_json: bool,
    /// Whether a `---` would end a document. If not, kubectl hands that line to its parser with what follows.
    is_in_document: bool,
}

pub fn documents(text: &str) -> Documents<'_> {
    Documents { rest: text, line: 1, may_be_json: true, is_in_document: false }
}

impl<'a> Documents<'a> {
    fn take(&mut self, length: usize, syntax: Syntax) -> Document<'a> {
        self.take_lines(length, count_lines(&self.rest.as_bytes()[..length]), syntax)
    }

    fn take_lines(&mut self, length: usize, line_count: usize, syntax: Syntax) -> Document<'a> {
        let (text, rest) = self.rest.split_at(length);
        let document = Document { text, first_line: self.line, first_column: 1, start: 0, syntax };
        (self.rest, self.line) = (rest, self.line + line_count);
        self.is_in_document = true;
        document
    }
}

impl<'a> Iterator for Documents<'a> {
    type Item = Document<'a>;

    fn next(&mut self) -> Option<Document<'a>> {
        if self.may_be_json {
            match json::leading_object_length(self.rest) {
                Some(length) => return Some(self.take(length, Syntax::Json)),
                None => self.may_be_json = false,
            }
        }
        if self.is_in_document
            && let Some(rest) = self.rest.strip_prefix("---\n")
        {
            (self.rest, self.line, self.is_in_document) = (rest, self.line + 1, false);
        }
        while let Some(after) = self.rest.strip_prefix("---") {
            let length = after.find('\n').map_or(after.len(), |newline| newline + 1);
            let (remark, is_parsed) = (after[..length].trim(), !self.is_in_document);
            if !remark.is_empty() && !remark.starts_with('#') || is_parsed && after.starts_with('#') {
                return Some(self.take(3 + length, Syntax::BadSeparator));
            }
            if is_parsed && after[length..].starts_with('\u{feff}') {
                return Some(self.take(3 + length, Syntax::StrayMark));
            }
            self.take(3 + length, Syntax::Yaml);
            self.is_in_document = is_parsed;
        }
        if self.rest.trim_start().is_empty() {
            return None;
        }
        // Files that were joined keep their byte order marks, which the parser would leave out of its offsets.
        self.rest = self.rest.strip_prefix('\u{feff}').unwrap_or(self.rest);
        let (length, line_count) = before_separator(self.rest.as_bytes());
        Some(self.take_lines(length, line_count, Syntax::Yaml))
    }
}
