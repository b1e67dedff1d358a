//! Finds where documents and the items of their `items` start, in a text that may still be growing.

use memchr::memchr2;

use crate::read::search;

#[derive(Clone, Copy)]
pub(super) enum Boundary {
    /// One document has ended here.
    Document(usize),
    /// An item starts, and what came before it has ended. In JSON a comma may lie between.
    Item {
        end: usize,
        start: usize,
    },
    EndOfItems(usize),
}

#[derive(Default)]
pub(super) struct Scan {
    /// `None` until the text has been seen.
    pub is_json: Option<bool>,
    /// No more text will come, so the last line needs no end.
    is_whole: bool,
    /// How much of the text has been looked at.
    pub at: usize,
    pub document_start: usize,
    /// Where the document's items start, while they last.
    pub items_start: Option<usize>,
    item_indent: Option<usize>,
    depth: usize,
    is_in_string: bool,
}

impl Scan {
    pub fn of_whole(is_json: bool) -> Self {
        Self { is_json: Some(is_json), is_whole: true, ..Self::default() }
    }

    /// `None` when it needs more text.
    pub fn next(&mut self, text: &[u8]) -> Option<Boundary> {
        let starts_as_json =
            || matches!(text.trim_ascii_start(), [b'{', rest @ ..] if rest.trim_ascii_start().starts_with(b"\""));
        if *self.is_json.get_or_insert_with(starts_as_json) { self.in_json(text) } else { self.in_yaml(text) }
    }

    fn in_yaml(&mut self, text: &[u8]) -> Option<Boundary> {
        loop {
            if self.items_start.is_none() || self.item_indent == Some(0) {
                self.at = search::next_flush_line(text, self.at);
            }
            let start = self.at;
            let last_byte = || (self.is_whole && start < text.len()).then(|| text.len() - 1);
            let line = &text[start..=search::next_line_feed(text, start).or_else(last_byte)?];
            self.at += line.len();
            let indent = search::after_spaces(text, start) - start;
            match (&line[indent..], self.items_start) {
                ([b'-', b'-', b'-', ..], _) if indent == 0 => {
                    (self.document_start, self.items_start) = (start, None);
                    return Some(Boundary::Document(start));
                }
                (_, None) if indent == 0 && line.trim_ascii_end() == b"items:" => {
                    (self.items_start, self.item_indent) = (Some(self.at), None);
                }
                ([b'#' | b'\r' | b'\n', ..], _) | (_, None) => {}
                ([b'-', b' ' | b'\r' | b'\n', ..], _) if indent == *self.item_indent.get_or_insert(indent) => {
                    return Some(Boundary::Item { end: start, start });
                }
                _ if self.item_indent.is_none_or(|its| indent <= its) => {
                    self.items_start = None;
                    return Some(Boundary::EndOfItems(start));
                }
                _ => {}
            }
        }
    }

    fn in_json(&mut self, text: &[u8]) -> Option<Boundary> {
        loop {
            while self.is_in_string {
                let found = memchr2(b'"', b'\\', text.get(self.at..)?).map(|offset| self.at + offset);
                self.at = found.map_or(text.len(), |found| found + 1 + usize::from(text[found] == b'\\'));
                self.is_in_string = text[found?] == b'\\';
            }
            let (offset, byte) = (self.at, *text.get(self.at)?);
            self.at += 1;
            match (byte, self.depth) {
                (b'"', _) => self.is_in_string = true,
                (b'{' | b'[', 0) => (self.depth, self.document_start) = (1, offset),
                (b'[', 1) if ends_with_items_key(&text[..offset]) => {
                    (self.depth, self.items_start) = (2, Some(self.at));
                    return Some(Boundary::Item { end: self.at, start: self.at });
                }
                (b'{' | b'[', _) => self.depth += 1,
                (b'}' | b']', 1..) => {
                    self.depth -= 1;
                    if self.depth == 0 {
                        return Some(Boundary::Document(self.at));
                    }
                    if self.depth == 1 && self.items_start.take().is_some() {
                        return Some(Boundary::EndOfItems(offset));
                    }
                }
                (b',', 2) if self.items_start.is_some() => return Some(Boundary::Item { end: offset, start: self.at }),
                _ => {}
            }
        }
    }
}

fn ends_with_items_key(text: &[u8]) -> bool {
    let key = text.trim_ascii_end().strip_suffix(b":").unwrap_or_default();
    key.trim_ascii_end().strip_suffix(br#""items""#).is_some_and(|before| !before.ends_with(b"\\"))
}
