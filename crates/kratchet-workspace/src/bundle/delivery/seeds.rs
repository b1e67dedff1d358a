//! Where following starts: at the declarations that no other bundle sends, which someone applies by hand.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use path_clean::PathClean;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Claim, Declared};
use crate::bundle::kustomization::{self, Graph, Kustomization, Made, Overlay};
use crate::bundle::{Bundle, Gathering};
use crate::input::{self, Source};
use crate::outside::Tree;
use crate::selection::Selection;

/// A file that has declarations, or the outermost kustomization that takes them in.
pub struct Seed {
    pub file: PathBuf,
    /// As they were written, until it is built.
    pub declared: Vec<Declared>,
    /// The resolved folders that those lead to.
    pub targets: Vec<PathBuf>,
    pub made: Option<Made>,
}

pub struct Seeds<'a> {
    tree: &'a dyn Tree,
    selection: &'a Selection,
    waiting: Vec<Seed>,
}

impl<'a> Seeds<'a> {
    /// `targets` tells the folders that a declaration leads to.
    pub fn of(gathering: &Gathering<'a>, declared: Vec<Declared>, targets: impl Fn(&Declared) -> Vec<PathBuf>) -> Self {
        let Gathering { tree, selection, .. } = *gathering;
        let found = &gathering.walk.kustomizations;
        let graph = Graph::of(tree, found.clone());
        let mut users = FxHashMap::<_, Vec<_>>::default();
        for root in graph.roots(found.clone()) {
            let members = graph.closure(&root);
            let is_built = members.first().is_some_and(|it| !it.is_component() && !it.is_manifest());
            for file in members.iter().flat_map(|member| &member.used) {
                users.entry(tree.resolve(file)).or_default().extend(is_built.then(|| root.clone()));
            }
        }
        let commented: FxHashSet<_> = graph.all().flat_map(|it| &it.commented_out).map(|it| tree.resolve(it)).collect();
        let folders: FxHashSet<_> = graph.all().map(|it| tree.resolve(&it.folder())).collect();

        let mut seeds = IndexMap::<PathBuf, Seed>::new();
        for declared in declared.into_iter().filter(|it| it.source.name != "-") {
            let file = tree.resolve(declared.source.path());
            let is_unsent = commented.contains(&file) || file.parent().is_some_and(|it| folders.contains(it));
            let alone = || Vec::from_iter((!is_unsent).then(|| declared.source.path().clean()));
            let leads_to: Vec<_> = targets(&declared).iter().map(|folder| tree.resolve(folder)).collect();
            for file in users.get(&file).cloned().unwrap_or_else(alone) {
                let empty = Seed { file: file.clone(), declared: Vec::new(), targets: Vec::new(), made: None };
                let seed = seeds.entry(file).or_insert(empty);
                seed.declared.push(declared.clone());
                seed.targets.extend(leads_to.iter().cloned());
            }
        }
        Self { tree, selection, waiting: seeds.into_values().collect() }
    }

    /// Those that none of the others leads to, built. `is_done` tells the files that need no more following.
    pub fn next_round(&mut self, kinds: &[&str], is_done: impl Fn(&Path) -> bool) -> Vec<Seed> {
        let Self { tree, selection, .. } = *self;
        self.waiting.retain(|seed| !is_done(&seed.file));
        let mut leaders = FxHashMap::<_, FxHashSet<_>>::default();
        for seed in &self.waiting {
            seed.targets.iter().for_each(|it| _ = leaders.entry(it.clone()).or_default().insert(seed.file.clone()));
        }
        let is_led_to = |seed: &Seed| {
            let file = tree.resolve(&seed.file);
            file.ancestors().filter_map(|it| leaders.get(it)).flatten().any(|leader| *leader != seed.file)
        };
        let mut round: Vec<_> = self.waiting.extract_if(.., |seed| !is_led_to(seed)).collect();
        if round.is_empty() && !self.waiting.is_empty() {
            let first = self.waiting.iter().position(|seed| seed.own_target(tree).is_some());
            round.push(self.waiting.remove(first.unwrap_or_default()));
        }
        round.par_iter_mut().filter(|seed| input::is_kustomization(&seed.file)).for_each(|seed| {
            let folder = seed.folder();
            let bundle = Arc::new(Bundle::at(kustomization::KIND, &folder));
            let overlay = Overlay { tree, selection, folder: &folder, bundle, declared_in: &[], has_variables: false };
            let made = overlay.build(|_| ());
            seed.declared = made.sources.iter().flat_map(|source| Declared::in_source(source, kinds)).collect();
            seed.made = Some(made);
        });
        round
    }
}

impl Seed {
    pub fn folder(&self) -> PathBuf {
        self.file.with_file_name(".").clean()
    }

    /// The folder through which it sends itself, as a bootstrapped cluster does.
    pub fn own_target(&self, tree: &dyn Tree) -> Option<&PathBuf> {
        let file = tree.resolve(&self.file);
        self.targets.iter().find(|target| file.starts_with(target))
    }

    /// Settles the claim. What is applied by hand goes to the cluster of its declarations, and so do the files beside it.
    pub fn settle(seeds: Vec<(Self, Arc<str>)>, mut claim: Claim, gathering: &mut Gathering<'_>) {
        let (tree, mut folders) = (gathering.tree, FxHashMap::default());
        let is_named =
            |it: &Kustomization| gathering.selection.kustomizations.iter().any(|own| own.clean() == it.folder());
        let by_hand: Vec<_> = seeds.into_iter().filter(|(seed, _)| !claim.has(tree, &seed.file)).collect();
        let mut built = Vec::new();
        for (seed, cluster) in by_hand {
            let (folder, cluster) = (seed.folder(), Some(cluster));
            match seed.made {
                Some(made) if made.obstacle.is_none() && !made.members.first().is_some_and(is_named) => {
                    let bundle = Arc::new(Bundle { cluster, ..Bundle::at(kustomization::KIND, &folder) });
                    built.extend(
                        made.sources.into_iter().map(|it| Source::new(it.name, it.text, it.role, bundle.clone())),
                    );
                    claim.take_members(tree, made.members);
                }
                Some(_) => {}
                None => {
                    folders
                        .insert(tree.resolve(&folder), Arc::new(Bundle { cluster, ..Bundle::folder_of(&seed.file) }));
                }
            }
        }
        let mut loose = Vec::new();
        gathering.walk.files.retain_mut(|file| {
            let bundle = folders.get(&tree.resolve(&file.path.with_file_name(".")));
            let bundle = bundle.filter(|_| !claim.has(tree, &file.path) && !claim.leaves_out(tree, &file.path));
            let Some((bundle, text)) = bundle.and_then(|bundle| Some((bundle, file.text.take()?))) else { return true };
            loose.push(Source::new(file.path.to_string_lossy().into(), text, file.role.clone(), bundle.clone()));
            false
        });
        gathering.sources.splice(..0, loose.into_iter().chain(built));
        claim.settle(gathering);
    }
}
