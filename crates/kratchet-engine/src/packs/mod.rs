//! Rule packs: what an operator's admission webhooks do, on top of a kind's schema.

mod cluster_api;
pub(crate) mod file;
mod hook;
mod karmada;
mod misses;

use std::sync::LazyLock;

pub use hook::Hook;
use kratchet_core::{Gate, Releases, RuleRef, did_you_mean};

/// Defaults and rules for some kinds. Cloning one is cheap.
#[derive(Clone)]
pub struct Pack {
    name: String,
    gates: Vec<&'static Gate>,
    rules: Vec<RuleRef>,
    hooks: Vec<Hook>,
}

/// Why a pack cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PackError {
    /// No built-in pack has this name and revision.
    #[error("there is no pack {name:?}; the built-in ones are {known}{hint}")]
    Unknown {
        /// As it was asked for.
        name: String,
        /// The names that exist.
        known: String,
        /// A near name, or nothing.
        hint: String,
    },
    /// What is wrong with a pack's file. Each fault starts with its file, line and column.
    #[error("{}", .0.join("\n"))]
    File(Vec<String>),
    /// Two packs cannot be used together.
    #[error("{0}")]
    Clash(String),
}

/// An operator's feature gate that is off unless it is named.
const fn gate(name: &'static str) -> Gate {
    Gate { name, on: Releases::NONE, settable: Releases::ALL }
}

impl Pack {
    pub fn new(name: &str, hooks: impl IntoIterator<Item = Hook>) -> Self {
        Self { name: name.into(), gates: Vec::new(), rules: Vec::new(), hooks: hooks.into_iter().collect() }
    }

    /// The operator's own feature gates, which its rules ask for.
    pub fn with_gates(self, gates: &[&'static Gate]) -> Self {
        Self { gates: gates.to_vec(), ..self }
    }

    /// Each pack's current revision stands before its older ones.
    pub fn built_in() -> &'static [Self] {
        static ALL: LazyLock<Vec<Pack>> = LazyLock::new(|| {
            vec![karmada::fixed(), karmada::unfixed(), cluster_api::current(), cluster_api::of_2022()]
        });
        &ALL
    }

    /// A built-in pack by `NAME` or `NAME@REVISION`.
    pub fn named(name: &str) -> Result<Self, PackError> {
        let names = || Self::built_in().iter().map(Self::name);
        let wanted = if name == karmada::FIXED { karmada::NAME } else { name };
        Self::built_in().iter().find(|pack| pack.name == wanted).cloned().ok_or_else(|| PackError::Unknown {
            name: name.into(),
            known: names().collect::<Vec<_>>().join(", "),
            hint: did_you_mean(name, names()),
        })
    }

    /// Like [`named`](Self::named), for judging a real cluster: a bare name stands for the rules that the operator
    /// ships, without a fix that it has not merged.
    pub fn shipped(name: &str) -> Result<Self, PackError> {
        Self::named(if name == karmada::NAME { karmada::UNFIXED } else { name })
    }

    /// Refuses two revisions of one pack, and one rule id in two packs.
    pub fn check_together(packs: &[Self]) -> Result<(), PackError> {
        for (index, pack) in packs.iter().enumerate() {
            for earlier in &packs[..index] {
                let clash =
                    |why: String| Err(PackError::Clash(format!("the packs {} and {} {why}", earlier.name, pack.name)));
                if earlier.family() == pack.family() {
                    return clash("are one pack; name it once".into());
                }
                if let Some(rule) = pack.rules.iter().find(|rule| earlier.rules.contains(rule)) {
                    return clash(format!("both have a rule {:?}", rule.id));
                }
            }
        }
        Ok(())
    }

    /// With the revision, if it is an older one.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn family(&self) -> &str {
        self.name.split('@').next().unwrap_or_default()
    }

    fn is_from_file(&self) -> bool {
        self.hooks.iter().any(|hook| hook.written.is_some())
    }

    pub fn gates(&self) -> &[&'static Gate] {
        &self.gates
    }

    /// The rules of a pack's file, which [`Rule::all`](kratchet_core::Rule::all) does not know.
    pub fn rules(&self) -> &[RuleRef] {
        &self.rules
    }

    pub fn hooks(&self) -> &[Hook] {
        &self.hooks
    }

    /// Whether it has rules for some version of the kind.
    pub fn covers(&self, group: &str, kind: &str) -> bool {
        self.hooks.iter().any(|hook| hook.kind == kind && hook.group() == group)
    }
}

impl std::fmt::Debug for Pack {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.name)
    }
}
