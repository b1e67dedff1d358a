//! What `lifted` needs besides files.

use std::path::Path;

use kratchet_workspace::outside::Files;
use serde::Serialize;

pub trait Outside: Files {
    fn history(&self, clone: &Path) -> anyhow::Result<Box<dyn History>>;
}

/// The commits of an upstream project. Each is given by its id.
pub trait History: Send + Sync {
    fn is_shallow(&self) -> bool;

    /// The commit that a branch, a tag or an abbreviation stands for.
    fn commit(&self, name: &str) -> Option<String>;

    /// The files of the folder that `path` lies in.
    fn folder_of(&self, commit: &str, path: &str) -> anyhow::Result<Vec<Entry>>;

    fn blob(&self, id: &str) -> anyhow::Result<String>;

    /// The new name of a file, if the last thing that happened to it after `from` was a move.
    fn moved(&self, from: &str, to: &str, path: &str) -> anyhow::Result<Option<String>>;

    /// Whether a commit without parents lies after `from`.
    fn has_root(&self, from: &str, to: &str) -> bool;

    /// The commits that touch `paths`, newest first, without merges and those that `from` has or has picked.
    fn changes(&self, from: &str, to: &str, paths: &[String]) -> anyhow::Result<Vec<Change>>;
}

/// A file of some commit.
#[derive(Clone)]
pub struct Entry {
    pub path: String,
    pub blob: String,
}

#[derive(Clone, Serialize)]
pub struct Commit {
    pub id: String,
    pub date: String,
    pub subject: String,
}

/// A commit, with the blobs of the watched files before and after it.
pub struct Change {
    pub commit: Commit,
    pub before: Vec<String>,
    pub after: Vec<String>,
}
