//! What the bundles of one tool take from the walk.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bundle::Gathering;
use crate::bundle::kustomization::{self, Kustomization};
use crate::input::{Omission, Role, Skipped};
use crate::outside::Files;

/// All paths are resolved.
#[derive(Default)]
pub struct Claim {
    files: FxHashSet<PathBuf>,
    /// By their file and what they use, since a tool may have edited them.
    kustomizations: FxHashMap<(PathBuf, Vec<PathBuf>), Kustomization>,
    /// Files and folders that are not sent, unless another bundle sends them.
    left_out: FxHashSet<PathBuf>,
}

impl Claim {
    pub fn take(&mut self, files: &dyn Files, file: &Path) {
        self.files.insert(files.resolve(file));
    }

    pub fn take_members(&mut self, files: &dyn Files, members: Vec<Kustomization>) {
        for member in members {
            member.used.iter().chain([&member.file]).for_each(|file| self.take(files, file));
            if files.is_file(&member.file) {
                self.kustomizations.insert((files.resolve(&member.file), member.used.clone()), member);
            }
        }
    }

    pub fn leave_out(&mut self, files: &dyn Files, paths: &[PathBuf]) {
        self.left_out.extend(paths.iter().map(|path| files.resolve(path)));
    }

    pub fn has(&self, files: &dyn Files, file: &Path) -> bool {
        self.files.contains(&files.resolve(file))
    }

    pub fn leaves_out(&self, files: &dyn Files, path: &Path) -> bool {
        !self.left_out.is_empty() && files.resolve(path).ancestors().any(|it| self.left_out.contains(it))
    }

    pub fn settle(&self, gathering: &mut Gathering<'_>) {
        let tree = gathering.tree;
        kustomization::claim_files(gathering, &Vec::from_iter(self.kustomizations.values()));
        let walk = &mut gathering.walk;
        walk.files.retain(|file| !self.has(tree, &file.path));
        walk.kustomizations.retain(|file| !self.has(tree, file));
        walk.charts.retain(|chart| !self.leaves_out(tree, chart));
        let files = walk.files.extract_if(.., |it| !matches!(it.role, Role::Named) && self.leaves_out(tree, &it.path));
        let kustomizations = walk.kustomizations.extract_if(.., |file| self.leaves_out(tree, file));
        let skipped = |path| Skipped { path, line: None, omission: Omission::LeftOut };
        walk.skipped.extend(files.map(|file| file.path).chain(kustomizations).map(skipped));
    }
}
