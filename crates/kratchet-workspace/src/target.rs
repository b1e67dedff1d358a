//! The clusters to judge for: their releases, gates, installed CRDs and packs.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, bail};
use kratchet_core::{Cluster, Release, ReleaseError, Releases, did_you_mean};
use kratchet_engine::{Admission, Definitions, GateError, Pack, World, check_gate};

use crate::context::AdmissionOptions;
use crate::live::LiveCluster;
use crate::packs::{self, PackSources, Revision};
use crate::{Notices, Workspace, definitions};

/// What the caller says of the cluster. Where the settings say something too, this wins.
#[derive(Clone, Default)]
pub struct ClusterOptions {
    pub versions: Vec<Version>,
    /// Each `NAME=true` or `NAME=false`.
    pub feature_gates: Vec<String>,
    pub crds: Vec<PathBuf>,
    /// Names of built-in packs, and files.
    pub packs: Vec<String>,
    pub pack_revision: Revision,
    pub admission: AdmissionOptions,
}

/// A release of Kubernetes with its patch number, which only a chart can ask for.
#[derive(Clone, Copy)]
pub struct Version {
    pub release: Release,
    pub patch: u16,
}

impl FromStr for Version {
    type Err = ReleaseError;

    fn from_str(text: &str) -> Result<Self, ReleaseError> {
        let numbers = text.trim().split(['-', '+']).next().unwrap_or_default();
        let patch = numbers.split('.').nth(2).and_then(|number| number.parse().ok());
        Ok(Self { release: text.parse()?, patch: patch.unwrap_or(0) })
    }
}

/// One cluster on one or several releases, before it is known what the inputs add to it.
pub struct Target<'a> {
    workspace: &'a Workspace<'a>,
    /// One for each release, oldest first.
    pub clusters: Vec<Cluster>,
    crds: Vec<PathBuf>,
    packs: PackSources,
    admission: Admission,
}

impl Workspace<'_> {
    /// Where no release is chosen, that of the running cluster counts, or else the newest.
    pub fn target(&self, options: &ClusterOptions, live: Option<&dyn LiveCluster>) -> anyhow::Result<Target<'_>> {
        let releases = self.releases(options, live)?;
        let packs = self.pack_sources(&options.packs, options.pack_revision)?;
        let configured = self.settings.feature_gates.iter().map(|(name, is_on)| format!("{name}={is_on}"));
        let given = options.feature_gates.iter().map(|setting| setting.trim().to_owned()).filter(|it| !it.is_empty());
        let gates = configured.chain(given).map(|setting| parse_gate(&setting, releases, &packs));
        let gates = gates.collect::<anyhow::Result<Vec<_>>>()?;
        let clusters = releases.iter().map(|release| Cluster { gates: gates.clone(), ..Cluster::new(release) });
        let crds = if options.crds.is_empty() { &self.settings.crds } else { &options.crds };
        let admission = self.admission(&options.admission)?;
        Ok(Target { workspace: self, clusters: clusters.collect(), crds: crds.clone(), packs, admission })
    }

    fn releases(&self, options: &ClusterOptions, live: Option<&dyn LiveCluster>) -> anyhow::Result<Releases> {
        let configured = self.settings.kubernetes_version.names().map(str::parse).collect::<Result<Vec<Release>, _>>();
        let configured = configured.context("kubernetes-version in kratchet.toml")?;
        let given: Vec<_> = options.versions.iter().map(|version| version.release).collect();
        match [&given, &configured].into_iter().find(|releases| !releases.is_empty()) {
            Some(chosen) => Ok(chosen.iter().copied().collect()),
            None => Ok(Releases::from_iter([live.map_or(Ok(Release::NEWEST), LiveCluster::release)?])),
        }
    }
}

impl Target<'_> {
    pub fn releases(&self) -> Releases {
        self.clusters.iter().map(|cluster| cluster.release).collect()
    }

    /// The files and folders of its CRDs and packs.
    pub(crate) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.crds.iter().cloned().chain(self.packs.files().map(PathBuf::from))
    }

    pub fn crd_paths(&self) -> &[PathBuf] {
        &self.crds
    }

    pub fn pack_files(&self) -> impl Iterator<Item = &str> {
        self.packs.files()
    }

    /// The CRDs that count as installed. A command adds those that it finds itself.
    pub fn installed(&self, notices: &mut Notices) -> anyhow::Result<Definitions> {
        let mut installed = Definitions::default();
        for path in &self.crds {
            definitions::install(self.workspace.tree, path, &mut installed, &mut notices.errors)?;
        }
        Ok(installed)
    }

    /// One for each release. Fails if a pack's file does not fit its CRD, or an ignored rule does not exist.
    pub fn worlds(&self, definitions: Arc<Definitions>) -> anyhow::Result<Vec<World>> {
        let packs = self.packs.load(&definitions)?;
        self.check_ignored_rules(&packs)?;
        let world = |cluster: &Cluster| {
            let bare = World::new(cluster.clone()).with_admission(self.admission.clone());
            bare.with_definitions(definitions.clone()).with_packs(packs.clone())
        };
        Ok(self.clusters.iter().map(world).collect())
    }

    fn check_ignored_rules(&self, packs: &[Pack]) -> anyhow::Result<()> {
        let mut ignored = self.workspace.settings.overrides.iter().flat_map(|it| &it.ignore_rules).peekable();
        let rules = if ignored.peek().is_some() { packs::all_rules(packs) } else { Vec::new() };
        match ignored.find(|id| !rules.iter().any(|rule| rule.id == **id)) {
            Some(id) => {
                let hint = did_you_mean(id, rules.iter().map(|it| &*it.id));
                bail!("kratchet.toml: ignore-rules: there is no rule {id:?}{hint}")
            }
            None => Ok(()),
        }
    }
}

fn parse_gate(setting: &str, releases: Releases, packs: &PackSources) -> anyhow::Result<(String, bool)> {
    let parts = setting
        .split_once('=')
        .and_then(|(name, value)| Some((name.trim(), value.trim().to_lowercase().parse().ok()?)));
    let (name, is_on) =
        parts.with_context(|| format!("--feature-gates: `{setting}` is not NAME=true or NAME=false"))?;
    match check_gate(name, is_on, releases, packs.gates()) {
        Ok(()) => Ok((name.to_owned(), is_on)),
        Err(GateError::OfPack { pack, .. }) => bail!("--feature-gates: {name} belongs to a pack; add --pack {pack}"),
        Err(error) => bail!("--feature-gates: {error}"),
    }
}
