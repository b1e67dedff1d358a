//! `kratchet.toml`. Every file that an earlier release accepted has to keep its meaning.

mod patterns;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use kratchet_catalog::split_api_version;
pub use patterns::Patterns;
use serde::Deserialize;

use crate::outside::Files;

pub const FILE_NAME: &str = "kratchet.toml";

/// Which settings to read.
#[derive(Clone, Default)]
pub enum SettingsFile {
    #[default]
    Nearest,
    Named(PathBuf),
    None,
}

/// Once loaded, its paths lead from the working folder.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub kubernetes_version: Versions,
    pub feature_gates: BTreeMap<String, bool>,
    pub crds: Vec<PathBuf>,
    /// Names of built-in packs, and files that lead from `folder`.
    pub packs: Vec<String>,
    /// URLs, and paths that lead from `folder`.
    pub schema_locations: Vec<String>,
    pub schema_cache: Option<PathBuf>,
    /// What the cluster holds, as `kratchet snapshot` or `kubectl get` writes it.
    pub snapshot: Option<PathBuf>,
    pub admission_configuration: Option<PathBuf>,
    pub enable_admission_plugins: Vec<String>,
    pub disable_admission_plugins: Vec<String>,
    #[serde(rename = "as")]
    pub user: Option<String>,
    #[serde(rename = "as-groups")]
    pub groups: Vec<String>,
    pub namespace: Option<String>,
    pub paths: Vec<PathBuf>,
    pub exclude: Vec<String>,
    pub skip_kinds: Vec<String>,
    pub ignore_unknown: Tolerated,
    pub fail_on_data_loss: bool,
    pub helm: Vec<Chart>,
    pub kustomize: Vec<PathBuf>,
    pub kustomize_args: Vec<String>,
    pub allow_remote: Remote,
    /// Further URLs by which Flux and Argo CD know this repository.
    pub repository_urls: Vec<String>,
    /// Having the table, even an empty one, turns expansion on.
    pub vars: Option<BTreeMap<String, String>>,
    #[serde(rename = "override")]
    pub overrides: Vec<Override>,
    /// Where the file lies.
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a release in quotes, such as \"1.34\", or a list of them")]
pub enum Versions {
    One(String),
    Several(Vec<String>),
}

/// How far the network is open.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(untagged, expecting = "expected true, false, or a list of hosts")]
pub enum Remote {
    /// To every host, with none of the user's logins.
    Anywhere(bool),
    /// Only to these, each `HOST` or `HOST:PORT`, with the user's logins for them.
    Hosts(Vec<String>),
}

/// Which objects may pass though they cannot be judged.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(untagged, expecting = "expected true, false, or a list of API groups")]
pub enum Tolerated {
    All(bool),
    Groups(Vec<String>),
}

/// One release of a chart.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Chart {
    pub chart: PathBuf,
    #[serde(default)]
    pub values: Vec<PathBuf>,
    pub release_name: Option<String>,
    pub namespace: Option<String>,
    #[serde(default)]
    pub args: Vec<String>,
}

/// Settings for the inputs under some paths.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Override {
    pub paths: Vec<String>,
    pub write: Option<Write>,
    #[serde(default)]
    pub ignore_rules: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Write {
    Apply,
    ClientSide,
    ServerSide,
    Replace,
    /// The old object is deleted first.
    Create,
}

impl SettingsFile {
    pub(crate) fn find(&self, files: &dyn Files) -> Option<PathBuf> {
        match self {
            Self::Nearest => files.nearest_settings(),
            Self::Named(file) => Some(file.clone()),
            Self::None => None,
        }
    }
}

impl Settings {
    pub(crate) fn read(files: &dyn Files, file: &Path) -> anyhow::Result<Self> {
        let text = files.read(file).with_context(|| format!("cannot read {}", file.display()))?;
        let mut settings: Self = toml::from_str(&text).map_err(|error| {
            let before = &text[..text.floor_char_boundary(error.span().unwrap_or_default().start)];
            anyhow!("{}:{}: {}", file.display(), 1 + before.matches('\n').count(), error.message())
        })?;
        settings.anchor(file.parent().unwrap_or(Path::new("")));
        Ok(settings)
    }

    /// The patterns that the caller gives, or else those of the file.
    pub fn exclusions(&self, files: &dyn Files, given: &[String]) -> anyhow::Result<Patterns> {
        match given {
            [] => Patterns::new(files, &self.folder, &self.exclude),
            patterns => Patterns::new(files, Path::new(""), patterns),
        }
    }

    /// The kinds that the caller gives, or else those of the file.
    pub fn skipped_kinds(&self, given: &[String]) -> Kinds {
        Kinds(if given.is_empty() { self.skip_kinds.clone() } else { given.to_vec() })
    }

    fn anchor(&mut self, folder: &Path) {
        let of_charts = self.helm.iter_mut().flat_map(|chart| chart.values.iter_mut().chain([&mut chart.chart]));
        for path in self.crds.iter_mut().chain(&mut self.paths).chain(&mut self.kustomize).chain(of_charts) {
            *path = folder.join(&path);
        }
        for path in
            [&mut self.schema_cache, &mut self.snapshot, &mut self.admission_configuration].into_iter().flatten()
        {
            *path = folder.join(&path);
        }
        self.folder = folder.to_owned();
    }
}

/// Each `KIND`, `GROUP/KIND` or `API-VERSION/KIND`.
pub struct Kinds(Vec<String>);

impl Kinds {
    pub fn contains(&self, api_version: &str, kind: &str) -> bool {
        let group = || split_api_version(api_version).0;
        self.0.iter().any(|entry| match entry.rsplit_once('/') {
            Some((prefix, its_kind)) => its_kind == kind && (prefix == api_version || prefix == group()),
            None => entry == kind,
        })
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

impl Tolerated {
    pub fn covers(&self, group: &str) -> bool {
        match self {
            Self::All(are_tolerated) => *are_tolerated,
            Self::Groups(groups) => groups.iter().any(|tolerated| tolerated == group),
        }
    }

    pub fn is_all(&self) -> bool {
        *self == Self::All(true)
    }
}

impl Default for Tolerated {
    fn default() -> Self {
        Self::All(false)
    }
}

impl Default for Remote {
    fn default() -> Self {
        Self::Anywhere(false)
    }
}

impl Default for Versions {
    fn default() -> Self {
        Self::Several(Vec::new())
    }
}
