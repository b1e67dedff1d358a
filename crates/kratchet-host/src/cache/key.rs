//! The names in the cache. They are hashes, so no text from a tree becomes a path.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use ring::digest::{Context, Digest, SHA256};

use super::folders::{BLOCK, entries};

#[derive(Clone)]
pub struct Key(Context);

impl Key {
    pub fn of(parts: &[&str]) -> Self {
        let mut key = Self(Context::new(&SHA256));
        parts.iter().for_each(|part| key.add(part));
        key
    }

    pub fn add(&mut self, part: impl AsRef<[u8]>) {
        self.0.update(&(part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part.as_ref());
    }

    /// Adds all that is in a folder, but not where that is. Gives the room that it takes.
    pub fn add_folder(&mut self, folder: &Path) -> io::Result<u64> {
        let mut room = 0;
        for entry in entries(folder) {
            let (entry, way) = entry?;
            self.add(way.as_os_str().as_bytes());
            room += BLOCK;
            if entry.path_is_symlink() {
                let target = entry.path().read_link()?;
                self.add(if target.starts_with(folder) { "link from the top" } else { "link" });
                self.add(target.strip_prefix(folder).unwrap_or(&target).as_os_str().as_bytes());
            } else if entry.file_type().is_file() {
                let metadata = entry.metadata()?;
                self.add(if metadata.mode() & 0o100 == 0 { "file" } else { "program" });
                self.add(digest_of(entry.path())?);
                room += metadata.len();
            } else {
                self.add("folder");
            }
        }
        self.add("");
        Ok(room)
    }

    pub fn name(&self) -> String {
        hex(self.hash_for("name"))
    }

    /// The name does not tell it.
    pub(super) fn secret(&self) -> Digest {
        self.hash_for("secret")
    }

    fn hash_for(&self, purpose: &str) -> Digest {
        let mut key = self.clone();
        key.add(purpose);
        key.0.finish()
    }
}

/// Its SHA-256, in hexadecimal digits.
pub fn digest_of(file: &Path) -> io::Result<String> {
    let (mut file, mut hash, mut buffer) = (File::open(file)?, Context::new(&SHA256), [0; 16 << 10]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex(hash.finish())),
            count => hash.update(&buffer[..count]),
        }
    }
}

fn hex(digest: Digest) -> String {
    let halves = digest.as_ref().iter().flat_map(|byte| [byte >> 4, byte & 15]);
    halves.filter_map(|half| char::from_digit(half.into(), 16)).collect()
}
