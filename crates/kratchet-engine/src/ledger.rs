//! What arises between the objects of one cluster: they are judged apart, and their claims are added up here.

use kratchet_core::{Claim, Finding, Outcome, Quantity, Shortage};
use rustc_hash::FxHashMap;

use crate::{Identity, World};

/// What the objects so far have taken of each pool.
pub struct Ledger {
    taken: FxHashMap<String, Quantity>,
    ignored_rules: Vec<String>,
}

impl Ledger {
    /// Starts from what the world's context holds. Making one is cheap.
    pub fn new(world: &World) -> Self {
        Self { taken: FxHashMap::default(), ignored_rules: world.cluster.ignored_rules.clone() }
    }

    /// Takes the outcome's claims, and adds a finding for each that no longer fits. Without claims it does nothing.
    pub fn enter(&mut self, _identity: &Identity, outcome: &mut Outcome) {
        for Claim { pool, room, amount, shortage, finding, .. } in std::mem::take(&mut outcome.claims) {
            let message = format!("needs {pool}, which the objects before it have taken");
            let taken = self.taken.entry(pool).or_default();
            *taken = *taken + amount;
            let findings = match shortage.filter(|_| *taken > room) {
                Some(Shortage::Denies) => &mut outcome.causes,
                Some(Shortage::Stalls) => &mut outcome.stalls,
                Some(Shortage::Warns) => &mut outcome.warnings,
                None => continue,
            };
            findings.push(Finding { message, ..finding });
        }
        outcome.set_aside(&self.ignored_rules);
    }
}
