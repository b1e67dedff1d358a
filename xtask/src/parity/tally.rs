//! Counts agreements, and keeps one case for each fault.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use kratchet_core::Verdict;

use super::answer::Difference;
use super::stored::Origin;
use super::trial::{Case, Trial};

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub cases: usize,
    denials: usize,
    same_verdict: usize,
    false_denials: usize,
    /// Denials for which the server names fields, and those of them with the same causes.
    named: usize,
    same_causes: usize,
    /// Allowed writes whose objects were compared, and those of them with the same object.
    objects: usize,
    same_objects: usize,
}

/// The cases that differ in one way.
pub struct Fault {
    pub cases: usize,
    pub wrong_verdicts: usize,
    pub kinds: BTreeSet<String>,
    pub case: Case,
    pub trial: Trial,
}

#[derive(Default)]
pub struct Tally {
    /// By the way of writing.
    pub suites: BTreeMap<String, Counts>,
    pub apart: BTreeMap<&'static str, usize>,
    pub faults: BTreeMap<Difference, Fault>,
}

impl Tally {
    pub fn total(&self) -> Counts {
        self.suites.values().fold(Counts::default(), |sum, counts| sum.plus(*counts))
    }

    pub fn set_apart(&mut self, why: &'static str) {
        *self.apart.entry(why).or_default() += 1;
    }

    pub fn record(&mut self, case: &Case, trial: Result<Trial, &'static str>) {
        let trial = match trial {
            Ok(trial) => trial,
            Err(why) => return self.set_apart(why),
        };
        let (Trial { server, engine, .. }, difference) = (&trial, trial.differences.first().cloned());
        let counts = Counts::of(server.verdict, engine.verdict);
        let counts = if server.causes.is_empty() { counts } else { counts.with_causes(difference.is_none()) };
        let family = match case.origin {
            Some(Origin::Looser(_)) => "ratchet ",
            _ if case.subject.is_definition() => "crd ",
            _ => "",
        };
        self.count(format!("{family}{:?}", case.write).to_lowercase(), counts);
        if let Some(difference) = difference {
            let kinds = [case.subject.kind().to_owned()].into();
            self.keep(
                difference,
                Fault { cases: 1, wrong_verdicts: 1 - counts.same_verdict, kinds, case: case.clone(), trial },
            );
        }
    }

    pub fn absorb(&mut self, other: Self) {
        other.suites.into_iter().for_each(|(suite, counts)| self.count(suite, counts));
        other.apart.into_iter().for_each(|(why, count)| *self.apart.entry(why).or_default() += count);
        other.faults.into_iter().for_each(|(difference, fault)| self.keep(difference, fault));
    }

    pub fn count(&mut self, suite: String, counts: Counts) {
        let sum = self.suites.entry(suite).or_default();
        *sum = sum.plus(counts);
    }

    fn keep(&mut self, difference: Difference, mut fault: Fault) {
        if let Some(mut other) = self.faults.remove(&difference) {
            // A wrong verdict matters most, and a create shrinks best.
            let rank = |it: &Fault| (it.trial.server.verdict == it.trial.engine.verdict, it.case.origin.is_some());
            if rank(&other) <= rank(&fault) {
                std::mem::swap(&mut fault, &mut other);
            }
            fault.cases += other.cases;
            fault.wrong_verdicts += other.wrong_verdicts;
            fault.kinds.append(&mut other.kinds);
        }
        self.faults.insert(difference, fault);
    }
}

impl Counts {
    /// One case.
    pub fn of(server: Verdict, engine: Verdict) -> Self {
        Self {
            cases: 1,
            denials: (server == Verdict::Denied).into(),
            same_verdict: (server == engine).into(),
            false_denials: (server == Verdict::Allowed && engine == Verdict::Denied).into(),
            ..Self::default()
        }
    }

    pub fn with_causes(self, are_same: bool) -> Self {
        Self { named: 1, same_causes: are_same.into(), ..self }
    }

    pub fn with_object(self, is_same: bool) -> Self {
        Self { objects: 1, same_objects: is_same.into(), ..self }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            cases: self.cases + other.cases,
            denials: self.denials + other.denials,
            same_verdict: self.same_verdict + other.same_verdict,
            false_denials: self.false_denials + other.false_denials,
            named: self.named + other.named,
            same_causes: self.same_causes + other.same_causes,
            objects: self.objects + other.objects,
            same_objects: self.same_objects + other.same_objects,
        }
    }

    pub fn verdicts(self) -> f64 {
        percent(self.same_verdict, self.cases)
    }

    pub fn causes(self) -> f64 {
        percent(self.same_causes, self.named)
    }

    pub fn objects(self) -> f64 {
        percent(self.same_objects, self.objects)
    }
}

pub fn percent(part: usize, whole: usize) -> f64 {
    if whole == 0 { 100.0 } else { 100.0 * part as f64 / whole as f64 }
}

impl fmt::Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (denied, wrong) = (percent(self.denials, self.cases), self.cases - self.same_verdict);
        write!(formatter, "{:6} cases  {denied:3.0}% denied  verdicts {:7.3}%", self.cases, self.verdicts())?;
        write!(formatter, "  causes {:7.3}%", self.causes())?;
        if self.objects > 0 {
            write!(formatter, "  objects {:7.3}%", self.objects())?;
        }
        write!(formatter, "  wrong {wrong}, of them false denials {}", self.false_denials)
    }
}
