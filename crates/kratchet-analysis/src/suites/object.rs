//! Values that know their file and line, also where they stand as text inside another document.

use std::sync::Arc;

use kratchet_syntax::read::Document;
use kratchet_syntax::{Position, Value};

#[derive(Clone)]
pub struct Object {
    pub value: Value,
    pub lines: Arc<Lines>,
}

/// The lines of one document.
pub struct Lines {
    pub file: String,
    first: usize,
    /// The offset of each line feed, as positions count it.
    ends: Vec<usize>,
}

impl Lines {
    /// `inside` is any position in the document, and `lines_before` is for one that stands inside another.
    pub fn of(file: &str, document: &Document<'_>, inside: Position, lines_before: usize) -> Self {
        let start = inside.offset().unwrap_or(0).saturating_sub(document.offset(inside));
        let ends = memchr::memchr_iter(b'\n', document.text.as_bytes()).map(|end| start + end).collect();
        Self { file: file.into(), first: lines_before + document.first_line, ends }
    }

    /// For a text whose lines are not those of its file.
    pub fn all_at(file: &str, line: usize) -> Self {
        Self { file: file.into(), first: line, ends: Vec::new() }
    }

    pub fn at(&self, position: Position) -> usize {
        let offset = position.offset().unwrap_or(0);
        self.first + self.ends.partition_point(|end| *end < offset)
    }

    pub fn error(&self, position: Position, message: impl std::fmt::Display) -> anyhow::Error {
        anyhow::anyhow!("{}:{}: {message}", self.file, self.at(position))
    }
}

impl Object {
    pub fn line(&self) -> usize {
        self.lines.at(self.value.position)
    }

    /// The version in its `apiVersion`.
    pub fn version(&self) -> &str {
        self.value.get("apiVersion").str().rsplit('/').next().unwrap_or_default()
    }
}
