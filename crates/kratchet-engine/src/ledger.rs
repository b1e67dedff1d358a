//! What arises between the objects of one cluster: they are judged apart, and their claims are added up here.

use kratchet_core::{Claim, Finding, Outcome, Quantity, Rule, Shortage, Supply};
use rustc_hash::FxHashMap;

use crate::{Identity, World};

kratchet_core::rules! {
    /// A quota leaves room for the extra pods of a rolling update, and for all the pods that a Job runs at once.
    SURGE = "quota-surge".warning();
}

/// What the objects so far have taken of each pool.
pub struct Ledger {
    pools: FxHashMap<String, Pool>,
    has_foreseen: bool,
    ignored_rules: Vec<String>,
}

#[derive(Default)]
struct Pool {
    /// Beyond what the supply already counts.
    taken: Quantity,
    /// What objects that are yet to be entered will give back.
    to_be_freed: Quantity,
    last_taker: Option<Identity>,
}

impl Ledger {
    /// Making one is cheap: what the context's Services and quotas hold comes with each claim.
    pub fn new(world: &World) -> Self {
        Self { pools: FxHashMap::default(), has_foreseen: false, ignored_rules: world.cluster.ignored_rules.clone() }
    }

    /// Tells it of an outcome ahead of time. Do that for all outcomes before the first is entered, or for none.
    ///
    /// It then knows what later objects hold from the start, and what they will give back to a controller that waits.
    pub fn foresee(&mut self, identity: &Identity, outcome: &Outcome) {
        self.has_foreseen = true;
        for claim in outcome.claims.iter().filter(|claim| !claim.is_passing && !claim.held.is_zero()) {
            let pool = self.pools.entry(claim.pool.clone()).or_default();
            pool.to_be_freed = pool.to_be_freed + freed(claim);
            if !claim.supply.counts_held() {
                (pool.taken, pool.last_taker) = (pool.taken + claim.held, Some(identity.clone()));
            }
        }
    }

    /// Takes the outcome's claims, and has its findings say which of them do not fit after those entered so far.
    pub fn enter(&mut self, identity: &Identity, outcome: &mut Outcome) {
        let claims = std::mem::take(&mut outcome.claims);
        if claims.is_empty() {
            return;
        }
        // What was found for the object alone may not hold, since an earlier one can have given something back.
        let is_ours = |rule: &Rule| *rule == SURGE || claims.iter().any(|claim| claim.finding.is_of(rule));
        outcome.lists_mut().into_iter().for_each(|findings| findings.retain(|it| !is_ours(&it.rule)));
        self.assess(&claims, outcome);

        let gets_more = outcome.causes.is_empty() && outcome.stalls.is_empty();
        claims.into_iter().filter(|claim| !claim.is_passing).for_each(|claim| self.book(identity, claim, gets_more));
        if !outcome.causes.is_empty() {
            (outcome.stalls, outcome.admitted) = Default::default();
        }
        outcome.tidy();
    }

    /// Adds a finding for each claim that does not fit.
    fn assess(&self, claims: &[Claim], outcome: &mut Outcome) {
        let untouched = Pool::default();
        for claim in claims {
            let pool = self.pools.get(&claim.pool).unwrap_or(&untouched);
            let awaited = if claim.shortage == Shortage::Denies { Quantity::ZERO } else { pool.to_be_freed };
            let (need, left) = (self.need(claim), claim.supply.room() - pool.taken + awaited);
            let grows = claim.amount > claim.held;
            let findings = match claim.shortage {
                _ if need <= left || claim.amount.is_zero() => None,
                Shortage::Denies => grows.then_some(&mut outcome.causes),
                Shortage::Stalls if grows => Some(&mut outcome.stalls),
                // What it has stays, but a pod that goes is not replaced.
                Shortage::Stalls | Shortage::Warns => Some(&mut outcome.warnings),
            };
            if let Some(findings) = findings {
                findings.push(Finding { message: shortfall(claim, need, left, pool), ..claim.finding.clone() });
            } else if !claim.surge.is_zero() && need + claim.surge > left {
                let (surge, left) = (claim.surge, (left - need).max(Quantity::ZERO));
                let message = format!("needs {surge} more of {} for a while, which then has {left} left", claim.pool);
                outcome.warnings.push(Finding { message, ..claim.finding.clone() }.under(&SURGE));
            }
        }
        outcome.set_aside(&self.ignored_rules);
    }

    /// An object that is refused, or whose pods are, keeps what it had.
    fn book(&mut self, identity: &Identity, claim: Claim, gets_more: bool) {
        let forgone = if gets_more { Quantity::ZERO } else { (claim.amount - claim.held).max(Quantity::ZERO) };
        let taken = self.need(&claim) - forgone;
        let freed = if self.has_foreseen { freed(&claim) } else { Quantity::ZERO };
        let pool = self.pools.entry(claim.pool).or_default();
        (pool.taken, pool.to_be_freed) = (pool.taken + taken, pool.to_be_freed - freed);
        if taken > Quantity::ZERO {
            pool.last_taker = Some(identity.clone());
        }
    }

    /// What a claim adds to what is already counted.
    fn need(&self, claim: &Claim) -> Quantity {
        let is_counted = claim.supply.counts_held() || (self.has_foreseen && !claim.is_passing);
        if is_counted { claim.amount - claim.held } else { claim.amount }
    }
}

impl World {
    /// Adds the findings for what does not fit even without other objects. The claims stay, for a ledger.
    pub(crate) fn assess_alone(&self, outcome: &mut Outcome) {
        if !outcome.claims.is_empty() {
            let (claims, is_denied) = (std::mem::take(&mut outcome.claims), !outcome.causes.is_empty());
            Ledger::new(self).assess(&claims, outcome);
            // A write that is refused anyway takes nothing and gives nothing back.
            outcome.claims = if is_denied { Vec::new() } else { claims };
        }
    }
}

fn freed(claim: &Claim) -> Quantity {
    (claim.held - claim.amount).max(Quantity::ZERO)
}

fn shortfall(claim: &Claim, need: Quantity, left: Quantity, pool: &Pool) -> String {
    let (name, left) = (&claim.pool, left.max(Quantity::ZERO));
    match (&claim.supply, &pool.last_taker) {
        (Supply::Free | Supply::Taken(_), Some(taker)) => format!("asks for {name}, which {taker} has"),
        (Supply::Taken(holder), None) => format!("asks for {name}, which {holder} has"),
        _ if need <= Quantity::ZERO => format!("holds {} of {name}, which is overdrawn", claim.amount),
        (_, Some(taker)) => format!("needs {need} of {name}, which has {left} left after {taker}"),
        (_, None) => format!("needs {need} of {name}, which has {left} left"),
    }
}
