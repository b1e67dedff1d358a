//! What a verdict depends on besides the objects.

use crate::{Release, Releases, Rule};

/// A feature gate and its default in each release.
#[derive(Debug)]
pub struct Gate {
    pub name: &'static str,
    /// Where it is on by default, which includes the releases after it graduated and was removed.
    pub on: Releases,
    /// Where `--feature-gates` can change it.
    pub settable: Releases,
}

/// The release of the API server, and the gates that differ from its defaults.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub release: Release,
    pub gates: Vec<(String, bool)>,
    /// Ids of rules that the user has turned off. Their causes are set aside at once, so that later stages still run.
    pub ignored_rules: Vec<String>,
}

impl Cluster {
    pub fn new(release: Release) -> Self {
        Self { release, gates: Vec::new(), ignored_rules: Vec::new() }
    }

    pub fn ignores(&self, rule: &Rule) -> bool {
        self.ignored_rules.iter().any(|id| *id == rule.id)
    }

    #[inline]
    pub fn is_on(&self, gate: &Gate) -> bool {
        if self.gates.is_empty() { gate.on.contains(self.release) } else { self.is_set_on(gate) }
    }

    #[inline(never)]
    fn is_set_on(&self, gate: &Gate) -> bool {
        match self.gates.iter().rfind(|(name, _)| name == gate.name) {
            Some((_, is_on)) if gate.settable.contains(self.release) => *is_on,
            _ => gate.on.contains(self.release),
        }
    }
}
