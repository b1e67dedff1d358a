//! `--base`: the files of a repository at its merge base with a ref, read as they are asked for.

mod filters;
mod objects;
mod repository;

use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::anyhow;
use kratchet_workspace::outside::{Base, FileKind};
use objects::{Listing, Mode, Objects};
use repository::Repository;
use rustc_hash::FxHashMap;

use crate::files::{Content, Disk, Node, Storage};
use crate::{State, lock};

pub struct Commit {
    reference: String,
    id: String,
    root: Arc<Folder>,
    folders: Mutex<FxHashMap<PathBuf, Arc<Folder>>>,
    renames: OnceLock<Result<Vec<(PathBuf, PathBuf)>, String>>,
}

struct Folder {
    /// The repository itself, or a submodule.
    repository: Arc<Repository>,
    listing: Listing,
}

/// Where the base takes a path from.
enum Place {
    Committed(Arc<Repository>, Mode, String),
    /// It lies outside the repository, or git ignores it.
    Disk,
}

impl Commit {
    pub(crate) fn find(reference: &str, inside: &Path) -> anyhow::Result<Self> {
        let repository = Repository::around(inside)?;
        let id = repository.merge_base(reference)?;
        let root = Arc::new(Folder { listing: repository.objects.listing(&id)?, repository: Arc::new(repository) });
        Ok(Self { reference: reference.to_owned(), id, root, folders: Mutex::default(), renames: OnceLock::new() })
    }

    fn top(&self) -> &Path {
        &self.root.repository.top
    }

    fn place(&self, path: &Path) -> io::Result<Place> {
        let Some((parent, name)) = path.parent().zip(path.file_name()).filter(|it| it.0.starts_with(self.top())) else {
            return Ok(Place::Disk);
        };
        let repository = match self.folder(parent) {
            Ok(Some(folder)) => match folder.listing.get(name) {
                Some((mode, id)) => return Ok(Place::Committed(folder.repository.clone(), *mode, id.clone())),
                None => folder.repository.clone(),
            },
            Ok(None) => self.root.repository.clone(),
            Err(error) => return Err(error),
        };
        let is_ignored = Disk.node(path).is_ok() && repository.ignores(path)?;
        if is_ignored { Ok(Place::Disk) } else { Err(io::Error::new(io::ErrorKind::NotFound, "the base lacks it")) }
    }

    /// `None` if the commit has no folder there.
    fn folder(&self, path: &Path) -> io::Result<Option<Arc<Folder>>> {
        if path == self.top() {
            return Ok(Some(self.root.clone()));
        }
        if let Some(folder) = lock(&self.folders).get(path) {
            return Ok(Some(folder.clone()));
        }
        let Some((parent, name)) = path.parent().zip(path.file_name()).filter(|it| it.0.starts_with(self.top())) else {
            return Ok(None);
        };
        let Some(parent) = self.folder(parent)? else { return Ok(None) };
        let folder = match parent.listing.get(name) {
            Some((Mode::Folder, id)) => {
                Folder { repository: parent.repository.clone(), listing: parent.repository.objects.listing(id)? }
            }
            Some((Mode::Submodule, id)) => submodule(&parent.repository, path, id)?,
            _ => return Ok(None),
        };
        Ok(Some(lock(&self.folders).entry(path.to_owned()).or_insert(Arc::new(folder)).clone()))
    }
}

fn submodule(parent: &Repository, path: &Path, id: &str) -> io::Result<Folder> {
    let objects =
        if path.join(".git").exists() { Objects::of(path) } else { Objects::in_store(&parent.store_of(path)) };
    let found = objects.and_then(|objects| Ok((objects.listing(id)?, objects)));
    match found {
        Ok((listing, objects)) => {
            Ok(Folder { repository: Arc::new(Repository::new(path.to_owned(), objects)), listing })
        }
        Err(_) => {
            let name = path.strip_prefix(&parent.top).unwrap_or(path).display();
            Err(io::Error::other(format!("the submodule {name} was at {id}, which this clone lacks; fetch it there")))
        }
    }
}

impl From<Mode> for Node {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::File | Mode::Executable => Self::Plain(FileKind::File),
            Mode::Link => Self::Link,
            Mode::Folder | Mode::Submodule => Self::Plain(FileKind::Folder),
        }
    }
}

impl Storage for Commit {
    const IS_ON_DISK: bool = false;

    fn node(&self, path: &Path) -> io::Result<Node> {
        match self.place(path)? {
            Place::Committed(_, mode, _) => Ok(mode.into()),
            Place::Disk => Disk.node(path),
        }
    }

    fn target(&self, link: &Path) -> io::Result<PathBuf> {
        match self.place(link)? {
            Place::Committed(repository, _, id) => Ok(OsString::from_vec(repository.objects.read(&id)?).into()),
            Place::Disk => Disk.target(link),
        }
    }

    /// An ignored manifest beside committed ones was not there before.
    fn names(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        match self.folder(folder)? {
            Some(folder) => Ok(folder.listing.iter().map(|(name, (mode, _))| (name.clone(), (*mode).into())).collect()),
            None => Disk.names(folder),
        }
    }

    fn all_names(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        let mut names = self.names(folder)?;
        if self.folder(folder)?.is_some() {
            let is_ignored = |(name, _): &(OsString, Node)| matches!(self.place(&folder.join(name)), Ok(Place::Disk));
            names.extend(Disk.names(folder).unwrap_or_default().into_iter().filter(is_ignored));
        }
        Ok(names)
    }

    fn content(&self, file: &Path) -> io::Result<Content> {
        match self.place(file)? {
            Place::Committed(repository, mode, id) => {
                let bytes = filters::checked_out(&repository, file, &id)?;
                Ok(Content {
                    size: bytes.len() as u64,
                    is_executable: mode == Mode::Executable,
                    bytes: Box::new(io::Cursor::new(bytes)),
                })
            }
            Place::Disk => Disk.content(file),
        }
    }
}

impl Base for State<Commit> {
    fn reference(&self) -> &str {
        &self.storage.reference
    }

    fn is_ignored(&self, path: &Path) -> bool {
        let (real, top) = (self.real(path), self.storage.top());
        real.starts_with(top) && real != top && matches!(self.storage.place(&real), Ok(Place::Disk))
    }

    fn edited_files(&self) -> anyhow::Result<Vec<PathBuf>> {
        self.storage.root.repository.edited_since(&self.storage.id).map_err(|failure| anyhow!("--base: {failure}"))
    }

    fn renames(&self) -> anyhow::Result<&[(PathBuf, PathBuf)]> {
        let Commit { id, root, renames, .. } = &self.storage;
        let renames = renames.get_or_init(|| root.repository.renames_since(id).map_err(|failure| failure.to_string()));
        renames.as_deref().map_err(|failure| anyhow!("--base: {failure}"))
    }
}
