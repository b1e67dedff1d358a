//! Tells when what was read has changed. It asks the disk, since not every editor reports changed files.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::lock;
use crate::program::{self, wary_git};
use crate::trust::reach::repository_of;

pub struct Watch {
    folder: PathBuf,
    reference: String,
    commits: Option<String>,
    /// `None` for a path that was not there.
    stamps: Mutex<FxHashMap<PathBuf, Option<Stamp>>>,
}

#[derive(PartialEq, Eq)]
struct Stamp {
    inode: u64,
    size: u64,
    changed: (i64, i64),
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let facts = path.symlink_metadata().ok()?;
        Some(Self { inode: facts.ino(), size: facts.size(), changed: (facts.ctime(), facts.ctime_nsec()) })
    }
}

impl Watch {
    /// It starts with `HEAD` and a ref of the repository around the folder.
    pub fn new(folder: &Path, reference: &str) -> Self {
        let commits = commits(folder, reference);
        Self { folder: folder.to_owned(), reference: reference.to_owned(), commits, stamps: Mutex::default() }
    }

    /// Before the path is read, so that no change is lost.
    pub(super) fn note(&self, path: &Path) {
        let stamp = Stamp::of(path);
        lock(&self.stamps).entry(path.to_owned()).or_insert(stamp);
    }

    pub(super) fn note_absent(&self, path: &Path) {
        lock(&self.stamps).entry(path.to_owned()).or_insert(None);
    }

    pub fn has_changed(&self) -> bool {
        let has_other_files = lock(&self.stamps).iter().any(|(path, stamp)| Stamp::of(path) != *stamp);
        has_other_files || commits(&self.folder, &self.reference) != self.commits
    }
}

fn commits(folder: &Path, reference: &str) -> Option<String> {
    let words = ["rev-parse", "--revs-only", "--end-of-options", "HEAD", reference];
    program::output(wary_git(repository_of(folder)?).args(words)).ok()
}
