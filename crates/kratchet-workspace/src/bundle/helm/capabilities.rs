//! What a chart can ask about the cluster.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use kratchet_core::{Cluster, Release};
use kratchet_engine::{Definitions, Identity, served_built_ins};
use kratchet_syntax::{Value, read};
use rayon::prelude::*;

use crate::bundle::{Bundle, Gathering};
use crate::definitions;
use crate::subtrees::Subtrees;

/// Every cluster serves these, though they hold no kind that is stored.
const REVIEWS: [&str; 2] = ["authentication.k8s.io/v1", "authorization.k8s.io/v1"];

#[derive(Clone)]
pub(crate) struct Capabilities {
    pub(super) cluster: Cluster,
    /// The 3 of 1.34.3.
    pub(super) patch: u16,
    /// Both `GROUP/VERSION` and `GROUP/VERSION/KIND`.
    pub(super) api_versions: BTreeSet<String>,
}

impl Capabilities {
    pub fn of(cluster: &Cluster, crds: &Definitions) -> Self {
        let built_in =
            served_built_ins(cluster).flat_map(|it| [it.api_version.into(), format!("{}/{}", it.api_version, it.kind)]);
        let definitions = crds.kinds().filter_map(|(group, kind)| crds.definition(group, kind));
        let custom = definitions.flat_map(|definition| served_by(definition.source()));
        let api_versions = built_in.chain(custom).chain(REVIEWS.map(String::from)).collect();
        Self { cluster: cluster.clone(), patch: 0, api_versions }
    }

    pub(super) fn with(&self, more: &[String]) -> Self {
        let api_versions = self.api_versions.iter().chain(more).cloned().collect();
        Self { api_versions, cluster: self.cluster.clone(), patch: self.patch }
    }

    pub(super) fn serves(&self, object: &Value) -> bool {
        self.api_versions.contains(&type_of(object))
    }
}

/// What the clusters serve before some releases are rendered.
pub struct Around {
    /// One for each release of Kubernetes.
    bare: Vec<Capabilities>,
    /// What the CRDs of each file or bundle serve, with the cluster that they go to.
    brought: Vec<(Option<Arc<str>>, Vec<String>)>,
}

impl Around {
    /// With the CRDs of the bundles so far, and of the files that lie in none of these charts. `None` if nothing is
    /// to be rendered.
    pub fn of(gathering: &Gathering<'_>, charts: &[PathBuf]) -> Option<Self> {
        let (tree, mut bare) = (gathering.tree, Some((gathering.capabilities)()).filter(|all| !all.is_empty())?);
        let patch_of =
            |release: Release| gathering.selection.versions.iter().find(|it| it.release == release).map(|it| it.patch);
        bare.iter_mut().for_each(|it| it.patch = patch_of(it.cluster.release).unwrap_or(0));

        let charts = Subtrees::of(tree, charts);
        let files = gathering.walk.files.par_iter().filter(|file| !charts.contains(&file.path));
        let in_files = files.filter_map(|file| match &file.text {
            Some(text) => Some((None, served_in(text))),
            None => Some((None, served_in(&std::io::read_to_string(tree.open(&file.path).ok()?).ok()?))),
        });
        let built = gathering.sources.par_iter().filter(|source| source.role.is_sent());
        let in_built = built.map(|source| (source.bundle.destination().cloned(), served_in(&source.text)));
        Some(Self { bare, brought: in_files.chain(in_built).filter(|(_, served)| !served.is_empty()).collect() })
    }

    /// A bundle that names no cluster may go to any.
    pub fn for_bundle(&self, bundle: &Bundle) -> Vec<Capabilities> {
        let own = bundle.destination();
        let meeting =
            self.brought.iter().filter(|(cluster, _)| own.zip(cluster.as_ref()).is_none_or(|it| it.0 == it.1));
        let served: Vec<_> = meeting.flat_map(|(_, served)| served).cloned().collect();
        self.bare.iter().map(|cluster| cluster.with(&served)).collect()
    }
}

/// `GROUP/VERSION/KIND`.
pub fn type_of(object: &Value) -> String {
    format!("{}/{}", object.get("apiVersion").str(), object.get("kind").str())
}

pub fn served_by(crd: &Value) -> Vec<String> {
    let spec = crd.get("spec");
    let served = spec.get("versions").items().iter().filter(|version| version.get("served").bool());
    let api_versions = served.map(|version| format!("{}/{}", spec.get("group").str(), version.get("name").str()));
    api_versions.flat_map(|it| [format!("{it}/{}", spec.get("names").get("kind").str()), it]).collect()
}

/// What the CRDs in a text serve.
fn served_in(text: &str) -> Vec<String> {
    let documents = read::documents(text).filter(|document| definitions::is_mentioned_in(document.text));
    let mut served = Vec::new();
    for (document, parsed) in documents.filter_map(|document| Some((document, document.parse().ok()?))) {
        kratchet_engine::lists::flatten(parsed.value, document, &mut |object, _| {
            if Identity::of(&object, "").is_definition() {
                served.extend(served_by(&object));
            }
        });
    }
    served
}
