//! A running cluster, read with the user's kubeconfig.

mod old_objects;
mod progress;
mod snapshot;

use std::ops::ControlFlow;

use anyhow::{Context, anyhow};
pub use kratchet_cluster::Access;
pub use kratchet_cluster::saved::{Changes, yaml};
use kratchet_cluster::{Connection, Discovery, Failure, Resource, saved};
use kratchet_core::Release;
use kratchet_engine::{Definitions, lists};
use kratchet_syntax::{Value, read};
use kratchet_workspace::Notices;
use kratchet_workspace::definitions::Found;
use kratchet_workspace::live::{Held, Keep, LiveCluster, Query, Refusal, Served, StoredKind, TakePage, Wanted};
use progress::progress;
pub use snapshot::Saved;

const ORIGIN: &str = "the cluster";

/// A cluster that has answered.
pub struct Live {
    connection: Connection,
    version: String,
    reads_secrets: bool,
}

impl Live {
    pub fn connect(access: &Access, reads_secrets: bool) -> anyhow::Result<Self> {
        let connection = Connection::open(access)?;
        let _progress = progress(&format!("connecting to {}", connection.server));
        let version =
            connection.version().with_context(|| format!("cannot read the cluster at {}", connection.server))?;
        Ok(Self { connection, version, reads_secrets })
    }

    /// Saves its CRDs in a small form.
    pub fn save_definitions(&self, folder: &std::path::Path) -> anyhow::Result<Changes> {
        let (mut files, mut first_fault) = (saved::Files::of("crds"), None);
        self.each_definition(|crd| {
            let name = crd.get("metadata").get("name").str();
            let added = files.add(&format!("{name}.yaml"), &saved::slim::definition(&crd));
            first_fault = first_fault.take().or(added.with_context(|| format!("{name:?} is no name of a CRD")).err());
        })?;
        first_fault.map_or(Ok(()), Err)?;
        files.save(folder)
    }

    fn discover(&self, is_wanted: impl Fn(&str) -> bool) -> anyhow::Result<Discovery> {
        let _progress = progress("asking for the cluster's kinds");
        self.connection.discover(is_wanted).context("cannot ask the cluster for its API groups")
    }

    /// Hands on each object of a list, with its type.
    fn objects(
        &self,
        resource: &Resource,
        namespace: Option<&str>,
        mut take: impl FnMut(Value),
    ) -> Result<(), Failure> {
        let mut result = Ok(());
        self.connection.list(resource, namespace, |page| {
            let list = read::documents(&page.json).next().and_then(|text| Some((text.parse().ok()?.value, text)));
            let list = list.filter(|(list, _)| list.as_map().is_some()).ok_or(Failure::Malformed);
            result = list.map(|(list, text)| lists::flatten(list, text, &mut |object, _| take(object)));
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        result
    }

    fn each_definition(&self, mut take: impl FnMut(Value)) -> anyhow::Result<()> {
        let progress = progress("reading CRDs");
        let listed = self.objects(&Resource::definitions(), None, |crd| {
            progress.inc(1);
            take(crd);
        });
        listed.context("cannot list the cluster's CRDs")
    }
}

impl LiveCluster for Live {
    fn address(&self) -> &str {
        &self.connection.server
    }

    fn namespace(&self) -> &str {
        &self.connection.namespace
    }

    fn release(&self) -> anyhow::Result<Release> {
        let advice =
            |error| anyhow!("the cluster runs {}: {error}; choose one with --kubernetes-version", self.version);
        self.version.parse().map_err(advice)
    }

    fn reads_secrets(&self) -> bool {
        self.reads_secrets
    }

    fn add_definitions(&self, definitions: &mut Definitions) -> anyhow::Result<()> {
        self.each_definition(|crd| Found::of(crd, ORIGIN.into()).offer_as_stored(definitions))
    }

    fn look_up(&self, wanted: &[Wanted], definitions: &mut Definitions, notices: &mut Notices) -> anyhow::Result<Held> {
        old_objects::look_up(self, wanted, definitions, &mut notices.errors)
    }

    fn stored_kinds(&self, notices: &mut Notices) -> anyhow::Result<Vec<StoredKind>> {
        // Metrics are stored nowhere, and their servers are often down.
        let mut discovery = self.discover(|group| !group.ends_with("metrics.k8s.io"))?;
        let hidden = |(version, failure)| anyhow!("cannot ask which kinds {version} has: {failure}");
        notices.errors.extend(discovery.failures.drain(..).map(hidden));
        Ok(discovery.into_stored().iter().map(kind_of).collect())
    }

    fn list(&self, kinds: &[StoredKind], namespace: Option<&str>, take: TakePage<'_>) -> anyhow::Result<()> {
        let resources: Vec<_> = kinds.iter().map(resource_of).collect();
        self.connection.list_all(&resources, namespace, |resource, page| {
            take(&kind_of(resource), page.map(|page| page.json).with_context(|| format!("cannot list {resource}")))
        })
    }

    fn served(&self, groups: &[&str]) -> anyhow::Result<Served> {
        let Discovery { resources, failures } = self.discover(|group| groups.contains(&group))?;
        let group_of = |version: &str| version.split_once('/').map_or("", |(group, _)| group).to_owned();
        Ok(Served {
            kinds: resources.iter().filter(|it| it.is_stored).map(kind_of).collect(),
            hidden: failures.iter().map(|(version, failure)| (group_of(version), refusal(failure))).collect(),
        })
    }

    fn fetch(&self, queries: &[Query], keep: Keep<'_>) -> Vec<Result<Vec<Value>, Refusal>> {
        let progress = progress("reading what admission reads");
        self.connection.for_each(queries, |Query { kind, namespace, name }| {
            let (resource, namespace, mut kept) = (resource_of(kind), namespace.as_deref(), Vec::new());
            let take = |object| {
                progress.inc(1);
                kept.extend(keep(object));
            };
            let read = match name {
                Some(name) => {
                    let found = self.connection.get(&resource, namespace.unwrap_or_default(), name);
                    found.map(|found| found.into_iter().for_each(take))
                }
                None => self.objects(&resource, namespace, take),
            };
            read.map(|()| kept).map_err(|failure| refusal(&failure))
        })
    }
}

fn refusal(failure: &Failure) -> Refusal {
    Refusal { reason: failure.brief(), is_forbidden: matches!(failure, Failure::Refused { code: 403, .. }) }
}

fn resource_of(kind: &StoredKind) -> Resource {
    let StoredKind { api_version, kind, plural, is_namespaced } = kind.clone();
    Resource { api_version, kind, plural, is_namespaced, is_stored: true }
}

fn kind_of(resource: &Resource) -> StoredKind {
    let Resource { api_version, kind, plural, is_namespaced, .. } = resource.clone();
    StoredKind { api_version, kind, plural, is_namespaced }
}
