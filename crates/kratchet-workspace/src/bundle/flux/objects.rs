//! The objects that Kustomizations and HelmReleases refer to.

use indexmap::IndexMap;
use kratchet_syntax::Value;
use rustc_hash::FxHashMap;

use crate::bundle::delivery::{Declared, text};

pub const SOURCE: &str = "source.toolkit.fluxcd.io";
pub const KINDS: [&str; 11] = [
    "ArtifactGenerator",
    "Bucket",
    "ConfigMap",
    "FluxInstance",
    "GitRepository",
    "HelmChart",
    "HelmRelease",
    "HelmRepository",
    "Kustomization",
    "OCIRepository",
    "Secret",
];

/// By kind and name. An ArtifactGenerator stands for the ExternalArtifacts that it makes.
#[derive(Default)]
pub struct Objects(FxHashMap<(String, String), Namesakes>);

/// By namespace. `None` where several differ.
type Namesakes = IndexMap<String, Option<Declared>>;

fn are_alike(left: &Declared, right: &Declared) -> bool {
    ["spec", "data"].iter().all(|key| left.value.get(key) == right.value.get(key))
}

impl Objects {
    /// Unlike a ConfigMap, a source means the same in whichever cluster it is found.
    pub fn sources_among<'d>(all: impl IntoIterator<Item = &'d Declared>) -> Self {
        let mut objects = Self::default();
        all.into_iter().filter(|it| it.value.get("apiVersion").str() != "v1").for_each(|it| objects.add(it));
        objects
    }

    pub fn add(&mut self, object: &Declared) {
        let api_version = object.value.get("apiVersion").str();
        let keys = match object.kind() {
            _ if api_version != "v1" && !api_version.starts_with("source.") => Vec::new(),
            "ArtifactGenerator" => {
                let artifacts = object.spec().get("artifacts").items();
                artifacts.iter().map(|it| ("ExternalArtifact", it.get("name").str())).collect()
            }
            kind => vec![(kind, object.name())],
        };
        for (kind, name) in keys {
            let namesakes = self.0.entry((kind.into(), name.into())).or_default();
            let first = namesakes.entry(object.namespace().into()).or_insert_with(|| Some(object.clone()));
            first.take_if(|first| !are_alike(first, object));
        }
    }

    /// Puts it in the place of its namesakes.
    pub fn replace(&mut self, object: &Declared) {
        if let Some(namesakes) = self.0.get_mut(&(object.kind().into(), object.name().into())) {
            namesakes.swap_remove(object.namespace());
        }
        self.add(object);
    }

    /// What a reference in this namespace means, unless several that differ could be meant.
    pub fn find(&self, reference: &Value, namespace: &str) -> Option<&Declared> {
        let namespace = text(reference, "namespace").unwrap_or(namespace);
        let namesakes = self.0.get(&(reference.get("kind").str().into(), reference.get("name").str().into()))?;
        match namesakes.get(namespace).or_else(|| namesakes.get("")) {
            Some(found) => found.as_ref(),
            None if namespace.is_empty() => {
                let first = namesakes.first()?.1.as_ref()?;
                namesakes.values().all(|it| it.as_ref().is_some_and(|it| are_alike(it, first))).then_some(first)
            }
            None => None,
        }
    }
}

/// `KIND NAME`, for a message.
pub fn shown(reference: &Value) -> String {
    format!("{} {}", reference.get("kind").str(), reference.get("name").str())
}
