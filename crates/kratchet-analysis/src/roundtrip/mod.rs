//! Finds the values that a CRD admits and a typed Go client does not write back as it read them.

mod bench;
mod client;
mod conditions;
mod fixes;
mod probes;
mod rules;
mod sites;
mod spelling;
#[cfg(test)]
mod tests;

use bench::{Bench, Verdict};
pub use client::{Client, WrittenBack};
pub use fixes::Fix;
use kratchet_core::Finding;
use kratchet_crd::{Definition, Version};
use kratchet_engine::World;
use kratchet_go::types::{Place, Structs, Type};
use kratchet_syntax::{Segment, Value};
use rayon::prelude::*;
use sites::{Role, Site};

/// One version of a CRD, and its Go type.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// It has `definition` installed.
    pub world: &'a World,
    pub definition: &'a Definition,
    pub version: &'a Version,
    pub structs: &'a Structs,
    pub root: &'a Type,
}

/// The worst that was found for one field.
pub struct Loss {
    /// Such as `spec.ports[*].number`.
    pub field: String,
    pub place: Option<Place>,
    pub effect: Effect,
}

pub enum Effect {
    /// The server refuses what the client writes back.
    Deadlock {
        witness: Witness,
        causes: Vec<Finding>,
        fixes: Vec<Fix>,
    },
    Drift(Witness),
    Unchecked {
        why: String,
        is_compared_with_old: bool,
    },
}

pub struct Witness {
    pub stored: Value,
    /// None if the client cannot even read it.
    pub sent: Option<Value>,
    pub is_status_write: bool,
    /// What happens to the field, such as `0 is left out`.
    pub change: String,
}

/// Without `wants_drift`, what the server cannot refuse is not looked into.
pub fn survey(subject: Subject<'_>, wants_drift: bool) -> Vec<Loss> {
    let bench = Bench::new(subject, Client::new(subject.structs));
    let sites = sites::all(subject);
    let effects: Vec<_> = sites.par_iter().map(|site| examine(&bench, site, wants_drift)).collect();
    let mut losses = Vec::new();
    let mut unreached: Option<(&[Segment], bool)> = None;
    for (site, effect) in sites.iter().zip(effects) {
        match effect {
            None => continue,
            Some(Effect::Drift(_)) if !wants_drift => continue,
            // What lies below a field that was not reached says nothing new, unless it is worse.
            Some(Effect::Unchecked { ref why, is_compared_with_old }) if why == UNREACHED => {
                if unreached.is_some_and(|(above, was)| site.path.starts_with(above) && was >= is_compared_with_old) {
                    continue;
                }
                unreached = Some((&site.path, is_compared_with_old));
            }
            Some(_) => {}
        }
        losses.extend(effect.map(|effect| Loss { field: site.name(), place: site.place.cloned(), effect }));
    }
    losses
}

const UNREACHED: &str = "no object was found that the CRD accepts and that has this field";

fn examine(bench: &Bench<'_>, site: &Site<'_>, wants_drift: bool) -> Option<Effect> {
    let unchecked = |why: &str| {
        let is_compared_with_old = rules::compare_with_old(bench.subject.version.schema(), &site.path);
        Effect::Unchecked { why: why.to_owned(), is_compared_with_old }
    };
    if let Role::Unknown(why) = site.role {
        return Some(unchecked(why));
    }
    let mut found = None;
    for probe in probes::changed(site, &bench.client) {
        if !probe.may_be_refused && (!wants_drift || found.is_some()) {
            continue;
        }
        match bench.search(site, &probe) {
            Verdict::Deadlock(witness, causes) => {
                let fixes = fixes::proven(bench, site, &witness.stored);
                return Some(Effect::Deadlock { witness, causes, fixes });
            }
            Verdict::Drift(witness) => found = found.or(Some(Effect::Drift(witness))),
            Verdict::Unclear(why) => found = Some(unchecked(&why)),
            Verdict::NotAdmitted if !bench.reaches(site, &probe) => return Some(unchecked(UNREACHED)),
            Verdict::NotAdmitted | Verdict::Unchanged => {}
        }
    }
    found
}
