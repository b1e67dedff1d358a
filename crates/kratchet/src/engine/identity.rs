use std::fmt;

use kratchet_catalog::Resource;
use kratchet_core::{Text, Value};

/// What makes two manifests the same object in a cluster.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Identity {
    pub group: Text,
    pub kind: Text,
    /// Empty for a cluster-scoped object.
    pub namespace: Text,
    pub name: Text,
}

impl super::Engine {
    /// A namespaced object without a namespace is in `default_namespace`, and a cluster-scoped one is in none.
    pub fn identify(&self, object: &Value, default_namespace: &str) -> Identity {
        let (metadata, kind) = (object.get("metadata"), object.get("kind").str());
        let group = object.get("apiVersion").str().split_once('/').map_or("", |(group, _)| group);
        let built_in = Resource::of_kind(kind).iter().find(|resource| resource.group() == group);
        let namespace = match (built_in.is_none_or(|resource| resource.is_namespaced), metadata.get("namespace").str())
        {
            (false, _) => "",
            (true, "") => default_namespace,
            (true, namespace) => namespace,
        };
        Identity {
            group: group.into(),
            kind: kind.into(),
            namespace: namespace.into(),
            name: metadata.get("name").str().into(),
        }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.namespace.is_empty() { "" } else { "/" };
        write!(formatter, "{} {}{separator}{}", self.kind, self.namespace, self.name)
    }
}
