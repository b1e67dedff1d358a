//! Lays the shown parts of a document out in lines. Of the text between them it keeps only punctuation.

use kratchet_syntax::read::{Span, Spans};

use super::{Excerpt, LONGEST, has_line_end, shortened};

pub(super) const LEFT_OUT: &str = "…";

/// What may follow a key, or open a collection. A dash is not among them, since a number may start with one.
const OPENING: [char; 5] = [' ', '\t', ':', '[', '{'];

pub(super) struct Writer<'s, 'a> {
    spans: &'s Spans<'a>,
    text: &'a str,
    lines: Vec<(usize, String)>,
    /// The number and the text of the line that is being written.
    number: usize,
    line: String,
    /// The end of the last part.
    reached: usize,
}

impl<'s, 'a> Writer<'s, 'a> {
    pub fn new(spans: &'s Spans<'a>) -> Self {
        Self { spans, text: spans.document().text, lines: Vec::new(), number: 0, line: String::new(), reached: 0 }
    }

    pub fn ancestor(&mut self, span: &Span) {
        self.move_to(span.range().start);
        self.key(span);
    }

    pub fn fault(mut self, span: &Span, value: &str) -> Excerpt {
        self.move_to(span.range().start);
        let start = self.line.len();
        self.key(span);
        self.line += match (&span.key, value) {
            (None, "") if span.is_collection() => LEFT_OUT,
            (None, _) => "",
            (Some(_), "") => ":",
            (Some(_), _) => ": ",
        };
        self.line += value;
        let mark = start..self.line.len();

        if !value.is_empty() && self.spans.place(span.value.end).0 == self.number {
            let (closing, rest) = self.run(span.value.end, &[' ', ']', '}']);
            self.line += closing.trim_end();
            if let Some(rest) = rest.strip_prefix(',') {
                self.line.extend([",", if ends_line(rest) { "" } else { " …" }]);
            }
        }
        self.lines.push((self.number, self.line));
        Excerpt { lines: self.lines, mark, origin: None }
    }

    fn key(&mut self, span: &Span) {
        let Some(key) = span.key.clone() else { return };
        self.reached = key.end;
        let key = &self.text[key];
        self.line += &if has_line_end(key) { LEFT_OUT.into() } else { shortened(key) };
    }

    /// Writes what stands for the text from the last part up to this offset.
    fn move_to(&mut self, offset: usize) {
        let number = self.spans.place(offset).0;
        if number == self.number {
            let (opening, _) = self.run(self.reached, &OPENING);
            let gap = &self.text[self.reached..offset];
            if gap.len() <= LONGEST && gap.chars().all(|it| it == '-' || OPENING.contains(&it)) {
                self.line += gap;
            } else {
                self.line.extend([opening, LEFT_OUT, ", "]);
            }
        } else {
            self.end_line();
            self.number = number;
            let near = &self.text[self.text.ceil_char_boundary(offset.saturating_sub(LONGEST))..offset];
            let before = near.rsplit(['\n', '\r']).next().unwrap_or_default();
            let rest = before.trim_start_matches(' ');
            let is_indentation = rest.chars().all(|it| it == '-' || OPENING.contains(&it));
            self.line =
                if is_indentation { before.into() } else { format!("{}…, ", &before[..before.len() - rest.len()]) };
        }
        self.reached = offset;
    }

    /// A line that holds no key and no dash leads nowhere, and is dropped.
    fn end_line(&mut self) {
        let mut line = std::mem::take(&mut self.line);
        if line.trim_matches(OPENING).is_empty() {
            return;
        }
        let (opening, rest) = self.run(self.reached, &OPENING);
        line += opening;
        if ends_line(rest) {
            line.truncate(line.trim_end().len());
        } else {
            line += LEFT_OUT;
        }
        self.lines.push((self.number, line));
    }

    /// The run of these characters at an offset, and the text after it.
    fn run(&self, offset: usize, characters: &[char]) -> (&'a str, &'a str) {
        let rest = &self.text[offset..];
        rest.split_at(rest.chars().take(LONGEST).take_while(|it| characters.contains(it)).count())
    }
}

fn ends_line(rest: &str) -> bool {
    rest.trim_start_matches(' ').chars().next().is_none_or(|next| matches!(next, '\n' | '\r' | '#'))
}
