//! The flags that say which clusters to judge for.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail};
use kratchet::engine::{Definitions, Engine};
use kratchet_catalog::gates;
use kratchet_core::{Cluster, Gate, Release, Releases, did_you_mean};

use crate::config::Config;

#[derive(clap::Args)]
pub struct ClusterFlags {
    /// The release to judge for, such as 1.34, or several with commas [default: the newest known]
    #[arg(long, value_name = "VERSION", value_delimiter = ',')]
    kubernetes_version: Vec<Release>,

    /// Gates that differ from the release's defaults, such as A=true,B=false
    #[arg(long, value_name = "GATES", value_delimiter = ',')]
    feature_gates: Vec<String>,

    /// A file or folder with CRDs that the cluster has
    #[arg(long, value_name = "PATH")]
    pub crd: Vec<PathBuf>,
}

/// The flags together with the config; where both have a setting the flag wins.
pub struct Target {
    /// One for each release, oldest first.
    pub clusters: Vec<Cluster>,
    pub crds: Vec<PathBuf>,
}

impl ClusterFlags {
    pub fn target(&self, config: &Config) -> anyhow::Result<Target> {
        let configured = config.kubernetes_version.names().map(str::parse).collect::<Result<Vec<Release>, _>>();
        let configured = configured.context("kubernetes-version in kratchet.toml")?;
        let chosen = [self.kubernetes_version.as_slice(), &configured].into_iter().find(|it| !it.is_empty());
        let releases: Releases = chosen.unwrap_or(&[Release::NEWEST]).iter().copied().collect();
        let flagged = self.feature_gates.iter().map(|setting| setting.trim().to_owned()).filter(|it| !it.is_empty());
        let settings = config.feature_gates.iter().map(|(name, is_on)| format!("{name}={is_on}")).chain(flagged);
        let gates: Vec<_> = settings.map(|setting| parse_gate(&setting, releases)).collect::<Result<_, _>>()?;
        Ok(Target {
            clusters: releases
                .iter()
                .map(|release| Cluster { gates: gates.clone(), ..Cluster::new(release) })
                .collect(),
            crds: if self.crd.is_empty() { config.crds.clone() } else { self.crd.clone() },
        })
    }
}

impl Target {
    pub fn engines(&self, definitions: Arc<Definitions>) -> Vec<Engine> {
        self.clusters.iter().map(|cluster| Engine::new(cluster.clone()).with_definitions(definitions.clone())).collect()
    }
}

fn parse_gate(setting: &str, releases: Releases) -> anyhow::Result<(String, bool)> {
    let parts = setting
        .split_once('=')
        .and_then(|(name, value)| Some((name.trim(), value.trim().to_lowercase().parse().ok()?)));
    let (name, is_on) =
        parts.with_context(|| format!("--feature-gates: `{setting}` is not NAME=true or NAME=false"))?;
    let Some(gate) = gates::ALL.iter().find(|gate| gate.name == name) else {
        bail!(
            "--feature-gates: there is no gate {name}{}",
            did_you_mean(name, gates::ALL.iter().map(|gate| gate.name))
        );
    };
    if !releases.iter().any(|release| can_be(gate, is_on, release)) {
        bail!("--feature-gates: {name} cannot be {is_on} in {releases}; it can be set in {}", gate.settable);
    }
    Ok((name.to_owned(), is_on))
}

fn can_be(gate: &Gate, is_on: bool, release: Release) -> bool {
    gate.settable.contains(release) || gate.on.contains(release) == is_on
}
