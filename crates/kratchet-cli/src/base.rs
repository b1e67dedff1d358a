//! `--base`: the files of a repository at its merge base with a ref, in a folder of their own.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use tempfile::TempDir;

use crate::input::{absolute, is_kustomization};
use crate::interrupt;
use crate::program::{self, Failure, git};

const DEEPEN: &str = "this clone is shallow, so deepen it with `git fetch --unshallow`, or with `fetch-depth: 0` in \
                      actions/checkout or `GIT_DEPTH: 0` in GitLab";

pub struct Base {
    /// The top of the work tree.
    top: PathBuf,
    commit: String,
    scratch: TempDir,
}

impl Base {
    /// `inside` is any path in the work tree. Neither that nor the index is touched.
    pub fn find(reference: &str, inside: &Path) -> anyhow::Result<Self> {
        let inside = absolute(inside);
        let folder = inside.ancestors().find(|path| path.is_dir()).unwrap_or(&inside);
        let top = program::output(git(folder).args(["rev-parse", "--show-toplevel"]))
            .with_context(|| format!("--base needs {} to be in a git work tree", inside.display()))?;
        let top = absolute(Path::new(top.trim_end_matches('\n')));
        let ask = |words: &[&str]| program::output(git(&top).args(words)).map(|answer| answer.trim().to_owned());
        let fault = |problem: String| match ask(&["rev-parse", "--is-shallow-repository"]) {
            Ok(is_shallow) if is_shallow == "true" => anyhow!("--base: {problem}; {DEEPEN}"),
            _ => anyhow!("--base: {problem}"),
        };
        let resolve = |name: &str| ask(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]);
        let tip = resolve(reference).map_err(|_| match resolve(&format!("origin/{reference}")) {
            Ok(_) => fault(format!("there is no local {reference}; did you mean origin/{reference}?")),
            Err(_) => fault(format!("git knows no commit {reference:?}; has it been fetched?")),
        })?;
        let commit = ask(&["merge-base", "HEAD", &tip])
            .map_err(|_| fault(format!("HEAD has no merge base with {reference}")))?;
        Ok(Self { top, commit, scratch: interrupt::scratch_folder().context("cannot make a folder for --base")? })
    }

    /// Writes out what lay under these paths. Since a chart or kustomization can read any file, one of those, a link
    /// or `needs_all` brings the whole tree.
    pub fn export(&self, paths: &[PathBuf], needs_all: bool) -> anyhow::Result<()> {
        let with_index = || {
            let mut command = git(&self.top);
            command.env("GIT_INDEX_FILE", self.scratch.path().join("index"));
            command
        };
        program::output(with_index().args(["read-tree", "--no-sparse-checkout", &self.commit]))?;
        let paths: Vec<_> = paths.iter().filter_map(|path| self.in_repository(path)).collect();
        let listing = program::output(
            with_index().args(["ls-files", "-z", "--stage", "--"]).args(paths.iter().map(|it| Path::new(".").join(it))),
        )?;
        let entries = || listing.split_terminator('\0').filter_map(|entry| entry.split_once('\t'));
        let needs_all =
            needs_all || entries().any(|(mode, name)| mode.starts_with("120000") || is_kustomization(Path::new(name)));
        let mut names = tempfile::tempfile()?;
        names.write_all(entries().flat_map(|(_, name)| [name, "\0"]).collect::<String>().as_bytes())?;
        names.rewind()?;
        fs::create_dir_all(self.tree())?;
        let prefix = format!("--prefix={}/", self.tree().display());
        let selection: &[&str] = if needs_all { &["--all"] } else { &["-z", "--stdin"] };
        program::output(with_index().args(["checkout-index", &prefix]).args(selection).stdin(names))?;
        Ok(())
    }

    /// The earlier paths of files that were moved under these paths from elsewhere.
    pub fn moved_in(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
        let words =
            ["diff", "--no-ext-diff", "--find-renames", "--diff-filter=R", "--name-status", "-z", &self.commit, "--"];
        let renames = program::output(git(&self.top).args(words))?;
        let paths: Vec<_> = paths.iter().filter_map(|path| self.in_repository(path)).collect();
        let is_under = |name: &str| paths.iter().any(|path| Path::new(name).starts_with(path));
        let fields: Vec<&str> = renames.split('\0').collect();
        let moved = fields.as_chunks().0.iter().filter(|[_, from, to]| is_under(to) && !is_under(from));
        Ok(moved.map(|[_, from, _]| self.top.join(from)).collect())
    }

    /// Copies what git does not track under a path, such as a chart's downloaded dependencies, into the base.
    pub fn add_ignored(&self, path: &Path) -> anyhow::Result<()> {
        let Some(path) = self.in_repository(path) else { return Ok(()) };
        let words = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"];
        for name in program::output(git(&self.top).args(words).arg(Path::new(".").join(path)))?.split_terminator('\0') {
            let copy = self.tree().join(name);
            copy.parent().map(fs::create_dir_all).transpose()?;
            fs::copy(self.top.join(name), copy).with_context(|| format!("cannot copy {name}"))?;
        }
        Ok(())
    }

    /// Where a path of the work tree lies in the base; `None` if it is outside the repository.
    pub fn locate(&self, path: &Path) -> Option<PathBuf> {
        Some(self.tree().join(self.in_repository(path)?))
    }

    /// Puts the work tree's paths in place of the base's, in a name or a message.
    pub fn relabel(&self, text: &str) -> String {
        text.replace(&*self.tree().to_string_lossy(), &self.top.to_string_lossy())
    }

    fn tree(&self) -> PathBuf {
        absolute(self.scratch.path()).join("tree")
    }

    fn in_repository(&self, path: &Path) -> Option<PathBuf> {
        absolute(path).strip_prefix(&self.top).ok().map(Path::to_owned)
    }
}
