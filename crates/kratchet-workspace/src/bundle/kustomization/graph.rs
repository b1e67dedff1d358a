//! Which kustomizations build on which.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::file::Kustomization;
use crate::outside::Files;

pub struct Graph<'a> {
    files: &'a dyn Files,
    /// By the resolved path of their file, each with those of its parts.
    members: BTreeMap<PathBuf, (Kustomization, Vec<PathBuf>)>,
}

impl<'a> Graph<'a> {
    /// These kustomizations and all that they build on.
    pub fn of(files: &'a dyn Files, mut waiting: Vec<PathBuf>) -> Self {
        let mut members = BTreeMap::new();
        waiting.reverse();
        while let Some(file) = waiting.pop() {
            members.entry(files.resolve(&file)).or_insert_with(|| {
                let kustomization = Kustomization::read(files, file);
                waiting.extend(kustomization.parts.iter().cloned());
                let parts = kustomization.parts.iter().map(|part| files.resolve(part)).collect();
                (kustomization, parts)
            });
        }
        Self { files, members }
    }

    pub fn all(&self) -> impl Iterator<Item = &Kustomization> {
        self.members.values().map(|(kustomization, _)| kustomization)
    }

    /// A kustomization and all that it builds on, itself first.
    pub fn closure(&self, root: &Path) -> Vec<&Kustomization> {
        self.reach(self.files.resolve(root), &mut FxHashSet::default())
    }

    /// Those of `found` that no other builds on. Of a circle one is a root too, so that building it tells of the fault.
    pub fn roots(&self, found: Vec<PathBuf>) -> Vec<PathBuf> {
        let parts: FxHashSet<_> = self.members.values().flat_map(|(_, parts)| parts).collect();
        let (mut roots, others): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|file| !parts.contains(&self.files.resolve(file)));
        let mut reached = FxHashSet::default();
        let mut is_new = |file: &PathBuf| !self.reach(self.files.resolve(file), &mut reached).is_empty();
        roots.retain(&mut is_new);
        roots.extend(others.into_iter().filter(is_new));
        roots
    }

    fn reach(&self, start: PathBuf, seen: &mut FxHashSet<PathBuf>) -> Vec<&Kustomization> {
        let (mut reached, mut waiting) = (Vec::new(), vec![start]);
        while let Some(key) = waiting.pop() {
            if let Some((member, parts)) = self.members.get(&key).filter(|_| seen.insert(key)) {
                waiting.extend(parts.iter().cloned());
                reached.push(member);
            }
        }
        reached
    }
}
