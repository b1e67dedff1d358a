//! Which stored objects are trapped, now or after an upgrade, and what frees them?

mod accepted;
mod context;
mod dump;
mod examine;
mod problem;
mod proposal;
mod stored_crds;
mod summary;
mod survey;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use accepted::Acceptor;
use anyhow::ensure;
use context::StoredContext;
use dump::Dump;
use examine::{Examined, Examiner};
use kratchet_core::Releases;
use kratchet_engine::{Coverage, Identity, World};
use kratchet_go::Sources;
use kratchet_workspace::baseline::Choice;
use kratchet_workspace::context::SnapshotFiles;
use kratchet_workspace::live::LiveCluster;
use kratchet_workspace::packs::Revision;
use kratchet_workspace::{ClusterOptions, Notices, Workspace};
pub use problem::{Cause, Diagnosis, Problem};
use proposal::Proposal;
use rustc_hash::FxHashSet;
pub use summary::Summary;
use survey::Survey;

use crate::go_types::GoTypes;
use crate::trial::{Clients, Operations};

/// What the caller asks for. Where the settings say something too, this wins.
#[derive(Default)]
pub struct Options<'a> {
    /// Dumps, or folders of them.
    pub paths: Vec<PathBuf>,
    /// All that admission reads. It is audited itself if there is no dump.
    pub snapshot: Vec<PathBuf>,
    /// Manifests of what admission reads, which count as applied.
    pub with: Vec<PathBuf>,
    pub live: Option<&'a dyn LiveCluster>,
    /// The only namespace to read there.
    pub namespace: Option<String>,
    /// The start of a command line for that cluster.
    pub kubectl: String,
    pub cluster: ClusterOptions,
    /// Folders with Go API types, and what reads them.
    pub types: Option<(&'a [PathBuf], &'a dyn Sources)>,
    pub exclude: Vec<String>,
    pub skip_kinds: Vec<String>,
    /// The refused operations that fail the run.
    pub failing: Operations,
    pub ignores_unknown: bool,
    pub baseline: Option<Choice<'a>>,
}

/// Stored objects that are ready to be examined.
pub struct Audit<'a> {
    workspace: &'a Workspace<'a>,
    options: &'a Options<'a>,
    dump: Dump<'a>,
    survey: Option<Survey<'a>>,
    /// One for each release.
    worlds: Vec<World>,
    clients: Clients,
    unreadable: usize,
}

/// What fails the run.
#[derive(Clone, Copy)]
pub struct Gate {
    failing: Operations,
    fails_on_unknown: bool,
}

pub enum Entry {
    Object {
        file: Arc<str>,
        identity: Identity,
        /// One for each set of releases that has the same.
        problems: Vec<Problem>,
    },
    Unreadable(anyhow::Error),
}

impl Gate {
    pub fn fails(self, cause: &Cause) -> bool {
        if cause.is_doubt() { self.fails_on_unknown } else { cause.blocked.meets(self.failing) }
    }
}

/// A stored object that is no use as context is still audited, so it is only a warning.
fn with_context(worlds: Vec<World>, stored: &StoredContext, proposal: &Proposal, notices: &mut Notices) -> Vec<World> {
    let (mut warnings, mut errors) = (BTreeSet::new(), BTreeSet::new());
    let furnish = |world: World| {
        let (below, above) = (stored.layer(&world, &mut warnings), proposal.layer(&world, stored, &mut errors));
        let context = world.context().with(below).with(above);
        world.with_context(context)
    };
    let worlds = worlds.into_iter().map(furnish).collect();
    notices.warnings.extend(warnings);
    notices.errors.extend(errors.into_iter().map(anyhow::Error::msg));
    worlds
}

impl<'a> Audit<'a> {
    pub fn new(workspace: &'a Workspace<'a>, options: &'a Options<'a>, notices: &mut Notices) -> anyhow::Result<Self> {
        let snapshot = SnapshotFiles::open(workspace.tree, &options.snapshot, &mut notices.errors)?;
        // An audit is about a real cluster, which has none of the fixes that were never shipped.
        let cluster =
            ClusterOptions { pack_revision: Revision::Shipped, ..snapshot.with_release(workspace, &options.cluster)? };
        let target = workspace.target(&cluster, options.live)?;
        let exclude = workspace.settings.exclusions(workspace.tree, &options.exclude)?;
        let dump = Dump::open(workspace.tree, &options.paths, &exclude, &mut notices.errors);
        let (coverage, snapshot) = (snapshot.coverage, Dump::of(workspace.tree, snapshot.files));
        let namespace = options.namespace.as_deref().or(workspace.settings.namespace.as_deref());
        let namespace = namespace.unwrap_or(options.live.map_or("default", LiveCluster::namespace));
        let mut proposal = Proposal::read(workspace.tree, &options.with, namespace, &mut notices.errors);

        // A CRD or a policy may stand after its objects, so they take a pass of their own.
        let mut known = target.installed(notices)?;
        let survey = options.live.map(|live| Survey::new(workspace, live, options, &mut known, notices)).transpose()?;
        let stored = match options.live {
            Some(live) => {
                StoredContext::of_cluster(live, options.namespace.as_deref(), &proposal, &mut known, notices)?
            }
            None => {
                let faults = snapshot.faults();
                let coverage = if faults.is_empty() { coverage } else { Coverage::Nothing };
                // One that is audited itself tells them then.
                notices.errors.extend(faults.into_iter().filter(|_| !options.paths.is_empty()));
                StoredContext::of_dumps(&[&snapshot, &dump], coverage, &proposal, &mut known)
            }
        };
        let dump = if options.paths.is_empty() { snapshot } else { dump };
        let clients = match options.types {
            None => Clients::default(),
            Some((folders, sources)) => GoTypes::read(sources, folders, &known, notices)?.into_clients(),
        };
        let worlds = target.worlds(Arc::new(known))?;
        worlds.last().inspect(|newest| proposal.narrow(&stored, newest, notices));
        let worlds = with_context(worlds, &stored, &proposal, notices);
        Ok(Self { workspace, options, dump, survey, worlds, clients, unreadable: notices.errors.len() })
    }

    pub fn releases(&self) -> Releases {
        self.worlds.iter().map(|world| world.cluster.release).collect()
    }

    pub fn gate(&self) -> Gate {
        let Options { failing, ignores_unknown, .. } = *self.options;
        let ignores_unknown = ignores_unknown || self.workspace.settings.ignore_unknown.is_all();
        Gate { failing, fails_on_unknown: !ignores_unknown && !failing.is_empty() }
    }

    /// Each batch is examined while the next is read, handed on in the order of the input, and then forgotten.
    pub fn run(&self, mut take: impl FnMut(Vec<Entry>) -> anyhow::Result<()>) -> anyhow::Result<Summary> {
        let examiner = Examiner::new(self)?;
        let (mut summary, mut seen) =
            (Summary::new(self.releases(), self.gate(), self.unreadable), FxHashSet::default());
        let mut acceptor = self.options.baseline.map(|choice| Acceptor::new(self, choice)).transpose()?;
        let mut hand_on = |examined: Vec<Examined>| {
            take(examined.into_iter().filter_map(|it| summary.count(it, &mut seen, acceptor.as_mut())).collect())
        };
        if let Some(survey) = &self.survey {
            survey.examine(&examiner, &mut hand_on)?;
        }
        self.dump.digest(|batch| examiner.batch(batch)).try_for_each(hand_on)?;
        let skipped = if summary.skipped > 0 { format!("; skipped {}", summary.skipped) } else { String::new() };
        ensure!(summary.objects > 0 || summary.unreadable > 0, "found no object to audit{skipped}");
        summary.notes = acceptor.map(|it| it.close(summary.unreadable == 0)).transpose()?.unwrap_or_default();
        Ok(summary)
    }
}
