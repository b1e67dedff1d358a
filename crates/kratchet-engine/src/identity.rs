use std::fmt;

use kratchet_catalog::{Resource, split_api_version};
use kratchet_syntax::{Text, Value, is_same_name};

/// What makes two manifests the same object in a cluster.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Identity {
    pub group: Text,
    pub kind: Text,
    /// Empty for a cluster-scoped object.
    pub namespace: Text,
    pub name: Text,
}

impl Identity {
    /// Takes the object for namespaced, and in `default_namespace` if it names none. [`World::identify`] knows better.
    ///
    /// [`World::identify`]: crate::World::identify
    pub fn of(object: &Value, default_namespace: &str) -> Self {
        let metadata = object.get("metadata");
        let namespace = Some(metadata.get("namespace").str()).filter(|name| !name.is_empty());
        Self {
            group: group_and_version(object).0.into(),
            kind: object.get("kind").str().into(),
            namespace: namespace.unwrap_or(default_namespace).into(),
            name: metadata.get("name").str().into(),
        }
    }

    pub fn is_definition(&self) -> bool {
        self.kind == "CustomResourceDefinition" && self.group == "apiextensions.k8s.io"
    }

    pub fn is_namespace(&self) -> bool {
        self.kind == "Namespace" && self.group.is_empty()
    }
}

impl crate::World {
    /// A namespaced object without a namespace is in `default_namespace`, and a cluster-scoped one is in none.
    pub fn identify(&self, object: &Value, default_namespace: &str) -> Identity {
        let identity = Identity::of(object, default_namespace);
        if self.is_namespaced(&identity) { identity } else { Identity { namespace: "".into(), ..identity } }
    }

    /// True for a kind that is not known.
    pub fn is_namespaced(&self, Identity { group, kind, .. }: &Identity) -> bool {
        match Resource::of_kind(kind).iter().find(|resource| is_same_name(resource.group(), group)) {
            Some(resource) => resource.is_namespaced,
            None => {
                let custom = self.definitions.find(group, kind).or_else(|| self.webhooks.stand_ins.find(group, kind));
                custom.is_none_or(|custom| custom.is_namespaced)
            }
        }
    }
}

pub(crate) fn group_and_version(object: &Value) -> (&str, &str) {
    split_api_version(object.get("apiVersion").str())
}

impl fmt::Display for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.namespace.is_empty() { "" } else { "/" };
        write!(formatter, "{} {}{separator}{}", self.kind, self.namespace, self.name)
    }
}
