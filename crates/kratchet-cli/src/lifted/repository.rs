//! An upstream clone, read through git's object commands alone.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use crate::program::{self, Failure, git};

pub struct Repository {
    folder: PathBuf,
    /// The remote branches, such as `refs/remotes/origin/main`.
    remote_branches: String,
    pub is_shallow: bool,
}

/// A commit, and what the user or the marker called it.
#[derive(Clone)]
pub struct Revision {
    pub name: String,
    pub commit: String,
}

/// A file of some commit.
#[derive(Clone)]
pub struct Entry {
    pub path: String,
    pub blob: String,
}

pub const DEEPEN: &str = "the clone is shallow, so deepen it with `git fetch --unshallow`";

impl Repository {
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let mut repository = Self { folder: folder.to_owned(), remote_branches: String::new(), is_shallow: false };
        let no_clone = || format!("{} is not a git clone", folder.display());
        let facts =
            repository.ask(&["rev-parse", "--is-shallow-repository", "--show-prefix"]).with_context(no_clone)?;
        let mut facts = facts.lines();
        repository.is_shallow = facts.next() == Some("true");
        ensure!(facts.all(str::is_empty), "{}, but a folder inside one", no_clone());
        repository.remote_branches = repository.ask(&["for-each-ref", "--format=%(refname)", "refs/remotes"])?;
        Ok(repository)
    }

    pub fn ask(&self, words: &[&str]) -> Result<String, Failure> {
        program::output(git(&self.folder).args(words))
    }

    /// What git takes the name for, or else a branch of that name on any remote, `origin` first.
    pub fn resolve(&self, name: &str) -> anyhow::Result<Revision> {
        let mut remote: Vec<&str> =
            self.remote_branches.lines().filter(|full| full.splitn(4, '/').nth(3) == Some(name)).collect();
        remote.sort_by_key(|full| !full.starts_with("refs/remotes/origin/"));
        let commit = |it| self.ask(&["rev-parse", "--verify", "--end-of-options", &format!("{it}^{{commit}}")]).ok();
        let commit = std::iter::once(name).chain(remote).find_map(commit).ok_or_else(|| {
            let shallow = if self.is_shallow { " (the clone is shallow)" } else { "" };
            anyhow!("{} has no branch, tag or commit {name:?}; fetch it{shallow}", self.folder.display())
        })?;
        Ok(Revision { name: name.to_owned(), commit: commit.trim().to_owned() })
    }

    /// The files of the folder that `path` lies in.
    pub fn folder_of(&self, commit: &str, path: &str) -> Result<Vec<Entry>, Failure> {
        let folder = path.rfind('/').map(|slash| &path[..=slash]);
        let words: Vec<&str> = ["ls-tree", "-z", "--full-tree", commit, "--"].into_iter().chain(folder).collect();
        let entry = |line: &str| {
            let (facts, path) = line.split_once('\t')?;
            let blob = facts.strip_prefix("100")?.rsplit(' ').next()?;
            Some(Entry { path: path.to_owned(), blob: blob.to_owned() })
        };
        Ok(self.ask(&words)?.split_terminator('\0').filter_map(entry).collect())
    }

    pub fn blob(&self, id: &str) -> Result<String, Failure> {
        self.ask(&["cat-file", "blob", id])
    }

    /// The later names of a file that `to` no longer has, in order.
    pub fn moves(&self, from: &str, to: &str, path: &str) -> Result<Vec<String>, Failure> {
        let range = format!("{from}..{to}");
        let mut names: Vec<String> = Vec::new();
        loop {
            let last = names.last().map_or(path, String::as_str);
            if self.folder_of(to, last)?.iter().any(|entry| entry.path == last) {
                return Ok(names);
            }
            let removal = self.ask(&["rev-list", "-1", "--no-merges", &range, "--", last])?;
            let next = match removal.trim() {
                "" => None,
                commit => self.renamed(&[commit], last)?,
            };
            match next.filter(|next| next != path && !names.contains(next)) {
                Some(next) => names.push(next),
                None => break,
            }
        }
        // Without the history, as in a shallow clone, the two ends may still be alike enough.
        if names.is_empty() && self.is_shallow {
            names.extend(self.renamed(&[from, to], path)?);
        }
        Ok(names)
    }

    fn renamed(&self, commits: &[&str], path: &str) -> Result<Option<String>, Failure> {
        let options = ["diff-tree", "-r", "-z", "--no-commit-id", "--find-renames", "--diff-filter=R", "--name-status"];
        let renames = self.ask(&[&options, commits].concat())?;
        let fields: Vec<&str> = renames.split('\0').collect();
        Ok(fields.as_chunks().0.iter().find(|[_, from, _]| *from == path).map(|[_, _, to]| (*to).to_owned()))
    }
}
