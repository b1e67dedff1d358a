//! Node ports, addresses and quota are taken in the order of sending, by the objects that are sure to meet.

use kratchet_core::{Outcome, Release};
use kratchet_engine::{Identity, Ledger};
use rustc_hash::FxHashMap;

use super::Judged;
use super::worlds::{Company, Worlds};
use crate::input::Cuts;

pub struct Ledgers<'a> {
    worlds: &'a Worlds,
    cuts: &'a Cuts<'a>,
    ledgers: FxHashMap<(Company, Release), Ledger>,
}

impl<'a> Ledgers<'a> {
    pub fn new(worlds: &'a Worlds, cuts: &'a Cuts<'a>) -> Self {
        Self { worlds, cuts, ledgers: FxHashMap::default() }
    }

    /// Notes what its old object holds. Do that for all objects before the first is entered, or for none.
    pub fn foresee(&mut self, judged: &mut Judged<'_>) {
        self.for_each(judged, |ledger, identity, outcome| ledger.foresee(identity, outcome));
    }

    pub fn enter(&mut self, judged: &mut Judged<'_>) {
        self.for_each(judged, Ledger::enter);
    }

    fn for_each(&mut self, judged: &mut Judged<'_>, act: impl Fn(&mut Ledger, &Identity, &mut Outcome)) {
        let (bundle, releases) = (&judged.source.bundle, judged.releases);
        if !judged.has_claims() {
            return;
        }
        let worlds = self.worlds.of(bundle).iter().filter(|world| releases.contains(world.cluster.release));
        for (world, outcome) in worlds.zip(&mut judged.outcomes) {
            let key = (self.worlds.company(bundle, self.cuts), world.cluster.release);
            act(self.ledgers.entry(key).or_insert_with(|| Ledger::new(world)), &judged.identity, outcome);
        }
    }
}
