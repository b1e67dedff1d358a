//! The files that may be read.

use std::io;
use std::path::{Path, PathBuf};

use path_clean::PathClean;
use rustc_hash::FxHashSet;

use crate::program::{self, wary_git};

/// Files that stand for their folder.
const HEADS: [&str; 4] = ["kustomization.yaml", "kustomization.yml", "Kustomization", "Chart.yaml"];

/// All paths are resolved, but for those of streams.
#[derive(Default)]
pub struct Reach {
    /// The tops of the git work trees around the working folder and the named paths.
    repositories: FxHashSet<PathBuf>,
    /// Named folders that lie in no repository.
    folders: FxHashSet<PathBuf>,
    /// The working folder if it lies in no repository, and the folder of its settings.
    surroundings: FxHashSet<PathBuf>,
    named: FxHashSet<PathBuf>,
    /// Links that the user has made and named.
    own_links: FxHashSet<PathBuf>,
    streams: FxHashSet<PathBuf>,
    /// The charts and checkouts in the cache that this run has asked for.
    sources: FxHashSet<PathBuf>,
}

impl Reach {
    pub fn surround(&mut self, folder: &Path) {
        match repository_of(folder) {
            Some(top) => self.repositories.insert(top.to_owned()),
            None => self.surroundings.insert(folder.to_owned()),
        };
    }

    /// Grants an absolute path. A link that git tracks is the tree's, so naming it does not grant what it leads to.
    pub fn name(&mut self, path: &Path) {
        let mut links = Vec::new();
        let real = follow(path, &mut links);
        for link in links {
            match repository_of(link.parent().unwrap_or(&link)) {
                Some(top) if !real.starts_with(top) && is_tracked(top, &link) => return self.surround(top),
                Some(top) if real.starts_with(top) => {}
                _ => drop(self.own_links.insert(link)),
            }
        }
        if path.metadata().is_ok_and(|it| !it.is_dir() && (!it.is_file() || !real.is_file())) {
            self.streams.insert(path.to_owned());
            return;
        }
        let is_head = HEADS.iter().any(|name| real.ends_with(name));
        let folder = if is_head { real.parent() } else { Some(real.as_path()).filter(|it| it.is_dir()) };
        match repository_of(&real) {
            Some(top) => self.repositories.extend([top.to_owned()]),
            None => self.folders.extend(folder.map(Path::to_owned)),
        }
        if !has_git_folder(&real) || has_git_folder(path) {
            self.named.insert(real);
        }
    }

    pub fn add_source(&mut self, folder: &Path) {
        self.sources.insert(folder.to_owned());
    }

    pub fn source<'a>(&self, real: &'a Path) -> Option<&'a Path> {
        real.ancestors().find(|it| self.sources.contains(*it))
    }

    pub fn is_stream(&self, path: &Path) -> bool {
        !self.streams.is_empty() && self.streams.contains(path)
    }

    pub fn is_named(&self, real: &Path) -> bool {
        self.named.contains(real)
    }

    /// Whether a stranger could have put it there.
    pub fn is_in_tree(&self, real: &Path) -> bool {
        match self.repository(real) {
            Some(top) => is_tracked(top, real),
            None => real.ancestors().any(|it| self.folders.contains(it)),
        }
    }

    /// The repository of a path, or without git the widest granted folder around it.
    pub fn top<'a>(&self, real: &'a Path) -> Option<&'a Path> {
        let is_granted = |it: &&Path| self.folders.contains(*it) || self.surroundings.contains(*it);
        self.source(real).or_else(|| self.repository(real)).or_else(|| real.ancestors().filter(is_granted).last())
    }

    pub fn repository<'a>(&self, real: &'a Path) -> Option<&'a Path> {
        real.ancestors().find(|it| self.repositories.contains(*it))
    }

    /// Whether [`check`](Self::check) passes every name in this folder but `.git`.
    pub fn has_all_in(&self, folder: &Path) -> bool {
        self.top(folder).is_some_and(|top| is_data_of(top, folder))
    }

    pub fn check(&self, real: &Path) -> io::Result<()> {
        match self.top(real) {
            Some(top) if is_data_of(top, real) => Ok(()),
            _ if self.is_named(real) => Ok(()),
            Some(_) => Err(refusal("it lies in .git, which is not read".into())),
            None => Err(refusal("it lies outside the repository, and the command line does not name it".into())),
        }
    }

    /// The folder that a link has to stay in. One that lies in nothing granted is not the tree's, and has none.
    pub fn fence<'a>(&self, link: &'a Path) -> Option<&'a Path> {
        let named_folder = || link.ancestors().filter(|it| self.folders.contains(*it)).last();
        self.source(link).or_else(|| self.repository(link)).or_else(named_folder).or_else(|| self.top(link))
    }

    pub fn check_link(&self, link: &Path, real: &Path) -> io::Result<()> {
        match self.fence(link).filter(|fence| !is_data_of(fence, real) && !self.own_links.contains(link)) {
            Some(fence) if real.starts_with(fence) => Err(refusal("a link leads into .git, which is not read".into())),
            Some(fence) => Err(refusal(format!("a link leads out of {}, and is not followed", fence.display()))),
            None => Ok(()),
        }
    }
}

fn refusal(why: String) -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, why)
}

/// `.git` holds the tokens of CI.
pub fn is_data_of(top: &Path, real: &Path) -> bool {
    real.strip_prefix(top).is_ok_and(|inside| !has_git_folder(inside))
}

fn has_git_folder(path: &Path) -> bool {
    path.iter().any(|name| name.eq_ignore_ascii_case(".git"))
}

/// Git checks out nothing that is called `.git`, so a tree cannot move its own top.
pub fn repository_of(real: &Path) -> Option<&Path> {
    real.ancestors().find(|folder| folder.join(".git").exists())
}

fn is_tracked(top: &Path, path: &Path) -> bool {
    let listing = program::output(wary_git(top).args(["ls-files", "--"]).arg(path));
    !listing.is_ok_and(|names| names.is_empty())
}

/// Resolves an absolute path on the disk as far as it exists, and notes the links on the way.
pub fn follow(path: &Path, links: &mut Vec<PathBuf>) -> PathBuf {
    let mut real = PathBuf::new();
    for name in path {
        real = real.join(name).clean();
        if let Some(target) = real.read_link().ok().filter(|_| links.len() < super::MOST_LINKS) {
            links.push(real.clone());
            real = follow(&real.with_file_name(target), links);
        }
    }
    real
}
