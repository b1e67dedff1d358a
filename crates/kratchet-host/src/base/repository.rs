//! Questions to git about one clone.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, anyhow};
use rustc_hash::FxHashSet;

use super::filters::Filtered;
use super::objects::Objects;
use crate::program::{self, Failure, wary_git};
use crate::trust::reach::repository_of;

const DEEPEN: &str = "this clone is shallow, so deepen it with `git fetch --unshallow`, or with `fetch-depth: 0` in \
                      actions/checkout or `GIT_DEPTH: 0` in GitLab";

pub struct Repository {
    pub top: PathBuf,
    pub objects: Objects,
    /// A folder stands for all that is in it.
    ignored: OnceLock<Result<FxHashSet<PathBuf>, String>>,
    filters: OnceLock<Vec<String>>,
    pub filtered: OnceLock<Filtered>,
}

impl Repository {
    pub fn new(top: PathBuf, objects: Objects) -> Self {
        Self { top, objects, ignored: OnceLock::new(), filters: OnceLock::new(), filtered: OnceLock::new() }
    }

    pub fn around(inside: &Path) -> anyhow::Result<Self> {
        let need = || format!("--base needs {} to be in a git work tree", inside.display());
        let top = repository_of(inside).with_context(need)?;
        program::output(wary_git(top).args(["rev-parse", "--show-toplevel"])).with_context(need)?;
        Ok(Self::new(top.to_owned(), Objects::of(top)?))
    }

    pub fn ask(&self, words: &[&str]) -> Result<String, Failure> {
        program::output(wary_git(&self.top).args(words)).map(|answer| answer.trim().to_owned())
    }

    pub fn merge_base(&self, reference: &str) -> anyhow::Result<String> {
        let fault = |problem: String| match self.ask(&["rev-parse", "--is-shallow-repository"]) {
            Ok(is_shallow) if is_shallow == "true" => anyhow!("--base: {problem}; {DEEPEN}"),
            _ => anyhow!("--base: {problem}"),
        };
        let resolve =
            |name: &str| self.ask(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]);
        let tip = resolve(reference).map_err(|_| match resolve(&format!("origin/{reference}")) {
            Ok(_) => fault(format!("there is no local {reference}; did you mean origin/{reference}?")),
            Err(_) => fault(format!("git knows no commit {reference:?}; has it been fetched?")),
        })?;
        self.ask(&["merge-base", "HEAD", &tip]).map_err(|_| fault(format!("HEAD has no merge base with {reference}")))
    }

    /// The filters that the user has set up. The tree's attributes choose among them.
    pub fn filters(&self) -> &[String] {
        self.filters.get_or_init(|| {
            let keys = self.ask(&["config", "--name-only", "--get-regexp", r"^filter\."]).unwrap_or_default();
            let names = keys.lines().filter_map(|key| Some(key.strip_prefix("filter.")?.rsplit_once('.')?.0));
            names.map(str::to_owned).collect::<FxHashSet<_>>().into_iter().collect()
        })
    }

    /// Compares a commit with the work tree, and runs none of the filters that the tree's attributes name.
    fn compare(&self, commit: &str, words: &[&str]) -> Result<Vec<u8>, Failure> {
        let mut git = wary_git(&self.top);
        // `-c` would end the key at an `=` in a filter's name.
        git.env("KRATCHET_NOTHING", "");
        for filter in self.filters() {
            for key in ["clean", "smudge", "process", "required"] {
                git.arg(format!("--config-env=filter.{filter}.{key}=KRATCHET_NOTHING"));
            }
        }
        git.args(["diff-index", "--no-ext-diff", "--no-textconv", "--ignore-submodules", "-z"]);
        program::bytes(git.args(words).args([commit, "--"]))
    }

    pub fn edited_since(&self, commit: &str) -> Result<Vec<PathBuf>, Failure> {
        let tracked = self.compare(commit, &["--name-only"])?;
        let untracked = program::bytes(wary_git(&self.top).args(["ls-files", "-z", "--others", "--exclude-standard"]))?;
        Ok(self.paths(&tracked).chain(self.paths(&untracked)).collect())
    }

    pub fn renames_since(&self, commit: &str) -> Result<Vec<(PathBuf, PathBuf)>, Failure> {
        let answer = self.compare(commit, &["--find-renames", "--diff-filter=R", "--name-status"])?;
        let fields: Vec<PathBuf> = self.paths(&answer).collect();
        Ok(fields.as_chunks().0.iter().map(|[_, from, to]| (from.clone(), to.clone())).collect())
    }

    pub fn ignores(&self, path: &Path) -> io::Result<bool> {
        let ignored = self.ignored.get_or_init(|| {
            let words = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
            let answer = program::bytes(wary_git(&self.top).args(words)).map_err(|failure| failure.to_string())?;
            Ok(self.paths(&answer).collect())
        });
        let ignored = ignored.as_ref().map_err(|failure| io::Error::other(failure.clone()))?;
        Ok(path.ancestors().any(|it| ignored.contains(it)))
    }

    /// Where git keeps a submodule that was removed or moved since, if it has the usual name.
    pub fn store_of(&self, submodule: &Path) -> PathBuf {
        let modules = self.ask(&["rev-parse", "--git-path", "modules"]).unwrap_or_else(|_| ".git/modules".into());
        self.top.join(modules).join(submodule.strip_prefix(&self.top).unwrap_or(submodule))
    }

    fn paths(&self, answer: &[u8]) -> impl Iterator<Item = PathBuf> {
        let names = answer.split(|byte| *byte == 0).filter(|name| !name.is_empty());
        names.map(|name| self.top.join(OsStr::from_bytes(name)))
    }
}
