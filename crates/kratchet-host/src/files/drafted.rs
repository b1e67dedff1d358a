//! The disk, with other texts in some of its files.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use super::{Content, Disk, Node, Storage};

pub struct Drafted(pub BTreeMap<PathBuf, String>);

impl Storage for Drafted {
    const IS_ON_DISK: bool = false;

    fn node(&self, path: &Path) -> io::Result<Node> {
        Disk.node(path)
    }

    fn target(&self, link: &Path) -> io::Result<PathBuf> {
        Disk.target(link)
    }

    fn names(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        Disk.names(folder)
    }

    fn content(&self, file: &Path) -> io::Result<Content> {
        let Some(text) = self.0.get(file) else { return Disk.content(file) };
        Ok(Content { size: text.len() as u64, bytes: Box::new(Cursor::new(text.clone())), is_executable: false })
    }
}
