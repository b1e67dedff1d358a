use std::fmt;

use kratchet_core::{Releases, Verdict};

use super::judge::Judged;
use crate::report::counted;

/// The counts of a run. With several releases an object counts under its worst verdict.
pub struct Summary {
    pub releases: Releases,
    pub ignores_unknown: bool,
    pub counts: Counts,
}

#[derive(Default)]
pub struct Counts {
    allowed: usize,
    pub denied: usize,
    pub unknown: usize,
    updates: usize,
    with_warnings: usize,
    with_forgiven: usize,
    pub skipped: usize,
}

impl Counts {
    pub fn add(&mut self, judged: &Judged<'_>) {
        let has = |verdict| judged.outcomes.iter().any(|outcome| outcome.verdict() == verdict);
        *match (has(Verdict::Denied), has(Verdict::Unknown)) {
            (true, _) => &mut self.denied,
            (false, true) => &mut self.unknown,
            (false, false) => &mut self.allowed,
        } += 1;
        self.updates += usize::from(judged.is_update);
        self.with_warnings += usize::from(judged.outcomes.iter().any(|outcome| !outcome.warnings.is_empty()));
        self.with_forgiven += usize::from(judged.outcomes.iter().any(|outcome| !outcome.forgiven.is_empty()));
    }

    pub fn objects(&self) -> usize {
        self.allowed + self.denied + self.unknown
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { allowed, denied, unknown, updates, with_warnings, with_forgiven, skipped } = self.counts;
        write!(formatter, "{}", counted(self.counts.objects(), "object"))?;
        if updates > 0 {
            write!(formatter, " ({})", counted(updates, "update"))?;
        }
        write!(formatter, " on Kubernetes {}: {allowed} allowed, {denied} denied", self.releases)?;
        let extras = [
            (unknown, format!(", {unknown} unknown{}", if self.ignores_unknown { " and let pass" } else { "" })),
            (with_warnings, format!("; {with_warnings} with warnings")),
            (with_forgiven, format!("; {with_forgiven} with forgiven faults")),
            (skipped, format!("; skipped {}", counted(skipped, "other document"))),
        ];
        extras.iter().filter(|(count, _)| *count > 0).try_for_each(|(_, text)| formatter.write_str(text))
    }
}
