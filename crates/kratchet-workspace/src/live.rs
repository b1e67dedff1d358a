//! What the workspace asks of a running cluster. Nothing is ever written to it.

use std::collections::BTreeMap;
use std::fmt;

use kratchet_catalog::split_api_version;
use kratchet_core::Release;
use kratchet_engine::{Definitions, Identity};
use kratchet_syntax::{Text, Value};

use crate::Notices;

pub trait LiveCluster: Sync {
    /// That of the user's context.
    fn namespace(&self) -> &str;

    /// The host and port of its server.
    fn address(&self) -> &str;

    fn release(&self) -> anyhow::Result<Release>;

    /// Whether the user has asked for Secrets to be read.
    fn reads_secrets(&self) -> bool;

    /// Adds all of its CRDs as stored.
    fn add_definitions(&self, definitions: &mut Definitions) -> anyhow::Result<()>;

    /// Reads these objects, and adds the CRDs of their kinds that are not known yet.
    fn look_up(&self, wanted: &[Wanted], definitions: &mut Definitions, notices: &mut Notices) -> anyhow::Result<Held>;

    /// The kinds that it stores, each in one version.
    fn stored_kinds(&self, notices: &mut Notices) -> anyhow::Result<Vec<StoredKind>>;

    /// Hands on each page of each kind's list as JSON, in order, until `take` fails.
    fn list(&self, kinds: &[StoredKind], namespace: Option<&str>, take: TakePage<'_>) -> anyhow::Result<()>;

    /// What it stores in these groups.
    fn served(&self, groups: &[&str]) -> anyhow::Result<Served>;

    /// For each query, what `keep` leaves of its objects.
    fn fetch(&self, queries: &[Query], keep: Keep<'_>) -> Vec<Result<Vec<Value>, Refusal>>;
}

pub type Keep<'a> = &'a (dyn Fn(Value) -> Option<Value> + Sync);

#[derive(Default)]
pub struct Served {
    /// In every version, the preferred one first.
    pub kinds: Vec<StoredKind>,
    /// The groups that may have more.
    pub hidden: BTreeMap<String, Refusal>,
}

/// The objects of a kind: all, those of a namespace, or one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Query {
    pub kind: StoredKind,
    pub namespace: Option<String>,
    pub name: Option<String>,
}

/// Why the cluster did not tell.
#[derive(Clone)]
pub struct Refusal {
    pub reason: String,
    /// The user lacks the right, so asking again will not help.
    pub is_forbidden: bool,
}

pub type TakePage<'a> = &'a mut dyn FnMut(&StoredKind, anyhow::Result<String>) -> anyhow::Result<()>;

/// An input, as far as the cluster is asked about it.
pub struct Wanted {
    pub identity: Identity,
    pub api_version: Text,
    /// False where only its CRD is needed.
    pub needs_old: bool,
}

/// The answer to [`LiveCluster::look_up`].
#[derive(Default)]
pub struct Held {
    /// Each as JSON.
    pub objects: Vec<String>,
    /// Those of which it would not tell, and why.
    pub unread: Vec<(Identity, String)>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct StoredKind {
    pub api_version: String,
    pub kind: String,
    pub plural: String,
    pub is_namespaced: bool,
}

impl StoredKind {
    pub fn group(&self) -> &str {
        split_api_version(&self.api_version).0
    }
}

/// As kubectl takes it, such as `deployments.apps`.
impl fmt::Display for StoredKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.group().is_empty() { "" } else { "." };
        write!(formatter, "{}{separator}{}", self.plural, self.group())
    }
}

/// The group of a CRD has a dot.
pub fn is_built_in(group: &str, kind: &str) -> bool {
    !group.contains('.') || kratchet_catalog::Resource::of_kind(kind).iter().any(|it| it.group() == group)
}

pub fn is_secret(group: &str, kind: &str) -> bool {
    group.is_empty() && kind == "Secret"
}
