//! YAML by its lines, which also works on a template that does not parse.

use std::hash::BuildHasher;

use kratchet_syntax::Text;
use rustc_hash::FxBuildHasher;

/// The lines that hold YAML.
pub(crate) struct Outline(pub Vec<Line>);

/// A line without what a renderer changes: indentation, a list's dash, quotes.
pub(crate) struct Line {
    pub number: usize,
    pub column: usize,
    pub key: Text,
    pub value: Text,
    /// It is a list's item with no key, whose text stands in `key`.
    is_bare: bool,
    /// A hash of its key and of those that it stands under.
    pub path: u64,
    parent: Option<usize>,
}

impl Line {
    pub fn text(&self) -> &str {
        if self.is_bare { &self.key } else { &self.value }
    }
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let (mut lines, mut open) = (Vec::<Line>::new(), Vec::<usize>::new());
        for (text, number) in text.lines().zip(1..) {
            let content = &text[text.bytes().take_while(|byte| matches!(byte, b' ' | b'-')).count()..];
            if content.is_empty() || content.starts_with('#') || content.starts_with("{{") {
                continue;
            }
            let column = 1 + text.len() - content.len();
            let colon = memchr::memchr(b':', content.as_bytes());
            let (key, value) = colon.map_or((content, ""), |colon| (&content[..colon], &content[colon + 1..]));
            let [key, value] = [key, value].map(|it| it.trim_matches([' ', '"', '\'']));
            open.truncate(open.partition_point(|parent| lines[*parent].column < column));
            let parent = open.last().copied();
            let path = FxBuildHasher.hash_one((parent.map(|parent| lines[parent].path), key));
            open.push(lines.len());
            lines.push(Line {
                number,
                column,
                key: key.into(),
                value: value.into(),
                is_bare: colon.is_none(),
                path,
                parent,
            });
        }
        Self(lines)
    }

    /// The last line up to this number, and then those that it stands under.
    pub fn upward_from(&self, number: usize) -> impl Iterator<Item = &Line> {
        let last = self.0[..self.0.partition_point(|line| line.number <= number)].last();
        std::iter::successors(last, |line| self.0.get(line.parent?))
    }
}
