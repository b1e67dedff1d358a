//! Which kinds a cluster serves, and where.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};
use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::{Connection, Failure};

/// A kind in one API version.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Resource {
    pub api_version: String,
    pub kind: String,
    pub plural: String,
    pub is_namespaced: bool,
    /// It can be listed and updated, unlike reviews and metrics.
    pub is_stored: bool,
}

#[derive(Debug, Default)]
pub struct Discovery {
    /// In the server's order, in which a group's preferred version comes first.
    pub resources: Vec<Resource>,
    /// The API versions that did not say what they serve.
    pub failures: Vec<(String, Failure)>,
}

#[derive(Deserialize)]
struct Groups {
    groups: Vec<Group>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Group {
    name: String,
    versions: Vec<Version>,
    preferred_version: Option<Version>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
struct Version {
    group_version: String,
}

#[derive(Deserialize)]
struct Entries {
    resources: Option<Vec<Entry>>,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    kind: String,
    namespaced: bool,
    verbs: Option<Vec<String>>,
}

impl Connection {
    /// Asks every version of the wanted groups. The core group has the empty name.
    pub fn discover(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Discovery, Failure> {
        let mut discovery = Discovery::default();
        let mut versions = Vec::from_iter(is_wanted("").then(|| "v1".to_owned()));
        for mut group in self.fetch_json::<Groups>("/apis")?.groups {
            if is_wanted(&group.name) {
                group.versions.sort_by_key(|version| Some(version) != group.preferred_version.as_ref());
                versions.extend(group.versions.into_iter().map(|version| version.group_version));
            }
        }
        let answers = self.for_each(&versions, |version| self.fetch_json::<Entries>(&root(version)));
        for (version, answer) in versions.into_iter().zip(answers) {
            match answer {
                Ok(Entries { resources }) => {
                    let entries = resources.into_iter().flatten().filter(|entry| !entry.name.contains('/'));
                    let start = discovery.resources.len();
                    discovery.resources.extend(entries.map(|entry| Resource::new(&version, entry)));
                    discovery.resources[start..].sort();
                }
                Err(failure) => discovery.failures.push((version, failure)),
            }
        }
        Ok(discovery)
    }
}

impl Discovery {
    /// What to list in order to meet each stored object once.
    pub fn into_stored(self) -> Vec<Resource> {
        let mut seen = FxHashSet::default();
        self.resources.into_iter().filter(|it| it.is_stored && seen.insert(it.storage())).collect()
    }

    /// The kind in this version, or else in another of its group. `None` if the cluster can hold no such object.
    pub fn find(&self, api_version: &str, kind: &str) -> Result<Option<&Resource>, &Failure> {
        let group = group_of(api_version);
        let versions = self.resources.iter().filter(|it| it.kind == kind && it.group() == group);
        let found = versions.min_by_key(|it| it.api_version != api_version);
        match self.failures.iter().find(|(version, _)| group_of(version) == group) {
            Some((_, failure)) if found.is_none() => Err(failure),
            _ => Ok(found),
        }
    }
}

impl Resource {
    fn new(api_version: &str, Entry { name, kind, namespaced, verbs }: Entry) -> Self {
        let can = |verb: &str| verbs.iter().flatten().any(|it| it == verb);
        let is_stored = can("list") && (can("update") || can("patch"));
        Self { api_version: api_version.into(), kind, plural: name, is_namespaced: namespaced, is_stored }
    }

    /// CustomResourceDefinitions, which every cluster serves.
    pub fn definitions() -> Self {
        Self {
            api_version: "apiextensions.k8s.io/v1".into(),
            kind: "CustomResourceDefinition".into(),
            plural: "customresourcedefinitions".into(),
            is_namespaced: false,
            is_stored: true,
        }
    }

    pub fn group(&self) -> &str {
        group_of(&self.api_version)
    }

    /// Two groups serve the same Events.
    fn storage(&self) -> String {
        if self.group() == "events.k8s.io" { self.plural.clone() } else { self.to_string() }
    }

    /// The path of its objects in one namespace, or in all.
    pub(crate) fn path(&self, namespace: Option<&str>) -> String {
        let scope = namespace.filter(|_| self.is_namespaced).map(|name| format!("/namespaces/{}", escaped(name)));
        format!("{}{}/{}", root(&self.api_version), scope.unwrap_or_default(), escaped(&self.plural))
    }
}

/// As kubectl and RBAC name it, which for a custom kind is the name of its CRD.
impl fmt::Display for Resource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dot = if self.group().is_empty() { "" } else { "." };
        write!(formatter, "{}{dot}{}", self.plural, self.group())
    }
}

fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

fn root(api_version: &str) -> String {
    format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}

pub(crate) fn escaped(text: &str) -> PercentEncode<'_> {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, RESERVED)
}
