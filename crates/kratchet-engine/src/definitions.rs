//! The CustomResourceDefinitions that a cluster has. Each is read in full only when an object needs it.

use std::sync::{Arc, LazyLock, OnceLock};

use kratchet_core::Releases;
use kratchet_crd::Definition;
use kratchet_syntax::{Text, Value};
use rustc_hash::FxHashMap;

use crate::crd_names::{Name, Register, names_of};

#[derive(Default)]
pub struct Definitions {
    /// By the kind that they define.
    customs: FxHashMap<Text, Vec<Custom>>,
    added: usize,
    register: OnceLock<Register>,
}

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

/// The order in which CRDs reached the cluster, as far as that is known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    /// Its status says so.
    pub is_unestablished: bool,
    pub tier: Tier,
    number: usize,
}

/// One CRD.
#[derive(Clone)]
pub(crate) struct Custom {
    pub name: Text,
    pub group: Text,
    /// Those of `current`.
    pub names: Vec<Name>,
    /// That of its first edition.
    pub rank: Rank,
    pub is_namespaced: bool,
    pub current: Edition,
    /// The first CRD that `current` overrides, under which old manifests were created.
    pub earlier: Option<Edition>,
}

type Parsed = Result<(Definition, Releases), String>;

type Parse = Box<dyn FnOnce() -> Parsed + Send>;

#[derive(Clone)]
pub(crate) struct Edition {
    tier: Tier,
    pub origin: String,
    parsed: Arc<LazyLock<Parsed, Parse>>,
}

impl Edition {
    fn new(Offer { tier, origin, load }: Offer) -> Self {
        let parse =
            || load().and_then(|(crd, refused)| Ok((Definition::new(crd).map_err(|it| it.to_string())?, refused)));
        Self { tier, origin, parsed: Arc::new(LazyLock::new(Box::new(parse) as Parse)) }
    }

    /// The CRD and the releases that refuse it, or why it cannot be read.
    pub fn read(&self) -> Result<(&Definition, Releases), &str> {
        LazyLock::force(&self.parsed)
            .as_ref()
            .map(|(definition, refused)| (definition, *refused))
            .map_err(String::as_str)
    }

    fn spec(&self) -> Option<&Value> {
        self.read().ok().map(|(definition, _)| definition.source().get("spec"))
    }
}

impl Custom {
    pub fn is_never_created(&self) -> bool {
        self.rank.tier == Tier::Input && self.current.read().is_ok_and(|(_, refused)| refused != Releases::NONE)
    }
}

fn is_unestablished(crd: &Value) -> bool {
    let conditions = crd.get("status").get("conditions").items();
    conditions.iter().any(|it| it.get("type").str() == "Established" && it.get("reason").str() == "NotAccepted")
}

/// The copy shares what has been read of each CRD, and what will be.
impl Clone for Definitions {
    fn clone(&self) -> Self {
        Self { customs: self.customs.clone(), added: self.added, register: OnceLock::new() }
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
        let (name, names) = (Text::from(outline.get("metadata").get("name").str()), names_of(outline));
        let (tier, number) = (edition.tier, self.added);
        let rank = Rank { is_unestablished: tier != Tier::Input && is_unestablished(outline), tier, number };
        (self.added, self.register) = (number + 1, OnceLock::new());

        let of_kind = self.customs.entry(kind.into()).or_default();
        // Of two installed CRDs for one kind, nothing but a status tells which is served.
        let is_rival = |custom: &Custom| {
            (custom.current.tier, tier) == (Tier::Installed, Tier::Installed)
                && custom.rank.is_unestablished == rank.is_unestablished
        };
        let is_same =
            |custom: &Custom| custom.name == name || custom.name.is_empty() || name.is_empty() || is_rival(custom);
        let Some(custom) = of_kind.iter_mut().find(|custom| custom.group == group && is_same(custom)) else {
            of_kind.push(Custom {
                name,
                group: group.into(),
                names,
                rank,
                is_namespaced,
                current: edition,
                earlier: None,
            });
            of_kind.sort_by_key(|custom| custom.rank);
            return Ok(());
        };
        if (custom.current.tier, tier) == (Tier::Installed, Tier::Installed) {
            if custom.current.spec() != edition.spec() {
                return Err(DefinitionError::Conflict {
                    name,
                    first: custom.current.origin.clone(),
                    second: edition.origin,
                });
            }
        } else if tier < custom.current.tier {
            custom.earlier = Some(edition);
        } else {
            let overridden = std::mem::replace(&mut custom.current, edition);
            custom.earlier = custom.earlier.take().or(Some(overridden).filter(|it| it.tier != Tier::Input));
            (custom.names, custom.is_namespaced) = (names, is_namespaced);
        }
        if tier < custom.rank.tier {
            custom.rank = rank;
            of_kind.sort_by_key(|custom| custom.rank);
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
        self.customs
            .iter()
            .flat_map(|(kind, customs)| customs.iter().map(|custom| (custom.group.as_str(), kind.as_str())))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.customs.is_empty()
    }

    /// Of several CRDs for one kind, the server establishes the first that it takes.
    pub(crate) fn find(&self, group: &str, kind: &str) -> Option<&Custom> {
        let mut rivals = self.customs.get(kind)?.iter().filter(|custom| custom.group == group).peekable();
        let first = rivals.next()?;
        if rivals.peek().is_none() || !first.is_never_created() {
            return Some(first);
        }
        rivals.find(|custom| !custom.is_never_created()).or(Some(first))
    }

    pub(crate) fn register(&self) -> &Register {
        self.register.get_or_init(|| Register::of(self.customs.values().flatten()))
    }
}
