//! Standard input and pipes, kept so that they can be read again.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::Content;
use crate::lock;

/// What is past this goes to a file without a name.
const KEPT_IN_MEMORY: usize = 16 << 20;

#[derive(Default)]
pub struct Streams(Mutex<FxHashMap<PathBuf, Arc<Mutex<Recording>>>>);

/// A stream, with as much of it as anyone has read.
struct Recording {
    source: Box<dyn Read + Send>,
    start: Vec<u8>,
    rest: Option<File>,
    length: u64,
}

struct Replay {
    recording: Arc<Mutex<Recording>>,
    position: u64,
}

impl Streams {
    pub fn content(&self, path: &Path) -> io::Result<Content> {
        let mut streams = lock(&self.0);
        let recording = match streams.get(path) {
            Some(recording) => recording.clone(),
            None => {
                let source: Box<dyn Read + Send> =
                    if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
                let recording = Recording { source, start: Vec::new(), rest: None, length: 0 };
                streams.entry(path.to_owned()).or_insert(Arc::new(Mutex::new(recording))).clone()
            }
        };
        Ok(Content { bytes: Box::new(Replay { recording, position: 0 }), size: 0, is_executable: false })
    }
}

impl Recording {
    fn read_at(&mut self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        if position == self.length {
            let count = self.source.read(buffer)?;
            self.keep(&buffer[..count])?;
            return Ok(count);
        }
        match (position.checked_sub(self.start.len() as u64), &self.rest) {
            (Some(offset), Some(rest)) => rest.read_at(buffer, offset),
            _ => (&self.start[position as usize..]).read(buffer),
        }
    }

    fn keep(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.rest.is_none() && self.start.len() > KEPT_IN_MEMORY {
            self.rest = Some(tempfile::tempfile()?);
        }
        match &self.rest {
            Some(rest) => rest.write_all_at(bytes, self.length - self.start.len() as u64)?,
            None => self.start.extend(bytes),
        }
        self.length += bytes.len() as u64;
        Ok(())
    }
}

impl Read for Replay {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = lock(&self.recording).read_at(self.position, buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}
