//! Keeps the cache within its bounds: what was used longest ago goes first.

use std::cmp::Reverse;
use std::fs::{self, DirEntry, File};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::folders::BLOCK;
use super::{ANSWERS, DRAFTS, RENDERS, SOURCES};

/// Another run may still be at a folder that was used this lately.
const BUSY: Duration = Duration::from_secs(60 * 60);

/// Each part, its room, and how long what is in it is spared.
const BOUNDS: [(&str, u64, Duration); 4] = [
    (SOURCES, 2 << 30, BUSY),
    (RENDERS, 512 << 20, Duration::ZERO),
    (ANSWERS, 64 << 20, Duration::ZERO),
    (DRAFTS, 0, BUSY),
];

pub fn prune(root: &Path) {
    for (part, room, spared) in BOUNDS {
        let _ = trim(root, part, room, spared);
    }
}

pub fn mark_used(path: &Path) {
    let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
}

/// No run sees it half gone.
pub fn discard(root: &Path, path: &Path) -> io::Result<()> {
    let bin = tempfile::tempdir_in(root.join(DRAFTS))?;
    fs::rename(path, bin.path().join("old"))
}

fn trim(root: &Path, part: &str, room: u64, spared: Duration) -> io::Result<()> {
    let describe = |entry: DirEntry| {
        let metadata = entry.metadata().ok()?;
        // A source's name ends in its size.
        let told = entry.file_name().to_str().and_then(|name| name.split_once('-')?.1.parse().ok());
        Some((metadata.modified().ok()?, told.unwrap_or(metadata.len()).max(BLOCK), entry.path()))
    };
    let mut entries: Vec<_> = root.join(part).read_dir()?.flatten().filter_map(describe).collect();
    entries.sort_by_key(|(used, ..)| Reverse(*used));
    let mut taken = 0u64;
    for (used, size, path) in entries {
        taken = taken.saturating_add(size);
        if taken > room && used.elapsed().unwrap_or_default() >= spared {
            let _ = fs::remove_file(&path).or_else(|_| discard(root, &path));
        }
    }
    Ok(())
}
