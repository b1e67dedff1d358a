//! A kustomization that no other builds on, or that the user names.

mod build;
mod file;
mod graph;
mod local_part;
mod overlay;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;
pub(crate) use build::KIND;
use build::Root;
pub(super) use file::Kustomization;
pub(super) use graph::Graph;
pub(super) use overlay::{Made, Overlay};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Bundle, Gathering};
use crate::input::{File, Omission, Role, Skipped, Source};
use crate::outside::Files;

pub(super) fn gather(gathering: &mut Gathering<'_>) {
    let Gathering { tree, selection, .. } = *gathering;
    let named = named_files(gathering);
    let (manifests, found): (Vec<_>, Vec<_>) =
        gathering.walk.kustomizations.drain(..).partition(|it| Kustomization::read(tree, it.clone()).is_manifest());
    gathering.walk.files.extend(manifests.into_iter().map(|path| File { path, role: Role::Found, text: None }));
    if named.is_empty() && found.is_empty() {
        return;
    }
    let graph = Graph::of(tree, [named.clone(), found.clone()].concat());
    let resolved_names: FxHashSet<_> = named.iter().map(|file| tree.resolve(file)).collect();
    let mut unnamed = graph.roots([found, named.clone()].concat());
    unnamed.retain(|root| !resolved_names.contains(&tree.resolve(root)));

    let files = named.iter().map(|file| (file, true)).chain(unnamed.iter().map(|file| (file, false)));
    let roots = files.map(|(file, is_named)| {
        let bundle = Arc::new(Bundle::at(KIND, &file.with_file_name(".")));
        Root { tree, selection, file, members: graph.closure(file), declared_in: &[], is_named, bundle }
    });
    let roots: Vec<_> = roots.collect();
    let builds: Vec<_> = roots.par_iter().map(Root::build).collect();

    let mut sources = Vec::new();
    for (root, build) in roots.iter().zip(builds) {
        sources.extend(build.sources);
        gathering.failures.extend(build.error.map(|error| (root.bundle.id.clone(), error)));
    }
    claim_files(gathering, &Vec::from_iter(graph.all()));
    add_once(gathering, sources);
}

/// The patches, and the files of generators and plugins, of these kustomizations and all that they build on.
pub(crate) fn files_besides_resources(files: &dyn Files, kustomizations: Vec<PathBuf>) -> Vec<PathBuf> {
    let others = |it: &Kustomization| {
        let resources: FxHashSet<_> = it.manifests.iter().collect();
        Vec::from_iter(it.used.iter().filter(|file| !resources.contains(file)).cloned())
    };
    Graph::of(files, kustomizations).all().flat_map(others).collect()
}

pub(crate) fn has_kustomization(files: &dyn Files, folder: &Path) -> bool {
    Kustomization::file_in(files, folder).is_some()
}

fn named_files(gathering: &mut Gathering<'_>) -> Vec<PathBuf> {
    let (tree, mut named) = (gathering.tree, Vec::new());
    for folder in &gathering.selection.kustomizations {
        match Kustomization::file_in(tree, folder).or_else(|| tree.is_file(folder).then(|| folder.clone())) {
            Some(file) => named.push(file),
            None => {
                let error = anyhow!("cannot build {}: it has no kustomization.yaml", folder.display());
                gathering.failures.push((Bundle::at(KIND, folder).id, error));
            }
        }
    }
    named
}

/// Takes from the walk what the kustomizations use, and marks what lies beside them unused.
pub(super) fn claim_files(gathering: &mut Gathering<'_>, all: &[&Kustomization]) {
    let tree = gathering.tree;
    gathering.claim_charts(&all.iter().flat_map(|it| it.charts()).collect::<Vec<_>>());
    let used: FxHashSet<_> = all.iter().flat_map(|it| &it.used).map(|file| tree.resolve(file)).collect();
    let by_folder: FxHashMap<_, _> = all.iter().map(|it| (tree.resolve(&it.folder()), it)).collect();
    let comments = all.iter().flat_map(|it| it.commented_out.iter().map(move |file| (tree.resolve(file), it)));
    let by_comment: FxHashMap<_, _> = comments.collect();
    gathering.walk.files.retain_mut(|file| {
        let path = tree.resolve(&file.path);
        let folder = || tree.resolve(file.path.parent().unwrap_or(Path::new("")));
        if let (Role::Found, Some(neighbour)) = (&file.role, by_comment.get(&path).or_else(|| by_folder.get(&folder())))
        {
            let why = format!("is not sent, since neither {} nor another kustomization uses", neighbour.file.display());
            file.role = Role::Unsent(format!("{why} its file").into());
        }
        !used.contains(&path)
    });
    let is_used = |it: &Skipped| it.omission == Omission::OtherExtension && used.contains(&tree.resolve(&it.path));
    gathering.walk.skipped.retain(|it| !is_used(it));
}

/// A file that several roots pass on unchanged is judged once, and in the role that tells most.
fn add_once(gathering: &mut Gathering<'_>, sources: Vec<Source>) {
    let (mut files, rendered): (Vec<_>, Vec<_>) = sources.into_iter().partition(|it| it.rendering().is_none());
    let rank = |role: &Role| match role {
        Role::Listed(Some(_)) => 0,
        Role::Unbuilt(_) => 2,
        _ => 1,
    };
    files.sort_by(|left, right| (left.path(), rank(&left.role)).cmp(&(right.path(), rank(&right.role))));
    files.dedup_by(|later, earlier| later.name == earlier.name);
    files.retain(|source| !gathering.selection.exclude.matches(source.path(), false));
    gathering.sources.extend(files.into_iter().chain(rendered));
}
