//! Where bytes lie. Nothing here follows a link or asks what is granted.

mod drafted;
pub(crate) mod replace;
mod streams;
pub(crate) mod text;

use std::ffi::OsString;
use std::fs::{self, FileType, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

pub(crate) use drafted::Drafted;
use kratchet_workspace::outside::FileKind;
use rustix::fs::{Mode, OFlags};
pub(crate) use streams::Streams;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Node {
    Plain(FileKind),
    Link,
}

pub struct Content {
    pub bytes: Box<dyn Read + Send>,
    pub size: u64,
    pub is_executable: bool,
}

/// Every path is absolute, and has no link before its last name.
pub trait Storage: Send + Sync {
    /// Whether a program finds the same files under the same paths.
    const IS_ON_DISK: bool;

    fn node(&self, path: &Path) -> io::Result<Node>;

    fn target(&self, link: &Path) -> io::Result<PathBuf>;

    fn names(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>>;

    /// With what a program would find there besides.
    fn all_names(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        self.names(folder)
    }

    fn content(&self, file: &Path) -> io::Result<Content>;

    /// The content of what a listing has shown, if it can tell at no cost that this is a file and no link.
    fn content_if_plain(&self, _file: &Path) -> Option<Content> {
        None
    }
}

pub struct Disk;

impl From<FileType> for Node {
    fn from(kind: FileType) -> Self {
        match kind {
            _ if kind.is_file() => Self::Plain(FileKind::File),
            _ if kind.is_dir() => Self::Plain(FileKind::Folder),
            _ if kind.is_symlink() => Self::Link,
            _ => Self::Plain(FileKind::Other),
        }
    }
}

impl Storage for Disk {
    const IS_ON_DISK: bool = true;

    fn node(&self, path: &Path) -> io::Result<Node> {
        Ok(path.symlink_metadata()?.file_type().into())
    }

    fn target(&self, link: &Path) -> io::Result<PathBuf> {
        link.read_link()
    }

    fn names(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        let describe = |entry: fs::DirEntry| Ok((entry.file_name(), entry.file_type()?.into()));
        folder.read_dir()?.map(|entry| describe(entry?)).collect()
    }

    fn content(&self, file: &Path) -> io::Result<Content> {
        let file = fs::File::open(file)?;
        Ok(Content::of(&file.metadata()?, file))
    }

    fn content_if_plain(&self, file: &Path) -> Option<Content> {
        let flags = OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY;
        let file = fs::File::from(rustix::fs::open(file, flags, Mode::empty()).ok()?);
        Some(Content::of(&file.metadata().ok().filter(Metadata::is_file)?, file))
    }
}

impl Content {
    fn of(metadata: &Metadata, file: fs::File) -> Self {
        Self { size: metadata.len(), is_executable: metadata.mode() & 0o100 != 0, bytes: Box::new(file) }
    }
}
