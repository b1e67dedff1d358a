//! Copies of the files that a render needs, under their whole paths, so that `..` and links lead where they did.

use std::fs::{self, OpenOptions};
use std::io::{self, Read};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use kratchet_workspace::outside::FileKind;
use rustc_hash::FxHashSet;

use crate::files::Storage;
use crate::{State, interrupt, lock};

const MOST_BYTES: u64 = 2 << 30;

pub struct Mirror<'a, S> {
    state: &'a State<S>,
    root: PathBuf,
    copied: Mutex<Copied>,
}

#[derive(Default)]
struct Copied {
    paths: FxHashSet<PathBuf>,
    bytes: u64,
}

/// A path, and why it could not be copied.
pub type Fault = (PathBuf, io::Error);

impl<'a, S: Storage> Mirror<'a, S> {
    pub fn new(state: &'a State<S>, root: PathBuf) -> Self {
        Self { state, root, copied: Mutex::default() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// How many of the copies are not of what was fetched.
    pub fn count_from_tree(&self) -> usize {
        let copied = lock(&self.copied);
        let reach = self.state.machine.grants.reach();
        copied.paths.iter().filter(|path| reach.source(path).is_none()).count()
    }

    /// Where the copy of an absolute path lies.
    pub fn place(&self, path: &Path) -> PathBuf {
        self.root.join(path.strip_prefix("/").unwrap_or(path))
    }

    /// Copies a file, or a folder without its content, and the links that lead there. Gives the resolved path.
    pub fn copy(&self, path: &Path) -> io::Result<(PathBuf, FileKind)> {
        let (route, kind) = self.state.locate(path)?;
        interrupt::give_way();
        let mut copied = lock(&self.copied);
        for (link, real) in route.links.iter().filter(|(link, _)| copied.paths.insert(link.clone())) {
            symlink(self.place(real), self.prepare(link)?)?;
        }
        if copied.paths.insert(route.real.clone()) {
            match kind {
                FileKind::Folder => fs::create_dir_all(self.place(&route.real))?,
                _ => copied.bytes += self.write(path, &route.real, MOST_BYTES - copied.bytes)?,
            }
        }
        Ok((route.real, kind))
    }

    /// Writes a text under the first of these names, and keeps all later copies from them. `folder` is a resolved
    /// one, of which no file has been copied yet.
    pub fn stand_in(&self, folder: &Path, names: &[&str], text: &str) -> io::Result<()> {
        lock(&self.copied).paths.extend(names.iter().map(|name| folder.join(name)));
        let place = self.prepare(&folder.join(names.first().unwrap_or(&"")))?;
        io::Write::write_all(&mut fs::File::create_new(place)?, text.as_bytes())
    }

    /// Gives the place of the copy. It also takes a pipe.
    pub fn copy_file(&self, path: &Path) -> io::Result<PathBuf> {
        if !self.state.is_stream(path) {
            return Ok(self.place(&self.copy(path)?.0));
        }
        let name = Path::new("/pipes").join(path.file_name().unwrap_or_default());
        self.write(path, &name, MOST_BYTES).map(|_| self.place(&name))
    }

    /// Copies a folder with all in it that `is_wanted`, which gets the path from the folder. Gives its resolved path.
    pub fn copy_all(&self, folder: &Path, is_wanted: impl Fn(&Path, &Path) -> bool) -> Result<PathBuf, Fault> {
        let (top, kind) = self.copy(folder).map_err(|error| (folder.to_owned(), error))?;
        let mut waiting = Vec::from_iter((kind == FileKind::Folder).then(|| (top.clone(), PathBuf::new())));
        let mut seen = FxHashSet::from_iter([top.clone()]);
        while let Some((folder, way)) = waiting.pop() {
            for (name, _) in self.state.storage.all_names(&folder).map_err(|error| (folder.clone(), error))? {
                let (path, way) = (folder.join(&name), way.join(&name));
                if name.eq_ignore_ascii_case(".git") || !is_wanted(&way, &path) {
                    continue;
                }
                let (real, kind) = self.copy(&path).map_err(|error| (path, error))?;
                if kind == FileKind::Folder && seen.insert(real.clone()) {
                    waiting.push((real, way));
                }
            }
        }
        Ok(top)
    }

    fn write(&self, path: &Path, real: &Path, room: u64) -> io::Result<u64> {
        let content = self.state.content(path)?;
        if content.size > room {
            return Err(io::Error::other(format!("a render takes at most {} GiB of files", MOST_BYTES >> 30)));
        }
        let mode = if content.is_executable { 0o700 } else { 0o600 };
        let mut copy =
            OpenOptions::new().write(true).create(true).truncate(true).mode(mode).open(self.prepare(real)?)?;
        io::copy(&mut content.bytes.take(room), &mut copy)
    }

    fn prepare(&self, path: &Path) -> io::Result<PathBuf> {
        let place = self.place(path);
        place.parent().map(fs::create_dir_all).transpose()?;
        Ok(place)
    }
}
