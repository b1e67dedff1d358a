//! A set of files and folders, each with all that lies below it.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::outside::Files;

pub struct Subtrees<'a> {
    files: &'a dyn Files,
    /// Resolved.
    tops: FxHashSet<PathBuf>,
}

impl<'a> Subtrees<'a> {
    pub fn of(files: &'a dyn Files, tops: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self { files, tops: tops.into_iter().map(|top| files.resolve(top.as_ref())).collect() }
    }

    pub fn contains(&self, path: &Path) -> bool {
        !self.tops.is_empty() && self.contains_resolved(&self.files.resolve(path))
    }

    pub fn contains_resolved(&self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.tops.contains(folder))
    }
}
