//! Go source: that of the work tree, and the modules that the user has downloaded.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use kratchet_go::Sources;
use kratchet_workspace::outside::{FileKind, Files};

use crate::Host;

impl Sources for Host {
    fn entries(&self, folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
        if let Some(real) = self.downloaded(folder) {
            let entry = |it: fs::DirEntry| Ok((folder.join(it.file_name()), it.file_type()?.is_dir()));
            return real.read_dir()?.map(|it| entry(it?)).collect();
        }
        let entries = self.list(folder)?.into_iter();
        Ok(entries.map(|it| (it.path, !it.is_link && matches!(it.kind, Ok(FileKind::Folder)))).collect())
    }

    fn text(&self, file: &Path) -> io::Result<String> {
        match self.downloaded(file) {
            Some(real) => Ok(String::from_utf8_lossy(&fs::read(real)?).into_owned()),
            None => self.read(file),
        }
    }

    fn has_folder(&self, path: &Path) -> bool {
        self.downloaded(path).map_or_else(|| self.is_folder(path), |real| real.is_dir())
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.real(path)
    }

    fn module_cache(&self) -> PathBuf {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let go_path = variable("GOPATH").and_then(|list| env::split_paths(&list).next());
        let go_path = go_path.unwrap_or_else(|| env::home_dir().unwrap_or_default().join("go"));
        variable("GOMODCACHE").map_or_else(|| go_path.join("pkg/mod"), PathBuf::from)
    }
}

impl Host {
    /// Where a path leads, if it is spelled as one in the cache and stays there.
    fn downloaded(&self, path: &Path) -> Option<PathBuf> {
        let cache = self.module_cache();
        path.starts_with(&cache).then(|| self.real(path)).filter(|real| real.starts_with(self.real(&cache)))
    }
}
