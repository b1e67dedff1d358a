//! Reads the files of a chart in the cell, with those of its archives.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use walkdir::WalkDir;

/// Helm unpacks at most 100 MiB of one archive.
const MOST_BYTES: u64 = 512 << 20;
const MOST_FILES: usize = 200_000;
const DEEPEST_ARCHIVE: usize = 8;

struct Reader<'a> {
    is_wanted: &'a dyn Fn(&str) -> bool,
    found: Vec<(String, Vec<u8>)>,
    room: u64,
}

/// The names and contents of the files whose names are wanted.
pub fn read(chart: &Path, is_wanted: &dyn Fn(&str) -> bool) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut reader = Reader { is_wanted, found: Vec::new(), room: MOST_BYTES };
    for (count, entry) in WalkDir::new(chart).follow_links(true).into_iter().flatten().enumerate() {
        let name = entry.path().to_string_lossy();
        if count > MOST_FILES {
            return Err(too_large());
        } else if entry.file_type().is_file() && entry.depth() == 0 {
            reader.archive(&name, &mut File::open(entry.path())?, 0)?;
        } else if entry.file_type().is_file() {
            let inside = entry.path().strip_prefix(chart).unwrap_or(entry.path()).to_string_lossy();
            reader.file(&chart.to_string_lossy(), &inside, &mut File::open(entry.path())?, 0)?;
        }
    }
    Ok(reader.found)
}

impl Reader<'_> {
    fn file(&mut self, holder: &str, inside: &str, content: &mut dyn Read, depth: usize) -> io::Result<()> {
        // Helm cleans the names in an archive, so `a.tgz/.` is an archive too.
        let inside = path_clean::clean(inside.replace('\\', "/")).to_string_lossy().into_owned();
        let name = format!("{holder}/{inside}");
        if inside.ends_with(".tgz") && inside.contains("charts/") {
            return self.archive(&name, content, depth + 1);
        }
        if (self.is_wanted)(&inside) {
            let mut bytes = Vec::new();
            let size = content.take(self.room + 1).read_to_end(&mut bytes)?;
            self.spend(size as u64)?;
            self.found.push((name, bytes));
        }
        Ok(())
    }

    fn archive(&mut self, name: &str, content: &mut dyn Read, depth: usize) -> io::Result<()> {
        if depth > DEEPEST_ARCHIVE {
            return Err(too_large());
        }
        // The error of `tar` quotes what it read.
        let broken = |_| io::Error::other(format!("{name} is no sound archive"));
        let mut archive = tar::Archive::new(MultiGzDecoder::new(content).take(MOST_BYTES));
        for entry in archive.entries().map_err(broken)? {
            let mut entry = entry.map_err(broken)?;
            self.spend(entry.size().saturating_add(512))?;
            let inside = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            self.file(name, &inside, &mut entry, depth)?;
        }
        Ok(())
    }

    fn spend(&mut self, bytes: u64) -> io::Result<()> {
        self.room = self.room.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }
}

fn too_large() -> io::Error {
    let limits = format!("{} MiB, {MOST_FILES} files or {DEEPEST_ARCHIVE} nested archives", MOST_BYTES >> 20);
    io::Error::other(format!("it holds over {limits}"))
}
