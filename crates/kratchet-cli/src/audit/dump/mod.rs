//! Reads dumps of any size in batches of a few megabytes.

use std::fs;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::Context;
use kratchet_syntax::Position;
use kratchet_syntax::read::{Cutter, Document};

use crate::config::Patterns;
use crate::input::{self, File, Source, Walk};

/// The least size of a batch. It is more than any one object can take, so a longer document is a list.
const BATCH_BYTES: usize = 4 << 20;

/// Whole documents, or some items of a list as a list of their own.
pub struct Chunk {
    pub source: Source,
    /// How many lines of the file come before it, less those that it repeats.
    skipped_lines: usize,
}

impl From<Source> for Chunk {
    fn from(source: Source) -> Self {
        Self { source, skipped_lines: 0 }
    }
}

impl Chunk {
    /// The line and column in the file.
    pub fn locate(&self, document: &Document<'_>, position: Position) -> (usize, usize) {
        let (line, column) = document.locate(position);
        (line + self.skipped_lines, column)
    }
}

/// Files that can be read more than once.
pub struct Dump {
    /// Each with a copy, if it is a pipe.
    files: Vec<(File, Option<fs::File>)>,
}

impl Dump {
    pub fn open(paths: &[PathBuf], exclude: &Patterns, errors: &mut Vec<anyhow::Error>) -> Self {
        let walk = Walk::of(paths, exclude);
        errors.extend(walk.errors);
        let with_copy = |file: File| {
            let copy = copy_of_pipe(&file.path).with_context(|| format!("cannot read {}", file.path.display()));
            copy.map_err(|error| errors.push(error)).ok().map(|copy| (file, copy))
        };
        Self { files: walk.files.into_iter().filter_map(with_copy).collect() }
    }

    pub fn batches(&self) -> impl Iterator<Item = Vec<anyhow::Result<Chunk>>> + Send {
        let mut chunks = self.files.iter().flat_map(|(file, copy)| chunks(file, copy.as_ref()));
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
}

/// The copy has no name, so that nobody else can open it and nothing is left behind.
fn copy_of_pipe(path: &Path) -> io::Result<Option<fs::File>> {
    let mut pipe: Box<dyn Read> = match path {
        _ if path == Path::new("-") => Box::new(io::stdin()),
        _ if fs::metadata(path)?.is_file() => return Ok(None),
        _ => Box::new(fs::File::open(path)?),
    };
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut pipe, &mut copy)?;
    Ok(Some(copy))
}

fn chunks(file: &File, copy: Option<&fs::File>) -> impl Iterator<Item = anyhow::Result<Chunk>> + Send {
    let opened = match copy {
        Some(mut copy) => copy.rewind().and_then(|()| copy.try_clone()),
        None => fs::File::open(&file.path),
    };
    let (cutter, error) = match opened {
        Ok(bytes) => (Some(Cutter::new(input::decoded(bytes), BATCH_BYTES)), None),
        Err(error) => (None, Some(Err(error))),
    };
    cutter.into_iter().flatten().chain(error).map(|cut| {
        let name = file.path.to_string_lossy().into_owned();
        let (text, skipped_lines) = cut.with_context(|| format!("cannot read {name}"))?;
        Ok(Chunk { source: Source { name, text, role: file.role.clone() }, skipped_lines })
    })
}
