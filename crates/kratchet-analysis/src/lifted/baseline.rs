//! The findings that someone has read and accepted. Every later release has to read version 1 as it is read here.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use anyhow::{Context, ensure};
use kratchet_workspace::outside::Files;
use ring::digest;
use serde::{Deserialize, Serialize};

use super::Checked;
use super::compare::Comparison;
use super::copies::Lifted;
use super::finding::Finding;

const VERSION: u64 = 1;

#[derive(Default)]
pub struct Baseline(BTreeMap<Key, String>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
struct Key {
    file: String,
    name: String,
    finding: String,
    fingerprint: String,
}

#[derive(Deserialize, Serialize)]
struct Entry {
    #[serde(flatten)]
    key: Key,
    /// The reader's reason.
    #[serde(default)]
    note: String,
}

#[derive(Deserialize, Serialize)]
struct Stored {
    version: u64,
    accepted: Vec<Entry>,
}

#[derive(Deserialize)]
struct Heading {
    version: u64,
}

impl Baseline {
    pub fn read(files: &dyn Files, path: &Path, may_be_new: bool) -> anyhow::Result<Self> {
        let read = || {
            let text = match files.read(path) {
                Err(error) if may_be_new && error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
                read => read?,
            };
            let Heading { version } = serde_json::from_str(&text)?;
            ensure!(version == VERSION, "it has version {version}, and this kratchet reads version {VERSION}");
            let stored: Stored = serde_json::from_str(&text)?;
            Ok(Self(stored.accepted.into_iter().map(|entry| (entry.key, entry.note)).collect()))
        };
        read().with_context(|| format!("cannot read the baseline {}", path.display()))
    }

    pub fn text(&self) -> serde_json::Result<String> {
        let accepted = self.0.iter().map(|(key, note)| Entry { key: key.clone(), note: note.clone() }).collect();
        Ok(serde_json::to_string_pretty(&Stored { version: VERSION, accepted })? + "\n")
    }

    pub fn has(&self, copy: &Lifted, comparison: &Comparison, finding: Finding) -> bool {
        self.0.contains_key(&key(copy, comparison, finding))
    }

    /// The file and name of each entry that accepts nothing in this run.
    pub fn unused(&self, checked: &[Checked]) -> Vec<(&str, &str)> {
        let used = self.of_run(checked);
        self.0.keys().filter(|key| !used.0.contains_key(key)).map(|key| (&*key.file, &*key.name)).collect()
    }

    /// Adds what this run accepted. Of the other entries, only those for which `keeps` holds, given file and name, stay.
    pub fn updated(&self, checked: &[Checked], keeps: impl Fn(&str, &str) -> bool) -> Self {
        let mut updated = self.of_run(checked);
        updated.0.extend(
            self.0.iter().filter(|(key, _)| keeps(&key.file, &key.name)).map(|(key, it)| (key.clone(), it.clone())),
        );
        updated
    }

    fn of_run(&self, checked: &[Checked]) -> Self {
        let compared = checked.iter().filter_map(|it| Some((&it.copy, it.outcome.as_ref().ok()?)));
        let keys = compared.flat_map(|(copy, it)| it.accepted.iter().map(move |finding| key(copy, it, *finding)));
        Self(keys.map(|key| (key.clone(), self.0.get(&key).cloned().unwrap_or_default())).collect())
    }
}

/// The fingerprint covers what the reader judged, so a further change of that brings the finding back.
fn key(copy: &Lifted, comparison: &Comparison, finding: Finding) -> Key {
    let judged = match finding {
        Finding::UpstreamChanged => comparison.current.as_ref().map(|it| &it.tokens),
        Finding::UpstreamRemoved => comparison.pinned.as_ref().map(|it| &it.tokens),
        Finding::UndeclaredChange | Finding::NeedlessChanged => Some(&copy.tokens),
        Finding::SourceNotFound | Finding::StaleLines | Finding::StalePin | Finding::Unpinned => None,
    };
    let text = judged.map_or_else(|| copy.source.clone(), |tokens| tokens.texts().collect::<Vec<_>>().join("\0"));
    let hash = digest::digest(&digest::SHA256, text.as_bytes());
    Key {
        file: copy.file.relative.clone(),
        name: copy.name.clone(),
        finding: finding.name().to_owned(),
        fingerprint: hash.as_ref().iter().take(12).map(|byte| format!("{byte:02x}")).collect(),
    }
}
