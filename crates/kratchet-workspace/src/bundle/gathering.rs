//! Shares the files of one tree out among its bundles.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::helm::{Fingerprint, Record};
use super::{BundleId, Capabilities, KINDS, Ruling, delivery};
use crate::input::{self, Skipped, Source, Unreadable, Walk};
use crate::outside::Tree;
use crate::selection::Selection;
use crate::subtrees::Subtrees;

/// What a tree is read as.
#[derive(Clone, Copy)]
pub(crate) enum Side<'a> {
    Alone,
    /// The base, with a test for the releases that the change leaves alone, if those need no close look.
    Base(Option<&'a (dyn Fn(Fingerprint) -> bool + Sync)>),
    /// The work tree, with what the base sent.
    Change(&'a Gathered),
    /// The work tree, only to learn which releases it has.
    Survey,
}

/// The work in progress, which each kind of bundle carries on.
pub(crate) struct Gathering<'a> {
    pub tree: &'a dyn Tree,
    pub selection: &'a Selection,
    /// For each release, what the cluster serves without the inputs. This parses every CRD.
    pub capabilities: &'a (dyn Fn() -> Vec<Capabilities> + Sync),
    pub side: Side<'a>,
    /// What the walk met and no bundle has claimed yet.
    pub walk: Walk,
    /// The files that bundles have claimed, and what was rendered.
    pub sources: Vec<Source>,
    pub rulings: Vec<Ruling>,
    pub failures: Vec<(BundleId, anyhow::Error)>,
    /// Those of Helm.
    pub releases: Vec<Record>,
}

/// All that one tree sends, in the order in which it is reported.
#[derive(Default)]
pub(crate) struct Gathered {
    pub sources: Vec<Arc<Source>>,
    pub rulings: Vec<Ruling>,
    pub skipped: Vec<Skipped>,
    pub releases: Vec<Record>,
    pub unreadable: Vec<Unreadable>,
    /// The bundles that failed to render.
    pub failures: Vec<(BundleId, anyhow::Error)>,
}

impl Selection {
    pub(crate) fn gather(
        &self,
        tree: &dyn Tree,
        capabilities: &(dyn Fn() -> Vec<Capabilities> + Sync),
        side: Side<'_>,
    ) -> Gathered {
        let walk = Walk::of(tree, &self.paths, &self.exclude);
        let (sources, rulings, failures, releases) = Default::default();
        let mut gathering =
            Gathering { tree, selection: self, capabilities, side, walk, sources, rulings, failures, releases };
        KINDS.iter().for_each(|gather| gather(&mut gathering));

        let Gathering { walk, sources: claimed, rulings, failures, releases, .. } = gathering;
        let Walk { files, skipped, mut unreadable, .. } = walk;
        let mut sources = input::read_files(tree, files, &mut unreadable);
        sources.extend(claimed);
        delivery::doubt_loose_files(tree, self, &mut sources, &rulings);
        if let Some(variables) = &self.variables {
            sources.par_iter_mut().for_each(|source| variables.expand(&mut source.text));
        }
        let mut sources: Vec<_> = sources.into_iter().map(Arc::new).collect();
        // It has taken over the memory of the far larger list.
        sources.shrink_to_fit();
        Gathered { sources, rulings, skipped, releases, unreadable, failures }
    }
}

impl Gathering<'_> {
    /// Takes all that the walk met in these charts out of it, but for what the user named and Helm does not read.
    pub fn claim_charts(&mut self, charts: &[PathBuf]) {
        self.claim_output_of(charts);
        let charts = Subtrees::of(self.tree, charts);
        let Walk { files, skipped, charts: met, .. } = &mut self.walk;
        let is_claimed =
            |file: &mut input::File| !matches!(file.role, input::Role::Named) && charts.contains(&file.path);
        let omission = input::Omission::PartOfChart;
        skipped.extend(files.extract_if(.., is_claimed).map(|file| Skipped { path: file.path, line: None, omission }));
        met.retain(|chart| !charts.contains(chart));
    }

    /// Takes out of the walk only the folders that these charts are rendered from.
    pub fn claim_output_of(&mut self, charts: &[PathBuf]) {
        let parts = |chart: &PathBuf| ["templates", "crds", "charts"].map(|part| chart.join(part));
        let sent = Subtrees::of(self.tree, charts.iter().flat_map(parts));
        let is_rendered = |it: &Skipped| it.omission == input::Omission::UnrenderedTemplates && sent.contains(&it.path);
        self.walk.skipped.retain(|it| !is_rendered(it));
        self.walk.files.retain(|file| !sent.contains(&file.path));
    }
}
