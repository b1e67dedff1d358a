//! Reads line by line, so that a fault spoils no more than its own entry.

use super::{DEEPEST, Form, Outline, quoted_length};

/// An entry or an item that later lines may belong to.
#[derive(Clone, Copy)]
struct Open {
    column: usize,
    node: usize,
}

impl Outline<'_> {
    pub(super) fn read_blocks(&mut self) {
        let (mut open, mut start) = (Vec::new(), self.bounds.start);
        while start <= self.bounds.end {
            let reached = self.read_line(start, &mut open);
            start = self.line_end(reached) + 1;
        }
    }

    pub(super) fn line_end(&self, offset: usize) -> usize {
        let rest = &self.text.as_bytes()[offset..self.bounds.end];
        offset + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
    }

    fn past_blanks(&self, offset: usize, end: usize) -> usize {
        end - self.text[offset..end].trim_start_matches([' ', '\t']).len()
    }

    /// Returns an offset on the last line that it has read.
    fn read_line(&mut self, start: usize, open: &mut Vec<Open>) -> usize {
        let end = self.line_end(start);
        let mut at = self.past_blanks(start, end);
        let awaits_word = |at: usize| at == end && (start..=end).contains(&self.cursor);
        if awaits_word(at) {
            at = self.cursor;
        } else if at == end || ["#", "{{", "{%"].iter().any(|mark| self.text[at..end].starts_with(mark)) {
            return end;
        }
        let has_scalar = |it: &&Open| at - start > it.column && !self.nodes[it.node].value.is_empty();
        if let Some(continued) = open.last().filter(has_scalar) {
            self.nodes[continued.node].value.end = end;
            return end;
        }

        while matches!(&self.text.as_bytes()[at..end], [b'-'] | [b'-', b' ', ..]) && open.len() < DEEPEST {
            let column = at - start;
            // A list may stand in the column of its key.
            open.retain(|it| it.column < column || (it.column == column && self.nodes[it.node].form == Form::Entry));
            open.push(Open { column, node: self.add(Form::Item, open.last().map(|it| it.node), at..at, false) });
            let next = self.past_blanks(at + 1, end);
            at = if next == end && (at + 2..=end).contains(&self.cursor) { self.cursor } else { next };
        }
        open.retain(|it| it.column < at - start);
        let parent = open.last().map(|it| it.node);
        let Some((key_length, colon)) = key_of(&self.text[at..end]).filter(|_| open.len() < DEEPEST) else {
            return self.read_value(at, end, parent, open.last().map(|it| it.column), true);
        };
        let node = self.add(Form::Entry, parent, at..at + key_length, false);
        open.push(Open { column: at - start, node });
        self.read_value(at + colon + 1, end, Some(node), Some(at - start), false)
    }

    /// `column` is the holder's. What `stands_alone` has no key before it, and may become one.
    fn read_value(
        &mut self,
        from: usize,
        end: usize,
        holder: Option<usize>,
        column: Option<usize>,
        stands_alone: bool,
    ) -> usize {
        let mut at = self.past_blanks(from, end);
        while self.text[at..end].starts_with(['&', '!']) {
            at = self.past_blanks(at + self.text[at..end].find(' ').unwrap_or(end - at), end);
        }
        let rest = &self.text[at..end];
        if rest.starts_with(['[', '{']) && !rest.starts_with("{{") {
            return self.read_brackets(at, holder, column);
        }
        let uncommented =
            || if rest.starts_with('#') { 0 } else { rest.split(" #").next().unwrap_or(rest).trim_end().len() };
        let length = quoted_length(rest).unwrap_or_else(uncommented);
        let awaits_value = length == 0 && (from..=at).contains(&self.cursor);
        let range = if awaits_value { self.cursor..self.cursor } else { at..at + length };
        match holder {
            Some(holder) if !stands_alone || rest.starts_with(['|', '>']) => self.nodes[holder].value = range,
            _ if length > 0 || awaits_value => _ = self.add(Form::Word, holder, range, false),
            _ => {}
        }
        end
    }
}

/// The length of the key that a line starts with, and where its colon is.
fn key_of(line: &str) -> Option<(usize, usize)> {
    if line.starts_with(['[', '{', '#', '|', '>']) {
        return None;
    }
    let skipped = quoted_length(line).unwrap_or(0);
    let ends_key = |colon: &usize| matches!(line.as_bytes().get(colon + 1), None | Some(b' ' | b'\t'));
    let colon = line[skipped..].match_indices(':').map(|(offset, _)| skipped + offset).find(ends_key)?;
    (!line[skipped..colon].contains(" #")).then(|| (line[..colon].trim_end().len(), colon))
}
