//! A text in the editor. The protocol counts columns in UTF-16, and ends a line with LF, CR or both.

use std::ops::Range;

use lsp_types::{Position, TextDocumentContentChangeEvent, TextEdit};

pub struct Buffer {
    text: String,
    line_starts: Vec<usize>,
}

impl Buffer {
    pub fn new(text: String) -> Self {
        let bytes = text.as_bytes();
        let is_line_end = |offset: &usize| bytes[*offset] == b'\n' || bytes.get(offset + 1) != Some(&b'\n');
        let later = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(is_line_end).map(|offset| offset + 1);
        Self { line_starts: [0].into_iter().chain(later).collect(), text }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn apply(&mut self, change: TextDocumentContentChangeEvent) {
        let range = change.range.map_or(0..self.text.len(), |range| self.offsets(range));
        let mut text = std::mem::take(&mut self.text);
        text.replace_range(range, &change.text);
        *self = Self::new(text);
    }

    /// What lies past the end of a line or of the text counts as that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(&start) = self.line_starts.get(line as usize) else { return self.text.len() };
        let end = self.line_starts.get(line as usize + 1).copied().unwrap_or(self.text.len());
        let (content, mut units) = (self.text[start..end].trim_end_matches(['\n', '\r']), 0);
        let passed = content.char_indices().find(|(_, letter)| {
            units += letter.len_utf16();
            units > character as usize
        });
        start + passed.map_or(content.len(), |(offset, _)| offset)
    }

    pub fn offsets(&self, range: lsp_types::Range) -> Range<usize> {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        start.min(end)..start.max(end)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|start| *start <= offset) - 1;
        let before = self.text[self.line_starts[line]..offset].trim_end_matches('\r');
        let units = if before.is_ascii() { before.len() } else { before.encode_utf16().count() };
        Position::new(line as u32, units as u32)
    }

    pub fn range(&self, offsets: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(offsets.start), self.position(offsets.end))
    }

    pub fn edit(&self, offsets: Range<usize>, text: String) -> TextEdit {
        TextEdit::new(self.range(offsets), text)
    }

    pub fn line_start(&self, offset: usize) -> usize {
        self.line_starts[self.line_starts.partition_point(|start| *start <= offset) - 1]
    }

    /// As the first line ends.
    pub fn line_end(&self) -> &'static str {
        let is_crlf = self.line_starts.get(1).is_some_and(|start| self.text[..*start].ends_with("\r\n"));
        if is_crlf { "\r\n" } else { "\n" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_utf_16_units_on_lines_of_each_kind() {
        let buffer = Buffer::new("a😀é\r\nb\rc\n".into());
        for (offset, line, character) in [(0, 0, 0), (1, 0, 1), (5, 0, 3), (7, 0, 4), (9, 1, 0), (11, 2, 0), (13, 3, 0)]
        {
            assert_eq!(buffer.position(offset), Position::new(line, character));
            assert_eq!(buffer.offset(Position::new(line, character)), offset);
        }
        let outside = [(0, 2), (0, 99), (99, 0)].map(|(line, column)| buffer.offset(Position::new(line, column)));
        assert_eq!(outside, [1, 7, 13]);
        assert_eq!(buffer.position(8), Position::new(0, 4));
    }
}
