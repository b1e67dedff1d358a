//! Cuts a stream of YAML or JSON into texts that parse on their own: between documents, or between a list's items.

use std::io::{self, Read};

use memchr::memmem;

use super::scan::{Boundary, Scan};
use crate::read::search::count_lines;

/// Yields each text with the number to add to its line numbers.
pub struct Cutter<R> {
    /// `None` once it has ended.
    reader: Option<R>,
    /// How long a text is before it is cut, and a document before it is taken for a list.
    size: usize,
    buffer: Vec<u8>,
    skipped_lines: usize,
    scan: Scan,
}

enum Cut {
    BetweenDocuments(usize),
    /// One text ends at the first offset, and the next goes on at the second.
    BetweenItems(usize, usize),
}

impl<R: Read> Cutter<R> {
    pub fn new(reader: R, size: usize) -> Self {
        Self { reader: Some(reader), size, buffer: Vec::new(), skipped_lines: 0, scan: Scan::default() }
    }

    fn next_text(&mut self) -> io::Result<Option<Vec<u8>>> {
        loop {
            let is_long = self.buffer.len() > self.size;
            if let Some(cut) = is_long.then(|| self.next_cut()).flatten() {
                return Ok(Some(self.split(cut)));
            }
            let Some(reader) = &mut self.reader else { return Ok(None) };
            if self.skipped_lines > 0 {
                // More than one text has come, so the next is likely to be as long.
                self.buffer.reserve((self.size + self.size / 8).saturating_sub(self.buffer.len()));
            }
            if reader.take(self.size as u64 / 16 + 1).read_to_end(&mut self.buffer)? == 0 {
                self.reader = None;
                return Ok(Some(std::mem::take(&mut self.buffer)));
            }
        }
    }

    /// The first boundary that leaves a text of the full size.
    fn next_cut(&mut self) -> Option<Cut> {
        loop {
            match (self.scan.next(&self.buffer)?, self.scan.items_start) {
                (Boundary::Document(end), _) if end >= self.size => return Some(Cut::BetweenDocuments(end)),
                (Boundary::Item { end, start }, Some(first)) if end - first >= self.size => {
                    return Some(Cut::BetweenItems(end, start));
                }
                _ => {}
            }
        }
    }

    /// The rest of a list starts with what stood before its first item.
    fn split(&mut self, cut: Cut) -> Vec<u8> {
        let scan = &mut self.scan;
        let (header, end, resume) = match cut {
            Cut::BetweenDocuments(end) => (0..0, end, end),
            Cut::BetweenItems(end, resume) => (scan.document_start..scan.items_start.unwrap_or(0), end, resume),
        };
        let is_typed = memmem::find(&self.buffer[header.clone()], b"kind").is_some();
        let closing = match (header.is_empty(), scan.is_json == Some(true), is_typed) {
            (true, _, _) | (_, false, true) => "",
            (_, false, false) => "kind: List\n",
            (_, true, true) => "]}",
            (_, true, false) => r#"],"kind":"List"}"#,
        };
        self.skipped_lines += count_lines(&self.buffer[..resume]) - count_lines(&self.buffer[header.clone()]);
        let rest = [&self.buffer[header.clone()], &self.buffer[resume..]].concat();
        (scan.at, scan.document_start) = (header.len() + scan.at - resume, 0);
        scan.items_start = (!header.is_empty()).then_some(header.len());
        let mut text = std::mem::replace(&mut self.buffer, rest);
        text.truncate(end);
        text.extend(closing.as_bytes());
        text
    }
}

impl<R: Read> Iterator for Cutter<R> {
    type Item = io::Result<(String, usize)>;

    fn next(&mut self) -> Option<Self::Item> {
        let skipped_lines = self.skipped_lines;
        let text = self.next_text().inspect_err(|_| (self.reader, self.buffer) = (None, Vec::new())).transpose()?;
        Some(text.and_then(|bytes| Ok((String::from_utf8(bytes).map_err(io::Error::other)?, skipped_lines))))
    }
}
