//! The counts of a run, and whether it fails.

use std::fmt;

use kratchet_core::{Releases, Verdict};
use kratchet_engine::NotRun;

use super::{Check, Entry, Judged, Operation};
use crate::counted;
use crate::input::Omission;

/// With several releases an object counts under its worst verdict.
pub struct Summary {
    releases: Releases,
    ignores_unknown: bool,
    counts: Counts,
    not_run: NotRun,
}

#[derive(Default)]
struct Counts {
    allowed: usize,
    denied: usize,
    unknown: usize,
    /// Of the allowed ones.
    stalled: usize,
    updates: usize,
    schema_only: usize,
    with_warnings: usize,
    with_forgiven: usize,
    ignored_findings: usize,
    skipped_by_kind: usize,
    /// Files and folders.
    excluded: usize,
    unsent: usize,
    other_documents: usize,
}

impl Summary {
    pub(super) fn new(check: &Check<'_>) -> Self {
        let excluded = check.skipped.iter().filter(|it| it.omission == Omission::Excluded).count();
        let counts = Counts { excluded, ..Counts::default() };
        Self {
            releases: check.releases(),
            ignores_unknown: check.ignores_unknown,
            counts,
            not_run: check.worlds.not_run(),
        }
    }

    pub(super) fn add(&mut self, entry: &Entry<'_>) {
        match entry {
            Entry::Judged(judged) if judged.operation == Operation::None => self.counts.unsent += 1,
            Entry::Judged(judged) => self.counts.add(judged),
            Entry::Skipped(skipped) if skipped.omission == Omission::SkippedKind => self.counts.skipped_by_kind += 1,
            Entry::Skipped(_) => self.counts.other_documents += 1,
        }
    }

    pub fn objects(&self) -> usize {
        self.counts.allowed + self.counts.denied + self.counts.unknown
    }

    pub fn fails(&self) -> bool {
        self.counts.denied + self.counts.stalled > 0 || (self.counts.unknown > 0 && !self.ignores_unknown)
    }

    /// What the cluster would also ask, as a list in words.
    fn not_run(&self) -> String {
        let NotRun { webhooks, kyverno_policies, gatekeeper_constraints, plugins } = &self.not_run;
        let policies = format!(
            "{} Kyverno polic{}",
            kyverno_policies.len(),
            if kyverno_policies.len() == 1 { "y" } else { "ies" }
        );
        let parts = [
            (webhooks, counted(webhooks.len(), "webhook")),
            (kyverno_policies, policies),
            (gatekeeper_constraints, counted(gatekeeper_constraints.len(), "Gatekeeper constraint")),
            (plugins, plugins.join(", ")),
        ];
        parts.into_iter().filter(|(names, _)| !names.is_empty()).map(|(_, text)| text).collect::<Vec<_>>().join(", ")
    }

    /// What was not judged, as a list in words.
    pub fn left_out(&self) -> String {
        let parts = [
            (self.counts.skipped_by_kind, "object", " by kind"),
            (self.counts.excluded, "excluded path", ""),
            (self.counts.unsent, "object", " that nothing sends"),
            (self.counts.other_documents, "other document", ""),
        ];
        let parts = parts.iter().filter(|part| part.0 > 0).map(|(count, noun, rest)| counted(*count, noun) + rest);
        parts.collect::<Vec<_>>().join(", ")
    }
}

impl Counts {
    fn add(&mut self, judged: &Judged<'_>) {
        self.ignored_findings += judged.outcomes.iter().map(|outcome| outcome.ignored.len()).max().unwrap_or(0);
        let has = |verdict| judged.outcomes.iter().any(|outcome| outcome.verdict() == verdict);
        *match (has(Verdict::Denied), has(Verdict::Unknown)) {
            (true, _) => &mut self.denied,
            (false, true) => &mut self.unknown,
            (false, false) => &mut self.allowed,
        } += 1;
        self.stalled += usize::from(!has(Verdict::Denied) && judged.outcomes.iter().any(|it| !it.stalls.is_empty()));
        self.updates += usize::from(judged.operation == Operation::Update);
        self.schema_only += usize::from(judged.is_schema_only);
        self.with_warnings += usize::from(judged.outcomes.iter().any(|outcome| !outcome.warnings.is_empty()));
        self.with_forgiven += usize::from(judged.outcomes.iter().any(|outcome| !outcome.forgiven.is_empty()));
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { allowed, denied, unknown, updates, with_warnings, with_forgiven, ignored_findings, .. } =
            self.counts;
        write!(formatter, "{}", counted(self.objects(), "object"))?;
        if updates > 0 {
            write!(formatter, " ({})", counted(updates, "update"))?;
        }
        write!(formatter, " on Kubernetes {}: {allowed} allowed, {denied} denied", self.releases)?;
        let (stalled, not_run) = (self.counts.stalled, self.not_run());
        let extras = [
            (unknown, format!(", {unknown} unknown{}", if self.ignores_unknown { " and let pass" } else { "" })),
            (stalled, format!("; {stalled} would stall")),
            (self.counts.schema_only, format!("; {} by schema only", self.counts.schema_only)),
            (with_warnings, format!("; {with_warnings} with warnings")),
            (with_forgiven, format!("; {with_forgiven} with forgiven faults")),
            (ignored_findings, format!("; ignored {}", counted(ignored_findings, "finding"))),
            (self.left_out().len(), format!("; skipped {}", self.left_out())),
            (not_run.len(), format!("; did not run {not_run}")),
        ];
        extras.iter().filter(|(count, _)| *count > 0).try_for_each(|(_, text)| formatter.write_str(text))
    }
}
