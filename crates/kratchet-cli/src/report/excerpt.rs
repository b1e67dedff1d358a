use std::ops::Range;

/// A few lines of a source, with one stretch marked.
pub struct Excerpt<'a> {
    pub text: &'a str,
    pub first_line: usize,
    pub mark: Range<usize>,
    /// What the lines are from, if not from the file of the finding.
    pub origin: Option<String>,
}

/// How many bytes are shown on each side of the mark's start.
const REACH: usize = 240;
const LINES_BEFORE: usize = 2;

impl<'a> Excerpt<'a> {
    /// Marks from `offset`, which is on line `line`, to the end of that entry or line.
    pub fn around(source: &'a str, offset: usize, line: usize) -> Self {
        let offset = source.floor_char_boundary(offset);
        let reach_start = source.ceil_char_boundary(offset.saturating_sub(REACH));
        let breaks = || source[reach_start..offset].rmatch_indices('\n').map(|(index, _)| reach_start + index + 1);
        let start = match breaks().nth(LINES_BEFORE) {
            None if reach_start > 0 => breaks().next_back().unwrap_or(reach_start),
            found => found.unwrap_or(0),
        };
        let ahead = &source[offset..source.floor_char_boundary(offset + REACH)];
        let rest = ahead.lines().next().unwrap_or_default();
        let text = &source[start..offset + rest.len()];
        let first_line = line.saturating_sub(source[start..offset].matches('\n').count()).max(1);
        Self { text, first_line, mark: offset - start..offset - start + entry_length(rest), origin: None }
    }
}

/// How far the entry at the start of a line's rest goes: to a comment, or to the end of its flow collection.
fn entry_length(rest: &str) -> usize {
    let (mut depth, mut quote) = (0usize, None);
    let end = rest.char_indices().find(|&(index, character)| {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (None, '"' | '\'') => quote = Some(character),
            (None, '{' | '[') => depth += 1,
            (None, '}' | ']' | ',') if depth == 0 => return index > 0,
            (None, '}' | ']') => depth -= 1,
            (None, '#') => return rest[..index].ends_with(' '),
            _ => {}
        }
        false
    });
    rest[..end.map_or(rest.len(), |(index, _)| index)].trim_end().len()
}
