use std::fmt;

use kratchet_syntax::{Value, read};
use serde::{Serialize, Serializer};

use super::{Error, ErrorKind};
use kratchet_engine::lists;

/// A Kubernetes object of any kind. It need not be valid.
///
/// `Debug` shows only its kind and name, since it may be a Secret.
#[derive(Clone, PartialEq)]
pub struct Object(pub(super) Value);

impl Object {
    /// Reads exactly one object from YAML or JSON in UTF-8, as kubectl does.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        let [object] = Self::parse_all(text)?.try_into().map_err(|all: Vec<_>| {
            ErrorKind::Object.because(format_args!("the text holds {} objects, not one", all.len()))
        })?;
        Ok(object)
    }

    /// Reads a stream of documents. Empty ones are skipped, and a `List` gives its items.
    pub fn parse_all(text: impl AsRef<[u8]>) -> Result<Vec<Self>, Error> {
        let text = str::from_utf8(text.as_ref()).map_err(|error| ErrorKind::Object.because(error))?;
        let mut objects = Vec::new();
        for document in read::documents(text.trim_start_matches('\u{feff}')) {
            let parsed = document.parse_manifest().map_err(|error| {
                let (line, column) = document.locate(error.position);
                ErrorKind::Object.because(format_args!("line {line}, column {column}: {error}"))
            })?;
            if !parsed.value.is_null() {
                lists::flatten(parsed.value, document, &mut |value, _| objects.push(Self(value)));
            }
        }
        Ok(objects)
    }

    /// Takes what serializes as an object with its `apiVersion` and `kind`, as the types of `k8s-openapi` and `kube` do.
    pub fn from_serialize(object: &(impl Serialize + ?Sized)) -> Result<Self, Error> {
        let json = serde_json::to_value(object).map_err(|error| ErrorKind::Object.because(error))?;
        Ok(Self::from(&json))
    }

    /// The object as JSON.
    pub fn to_json(&self) -> serde_json::Value {
        self.0.to_json()
    }

    /// Its `apiVersion`, or `""`.
    pub fn api_version(&self) -> &str {
        self.0.get("apiVersion").str()
    }

    /// Its `kind`, or `""`.
    pub fn kind(&self) -> &str {
        self.0.get("kind").str()
    }

    /// Its `metadata.name`, or `""`.
    pub fn name(&self) -> &str {
        self.0.get("metadata").get("name").str()
    }
}

impl From<&serde_json::Value> for Object {
    fn from(json: &serde_json::Value) -> Self {
        Self(json.into())
    }
}

impl From<serde_json::Value> for Object {
    fn from(json: serde_json::Value) -> Self {
        Self::from(&json)
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Object").field("kind", &self.kind()).field("name", &self.name()).finish_non_exhaustive()
    }
}
