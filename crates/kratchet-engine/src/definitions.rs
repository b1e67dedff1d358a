//! The CustomResourceDefinitions that a cluster has. Each is read in full only when an object needs it.

use std::sync::LazyLock;

use kratchet_core::Releases;
use kratchet_crd::Definition;
use kratchet_syntax::{Text, Value};
use rustc_hash::FxHashMap;

/// CRDs by the kind that they define.
#[derive(Default)]
pub struct Definitions(FxHashMap<Text, Vec<Custom>>);

/// Where a CRD comes from. A later tier overrides an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// It is among the old objects.
    Stored,
    Installed,
    /// It is about to be applied.
    Input,
}

/// A CRD's whole manifest, and the releases that refuse it.
pub type Loaded = Result<(Value, Releases), String>;

/// A CRD of which only the names have been read.
pub struct Offer {
    pub tier: Tier,
    /// Such as a file and line, for messages.
    pub origin: String,
    pub load: Box<dyn FnOnce() -> Loaded + Send>,
}

#[derive(Debug, thiserror::Error)]
pub enum DefinitionError {
    #[error("{0} is no CustomResourceDefinition of apiextensions.k8s.io/v1 with spec.group and spec.names.kind")]
    Malformed(String),
    #[error("{first} and {second} are two different CRDs for {name}; give only the one that the cluster has")]
    Conflict { name: Text, first: String, second: String },
}

/// One custom kind.
pub(crate) struct Custom {
    pub group: Text,
    pub is_namespaced: bool,
    pub current: Edition,
    /// The first CRD that `current` overrides, under which old manifests were created.
    pub earlier: Option<Edition>,
}

type Parsed = Result<(Definition, Releases), String>;

pub(crate) struct Edition {
    tier: Tier,
    pub origin: String,
    parsed: LazyLock<Parsed, Box<dyn FnOnce() -> Parsed + Send>>,
}

impl Edition {
    fn new(Offer { tier, origin, load }: Offer) -> Self {
        let parse =
            || load().and_then(|(crd, refused)| Ok((Definition::new(crd).map_err(|it| it.to_string())?, refused)));
        Self { tier, origin, parsed: LazyLock::new(Box::new(parse)) }
    }

    /// The CRD and the releases that refuse it, or why it cannot be read.
    pub fn read(&self) -> Result<(&Definition, Releases), &str> {
        self.parsed.as_ref().map(|(definition, refused)| (definition, *refused)).map_err(String::as_str)
    }

    fn spec(&self) -> Option<&Value> {
        self.read().ok().map(|(definition, _)| definition.source().get("spec"))
    }
}

impl Definitions {
    /// Adds a CRD that counts as installed.
    pub fn install(&mut self, crd: &Value, origin: &str) -> Result<(), DefinitionError> {
        let whole = crd.clone();
        self.add(
            crd,
            Offer { tier: Tier::Installed, origin: origin.into(), load: Box::new(|| Ok((whole, Releases::NONE))) },
        )
    }

    /// `outline` is the CRD, and may lack `spec.versions`.
    pub fn add(&mut self, outline: &Value, offer: Offer) -> Result<(), DefinitionError> {
        let spec = outline.get("spec");
        let (group, kind) = (spec.get("group").str(), spec.get("names").get("kind").str());
        if outline.get("apiVersion").str() != "apiextensions.k8s.io/v1" || group.is_empty() || kind.is_empty() {
            return Err(DefinitionError::Malformed(offer.origin));
        }
        let (edition, is_namespaced) = (Edition::new(offer), spec.get("scope").str() != "Cluster");
        let of_kind = self.0.entry(kind.into()).or_default();
        match of_kind.iter_mut().find(|custom| custom.group == group) {
            None => of_kind.push(Custom { group: group.into(), is_namespaced, current: edition, earlier: None }),
            Some(Custom { current, .. }) if current.tier == Tier::Installed && edition.tier == Tier::Installed => {
                if current.spec() != edition.spec() {
                    let name = outline.get("metadata").get("name").str().into();
                    return Err(DefinitionError::Conflict {
                        name,
                        first: current.origin.clone(),
                        second: edition.origin,
                    });
                }
            }
            Some(custom) if edition.tier < custom.current.tier => custom.earlier = Some(edition),
            Some(custom) => {
                let overridden = std::mem::replace(&mut custom.current, edition);
                custom.earlier = custom.earlier.take().or(Some(overridden).filter(|it| it.tier != Tier::Input));
                custom.is_namespaced = is_namespaced;
            }
        }
        Ok(())
    }

    /// The CRD of a kind, if there is one that can be read.
    pub fn definition(&self, group: &str, kind: &str) -> Option<&Definition> {
        self.find(group, kind)?.current.read().ok().map(|(definition, _)| definition)
    }

    /// Like [`definition`](Self::definition), unless the kind has only the CRD that is stored.
    pub fn installed(&self, group: &str, kind: &str) -> Option<&Definition> {
        self.find(group, kind).filter(|custom| custom.current.tier != Tier::Stored)?;
        self.definition(group, kind)
    }

    /// The group and kind of each CRD, in no order.
    pub fn kinds(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().flat_map(|(kind, customs)| customs.iter().map(|custom| (custom.group.as_str(), kind.as_str())))
    }

    pub(crate) fn find(&self, group: &str, kind: &str) -> Option<&Custom> {
        self.0.get(kind)?.iter().find(|custom| custom.group == group)
    }
}
