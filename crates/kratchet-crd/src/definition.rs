//! An installed CustomResourceDefinition and its versions.

use std::sync::{Arc, OnceLock};

use kratchet_syntax::Value;

use crate::Schema;

/// Why a document cannot serve as a definition. Whether the server would accept it is another question.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DefinitionError {
    #[error("it is no CustomResourceDefinition")]
    OtherKind,
    #[error("its apiVersion is {0}, but only apiextensions.k8s.io/v1 is served since Kubernetes 1.22")]
    OtherVersion(String),
    #[error("it has no {0}")]
    Missing(&'static str),
}

/// A CRD that counts as installed. Making one reads only its names.
pub struct Definition {
    source: Arc<Value>,
    versions: Vec<Version>,
}

/// One entry of `spec.versions`.
pub struct Version {
    source: Arc<Value>,
    index: usize,
    schema: OnceLock<Schema>,
    deprecation: Option<String>,
    pub(crate) is_namespaced: bool,
    pub(crate) has_status: bool,
    pub(crate) has_scale: bool,
    /// False for a CRD from before `v1` that still has `spec.preserveUnknownFields`.
    pub(crate) prunes: bool,
}

impl Definition {
    pub fn new(crd: Value) -> Result<Self, DefinitionError> {
        if crd.get("kind").str() != "CustomResourceDefinition" {
            return Err(DefinitionError::OtherKind);
        }
        if crd.get("apiVersion").str() != "apiextensions.k8s.io/v1" {
            return Err(DefinitionError::OtherVersion(crd.get("apiVersion").brief()));
        }
        let spec = crd.get("spec");
        let lacks = [
            ("spec.group", spec.get("group").str().is_empty()),
            ("spec.names.kind", spec.get("names").get("kind").str().is_empty()),
            ("spec.scope of Namespaced or Cluster", !matches!(spec.get("scope").str(), "Namespaced" | "Cluster")),
            ("spec.versions", spec.get("versions").items().is_empty()),
        ];
        if let Some((what, _)) = lacks.into_iter().find(|(_, is_missing)| *is_missing) {
            return Err(DefinitionError::Missing(what));
        }
        let (count, source) = (spec.get("versions").items().len(), Arc::new(crd));
        Ok(Self { versions: (0..count).map(|index| Version::new(&source, index)).collect(), source })
    }

    /// The CRD as it was given.
    pub fn source(&self) -> &Value {
        &self.source
    }

    pub fn name(&self) -> &str {
        self.source.get("metadata").get("name").str()
    }

    pub fn group(&self) -> &str {
        self.spec().get("group").str()
    }

    pub fn kind(&self) -> &str {
        self.spec().get("names").get("kind").str()
    }

    pub fn plural(&self) -> &str {
        self.spec().get("names").get("plural").str()
    }

    pub fn is_namespaced(&self) -> bool {
        self.spec().get("scope").str() == "Namespaced"
    }

    /// Otherwise a conversion changes `apiVersion` and nothing else.
    pub fn converts_by_webhook(&self) -> bool {
        self.spec().get("conversion").get("strategy").str() == "Webhook"
    }

    pub fn versions(&self) -> &[Version] {
        &self.versions
    }

    fn spec(&self) -> &Value {
        self.source.get("spec")
    }
}

/// The name alone, since a CRD can take megabytes.
impl std::fmt::Debug for Definition {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

impl Version {
    fn new(source: &Arc<Value>, index: usize) -> Self {
        let spec = source.get("spec");
        let entry = &spec.get("versions").items()[index];
        let has = |name| !entry.get("subresources").get(name).is_null();
        Self {
            source: Arc::clone(source),
            index,
            schema: OnceLock::new(),
            deprecation: entry.get("deprecated").bool().then(|| deprecation(spec, entry)),
            is_namespaced: spec.get("scope").str() == "Namespaced",
            has_status: has("status"),
            has_scale: has("scale"),
            prunes: !spec.get("preserveUnknownFields").bool(),
        }
    }

    /// The entry as it was given.
    pub fn source(&self) -> &Value {
        &self.source.get("spec").get("versions").items()[self.index]
    }

    pub fn name(&self) -> &str {
        self.source().get("name").str()
    }

    pub fn is_served(&self) -> bool {
        self.source().get("served").bool()
    }

    pub fn is_storage(&self) -> bool {
        self.source().get("storage").bool()
    }

    /// The warning for users of a deprecated version: the CRD's own, or else one that names the other versions.
    pub fn deprecation(&self) -> Option<&str> {
        self.deprecation.as_deref()
    }

    /// Parsed at the first call. A version without a schema takes any object.
    pub fn schema(&self) -> &Schema {
        self.schema.get_or_init(|| match self.source().get("schema").get("openAPIV3Schema") {
            root if root.is_null() => {
                Schema::of_resource(&Value::from([("x-kubernetes-preserve-unknown-fields", true.into())]))
            }
            root => Schema::of_resource(root),
        })
    }
}

fn deprecation(spec: &Value, entry: &Value) -> String {
    if let Some(warning) = entry.get("deprecationWarning").as_str() {
        return warning.into();
    }
    let api_version = |entry: &Value| format!("{}/{}", spec.get("group").str(), entry.get("name").str());
    let versions = spec.get("versions").items().iter();
    let current: Vec<_> =
        versions.filter(|it| it.get("served").bool() && !it.get("deprecated").bool()).map(api_version).collect();
    let advice = if current.is_empty() { String::new() } else { format!("; use {}", current.join(" or ")) };
    format!("{} of {} is deprecated{advice}", api_version(entry), spec.get("names").get("kind").str())
}
