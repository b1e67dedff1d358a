//! The counts of an audit.

use std::collections::BTreeMap;
use std::fmt;

use kratchet_analysis::trial::{Operation, Operations};
use kratchet_core::Releases;

use super::problem::Problem;
use crate::report::counted;

pub struct Summary {
    pub releases: Releases,
    pub objects: usize,
    pub copies: usize,
    pub skipped: usize,
    pub unreadable: usize,
    trapped: usize,
    patched: usize,
    unknown: usize,
    refused: BTreeMap<Operation, usize>,
}

impl Summary {
    pub fn new(releases: Releases, unreadable: usize) -> Self {
        let [objects, copies, skipped, trapped, patched, unknown] = [0; 6];
        Self { releases, objects, copies, skipped, unreadable, trapped, patched, unknown, refused: BTreeMap::new() }
    }

    /// Counts one object.
    pub fn add(&mut self, problems: &[Problem]) {
        let diagnoses = || problems.iter().map(|problem| &problem.diagnosis);
        let blocked = diagnoses().fold(Operations::default(), |all, it| all.or(it.blocked));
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
            .try_for_each(|(count, word)| write!(formatter, ", {count} {word}"))
    }
}
