//! Reads two sides of CRDs, from paths or from a base, and compares each pair on every release.

mod accepted;
mod editions;

use std::path::PathBuf;
use std::sync::Arc;

pub use accepted::Gate;
use anyhow::{Context, bail, ensure};
pub use editions::Crd;
use editions::Editions;
use kratchet_core::{Cluster, Releases};
use kratchet_syntax::Value;
use kratchet_workspace::input::{self, Source};
use kratchet_workspace::outside::{Base, Files};
use kratchet_workspace::{Faults, Moves};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::diff::{Comparison, Difference};

/// The texts of the old and the new CRDs, and objects in which to look for witnesses.
pub struct Sides {
    old: Vec<Arc<Source>>,
    new: Vec<Arc<Source>>,
    /// Where they were looked for. With a base there is one place for both.
    places: Vec<PathBuf>,
    /// The paths of the new ones.
    inputs: Vec<PathBuf>,
    objects: Vec<Value>,
    errors: Vec<anyhow::Error>,
}

/// What was found for one CRD.
pub struct Compared<'a> {
    pub name: String,
    /// The new edition, or else the old one.
    pub crd: Crd<'a>,
    /// Each with the releases on which it is so.
    pub differences: Vec<(Difference, Releases)>,
    /// How many more there are, which a baseline accepts.
    pub accepted: usize,
    old: Option<Crd<'a>>,
}

impl Sides {
    pub fn of_paths(files: &dyn Files, paths: &[PathBuf]) -> anyhow::Result<Self> {
        ensure!(
            paths.len() == 2,
            "diff takes two paths, OLD and NEW, or --base GIT-REF and the paths to compare with it"
        );
        let mut errors = Vec::new();
        let [old, new] = [&paths[..1], &paths[1..]].map(|path| input::read_all(files, path, &mut errors));
        Ok(Self { old, new, places: paths.to_vec(), inputs: paths[1..].to_vec(), objects: Vec::new(), errors })
    }

    pub fn since(base: &dyn Base, files: &dyn Files, paths: &[PathBuf]) -> anyhow::Result<Self> {
        ensure!(!paths.contains(&"-".into()), "--base cannot tell what standard input was before");
        let first = paths.first().context("--base needs a path")?;
        if let Some(outside) = paths.iter().find(|path| !files.resolve(path).starts_with(base.top(first))) {
            bail!("--base: {} is outside the git work tree of the other inputs", outside.display());
        }
        let (earlier, mut errors) = (Moves::since(base)?.earlier_paths(paths), Vec::new());
        // A path that is only in the base has been deleted, which is a change and no mistake.
        let is_deleted = |path: &&PathBuf| files.kind(path).is_err() && earlier.contains(path);
        let present: Vec<_> = paths.iter().filter(|path| !is_deleted(path)).cloned().collect();
        let (old, new) = (input::read_all(base, &earlier, &mut errors), input::read_all(files, &present, &mut errors));
        Ok(Self { old, new, places: vec![first.clone()], inputs: paths.to_vec(), objects: Vec::new(), errors })
    }

    pub fn with_objects(mut self, files: &dyn Files, paths: &[PathBuf]) -> Self {
        self.objects = editions::objects(files, paths, &mut self.errors);
        self
    }

    /// In the order of their names. `has_all_rules` also reports rules that refused an unchanged object before.
    pub fn compare(&self, clusters: &[Cluster], has_all_rules: bool) -> anyhow::Result<Vec<Compared<'_>>> {
        let mut errors = Vec::new();
        let (old, new) = (editions::crds(&self.old, &mut errors), editions::crds(&self.new, &mut errors));
        let faults: Vec<_> = self.errors.iter().chain(&errors).map(|error| format!("{error:#}")).collect();
        // A CRD that could not be read would look as if it had been added or removed.
        ensure!(faults.is_empty(), Faults(faults));
        let counts = if self.places.len() == 1 { vec![old.len() + new.len()] } else { vec![old.len(), new.len()] };
        if let Some((path, _)) = self.places.iter().zip(counts).find(|(_, count)| *count == 0) {
            bail!("found no CustomResourceDefinition in {}", path.display());
        }
        let mut names: Vec<&str> = old.keys().chain(new.keys()).map(String::as_str).collect();
        names.sort_unstable();
        names.dedup();
        names.into_par_iter().map(|name| compare(name, [&old, &new], clusters, &self.objects, has_all_rules)).collect()
    }
}

fn compare<'a>(
    name: &str,
    [old, new]: [&Editions<'a>; 2],
    clusters: &[Cluster],
    objects: &[Value],
    has_all_rules: bool,
) -> anyhow::Result<Compared<'a>> {
    let (old, new) = (old.get(name), new.get(name));
    let (mut differences, mut indexes) = (Vec::new(), FxHashMap::default());
    for cluster in clusters {
        let comparison = Comparison { cluster, objects, has_all_rules };
        for it in comparison.between(old.map(|crd| &crd.value), new.map(|crd| &crd.value))? {
            let outcome = (it.severity(), it.proof().map(|proof| proof.blocked));
            let key = (it.version.clone(), it.field.clone(), it.message.clone(), it.position, outcome);
            let index = *indexes.entry(key).or_insert_with(|| {
                differences.push((it, Releases::NONE));
                differences.len() - 1
            });
            differences[index].1 = differences[index].1.or(Releases::from_iter([cluster.release]));
        }
    }
    let crd = new.or(old).context("a CRD without an edition")?.clone();
    Ok(Compared { name: name.into(), crd, differences, accepted: 0, old: old.cloned() })
}
