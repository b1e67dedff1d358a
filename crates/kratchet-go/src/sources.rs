//! Where packages are read from. This crate touches no disk, and the other side decides what may be read.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use path_clean::PathClean;

pub trait Sources {
    /// The paths in a folder, in no order, and whether each is a subfolder. A link is none.
    fn entries(&self, folder: &Path) -> io::Result<Vec<(PathBuf, bool)>>;

    fn text(&self, file: &Path) -> io::Result<String>;

    fn has_folder(&self, path: &Path) -> bool;

    /// One spelling of a path, so that paths can be compared.
    fn canonical(&self, path: &Path) -> PathBuf;

    /// Where `go mod download` puts modules.
    fn module_cache(&self) -> PathBuf;
}

/// Files in memory, by their absolute paths.
impl Sources for BTreeMap<PathBuf, String> {
    fn entries(&self, folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
        let names = self.keys().filter_map(|path| path.strip_prefix(folder.clean()).ok()?.iter().next());
        let mut paths: Vec<PathBuf> = names.map(|name| folder.join(name)).collect();
        paths.dedup();
        Ok(paths.into_iter().map(|path| (path.clone(), self.has_folder(&path))).collect())
    }

    fn text(&self, file: &Path) -> io::Result<String> {
        self.get(&file.clean()).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn has_folder(&self, path: &Path) -> bool {
        self.keys().filter_map(|file| file.parent()).any(|folder| folder.starts_with(path.clean()))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        path.clean()
    }

    fn module_cache(&self) -> PathBuf {
        "/cache".into()
    }
}
