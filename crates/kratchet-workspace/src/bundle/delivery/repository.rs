//! The repository that is being checked, as Flux and Argo CD name it and its paths.

use std::path::{Path, PathBuf};

use path_clean::PathClean;

use crate::outside::{FileKind, Files, Tree};
use crate::selection::Selection;

#[derive(Clone, Copy)]
pub struct Repository<'a> {
    pub tree: &'a dyn Tree,
    pub selection: &'a Selection,
    /// From the working folder.
    pub top: &'a Path,
    urls: &'a [String],
}

/// Those that the inputs lie in. Nearly always that is one.
pub struct Repositories<'a> {
    tree: &'a dyn Tree,
    selection: &'a Selection,
    /// The deepest first, each with its URLs.
    tops: Vec<(PathBuf, Vec<String>)>,
}

impl<'a> Repositories<'a> {
    pub fn of(tree: &'a dyn Tree, selection: &'a Selection) -> Self {
        let mut tops: Vec<_> = selection.roots().map(|root| tree.top(root)).collect();
        tops.sort_unstable_by(|left, right| right.cmp(left));
        tops.dedup();
        let here = tree.resolve(Path::new(""));
        let describe = |top: PathBuf| {
            let urls = [tree.remotes(&top), selection.repository_urls.clone()].concat();
            let way_up = here.strip_prefix(&top).map(|below| below.iter().map(|_| "..").collect::<PathBuf>());
            (
                way_up.or_else(|_| top.strip_prefix(&here).map(Path::to_owned)).unwrap_or_else(|_| top.clone()).clean(),
                urls,
            )
        };
        Self { tree, selection, tops: tops.into_iter().map(describe).collect() }
    }

    pub fn around(&self, path: &Path) -> Repository<'_> {
        let Self { tree, selection, tops } = self;
        let path = tree.resolve(path);
        let found = tops.iter().find(|(top, _)| path.starts_with(tree.resolve(top))).or(tops.last());
        let (top, urls) = found.map_or((Path::new("."), &[][..]), |(top, urls)| (top.as_path(), urls.as_slice()));
        Repository { tree: *tree, selection, top, urls }
    }
}

impl Repository<'_> {
    /// `None` where the clone has no remote to compare with.
    pub fn has_url(&self, url: &str) -> Option<bool> {
        (!self.urls.is_empty()).then(|| self.urls.iter().any(|own| is_same_repository(own, url)))
    }

    /// Where a path of the repository lies. It cannot lead above the top.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        let inside = Path::new("/").join(path).clean();
        let whole = self.top.join(inside.strip_prefix("/").unwrap_or(&inside)).clean();
        // From a folder below the top, the way back down is left out.
        let back = self.top.starts_with("..").then(|| self.tree.resolve(Path::new("")));
        let short = back.and_then(|here| Some(self.tree.resolve(&whole).strip_prefix(here).ok()?.clean()));
        short.unwrap_or(whole)
    }

    /// A path as the repository spells it.
    pub fn name_of(&self, path: &Path) -> String {
        let resolved = self.tree.resolve(path);
        resolved.strip_prefix(self.tree.resolve(self.top)).unwrap_or(path).clean().to_string_lossy().into()
    }

    /// Every repository has a top, but hardly another has this folder.
    pub fn has_own_folder(&self, path: &str) -> bool {
        self.path(path) != self.path("") && self.tree.is_folder(&self.path(path))
    }

    /// Outside a clone, a folder that is checked alone may lie anywhere below the top.
    pub fn has_sure_top(&self) -> bool {
        !self.urls.is_empty() || self.is_walked(self.top)
    }

    pub fn is_walked(&self, path: &Path) -> bool {
        let path = self.tree.resolve(path);
        self.selection.paths.iter().any(|root| path.starts_with(self.tree.resolve(root)))
    }

    /// Whether the user wants nothing of it judged.
    pub fn is_set_aside(&self, folder: &Path) -> bool {
        self.selection.exclude.matches(folder, true) || (self.selection.is_copy && !self.is_walked(folder))
    }
}

/// The files in a folder and in those below it that `enters`, in order. Neither tool follows a link to a folder.
pub fn files_under(files: &dyn Files, folder: &Path, mut enters: impl FnMut(&Path) -> bool) -> Vec<PathBuf> {
    let (mut found, mut waiting) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = waiting.pop() {
        for entry in files.list(&folder).unwrap_or_default() {
            let path = entry.path.clean();
            match entry.kind {
                Ok(FileKind::File) => found.push(path),
                Ok(FileKind::Folder) if !entry.is_link && !path.ends_with(".git") && enters(&path) => {
                    waiting.push(path)
                }
                _ => {}
            }
        }
    }
    found.sort_unstable();
    found
}

/// Another branch may have other files than this work tree.
pub fn is_default_branch(reference: &str) -> bool {
    matches!(reference.trim_start_matches("refs/heads/"), "" | "HEAD" | "main" | "master")
}

/// One repository has a URL for HTTPS and two for SSH.
pub fn is_same_repository(left: &str, right: &str) -> bool {
    without_login(&left.to_lowercase()) == without_login(&right.to_lowercase())
}

/// `HOST/PATH`, which is safe to show.
pub fn without_login(url: &str) -> String {
    let url = url.trim().split(['?', '#']).next().unwrap_or_default();
    let rest = url.split_once("://").map(|(_, rest)| rest);
    let address = rest.unwrap_or(url).rsplit('@').next().unwrap_or_default();
    let (authority, path) = address.split_once(if rest.is_some() { '/' } else { ':' }).unwrap_or((address, ""));
    let host = authority.split(':').next().unwrap_or_default();
    format!("{host}/{}", path.trim_matches('/').trim_end_matches(".git")).trim_end_matches('/').into()
}
