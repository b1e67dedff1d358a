//! Files that neither Flux nor Argo CD sends, in a tree that they deploy.
//!
//! Something else may: a bootstrap script, Terraform, Talos, or a person, once. That it applies them over the old
//! objects is a guess.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kratchet_syntax::Value;

use super::Repositories;
use crate::bundle::{Bundle, History, Ruling};
use crate::input::{Role, Source};
use crate::outside::Tree;
use crate::selection::Selection;

const GUESS: &str = "neither Flux nor Argo CD sends this file. If it is applied, give it a `write` in kratchet.toml";

pub fn doubt_loose_files(tree: &dyn Tree, selection: &Selection, sources: &mut [Source], rulings: &[Ruling]) {
    let sent =
        sources.iter().filter(|source| matches!(source.bundle.id.kind, "flux" | "argo") && source.role.is_sent());
    // What a chart from elsewhere makes does not show that the repository is deployed.
    let sent: Vec<_> =
        sent.filter(|it| !tree.is_file(&it.bundle.place)).map(|it| tree.resolve(&it.bundle.place)).collect();
    if sent.is_empty() || selection.history == History::Itself {
        return;
    }
    let mut deployed: Vec<_> = selection.paths.iter().map(|root| tree.resolve(root)).collect();
    deployed.retain(|root| sent.iter().any(|place| place.starts_with(root)));
    let hinted = hinted_folders(tree, selection, rulings);
    for source in sources.iter_mut().filter(|source| source.bundle.is_folder() && matches!(source.role, Role::Found)) {
        let file = tree.resolve(source.path());
        let lies_in = |folders: &[PathBuf]| folders.iter().any(|folder| file.starts_with(folder));
        if lies_in(&deployed) && !lies_in(&hinted) {
            source.bundle = Arc::new(Bundle { guess: Some(GUESS.into()), ..Bundle::clone(&source.bundle) });
        }
    }
}

/// The folders that are named by what could not be expanded, as far as their paths are written out. Resolved.
fn hinted_folders(tree: &dyn Tree, selection: &Selection, rulings: &[Ruling]) -> Vec<PathBuf> {
    let (repositories, mut folders) = (Repositories::of(tree, selection), Vec::new());
    let unexpanded = rulings.iter().filter(|it| it.outcome.doubts.iter().any(|doubt| doubt.is_of(&super::UNEXPANDED)));
    for (ruling, declaration) in unexpanded.filter_map(|it| Some((it, it.document().parse().ok()?.value))) {
        let (repository, mut paths) = (repositories.around(ruling.source.path()), Vec::new());
        add_paths(&declaration, &mut paths);
        let own = paths.into_iter().map(fixed_part).filter(|path| repository.has_own_folder(path));
        folders.extend(own.map(|path| tree.resolve(&repository.path(Path::new(path)))));
    }
    folders
}

fn add_paths<'a>(value: &'a Value, paths: &mut Vec<&'a str>) {
    paths.extend(value.get("path").as_str());
    value.entries().map(|(_, child)| child).chain(value.items()).for_each(|child| add_paths(child, paths));
}

/// The folders before the first variable or wildcard.
fn fixed_part(path: &str) -> &str {
    match path.split_once(['{', '$', '*']) {
        Some((start, _)) => start.rsplit_once('/').map_or("", |(folder, _)| folder),
        None => path,
    }
}
