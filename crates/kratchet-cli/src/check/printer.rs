//! Prints judged objects in input order, and keeps the counts.

use std::io;

use anyhow::{Context, bail};
use indexmap::IndexMap;
use indexmap::map::Entry as Slot;
use kratchet_core::{Finding, Reason, Release};
use kratchet_engine::{Identity, World};
use kratchet_syntax::Path;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::diagnostics::{DENIED, FORGIVEN, NOTE, UNKNOWN, WARNING};
use super::jsonl;
use super::judge::Entry;
use super::judged::Judged;
use super::summary::{Counts, Summary};
use crate::Status;
use crate::input::Role;
use crate::packs::Hints;
use crate::render::Unit;
use crate::report::{Diagnostic, Format, Report};
use crate::schemas::SCHEMA_ONLY;

kratchet_core::rules! {
    /// Two inputs are the same object in a cluster, so the later one overwrites the earlier.
    SAME_IDENTITY = "same-identity".warning();
}

/// Overlays and releases of a chart are meant for different clusters, so an identity may repeat among them.
#[derive(PartialEq, Eq, Hash)]
enum Scope<'a> {
    Files,
    Overlay(&'a str),
    Chart(usize, Option<Release>),
}

pub struct Printer<'a> {
    report: Report,
    format: Format,
    summary: Summary,
    /// The file and line at which each object first stood. Unlike a hash map, this has no large empty slots.
    first_seen: IndexMap<(Identity, Scope<'a>), (&'a str, usize), FxBuildHasher>,
    /// What could not be judged is told once for each reason, such as a kind without its CRD.
    told_doubts: FxHashSet<String>,
    pack_hints: Hints,
}

impl<'a> Printer<'a> {
    pub fn new(format: Format, worlds: &[World], ignores_unknown: bool, excluded: usize) -> Self {
        let releases = worlds.iter().map(|world| world.cluster.release).collect();
        Self {
            report: Report::new(format),
            format,
            summary: Summary { releases, ignores_unknown, excluded, counts: Counts::default() },
            first_seen: IndexMap::default(),
            told_doubts: FxHashSet::default(),
            pack_hints: Hints::new(worlds.first().map(World::packs).unwrap_or_default()),
        }
    }

    pub fn make_room(&mut self, objects: usize) {
        self.first_seen.reserve_exact(objects);
    }

    pub fn print(&mut self, batch: Vec<Vec<Entry<'a>>>) -> anyhow::Result<()> {
        let printed = batch.into_iter().flatten().try_for_each(|entry| self.print_entry(entry));
        printed.and_then(|()| self.report.flush()).context("cannot write the report")
    }

    fn print_entry(&mut self, mut entry: Entry<'a>) -> io::Result<()> {
        if let Entry::Judged(judged) = &mut entry {
            self.warn_of_twin(judged);
            self.pack_hints.meet(&judged.identity);
        }
        self.summary.counts.add(&entry);
        let Entry::Judged(judged) = entry else { return Ok(()) };
        if self.format == Format::Jsonl {
            let mut outcomes = judged.releases.iter().zip(&judged.outcomes);
            return outcomes.try_for_each(|(release, it)| jsonl::write(&mut self.report, &judged, release, it));
        }
        let diagnostics = self.diagnostics(&judged);
        self.report.subject(&judged.source.name, &judged, &diagnostics)
    }

    fn warn_of_twin(&mut self, judged: &mut Judged<'a>) {
        let scope = match &judged.source.role {
            _ if judged.identity.name.is_empty() => return,
            Role::Unbuilt(_) => return,
            Role::Named | Role::Found => Scope::Files,
            Role::Rendered(rendering) => match rendering.unit {
                Unit::Overlay => Scope::Overlay(&judged.source.name),
                Unit::Chart(number) => Scope::Chart(number, judged.releases.iter().next()),
            },
        };
        match self.first_seen.entry((judged.identity.clone(), scope)) {
            Slot::Vacant(slot) => drop(slot.insert((&judged.source.name, judged.line()))),
            Slot::Occupied(slot) => {
                let message = format!("is the same object as the one at {}:{}", slot.get().0, slot.get().1);
                let warning =
                    Finding::new(&SAME_IDENTITY, Reason::Duplicate, Path::default(), judged.position, message);
                judged.outcomes.iter_mut().for_each(|outcome| outcome.warnings.push(warning.clone()));
            }
        }
    }

    fn diagnostics(&mut self, judged: &Judged<'a>) -> Vec<Diagnostic<'a>> {
        let names_releases = self.summary.releases.iter().count() > 1;
        let mut doubts = UNKNOWN.merged(judged);
        // A test report has a result for each object, so there every one of them has to fail.
        let mut is_news =
            |doubt: &Finding| self.format == Format::Junit || self.told_doubts.insert(doubt.message.clone());
        doubts.retain(|(doubt, _)| !self.summary.ignores_unknown && is_news(doubt));
        let [denials, warnings, forgiven] = [DENIED, WARNING, FORGIVEN].map(|it| (it.merged(judged), it));
        let mut diagnostics = Vec::new();
        for (findings, category) in [denials, (doubts, UNKNOWN), warnings, forgiven] {
            diagnostics.extend(
                findings
                    .into_iter()
                    .map(|(finding, on)| category.diagnostic(judged, finding, names_releases.then_some(on))),
            );
        }
        // These formats list only findings, so without a note they would not tell of the weaker check.
        if judged.is_schema_only && matches!(self.format, Format::Sarif | Format::Github) {
            let message = format!("every {} of {} is checked without a CRD", judged.identity.kind, judged.api_version);
            let note = Finding::new(&SCHEMA_ONLY, Reason::NotFound, Path::default(), judged.position, &message);
            diagnostics.extend(self.told_doubts.insert(message).then(|| NOTE.diagnostic(judged, &note, None)));
        }
        diagnostics
    }

    /// `errors` are about input that could not be read.
    pub fn finish(self, errors: &[anyhow::Error]) -> anyhow::Result<Status> {
        let counts = &self.summary.counts;
        match (counts.objects(), errors, self.summary.left_out()) {
            (0, [], left_out) if left_out.is_empty() => bail!("found no object to check"),
            (0, [], left_out) => bail!("found no object to check; skipped {left_out}"),
            (0, _, _) if self.format == Format::Human => return Ok(Status::Trouble),
            _ => self.report.finish(&self.summary, errors).context("cannot write the report")?,
        }
        let has_findings = counts.denied > 0 || (counts.unknown > 0 && !self.summary.ignores_unknown);
        Ok(Status::of(has_findings, errors))
    }
}
