//! The counts of an audit.

use std::collections::BTreeMap;
use std::fmt;

use crate::trial::{Operation, Operations};
use kratchet_core::Releases;
use kratchet_workspace::counted;
use rustc_hash::FxHashSet;

use super::accepted::Acceptor;
use super::examine::Examined;
use super::{Entry, Gate, Problem};

pub struct Summary {
    pub releases: Releases,
    pub objects: usize,
    pub copies: usize,
    pub skipped: usize,
    pub unreadable: usize,
    pub has_failed: bool,
    /// What is to be told of the baseline.
    pub notes: Vec<String>,
    /// Causes, not objects.
    accepted: usize,
    gate: Gate,
    trapped: usize,
    patched: usize,
    unknown: usize,
    refused: BTreeMap<Operation, usize>,
}

impl Summary {
    pub(super) fn new(releases: Releases, gate: Gate, unreadable: usize) -> Self {
        let ([objects, copies, skipped, trapped, patched, unknown], refused) = ([0; 6], BTreeMap::new());
        Self {
            releases,
            objects,
            copies,
            skipped,
            unreadable,
            has_failed: false,
            notes: Vec::new(),
            accepted: 0,
            gate,
            trapped,
            patched,
            unknown,
            refused,
        }
    }

    /// Returns what is to be reported. `seen` has the fingerprints so far.
    pub(super) fn count(
        &mut self,
        mut examined: Examined,
        seen: &mut FxHashSet<u64>,
        acceptor: Option<&mut Acceptor<'_>>,
    ) -> Option<Entry> {
        let is_new = matches!(&examined, Examined::Object { fingerprint, .. } if seen.insert(*fingerprint));
        self.accepted += acceptor.filter(|_| is_new).map_or(0, |acceptor| acceptor.sift(&mut examined));
        match examined {
            Examined::Object { .. } if !is_new => self.copies += 1,
            Examined::Skipped => self.skipped += 1,
            Examined::Object { file, identity, problems, .. } => {
                self.add(&problems);
                return Some(Entry::Object { file, identity, problems });
            }
            Examined::Unreadable(error) => {
                self.unreadable += 1;
                return Some(Entry::Unreadable(error));
            }
        }
        None
    }

    fn add(&mut self, problems: &[Problem]) {
        let diagnoses = || problems.iter().map(|problem| &problem.diagnosis);
        let blocked = diagnoses().fold(Operations::default(), |all, it| all.or(it.blocked));
        self.has_failed |= diagnoses().flat_map(|it| &it.causes).any(|cause| self.gate.fails(cause));
        self.objects += 1;
        self.trapped += usize::from(!blocked.is_empty());
        self.patched += usize::from(diagnoses().any(|it| it.patch.is_some()));
        self.unknown += usize::from(blocked.is_empty() && !problems.is_empty());
        blocked.iter().for_each(|operation| *self.refused.entry(operation).or_default() += 1);
    }

    /// Each operation that is refused for some object, the worst first, with the number of those objects.
    pub fn refused(&self) -> impl Iterator<Item = (Operation, usize)> {
        self.refused.iter().rev().map(|(operation, count)| (*operation, *count))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{} on Kubernetes {}: {} trapped",
            counted(self.objects, "object"),
            self.releases,
            self.trapped
        )?;
        if self.trapped > 0 {
            write!(formatter, " ({} with a patch)", self.patched)?;
        }
        let others = [
            (self.unknown, "unknown"),
            (self.skipped, "skipped"),
            (self.copies, "repeated"),
            (self.unreadable, "unreadable"),
        ];
        others
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, word)| write!(formatter, ", {count} {word}"))?;
        if self.accepted > 0 {
            write!(formatter, "; accepted {}", counted(self.accepted, "finding"))?;
        }
        Ok(())
    }
}
