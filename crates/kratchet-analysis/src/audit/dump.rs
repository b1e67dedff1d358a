//! Reads dumps of any size in batches of a few megabytes.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use kratchet_syntax::Position;
use kratchet_syntax::read::{Cutter, Document, Spans, SyntaxError};
use kratchet_workspace::input::{self, File, Item, Piece, Source, Walk};
use kratchet_workspace::outside::Files;
use kratchet_workspace::settings::Patterns;
use rayon::prelude::*;

/// The least size of a batch. It is more than any one object can take, so a longer document is a list.
const BATCH_BYTES: usize = 1 << 20;

/// Whole documents, or some items of a list as a list of their own.
pub struct Chunk {
    pub source: Arc<Source>,
    /// How many lines of the file come before it, less those that it repeats.
    skipped_lines: usize,
}

impl From<Source> for Chunk {
    fn from(source: Source) -> Self {
        Self { source: Arc::new(source), skipped_lines: 0 }
    }
}

/// The line and column in the file at which an entry starts, and those after it.
pub struct Extent {
    pub start: (usize, usize),
    pub end: Option<(usize, usize)>,
}

impl Chunk {
    /// The line and column in the file.
    pub fn locate(&self, document: &Document<'_>, position: Position) -> (usize, usize) {
        let (line, column) = document.locate(position);
        (line + self.skipped_lines, column)
    }

    pub fn unreadable(&self, piece: &Piece<'_>, error: &SyntaxError) -> anyhow::Error {
        anyhow!("cannot read {}:{}: {error}", self.source.name, self.locate(&piece.document, error.position).0)
    }

    fn faults(&self) -> Vec<anyhow::Error> {
        let mut faults = Vec::new();
        for piece in input::pieces(std::slice::from_ref(&self.source)) {
            piece.read(|item| {
                if let Item::Broken(error) = item {
                    faults.push(self.unreadable(&piece, &error));
                }
            });
        }
        faults
    }

    pub(super) fn extent(&self, spans: &Spans<'_>, position: Position) -> Extent {
        let in_file = |(line, column)| (line + self.skipped_lines, column);
        Extent { start: in_file(spans.locate(position)), end: spans.locate_end(position).map(in_file) }
    }
}

/// Files that can be read more than once.
pub struct Dump<'a> {
    tree: &'a dyn Files,
    files: Vec<File>,
}

impl<'a> Dump<'a> {
    pub fn open(tree: &'a dyn Files, paths: &[PathBuf], exclude: &Patterns, errors: &mut Vec<anyhow::Error>) -> Self {
        let walk = Walk::of(tree, paths, exclude);
        errors.extend(walk.unreadable.into_iter().map(Into::into));
        Self::of(tree, walk.files)
    }

    pub fn of(tree: &'a dyn Files, files: Vec<File>) -> Self {
        Self { tree, files }
    }

    /// Hands on each batch while the next is read.
    pub fn digest<T: Send>(
        &self,
        mut digest: impl FnMut(Vec<anyhow::Result<Chunk>>) -> T + Send,
    ) -> impl Iterator<Item = T> {
        let mut batches = self.batches();
        let mut next = batches.next();
        std::iter::from_fn(move || {
            let batch = next.take()?;
            let (following, result) = rayon::join(|| batches.next(), || digest(batch));
            next = following;
            Some(result)
        })
    }

    fn batches(&self) -> impl Iterator<Item = Vec<anyhow::Result<Chunk>>> + Send {
        let mut chunks = self.files.iter().flat_map(|file| self.chunks(file));
        std::iter::from_fn(move || {
            let (mut batch, mut size) = (Vec::new(), 0);
            while size < BATCH_BYTES
                && let Some(chunk) = chunks.next()
            {
                size += chunk.as_ref().map_or(0, |chunk| chunk.source.text.len());
                batch.push(chunk);
            }
            (!batch.is_empty()).then_some(batch)
        })
    }

    /// What cannot be read of it. This parses all of it.
    pub fn faults(&self) -> Vec<anyhow::Error> {
        let faults_of = |chunk: anyhow::Result<Chunk>| chunk.map_or_else(|error| vec![error], |chunk| chunk.faults());
        self.digest(|batch| batch.into_par_iter().flat_map_iter(faults_of).collect::<Vec<_>>()).flatten().collect()
    }

    fn chunks(&self, file: &File) -> impl Iterator<Item = anyhow::Result<Chunk>> + Send {
        let (cutter, error) = match self.tree.open(&file.path) {
            Ok(text) => (Some(Cutter::new(text, BATCH_BYTES)), None),
            Err(error) => (None, Some(Err(error))),
        };
        cutter.into_iter().flatten().chain(error).map(|cut| {
            let name = file.path.to_string_lossy().into_owned();
            let (text, skipped_lines) = cut.with_context(|| format!("cannot read {name}"))?;
            Ok(Chunk { skipped_lines, ..Source::loose(name, text, file.role.clone()).into() })
        })
    }
}
