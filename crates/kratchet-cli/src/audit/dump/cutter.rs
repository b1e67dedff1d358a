//! Cuts a stream of YAML or JSON into texts that parse on their own: between documents, or between a list's items.

use std::io::{self, Read};

use memchr::{memchr, memchr_iter, memchr2, memmem};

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

#[derive(Default)]
struct Scan {
    is_json: Option<bool>,
    /// How much of the buffer has been looked at.
    at: usize,
    document_start: usize,
    /// Where the first item of the document's `items` starts, while they last.
    items_start: Option<usize>,
    item_indent: Option<usize>,
    depth: usize,
    is_in_string: bool,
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
            if let Some(cut) = is_long.then(|| self.scan.next_cut(&self.buffer, self.size)).flatten() {
                return Ok(Some(self.split(cut)));
            }
            let Some(reader) = &mut self.reader else { return Ok(None) };
            if reader.take(self.size as u64 / 16 + 1).read_to_end(&mut self.buffer)? == 0 {
                self.reader = None;
                return Ok(Some(std::mem::take(&mut self.buffer)));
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
        let lines = |bytes: &[u8]| memchr_iter(b'\n', bytes).count();
        self.skipped_lines += lines(&self.buffer[..resume]) - lines(&self.buffer[header.clone()]);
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

impl Scan {
    fn next_cut(&mut self, text: &[u8], size: usize) -> Option<Cut> {
        let starts_as_json =
            || matches!(text.trim_ascii_start(), [b'{', rest @ ..] if rest.trim_ascii_start().starts_with(b"\""));
        if *self.is_json.get_or_insert_with(starts_as_json) {
            self.in_json(text, size)
        } else {
            self.in_yaml(text, size)
        }
    }

    fn in_yaml(&mut self, text: &[u8], size: usize) -> Option<Cut> {
        loop {
            let start = self.at;
            let line = &text[start..=start + memchr(b'\n', &text[start..])?];
            self.at += line.len();
            let indent = line.iter().take_while(|byte| **byte == b' ').count();
            match (&line[indent..], self.items_start) {
                ([b'-', b'-', b'-', ..], _) if indent == 0 => {
                    (self.document_start, self.items_start) = (start, None);
                    if start >= size {
                        return Some(Cut::BetweenDocuments(start));
                    }
                }
                (_, None) if indent == 0 && line.trim_ascii_end() == b"items:" => {
                    (self.items_start, self.item_indent) = (Some(self.at), None);
                }
                ([b'#' | b'\r' | b'\n', ..], _) | (_, None) => {}
                ([b'-', b' ' | b'\r' | b'\n', ..], Some(first))
                    if indent == *self.item_indent.get_or_insert(indent) =>
                {
                    let is_full = start - first >= size;
                    if is_full {
                        return Some(Cut::BetweenItems(start, start));
                    }
                }
                _ if self.item_indent.is_none_or(|its| indent <= its) => self.items_start = None,
                _ => {}
            }
        }
    }

    fn in_json(&mut self, text: &[u8], size: usize) -> Option<Cut> {
        loop {
            while self.is_in_string {
                let found = memchr2(b'"', b'\\', text.get(self.at..)?).map(|offset| self.at + offset);
                self.at = found.map_or(text.len(), |found| found + 1 + usize::from(text[found] == b'\\'));
                self.is_in_string = text[found?] == b'\\';
            }
            let byte = *text.get(self.at)?;
            self.at += 1;
            match (byte, self.depth) {
                (b'"', _) => self.is_in_string = true,
                (b'{' | b'[', depth) => {
                    self.depth += 1;
                    if depth == 0 {
                        self.document_start = self.at - 1;
                    } else if depth == 1 {
                        let key = text[..self.at - 1].trim_ascii_end().strip_suffix(b":").unwrap_or_default();
                        let is_items = byte == b'[' && key.trim_ascii_end().ends_with(br#""items""#);
                        self.items_start = is_items.then_some(self.at);
                    }
                }
                (b'}' | b']', 1..) => {
                    self.depth -= 1;
                    if self.depth == 0 && self.at >= size {
                        return Some(Cut::BetweenDocuments(self.at));
                    }
                }
                (b',', 2) if self.items_start.is_some_and(|first| self.at - first > size) => {
                    return Some(Cut::BetweenItems(self.at - 1, self.at));
                }
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{self, Item, Role, Source};

    /// The kind, name and line of each object, and how many texts they came in.
    fn objects(text: &str, size: usize) -> (Vec<String>, usize) {
        let (mut found, mut count) = (Vec::new(), 0);
        for (text, skipped) in Cutter::new(text.as_bytes(), size).map(Result::unwrap) {
            count += 1;
            for piece in input::pieces(&[Source { name: String::new(), text, role: Role::Named }]) {
                piece.read(|item| match item {
                    Item::Object { document, value, .. } => {
                        found.push(format!("{} {}", document.locate(value.position).0 + skipped, value));
                    }
                    _ => panic!("a text of {size} bytes does not parse: {}", piece.source.text),
                });
            }
        }
        (found, count)
    }

    #[test]
    fn a_cut_anywhere_changes_no_object_and_no_line() {
        let items = |item: &str, separator: &str| {
            (0..30).map(|number| item.replace('N', &number.to_string())).collect::<Vec<_>>().join(separator)
        };
        let yaml = items("- kind: A\n  text: |\n    items:\n    - N é\n\n# N\n  list:\n  - x\n", "");
        let json = items(r#"{"kind": "A", "items": [1, 2], "text": "N \\\" ], {é\\"}"#, ",\n  ");
        let streams = [
            format!("apiVersion: v1\nitems:\n{yaml}kind: List\nmetadata:\n  other:\n  - x\n"),
            format!("kind: B\n---\napiVersion: v1\nitems:\n{yaml}kind: List\n---\nkind: C\n").replace('\n', "\r\n"),
            format!("kind: AList\napiVersion: v1\nitems:\n{}", items("  - name: N\n    list:\n    - x\n", "")),
            items("kind: A\nitems:\n- N\n- x\n", "---\n"),
            format!("{{\n\"apiVersion\": \"v1\",\n\"items\" : [\n{json}\n],\n\"kind\": \"List\"}}\n"),
            format!(r#"{{"kind":"AList","apiVersion":"v1","items":[{}]}}"#, items(r#"{"name":"N"}"#, ",")),
            items(r#"{"kind": "A", "items": [N, 2]}"#, "\n"),
        ];
        for stream in streams {
            let (whole, _) = objects(&stream, 1 << 20);
            assert!(whole.len() >= 30);
            for size in 40..200 {
                let (cut, count) = objects(&stream, size);
                assert!(count > 1 && cut == whole, "{count} texts of {size} bytes from {stream}: {cut:#?}");
            }
        }
    }
}
