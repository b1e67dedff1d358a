//! `kratchet.toml`. Every file that an earlier release accepted has to keep its meaning.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

pub const FILE_NAME: &str = "kratchet.toml";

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
    pub namespace: Option<String>,
    pub paths: Vec<PathBuf>,
    pub exclude: Vec<String>,
    pub skip_kinds: Vec<String>,
    pub ignore_unknown: bool,
    pub helm: Vec<Chart>,
    pub kustomize: Vec<PathBuf>,
    pub kustomize_args: Vec<String>,
    pub allow_remote: Remote,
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
