//! The counts of a run, and whether it fails.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use kratchet_core::{Releases, Verdict};
use kratchet_engine::NotRun;

use super::{Check, Entry, Judged, Operation};
use crate::bundle::{BundleId, Ruling};
use crate::counted;
use crate::input::{Omission, Role};

/// With several releases an object counts under its worst verdict.
pub struct Summary {
    releases: Releases,
    counts: Counts,
    not_run: NotRun,
    /// The bundles of which it is not known what they send.
    unjudged_bundles: BTreeSet<BundleId>,
}

#[derive(Default)]
struct Counts {
    allowed: usize,
    denied: usize,
    unknown: usize,
    /// Denied or unknown, but only for what the baseline accepts.
    accepted: usize,
    accepted_findings: usize,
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
    left_out: usize,
    unsent: usize,
    unaffected: usize,
    /// Of the unknown ones.
    tolerated: usize,
    deletions: usize,
    /// Bundles and deletions, which are no objects of the input.
    other_failures: usize,
    rulings: usize,
    other_documents: usize,
}

impl Summary {
    pub(super) fn new(check: &Check<'_>) -> Self {
        let count = |omission| check.skipped.iter().filter(|it| it.omission == omission).count();
        let (excluded, left_out) = (count(Omission::Excluded), count(Omission::LeftOut));
        let counts = Counts { excluded, left_out, rulings: check.old_failures.len(), ..Counts::default() };
        Self {
            releases: check.releases(),
            unjudged_bundles: check.old_failures.iter().cloned().collect(),
            counts,
            not_run: check.worlds.not_run(),
        }
    }

    pub(super) fn add(&mut self, entry: &Entry<'_>) {
        if let Entry::Judged(judged) = entry {
            self.counts.accepted_findings += judged.accepted.iter().map(|it| it.findings.len()).max().unwrap_or(0);
        }
        match entry {
            Entry::Judged(judged) if judged.operation == Operation::None => self.counts.unsent += 1,
            Entry::Judged(judged) if matches!(judged.operation, Operation::Delete | Operation::Render) => {
                self.add_other(judged)
            }
            Entry::Judged(judged) => {
                let is_unbuilt = matches!(judged.source.role, Role::Unbuilt(_));
                self.unjudged_bundles.extend(is_unbuilt.then(|| judged.source.bundle.id.clone()));
                self.counts.add(judged);
            }
            Entry::Skipped(skipped) if skipped.omission == Omission::SkippedKind => self.counts.skipped_by_kind += 1,
            Entry::Skipped(_) => self.counts.other_documents += 1,
        }
    }

    fn add_other(&mut self, judged: &Judged<'_>) {
        let has = |verdict| judged.outcomes.iter().any(|outcome| outcome.verdict() == verdict);
        let is_deletion = judged.operation == Operation::Delete;
        *if is_deletion { &mut self.counts.deletions } else { &mut self.counts.rulings } += 1;
        self.counts.other_failures +=
            usize::from(has(Verdict::Denied) || (has(Verdict::Unknown) && !judged.is_tolerated));
        self.unjudged_bundles.extend((!is_deletion && !judged.is_allowed()).then(|| judged.source.bundle.id.clone()));
    }

    pub(super) fn add_unaffected(&mut self) {
        self.counts.unaffected += 1;
    }

    /// It fails nothing, and is still named if it was not judged.
    pub(super) fn add_unaffected_bundle(&mut self, ruling: &Ruling) {
        self.counts.rulings += 1;
        self.unjudged_bundles.extend(ruling.obstacle().map(|_| ruling.source.bundle.id.clone()));
    }

    /// Whether there was anything to check at all.
    pub fn has_found_any(&self) -> bool {
        self.objects() + self.counts.unaffected + self.counts.deletions + self.counts.rulings > 0
    }

    fn objects(&self) -> usize {
        self.counts.allowed + self.counts.denied + self.counts.unknown + self.counts.accepted
    }

    pub fn fails(&self) -> bool {
        let Counts { denied, stalled, other_failures, unknown, tolerated, .. } = self.counts;
        denied + stalled + other_failures > 0 || unknown > tolerated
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

    /// A line for each, under a heading. Namesakes in several clusters share one.
    fn list_bundles(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut counts = BTreeMap::<_, usize>::new();
        self.unjudged_bundles.iter().for_each(|id| *counts.entry(id.to_string()).or_default() += 1);
        if !counts.is_empty() {
            writeln!(formatter, "Not judged or refused:")?;
        }
        counts.iter().try_for_each(|(name, count)| match count {
            1 => writeln!(formatter, "  {}", name.escape_debug()),
            _ => writeln!(formatter, "  {} ({count} times)", name.escape_debug()),
        })
    }

    /// What was not judged, as a list in words.
    pub fn left_out(&self) -> String {
        let parts = [
            (self.counts.skipped_by_kind, "object", " by kind"),
            (self.counts.excluded, "excluded path", ""),
            (self.counts.left_out, "file", " that Flux or Argo CD leaves out"),
            (self.counts.unaffected, "object", " that the change does not affect"),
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
            (false, false) if judged.is_allowed() => &mut self.allowed,
            (false, false) => &mut self.accepted,
        } += 1;
        self.stalled += usize::from(!has(Verdict::Denied) && judged.outcomes.iter().any(|it| !it.stalls.is_empty()));
        self.tolerated += usize::from(judged.is_tolerated && has(Verdict::Unknown) && !has(Verdict::Denied));
        self.updates += usize::from(judged.operation == Operation::Update);
        self.schema_only += usize::from(judged.is_schema_only);
        self.with_warnings += usize::from(judged.outcomes.iter().any(|outcome| !outcome.warnings.is_empty()));
        self.with_forgiven += usize::from(judged.outcomes.iter().any(|outcome| !outcome.forgiven.is_empty()));
    }
}

/// The counts are its last line.
impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { allowed, denied, unknown, updates, with_warnings, with_forgiven, ignored_findings, .. } =
            self.counts;
        self.list_bundles(formatter)?;
        write!(formatter, "{}", counted(self.objects(), "object"))?;
        if updates > 0 {
            write!(formatter, " ({})", counted(updates, "update"))?;
        }
        write!(formatter, " on Kubernetes {}: {allowed} allowed, {denied} denied", self.releases)?;
        let (stalled, not_run) = (self.counts.stalled, self.not_run());
        let accepted_findings = self.counts.accepted_findings;
        let let_pass = match self.counts.tolerated {
            0 => String::new(),
            all if all == unknown => " and let pass".into(),
            some => format!(" ({some} let pass)"),
        };
        let bundles = self.unjudged_bundles.len();
        let extras = [
            (unknown, format!(", {unknown} unknown{}", let_pass)),
            (self.counts.accepted, format!(", {} in the baseline", self.counts.accepted)),
            (stalled, format!("; {stalled} would stall")),
            (self.counts.deletions, format!("; {} removed", self.counts.deletions)),
            (self.counts.schema_only, format!("; {} by schema only", self.counts.schema_only)),
            (with_warnings, format!("; {with_warnings} with warnings")),
            (with_forgiven, format!("; {with_forgiven} with forgiven faults")),
            (ignored_findings, format!("; ignored {}", counted(ignored_findings, "finding"))),
            (accepted_findings, format!("; accepted {}", counted(accepted_findings, "finding"))),
            (self.left_out().len(), format!("; skipped {}", self.left_out())),
            (not_run.len(), format!("; did not run {not_run}")),
            (bundles, format!("; {} not judged or refused", counted(bundles, "bundle"))),
        ];
        extras.iter().filter(|(count, _)| *count > 0).try_for_each(|(_, text)| formatter.write_str(text))
    }
}
