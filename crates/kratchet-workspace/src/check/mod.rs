//! Would the cluster accept these inputs? [`Workspace::check`] reads and renders them, and [`Check::run`] judges them.

mod accepted;
mod claims;
mod definitions;
pub mod editing;
mod homes;
mod judge;
mod judged;
mod mends;
mod old;
mod owners;
mod sequence;
mod summary;
mod ties;
mod treatment;
mod twins;
mod unplaced;
mod unseen;
mod worlds;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use accepted::Accepted;
use accepted::Opened;
use anyhow::{Context, ensure};
use judge::Judge;
pub use judged::{Entry, Judged, Operation};
use kratchet_core::{Releases, Subresource};
use sequence::Sequence;
pub use summary::Summary;
use treatment::Treatments;
use unseen::Unseen;
use worlds::{Held, Worlds};

use crate::bundle::{BundleId, Capabilities, Gathered, History, Ruling, Side};
use crate::change::{Edits, Reach};
use crate::context::{Capture, Counted, Need, Snapshot, SnapshotFiles};
use crate::input::{self, Cuts, Omission, Skipped, Source};
use crate::live::LiveCluster;
use crate::outside::{Base, Tree};
use crate::pairing::{OldObjects, Origin, Pairing};
use crate::schemas::Schemas;
use crate::selection::Selection;
use crate::settings::{Tolerated, Write};
use crate::{ClusterOptions, Inputs, Notices, Workspace, counted};

/// Pieces are judged in batches of this size, each while the one before is reported.
const BATCH: usize = 512;

/// What the caller asks for. Where the settings say something too, this wins.
#[derive(Default)]
pub struct Options<'a> {
    pub inputs: Inputs,
    pub cluster: ClusterOptions,
    /// Earlier manifests, or a dump.
    pub old: Vec<PathBuf>,
    /// A cluster's objects, and all of them.
    pub snapshot: Vec<PathBuf>,
    pub base: Option<&'a dyn Base>,
    pub live: Option<&'a dyn LiveCluster>,
    pub write: Option<Write>,
    pub subresource: Subresource,
    pub skip_kinds: Vec<String>,
    pub tolerated: Option<Tolerated>,
    /// With a base: report only what the change can affect.
    pub only_changed: bool,
    /// Tell in which fields each object differs from its old one.
    pub keeps_changes: bool,
    pub schema_locations: Vec<String>,
    /// Nothing will be rendered, so the CRDs of charts and kustomizations count as they are written.
    pub takes_unrendered_definitions: bool,
}

/// Inputs that are ready to be judged.
pub struct Check<'a> {
    sources: Vec<Arc<Source>>,
    rulings: Vec<Ruling>,
    skipped: Vec<Skipped>,
    worlds: Worlds,
    old: OldObjects,
    counted: Counted,
    schemas: Schemas<'a>,
    treatments: Treatments,
    selection: Selection,
    tolerated: Tolerated,
    fails_on_data_loss: bool,
    /// The bundles and paths whose objects are not known.
    unseen: Unseen,
    /// Only where the rest is not to be reported.
    reach: Option<Reach>,
    /// The bundles that cannot be built, and that the change has nothing to do with.
    old_failures: Vec<BundleId>,
    edits: Option<Edits>,
    baseline: Option<Opened<'a>>,
    keeps_changes: bool,
    tree: &'a dyn Tree,
    finds_mends: bool,
}

/// What has been judged since the last one.
pub struct Batch<'a> {
    /// In the order of the input.
    pub entries: Vec<Entry<'a>>,
    pub notes: Vec<String>,
    /// How many documents are done, and of how many.
    pub progress: (usize, usize),
}

impl<'a> Workspace<'a> {
    /// Fails only where no verdict could be trusted. What goes wrong with single inputs is told in `notices`.
    pub fn check(&self, options: &Options<'_>, notices: &mut Notices) -> anyhow::Result<Check<'a>> {
        let default_namespace = options.live.map_or("default", LiveCluster::namespace);
        let mut selection = Selection::new(self, &options.inputs, default_namespace)?;
        ensure!(
            selection.roots().next().is_some(),
            "nothing to check; give a path, --helm or --kustomize, or name them in kratchet.toml"
        );
        let configured = self.settings.snapshot.as_slice();
        let snapshot =
            if options.snapshot.is_empty() && options.live.is_none() { configured } else { &options.snapshot };
        if !(options.old.is_empty() && snapshot.is_empty() && options.live.is_none()) {
            selection.history = History::Objects;
        }
        selection.is_write_chosen = options.write.is_some();
        selection.versions.splice(..0, options.cluster.versions.iter().copied());
        let snapshot = SnapshotFiles::open(self.tree, snapshot, &mut notices.errors)?;
        let target = self.target(&snapshot.with_release(self, &options.cluster)?, options.live)?;
        let schemas = Schemas::new(self, &options.schema_locations)?;
        let mut known = target.installed(notices)?;
        let mut snapshot = Snapshot::read(self.tree, snapshot, &mut notices.errors);
        snapshot.add_definitions(&mut known);
        if !selection.charts.is_empty() {
            // A chart may ask for any kind.
            notices.errors.extend(options.live.and_then(|live| live.add_definitions(&mut known).err()));
        }
        let capabilities = || target.clusters.iter().map(|cluster| Capabilities::of(cluster, &known)).collect();
        let at_base = |base| old::AtBase::gather(base, self, options, &selection, &capabilities, notices);
        let mut at_base = options.base.map(at_base).transpose()?;
        let side = at_base.as_ref().map_or(Side::Alone, |it| Side::Change(&it.gathered));
        let mut gathered = selection.gather(self.tree, &capabilities, side);
        for side in at_base.iter_mut().map(|it| &mut it.gathered).chain([&mut gathered]) {
            snapshot.leave_out(side, self.tree, selection.roots());
        }
        let unseen = Unseen::of(&gathered);
        let mut reach =
            at_base.as_ref().filter(|_| options.only_changed).map(|it| it.reach(self, &target)).transpose()?;
        let for_change = at_base.as_ref().filter(|_| options.only_changed);
        let old_failures = for_change.map(|it| it.take_old_failures(&mut gathered, &selection)).transpose()?;
        let has_rendered = gathered.sources.iter().any(|source| source.rendering().is_some());
        let has_refusal = gathered.rulings.iter().any(|ruling| !ruling.outcome.causes.is_empty());
        let edits = options
            .base
            .filter(|_| has_rendered || has_refusal)
            .map(|base| Edits::since(base, self.tree))
            .transpose()?;
        tell_of(&mut gathered, notices);
        let Gathered { sources, rulings, skipped, .. } = gathered;

        let pieces = input::pieces(&sources);
        let treatments = Treatments::new(self, options)?;
        let mut old = OldObjects::default();
        // Its faults are told where it is read as context.
        old.add(&snapshot.sources, "default", Origin::Snapshot, Path::to_owned, &[]);
        old::add_given(self, &selection, &options.old, &sources, &mut old, notices);
        at_base.map(|at_base| at_base.add_to(&mut old, &sources, notices)).transpose()?;
        if let Some(live) = options.live {
            old::add_live(live, &pieces, &treatments, &selection.namespace, &mut old, &mut known, notices)?;
            let need = Need::of_inputs(&pieces, &selection.namespace);
            snapshot = Snapshot::of_cluster(Capture::for_run(live, &need, &mut known)?, notices);
        }

        if options.takes_unrendered_definitions {
            editing::add_unrendered_definitions(self.tree, &selection, &sources, &mut known);
        }
        let by_cluster = definitions::add(&pieces, &old, &target.clusters, &treatments, &mut known);
        let worlds = target.worlds(Arc::new(known))?;
        old.rescope(worlds.last().context("no release to judge for")?);
        let held = Held { snapshot: &snapshot, old: &old, has_base: options.base.is_some() };
        let worlds = Worlds::new(worlds, &by_cluster, &selection.namespace, &pieces, held, notices);
        if let Some(world) = worlds.bare.last() {
            notices.warnings.extend(world.pack_notices());
            reach.iter_mut().for_each(|reach| reach.add_context(&pieces, &old, world, &selection.namespace));
        }
        drop(pieces);
        Ok(Check {
            sources,
            rulings,
            skipped,
            worlds,
            old,
            counted: snapshot.counted,
            schemas,
            treatments,
            selection,
            tolerated: options.tolerated.as_ref().unwrap_or(&self.settings.ignore_unknown).clone(),
            fails_on_data_loss: self.settings.fail_on_data_loss,
            unseen,
            reach,
            old_failures: old_failures.unwrap_or_default(),
            edits,
            baseline: None,
            keeps_changes: options.keeps_changes,
            tree: self.tree,
            finds_mends: false,
        })
    }
}

fn tell_of(Gathered { skipped, unreadable, failures, .. }: &mut Gathered, notices: &mut Notices) {
    notices.errors.extend(failures.drain(..).map(|(_, error)| error).chain(unreadable.drain(..).map(Into::into)));
    let links_out: Vec<_> = skipped.iter().filter(|it| it.omission == Omission::LinkOut).collect();
    if let Some(first) = links_out.first() {
        let (count, first) = (counted(links_out.len(), "link"), first.path.display());
        notices.notes.push(format!("did not follow {count} out of the repository, such as {first}"));
    }
}

impl Check<'_> {
    pub fn releases(&self) -> Releases {
        self.worlds.bare.iter().map(|world| world.cluster.release).collect()
    }

    /// The files and folders that were not read. Documents that are skipped come as entries.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// Judges on all cores, and hands on each batch while the next is judged. No tree outlives its batch.
    pub fn run(
        &self,
        notices: &mut Notices,
        mut take: impl FnMut(Batch<'_>) -> anyhow::Result<()> + Send,
    ) -> anyhow::Result<Summary> {
        let cuts = Cuts::of(&self.sources);
        let identify = |source: &Source, object: &_| self.worlds.identify(source, object);
        let judge = Judge { check: self, pairing: Pairing::new(&self.old, &cuts, &identify) };
        let mut sequence = Sequence::new(self, &cuts);
        let (mut judged, mut done) = (Vec::new(), 0);
        for batch in cuts.batches(BATCH).chain([Vec::new()]) {
            let report = || take(sequence.follow(judged, done));
            let (reported, next) = rayon::join(report, || judge.batch(&batch));
            reported?;
            (judged, done) = (next, done + batch.len());
        }
        sequence.release().try_for_each(&mut take)?;
        let deletions = self.deletions(&sequence.unread_slots);
        take(sequence.conclude(&self.rulings, &deletions))?;
        notices.errors.extend(self.schemas.errors());
        sequence.acceptor.map(|acceptor| acceptor.close(&sequence.summary, notices)).transpose()?;
        Ok(sequence.summary)
    }
}
