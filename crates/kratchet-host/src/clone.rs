//! An upstream clone, read through git's object commands alone. Its settings may be a stranger's.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use kratchet_analysis::lifted::outside::{Change, Commit, Entry, History, Outside};
use kratchet_workspace::outside::Files;

use crate::Host;
use crate::program::{self, Failure, git};

struct GitClone {
    folder: PathBuf,
    /// Such as `refs/remotes/origin/main`, one a line.
    remote_branches: String,
    is_shallow: bool,
}

impl Outside for Host {
    fn history(&self, folder: &Path) -> anyhow::Result<Box<dyn History>> {
        let no_clone = || format!("{} is not a git clone", folder.display());
        self.kind(folder).with_context(no_clone)?;
        let mut clone = GitClone { folder: self.real(folder), remote_branches: String::new(), is_shallow: false };
        let facts = clone.ask(&["rev-parse", "--is-shallow-repository", "--show-prefix"]).with_context(no_clone)?;
        let mut facts = facts.lines();
        clone.is_shallow = facts.next() == Some("true");
        ensure!(facts.all(str::is_empty), "{}, but a folder inside one", no_clone());
        clone.remote_branches = clone.ask(&["for-each-ref", "--format=%(refname)", "refs/remotes"])?;
        Ok(Box::new(clone))
    }
}

/// Settings can name a program for each of these.
const NO_DRIVERS: [&str; 2] = ["--no-ext-diff", "--no-textconv"];

impl GitClone {
    fn ask(&self, words: &[&str]) -> Result<String, Failure> {
        let mut command = git(&self.folder);
        // A partial clone fetches what it lacks, from where and with the program that its settings name.
        command.env("GIT_ALLOW_PROTOCOL", "").env("GIT_NO_LAZY_FETCH", "1");
        program::output(command.args(["-c", "core.fsmonitor=false", "--no-optional-locks", "--no-pager"]).args(words))
    }

    fn renamed(&self, commits: &[&str], path: &str) -> anyhow::Result<Option<String>> {
        let options = ["diff-tree", "-r", "-z", "--no-commit-id", "--find-renames", "--diff-filter=R", "--name-status"];
        let renames = self.ask(&[&options[..], &NO_DRIVERS, commits].concat())?;
        let fields: Vec<&str> = renames.split('\0').collect();
        Ok(fields.as_chunks().0.iter().find(|[_, from, _]| *from == path).map(|[_, _, to]| (*to).to_owned()))
    }
}

impl History for GitClone {
    fn is_shallow(&self) -> bool {
        self.is_shallow
    }

    /// What git takes the name for, or else a branch of that name on any remote, `origin` first.
    fn commit(&self, name: &str) -> Option<String> {
        let mut remote: Vec<&str> =
            self.remote_branches.lines().filter(|full| full.splitn(4, '/').nth(3) == Some(name)).collect();
        remote.sort_by_key(|full| !full.starts_with("refs/remotes/origin/"));
        let commit = |it| self.ask(&["rev-parse", "--verify", "--end-of-options", &format!("{it}^{{commit}}")]).ok();
        std::iter::once(name).chain(remote).find_map(commit).map(|id| id.trim().to_owned())
    }

    fn folder_of(&self, commit: &str, path: &str) -> anyhow::Result<Vec<Entry>> {
        let folder = path.rfind('/').map(|slash| &path[..=slash]);
        let words: Vec<&str> = ["ls-tree", "-z", "--full-tree", commit, "--"].into_iter().chain(folder).collect();
        let entry = |line: &str| {
            let (facts, path) = line.split_once('\t')?;
            let blob = facts.strip_prefix("100")?.rsplit(' ').next()?;
            Some(Entry { path: path.to_owned(), blob: blob.to_owned() })
        };
        Ok(self.ask(&words)?.split_terminator('\0').filter_map(entry).collect())
    }

    fn blob(&self, id: &str) -> anyhow::Result<String> {
        self.ask(&["cat-file", "blob", id]).context("the clone lacks a file; make it without --filter")
    }

    fn moved(&self, from: &str, to: &str, path: &str) -> anyhow::Result<Option<String>> {
        let moved = match self.ask(&["rev-list", "-1", "--no-merges", &format!("{from}..{to}"), "--", path])?.trim() {
            "" => None,
            removal => self.renamed(&[removal], path)?,
        };
        // Without the history, the two ends may still be alike enough.
        if moved.is_none() && self.is_shallow { self.renamed(&[from, to], path) } else { Ok(moved) }
    }

    fn has_root(&self, from: &str, to: &str) -> bool {
        self.ask(&["rev-list", "-1", "--max-parents=0", &format!("{from}..{to}")]).is_ok_and(|it| !it.is_empty())
    }

    fn changes(&self, from: &str, to: &str, paths: &[String]) -> anyhow::Result<Vec<Change>> {
        let range = format!("{from}...{to}");
        let selection = ["log", "--no-merges", "--right-only", "--cherry-pick", "--no-follow", "--no-show-signature"];
        let form = ["--raw", "--no-abbrev", "--no-renames", "--no-color", "--format=%x00%H %as %s", &range, "--"];
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        let log = self.ask(&[&selection[..], &NO_DRIVERS, &form, &paths].concat())?;
        Ok(log.split('\0').filter_map(change).collect())
    }
}

fn change(record: &str) -> Option<Change> {
    let mut lines = record.lines();
    let mut heading = lines.next()?.splitn(3, ' ').map(str::to_owned);
    let commit = Commit { id: heading.next()?, date: heading.next()?, subject: heading.next().unwrap_or_default() };
    // `:MODE MODE BLOB BLOB STATUS`; a file that is not there has the mode 0.
    let files: Vec<Vec<&str>> = lines.filter_map(|line| Some(line.strip_prefix(':')?.split(' ').collect())).collect();
    let blobs = |side: usize| {
        let present = files.iter().filter(|fields| fields.get(side).is_some_and(|mode| mode.starts_with("100")));
        present.filter_map(|fields| Some((*fields.get(side + 2)?).to_owned())).collect()
    };
    Some(Change { commit, before: blobs(0), after: blobs(1) })
}
