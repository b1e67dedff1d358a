//! The work tree as an editor has it. Merely opening a file brings this about, so it is only ever read: nothing is
//! rendered, nothing is fetched, and the one program that runs is git.

mod watch;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use kratchet_workspace::outside::FileKind;
use kratchet_workspace::settings::FILE_NAME;
use rustc_hash::{FxHashMap, FxHashSet};
pub use watch::Watch;

use crate::files::{Content, Disk, Node, Storage, text};
use crate::program::{self, wary_git};
use crate::trust::Grants;
use crate::trust::reach::{follow, repository_of};
use crate::{Machine, State, Trust};

/// A home folder may be a repository too.
const MOST_NAMES: usize = 200_000;

/// The texts that are not saved, by their real paths.
pub type Buffers = FxHashMap<PathBuf, Arc<str>>;

pub type EditedTree = State<Edited>;

pub struct Edited {
    buffers: Buffers,
    watch: Arc<Watch>,
    hidden_folders: OnceLock<FxHashSet<PathBuf>>,
    names_listed: AtomicUsize,
}

/// An absolute path with its links resolved.
pub fn real_path(path: &Path) -> PathBuf {
    follow(path, &mut Vec::new())
}

/// The nearest folder above a file that has settings or is the top of a repository.
pub fn root_around(file: &Path) -> Option<&Path> {
    file.ancestors().skip(1).find(|folder| folder.join(FILE_NAME).is_file() || folder.join(".git").exists())
}

/// Whether a plain file holds this text.
pub fn is_saved(file: &Path, text: &str) -> bool {
    let saved = || Disk.content(file).and_then(text::bytes).map(text::decode);
    file.is_file() && saved().is_ok_and(|saved| saved == text)
}

impl EditedTree {
    /// `folder` is real, and takes the place of the working folder. All that is read is noted in `watch`.
    pub fn within(folder: &Path, trust: Trust, buffers: Buffers, watch: Arc<Watch>) -> Self {
        program::keep_git_offline();
        let mut grants = Grants::within(folder.to_owned(), trust);
        grants.only_reads = true;
        let edited = Edited { buffers, watch, hidden_folders: OnceLock::new(), names_listed: AtomicUsize::new(0) };
        Self::of(edited, Machine::new(grants))
    }

    /// Keeps walks out of what git ignores, such as `node_modules`, unless that lies in one of the `wanted` paths.
    pub fn hide_ignored_folders(&self, wanted: &[PathBuf]) {
        let Some(top) = repository_of(&self.machine.grants.working_folder) else { return };
        let words = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        let listing = program::output(wary_git(top).args(words)).unwrap_or_default();
        let wanted: Vec<_> = wanted.iter().map(|path| self.real(path)).collect();
        let folders = listing.split('\0').filter(|name| name.ends_with('/')).map(|name| top.join(name));
        let hidden = folders.filter(|folder| !wanted.iter().any(|path| folder.starts_with(path)));
        self.storage.hidden_folders.get_or_init(|| hidden.collect());
    }
}

impl Storage for Edited {
    const IS_ON_DISK: bool = false;

    fn node(&self, path: &Path) -> io::Result<Node> {
        if self.buffers.contains_key(path) {
            return Ok(Node::Plain(FileKind::File));
        }
        Disk.node(path).inspect_err(|_| self.watch.note_absent(path))
    }

    fn target(&self, link: &Path) -> io::Result<PathBuf> {
        self.watch.note(link);
        Disk.target(link)
    }

    fn names(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        if self.names_listed.load(Ordering::Relaxed) > MOST_NAMES {
            return Err(io::Error::other(format!("the language server lists at most {MOST_NAMES} names")));
        }
        self.watch.note(folder);
        let mut names = Disk.names(folder)?;
        self.names_listed.fetch_add(names.len(), Ordering::Relaxed);
        if let Some(hidden) = self.hidden_folders.get().filter(|hidden| !hidden.is_empty()) {
            names.retain(|(name, _)| !hidden.contains(&folder.join(name)));
        }
        for name in self.buffers.keys().filter(|it| it.parent() == Some(folder)).filter_map(|it| it.file_name()) {
            if names.iter().all(|(saved, _)| saved != name) {
                names.push((name.to_owned(), Node::Plain(FileKind::File)));
            }
        }
        Ok(names)
    }

    fn content(&self, file: &Path) -> io::Result<Content> {
        self.watch.note(file);
        let Some(text) = self.buffers.get(file) else { return Disk.content(file) };
        let bytes = Box::new(io::Cursor::new(Arc::<[u8]>::from(text.clone())));
        Ok(Content { bytes, size: text.len() as u64, is_executable: false })
    }
}
