//! Asks a cluster for objects by group and kind, and keeps track of what it would not tell.

use std::collections::{BTreeMap, BTreeSet};

use kratchet_engine::Identity;
use kratchet_syntax::Value;

use super::index::kind_name;
use crate::live::{Keep, LiveCluster, Query, Refusal, Served, StoredKind};

/// Objects of one kind. What is empty narrows nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Ask<'a> {
    pub group: &'a str,
    pub kind: &'a str,
    /// The version to prefer.
    pub api_version: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
}

/// What was read of a cluster. Kinds are written as [`kind_name`] does.
#[derive(Default)]
pub struct Capture {
    pub objects: BTreeMap<Identity, Value>,
    asked: BTreeSet<String>,
    pub unlisted: BTreeMap<String, Refusal>,
}

pub(super) struct Reader<'a> {
    pub live: &'a dyn LiveCluster,
    groups: BTreeSet<String>,
    pub served: Served,
    pub capture: Capture,
}

impl Capture {
    /// The kinds of which it has all that was asked for. One that the cluster does not serve has no objects.
    pub fn listed(&self) -> impl Iterator<Item = &String> {
        self.asked.iter().filter(|kind| !self.unlisted.contains_key(*kind))
    }

    /// One for all that is unlisted.
    pub fn warning(&self) -> Option<String> {
        let kinds: Vec<_> = self.unlisted.keys().map(String::as_str).collect();
        let reasons: BTreeSet<_> = self.unlisted.values().map(|it| it.reason.as_str()).collect();
        let (kinds, reasons) = (kinds.join(", "), Vec::from_iter(reasons).join("; "));
        (!kinds.is_empty()).then(|| {
            format!(
                "cannot read all of {kinds} from the cluster ({reasons}); admission is judged without what is hidden"
            )
        })
    }
}

impl<'a> Reader<'a> {
    pub fn new(live: &'a dyn LiveCluster) -> Self {
        Self { live, groups: BTreeSet::new(), served: Served::default(), capture: Capture::default() }
    }

    pub fn discover<'g>(&mut self, groups: impl Iterator<Item = &'g str>) -> anyhow::Result<()> {
        let new: Vec<_> = groups.filter(|group| self.groups.insert((*group).into())).collect();
        if !new.is_empty() {
            let Served { kinds, hidden } = self.live.served(&new)?;
            self.served.kinds.extend(kinds);
            self.served.hidden.extend(hidden);
        }
        Ok(())
    }

    /// Adds what `keep` leaves of the objects.
    pub fn read(&mut self, asks: &[Ask<'_>], keep: Keep<'_>) -> anyhow::Result<()> {
        self.discover(asks.iter().map(|ask| ask.group))?;
        let mut queries = BTreeSet::new();
        for ask in asks {
            let name = kind_name(ask.group, ask.kind);
            match (self.find(ask).cloned(), self.served.hidden.get(ask.group)) {
                (Some(kind), _) => _ = queries.insert(query(kind, ask)),
                (None, Some(refusal)) => _ = self.capture.unlisted.insert(name.clone(), refusal.clone()),
                (None, None) => {}
            }
            self.capture.asked.insert(name);
        }
        let queries = Vec::from_iter(queries);
        for (Query { kind, .. }, answer) in queries.iter().zip(self.live.fetch(&queries, keep)) {
            match answer {
                Ok(objects) => self.capture.objects.extend(objects.into_iter().map(|it| (Identity::of(&it, ""), it))),
                Err(refusal) => _ = self.capture.unlisted.insert(kind_name(kind.group(), &kind.kind), refusal),
            }
        }
        Ok(())
    }

    fn find(&self, ask: &Ask<'_>) -> Option<&StoredKind> {
        let versions = self.served.kinds.iter().filter(|it| it.kind == ask.kind && it.group() == ask.group);
        versions.min_by_key(|it| it.api_version != ask.api_version)
    }
}

/// A name can only be asked for in one namespace.
fn query(kind: StoredKind, ask: &Ask<'_>) -> Query {
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let namespace = given(ask.namespace).filter(|_| kind.is_namespaced);
    let name = given(ask.name).filter(|_| namespace.is_some() || !kind.is_namespaced);
    Query { kind, namespace, name }
}
