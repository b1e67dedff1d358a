//! The file in which `kratchet snapshot` says what it saved. Every version that was ever written has to stay readable.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, anyhow};
use kratchet_syntax::{Value, read};
use serde::{Deserialize, Serialize};

const FORMAT: i64 = 1;

/// Kinds are written as [`kind_name`] does.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Index {
    snapshot_format: i64,
    pub kubernetes_version: String,
    /// The kinds of which it has every object.
    pub listed: BTreeSet<String>,
    /// Those that the cluster would not list, and why.
    pub unlisted: BTreeMap<String, String>,
    pub counted: CountedNames,
    /// The files beside it that hold the objects.
    pub files: BTreeSet<String>,
}

/// By namespace and kind, the objects that a quota's `status.used` includes. With `None` any may exist.
pub type CountedNames = BTreeMap<String, BTreeMap<String, Option<BTreeSet<String>>>>;

#[derive(Debug, thiserror::Error)]
#[error("{place}: this snapshot has format {format}, and this kratchet reads format {FORMAT}; upgrade kratchet")]
pub(super) struct LaterFormat {
    place: String,
    format: i64,
}

/// Such as `Service` or `Deployment.apps`.
pub(super) fn kind_name(group: &str, kind: &str) -> String {
    if group.is_empty() { kind.into() } else { format!("{kind}.{group}") }
}

pub(super) fn group_and_kind(name: &str) -> (String, String) {
    let (kind, group) = name.split_once('.').unwrap_or((name, ""));
    (group.into(), kind.into())
}

impl Index {
    pub const FILE_NAME: &str = "kratchet-snapshot.yaml";

    pub fn new(kubernetes_version: String) -> Self {
        let (listed, unlisted, counted, files) = Default::default();
        Self { snapshot_format: FORMAT, kubernetes_version, listed, unlisted, counted, files }
    }

    pub fn to_value(&self) -> anyhow::Result<Value> {
        read::parse_json(&serde_json::to_string(self)?).map_err(|error| anyhow!("{error}"))
    }

    pub(super) fn parse(path: &Path, text: &str) -> anyhow::Result<Self> {
        let document = read::documents(text).next().with_context(|| format!("{}:1: it is empty", path.display()))?;
        let place = |position| format!("{}:{}", path.display(), document.locate(position).0);
        let value = document.parse().map_err(|it| anyhow!("{}: {}", place(it.position), it.message))?.value;
        let format = value.get("snapshotFormat");
        match format.as_int() {
            Some(FORMAT) => {
                serde_json::from_value(value.to_json()).map_err(|error| anyhow!("{}: {error}", place(value.position)))
            }
            Some(later) if later > FORMAT => Err(LaterFormat { place: place(format.position), format: later }.into()),
            _ => Err(anyhow!("{}: snapshotFormat must be {FORMAT}", place(format.position.or(value.position)))),
        }
    }
}
