//! What a chart can ask about the cluster.

use std::collections::BTreeSet;
use std::path::PathBuf;

use kratchet_core::{Cluster, Release};
use kratchet_engine::{Definitions, Identity, served_built_ins};
use kratchet_syntax::{Value, read};
use rayon::prelude::*;

use crate::bundle::Gathering;
use crate::definitions;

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

    /// For each release, with the CRDs of the bundles so far and of the files that lie in none of these charts.
    pub(super) fn around(gathering: &Gathering<'_>, charts: &[PathBuf]) -> Vec<Self> {
        let tree = gathering.tree;
        let charts: Vec<_> = charts.iter().map(|chart| tree.resolve(chart)).collect();
        let files = gathering.walk.files.par_iter().filter(|file| !Gathering::is_under(tree, &file.path, &charts));
        let texts = files.filter_map(|file| std::io::read_to_string(tree.open(&file.path).ok()?).ok());
        let built = gathering.sources.par_iter().filter(|source| source.role.is_sent());
        let in_built = built.flat_map_iter(|source| served_in(&source.text));
        let brought: Vec<_> = texts.flat_map_iter(|text| served_in(&text)).chain(in_built).collect();
        let patch_of =
            |release: Release| gathering.selection.versions.iter().find(|it| it.release == release).map(|it| it.patch);
        let patched = |it: &Self| Self { patch: patch_of(it.cluster.release).unwrap_or(0), ..it.with(&brought) };
        (gathering.capabilities)().iter().map(patched).collect()
    }

    pub(super) fn with(&self, more: &[String]) -> Self {
        let api_versions = self.api_versions.iter().chain(more).cloned().collect();
        Self { api_versions, cluster: self.cluster.clone(), patch: self.patch }
    }

    pub(super) fn serves(&self, object: &Value) -> bool {
        self.api_versions.contains(&type_of(object))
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
