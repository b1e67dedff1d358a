//! Reads what stands in brackets and braces, and so JSON too.

use super::{DEEPEST, Form, Outline, quoted_length};

/// A bracket that has not been closed.
struct Open {
    holder: Option<usize>,
    is_list: bool,
    /// The entry whose colon has been read, and whose value has not.
    awaiting: Option<usize>,
}

impl Outline<'_> {
    /// `start` is at a bracket. One that is never closed ends before the first line that starts at or before `column`.
    /// Returns an offset on the last line that it has read.
    pub(super) fn read_brackets(&mut self, start: usize, holder: Option<usize>, column: Option<usize>) -> usize {
        let mut open = vec![Open { holder, is_list: self.text[start..].starts_with('['), awaiting: None }];
        let (mut at, mut line_end, mut expects_more) = (start + 1, self.line_end(start), true);
        while let Some(innermost) = open.last_mut() {
            let next = self.bounds.end - self.text[at..self.bounds.end].trim_start().len();
            let is_outside = next == self.bounds.end || (next > line_end && self.starts_outside(next, column));
            if expects_more && (at..=next).contains(&self.cursor) && (self.cursor < next || !self.starts_scalar(next)) {
                self.add_scalar(innermost, self.cursor..self.cursor);
            }
            if is_outside {
                break;
            }
            if next > line_end {
                line_end = self.line_end(next);
            }
            let rest = &self.text[next..line_end];
            (at, expects_more) = (next + 1, true);
            match rest.as_bytes()[0] {
                b'#' => at = line_end,
                b',' => innermost.awaiting = None,
                b']' | b'}' => (_, expects_more) = (open.pop(), false),
                bracket @ (b'[' | b'{') => {
                    let item = innermost.is_list.then(|| self.add(Form::Item, innermost.holder, next..next, true));
                    let holder = item.or(innermost.awaiting.take()).or(innermost.holder);
                    open.push(Open { holder, is_list: bracket == b'[', awaiting: None });
                    if open.len() > DEEPEST {
                        break;
                    }
                }
                _ => {
                    let end = next + quoted_length(rest).unwrap_or_else(|| plain_length(rest));
                    let after = self.text[end..line_end].trim_start();
                    if after.starts_with(':') && !innermost.is_list {
                        innermost.awaiting = Some(self.add(Form::Entry, innermost.holder, next..end, true));
                        at = line_end - after.len() + 1;
                    } else {
                        self.add_scalar(innermost, next..end);
                        (at, expects_more) = (end, false);
                    }
                }
            }
        }
        at
    }

    fn starts_scalar(&self, offset: usize) -> bool {
        self.text[offset..self.bounds.end].starts_with(|first: char| !",[]{}#".contains(first))
    }

    /// For the first character of a line.
    fn starts_outside(&self, offset: usize, column: Option<usize>) -> bool {
        let indent = offset - self.text[..offset].trim_end_matches(' ').len();
        column.is_some_and(|column| indent <= column) && !self.text[offset..].starts_with([']', '}'])
    }

    fn add_scalar(&mut self, open: &mut Open, range: std::ops::Range<usize>) {
        match open.awaiting.take() {
            Some(entry) => self.nodes[entry].value = range,
            None => {
                let item = open.is_list.then(|| self.add(Form::Item, open.holder, range.start..range.start, true));
                self.add(Form::Word, item.or(open.holder), range, true);
            }
        }
    }
}

/// At least one character, so that reading goes on.
fn plain_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let ends_it = |offset: &usize| match (bytes[*offset], bytes.get(offset + 1)) {
        (b',' | b'[' | b']' | b'{' | b'}', _) | (b' ', Some(b'#')) => true,
        (b':', next) => next.is_none_or(|next| b" \t,[]{}".contains(next)),
        _ => false,
    };
    text[..(1..bytes.len()).find(ends_it).unwrap_or(bytes.len())].trim_end().len()
}
