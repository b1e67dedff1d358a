//! `kratchet.toml`. Every file that an earlier release accepted has to keep its meaning.

mod patterns;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use kratchet_engine::Identity;
pub use patterns::Patterns;
use serde::Deserialize;

use crate::input;
use crate::render::Chart;

const FILE_NAME: &str = "kratchet.toml";

#[derive(clap::Args)]
pub struct ConfigFlags {
    /// The settings to use [default: the nearest kratchet.toml from the working folder upward]
    #[arg(long, value_name = "FILE", help_heading = "Settings")]
    config: Option<PathBuf>,

    /// Read no kratchet.toml
    #[arg(long, conflicts_with = "config", help_heading = "Settings")]
    no_config: bool,
}

/// Once loaded, its paths lead from the working folder.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    pub kubernetes_version: Versions,
    pub feature_gates: BTreeMap<String, bool>,
    pub crds: Vec<PathBuf>,
    /// Names of built-in packs, and files that lead from `folder`.
    pub packs: Vec<String>,
    pub schema_locations: Vec<String>,
    pub schema_cache: Option<PathBuf>,
    pub namespace: Option<String>,
    pub paths: Vec<PathBuf>,
    pub exclude: Vec<String>,
    pub skip_kinds: Vec<String>,
    pub ignore_unknown: bool,
    pub helm: Vec<Chart>,
    pub kustomize: Vec<PathBuf>,
    pub kustomize_args: Vec<String>,
    pub allow_remote: bool,
    /// Having the table, even an empty one, turns expansion on.
    pub vars: Option<BTreeMap<String, String>>,
    #[serde(rename = "override")]
    pub overrides: Vec<Override>,
    /// Where the file lies.
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a release in quotes, such as \"1.34\", or a list of them")]
pub enum Versions {
    One(String),
    Several(Vec<String>),
}

/// Settings for the inputs under some paths.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Override {
    pub paths: Vec<String>,
    pub write: Option<Write>,
    #[serde(default)]
    pub ignore_rules: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Write {
    Apply,
    ClientSide,
    ServerSide,
    Replace,
    /// The old object is deleted first.
    Create,
}

impl ConfigFlags {
    pub fn load(&self) -> anyhow::Result<Config> {
        let Some(path) = self.config.clone().or_else(|| nearest().filter(|_| !self.no_config)) else {
            return Ok(Config::default());
        };
        let text = input::read_text(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut config: Config = toml::from_str(&text).or_else(|error| {
            let line =
                1 + text[..text.floor_char_boundary(error.span().unwrap_or_default().start)].matches('\n').count();
            bail!("{}:{line}: {}", path.display(), error.message())
        })?;
        config.anchor(path.parent().unwrap_or(Path::new("")));
        Ok(config)
    }
}

/// As a relative path, so that the files that it names are shown short.
fn nearest() -> Option<PathBuf> {
    let depth = std::env::current_dir().ok()?.ancestors().position(|folder| folder.join(FILE_NAME).is_file())?;
    Some(std::iter::repeat_n("..", depth).chain([FILE_NAME]).collect())
}

/// Whether an entry of `skip-kinds` stands for this kind.
pub fn names_kind(entries: &[String], api_version: &str, Identity { group, kind, .. }: &Identity) -> bool {
    entries.iter().any(|entry| match entry.rsplit_once('/') {
        Some((prefix, its_kind)) => its_kind == kind && (prefix == api_version || prefix == group),
        None => entry == kind,
    })
}

impl Config {
    /// The patterns of `--exclude`, or else those of the file.
    pub fn exclusions(&self, flagged: &[String]) -> anyhow::Result<Patterns> {
        match flagged {
            [] => Patterns::new(&self.folder, &self.exclude),
            patterns => Patterns::new(Path::new(""), patterns),
        }
    }

    fn anchor(&mut self, folder: &Path) {
        let of_charts = self.helm.iter_mut().flat_map(|chart| chart.values.iter_mut().chain([&mut chart.chart]));
        for path in self.crds.iter_mut().chain(&mut self.paths).chain(&mut self.kustomize).chain(of_charts) {
            *path = folder.join(&path);
        }
        self.schema_cache = self.schema_cache.take().map(|path| folder.join(path));
        self.folder = folder.to_owned();
    }
}

impl Default for Versions {
    fn default() -> Self {
        Self::Several(Vec::new())
    }
}

impl Versions {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let texts = match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::Several(texts) => texts,
        };
        texts.iter().flat_map(|text| text.split(',')).map(str::trim)
    }
}
