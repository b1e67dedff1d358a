//! Whole folders. No link in them is followed, and `.git` is left out.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

/// The least that a file takes on a disk.
pub(super) const BLOCK: u64 = 4096;

/// Each with its path from the folder, always in the same order.
pub(super) fn entries(folder: &Path) -> impl Iterator<Item = io::Result<(DirEntry, PathBuf)>> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    walk.filter_entry(|entry| !entry.file_name().eq_ignore_ascii_case(".git")).map(move |entry| {
        let entry = entry?;
        let way = entry.path().strip_prefix(folder).map_err(io::Error::other)?.to_owned();
        Ok((entry, way))
    })
}

/// `to` must not exist, so nothing there can lead the copy elsewhere.
pub fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in entries(from) {
        let (entry, way) = entry?;
        if entry.path_is_symlink() {
            symlink(entry.path().read_link()?, to.join(way))?;
        } else if entry.file_type().is_dir() {
            fs::create_dir(to.join(way))?;
        } else {
            fs::copy(entry.path(), to.join(way))?;
        }
    }
    Ok(())
}
