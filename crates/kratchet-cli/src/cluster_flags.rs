//! The flags that say which clusters to judge for.

use std::path::PathBuf;

use anyhow::{Context, bail};
use kratchet_catalog::gates;
use kratchet_core::{Cluster, Gate, Release, Releases, did_you_mean};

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

impl ClusterFlags {
    /// One for each release, oldest first.
    pub fn clusters(&self) -> anyhow::Result<Vec<Cluster>> {
        let releases: Releases = match self.kubernetes_version.as_slice() {
            [] => [Release::NEWEST].into_iter().collect(),
            chosen => chosen.iter().copied().collect(),
        };
        let settings = self.feature_gates.iter().map(|setting| setting.trim()).filter(|setting| !setting.is_empty());
        let gates: Vec<_> = settings.map(|setting| parse_gate(setting, releases)).collect::<Result<_, _>>()?;
        Ok(releases.iter().map(|release| Cluster { gates: gates.clone(), ..Cluster::new(release) }).collect())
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
