//! The flags that say which clusters to judge for.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail};
use kratchet_core::{Cluster, Release, Releases, did_you_mean};
use kratchet_engine::{Definitions, GateError, Pack, World, check_gate};

use crate::config::Config;
use crate::live::Live;
use crate::packs::{self, PackFlags, PackSources};

#[derive(clap::Args)]
pub struct ClusterFlags {
    /// The release to judge for, such as 1.34, or several with commas [default: that of --cluster, or the newest known]
    #[arg(long, value_name = "VERSION", value_delimiter = ',')]
    kubernetes_version: Vec<Release>,

    /// Gates that differ from the release's defaults, such as A=true,B=false
    #[arg(long, value_name = "GATES", value_delimiter = ',')]
    feature_gates: Vec<String>,

    /// A file or folder with CRDs that the cluster has
    #[arg(long, value_name = "PATH")]
    pub crd: Vec<PathBuf>,

    #[command(flatten)]
    packs: PackFlags,
}

/// The flags together with the config; where both have a setting the flag wins.
pub struct Target {
    /// One for each release, oldest first.
    pub clusters: Vec<Cluster>,
    pub crds: Vec<PathBuf>,
    pub packs: PackSources,
    /// The ids that the config ignores, which may belong to a pack.
    ignored_rules: Vec<String>,
}

impl ClusterFlags {
    pub fn target(&self, config: &Config) -> anyhow::Result<Target> {
        self.target_on(config, None)
    }

    /// Where no release is chosen, that of a running cluster counts.
    pub fn target_on(&self, config: &Config, live: Option<&Live>) -> anyhow::Result<Target> {
        let configured = config.kubernetes_version.names().map(str::parse).collect::<Result<Vec<Release>, _>>();
        let configured = configured.context("kubernetes-version in kratchet.toml")?;
        let chosen = [self.kubernetes_version.as_slice(), &configured].into_iter().find(|it| !it.is_empty());
        let otherwise = [live.filter(|_| chosen.is_none()).map_or(Ok(Release::NEWEST), Live::release)?];
        let releases: Releases = chosen.unwrap_or(&otherwise).iter().copied().collect();
        let flagged = self.feature_gates.iter().map(|setting| setting.trim().to_owned()).filter(|it| !it.is_empty());
        let settings = config.feature_gates.iter().map(|(name, is_on)| format!("{name}={is_on}")).chain(flagged);
        let packs = self.packs.sources(config)?;
        let gates: Vec<_> = settings.map(|setting| parse_gate(&setting, releases, &packs)).collect::<Result<_, _>>()?;
        Ok(Target {
            clusters: releases
                .iter()
                .map(|release| Cluster { gates: gates.clone(), ..Cluster::new(release) })
                .collect(),
            crds: if self.crd.is_empty() { config.crds.clone() } else { self.crd.clone() },
            packs,
            ignored_rules: config.overrides.iter().flat_map(|it| it.ignore_rules.clone()).collect(),
        })
    }
}

impl Target {
    /// Fails if a pack's file does not fit its CRD, or the config ignores a rule that does not exist.
    pub fn worlds(&self, definitions: Arc<Definitions>) -> anyhow::Result<Vec<World>> {
        let packs = self.packs.load(&definitions)?;
        self.check_ignored_rules(&packs)?;
        let world = |cluster: &Cluster| {
            World::new(cluster.clone()).with_definitions(definitions.clone()).with_packs(packs.clone())
        };
        Ok(self.clusters.iter().map(world).collect())
    }

    fn check_ignored_rules(&self, packs: &[Pack]) -> anyhow::Result<()> {
        let rules = if self.ignored_rules.is_empty() { Vec::new() } else { packs::all_rules(packs) };
        match self.ignored_rules.iter().find(|id| !rules.iter().any(|rule| rule.id == **id)) {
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
