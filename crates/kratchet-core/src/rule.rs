//! The rule table: ids, releases, gates and ratcheting policies.

use std::borrow::Cow;
use std::sync::Arc;

use crate::{Cluster, Gate, Releases};

/// When a rule's failure is forgiven on an update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// Never.
    Never,
    /// When the value equals the old one at the matching place.
    Unchanged,
    /// When the value stands at this path in the old object under any list index.
    InOldList,
    /// When the old object breaks this rule anywhere.
    OldViolates,
}

/// A feature gate's part in whether a rule holds.
#[derive(Clone, Copy, Debug)]
pub enum Condition {
    Always,
    GateOn(&'static Gate),
    GateOff(&'static Gate),
}

/// What it means for an object that a rule holds in one release and not in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Where it holds, more is refused.
    Tightens,
    /// Where it holds, an older rule allows or forgives more.
    Loosens,
    /// It takes another rule's place, or changes only how a fault is reported.
    Restates,
    /// It came with the field that it checks.
    NewField,
}

/// One use of a check: its stable id, where it holds and how it ratchets. Declared with [`rules!`](crate::rules).
#[derive(Debug)]
pub struct Rule {
    pub id: Cow<'static, str>,
    pub documentation: Cow<'static, str>,
    pub releases: Releases,
    pub condition: Condition,
    pub policy: Policy,
    pub effect: Effect,
    /// It only ever warns.
    pub is_warning: bool,
}

impl Rule {
    pub const fn new(id: &'static str, documentation: &'static str) -> Self {
        let (releases, condition) = (Releases::ALL, Condition::Always);
        Self {
            id: Cow::Borrowed(id),
            documentation: Cow::Borrowed(documentation),
            releases,
            condition,
            policy: Policy::Never,
            effect: Effect::Tightens,
            is_warning: false,
        }
    }

    pub const fn since(mut self, minor: u8) -> Self {
        self.releases = self.releases.and(Releases::since(minor));
        self
    }

    /// The last release in which it holds.
    pub const fn until(mut self, minor: u8) -> Self {
        self.releases = self.releases.and(Releases::until(minor));
        self
    }

    pub const fn with_gate(mut self, gate: &'static Gate) -> Self {
        self.condition = Condition::GateOn(gate);
        self
    }

    pub const fn without_gate(mut self, gate: &'static Gate) -> Self {
        self.condition = Condition::GateOff(gate);
        self
    }

    pub const fn forgive(mut self, policy: Policy) -> Self {
        self.policy = policy;
        self
    }

    pub const fn warning(mut self) -> Self {
        self.is_warning = true;
        self
    }

    pub const fn loosens(mut self) -> Self {
        self.effect = Effect::Loosens;
        self
    }

    pub const fn restates(mut self) -> Self {
        self.effect = Effect::Restates;
        self
    }

    pub const fn new_field(mut self) -> Self {
        self.effect = Effect::NewField;
        self
    }

    /// Whether this rule makes one cluster refuse a write that the other takes.
    pub fn is_stricter_on(&self, cluster: &Cluster, than: &Cluster) -> bool {
        match self.effect {
            _ if self.is_warning => false,
            Effect::Tightens => self.holds(cluster) && !self.holds(than),
            Effect::Loosens => self.holds(than) && !self.holds(cluster),
            Effect::Restates | Effect::NewField => false,
        }
    }

    #[inline(always)]
    pub fn holds(&self, cluster: &Cluster) -> bool {
        self.releases.contains(cluster.release)
            && match self.condition {
                Condition::Always => true,
                Condition::GateOn(gate) => cluster.is_on(gate),
                Condition::GateOff(gate) => !cluster.is_on(gate),
            }
    }

    /// Every declared rule, by id.
    pub fn all() -> Vec<&'static Self> {
        let mut rules: Vec<_> = inventory::iter::<RuleTable>().flat_map(|table| table.0).copied().collect();
        rules.sort_by_key(|rule| &rule.id);
        rules
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// A rule as a finding holds it. It reads like the [`Rule`].
#[derive(Clone, Debug)]
pub enum RuleRef {
    Declared(&'static Rule),
    /// From a pack's file. It lives as long as the pack or one of its findings.
    Loaded(Arc<Rule>),
}

impl std::ops::Deref for RuleRef {
    type Target = Rule;

    fn deref(&self) -> &Rule {
        match self {
            Self::Declared(rule) => rule,
            Self::Loaded(rule) => rule,
        }
    }
}

impl From<&'static Rule> for RuleRef {
    fn from(rule: &'static Rule) -> Self {
        Self::Declared(rule)
    }
}

impl PartialEq for RuleRef {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl PartialEq<&Rule> for RuleRef {
    fn eq(&self, other: &&Rule) -> bool {
        **self == **other
    }
}

/// The rules of one [`rules!`](crate::rules) block.
pub struct RuleTable(pub &'static [&'static Rule]);

inventory::collect!(RuleTable);

/// Declares rules and enters them in the table. The doc comment is what users read in `kratchet explain`.
///
/// ```
/// kratchet_core::rules! {
///     /// The label selector of a topology spread constraint is well formed.
///     SPREAD_SELECTOR = "example-spread-selector".since(27).forgive(OldViolates);
/// }
/// assert_eq!(SPREAD_SELECTOR.policy, kratchet_core::Policy::OldViolates);
/// ```
#[macro_export]
macro_rules! rules {
    ($($(#[doc = $doc:literal])+ $visibility:vis $name:ident = $id:literal $(.$option:ident($($argument:expr)?))*;)+) => {
        $(
            $(#[doc = $doc])+
            $visibility static $name: $crate::Rule = {
                #[allow(unused_imports)]
                use $crate::Policy::*;
                $crate::Rule::new($id, concat!($($doc),+))$(.$option($($argument)?))*
            };
        )+
        $crate::submit! { $crate::RuleTable(&[$(&$name),+]) }
    };
}
