//! What can only be told of an object in the order of the input: judging itself is parallel.

use kratchet_core::{Finding, Reason};
use kratchet_engine::World;
use kratchet_syntax::{Path, Text};
use rustc_hash::FxHashSet;

use super::accepted::Acceptor;
use super::claims::Ledgers;
use super::twins::Twins;
use super::{Batch, Check, Entry, Judged, Summary};
use crate::bundle::Ruling;
use crate::change::Deletion;
use crate::input::{Cuts, Source};
use crate::packs::Hints;
use crate::schemas::SCHEMA_ONLY;

kratchet_core::rules! {
    /// Two inputs are the same object in a cluster, so the later one overwrites the earlier.
    SAME_IDENTITY = "same-identity".warning();
}

pub struct Sequence<'a> {
    pub summary: Summary,
    /// The slots with a document that could not be paired.
    pub unread_slots: FxHashSet<u32>,
    pub acceptor: Option<Acceptor<'a>>,
    check: &'a Check<'a>,
    documents: usize,
    ledgers: Ledgers<'a>,
    /// From the first claim on, where there are old objects: a later one may hold what is claimed, or give it back.
    held_back: Vec<Vec<Entry<'a>>>,
    twins: Twins<'a>,
    /// And whether the base had it.
    last_source: Option<(&'a Source, bool)>,
    has_changed_claims: bool,
    schema_only_kinds: FxHashSet<(Text, Text)>,
    pack_hints: Hints<'a>,
}

impl<'a> Sequence<'a> {
    pub fn new(check: &'a Check<'a>, cuts: &'a Cuts<'a>) -> Self {
        let documents = cuts.count();
        Self {
            summary: Summary::new(check),
            unread_slots: FxHashSet::default(),
            acceptor: Acceptor::new(check),
            check,
            last_source: None,
            has_changed_claims: false,
            documents,
            ledgers: Ledgers::new(&check.worlds, cuts),
            held_back: Vec::new(),
            twins: Twins::with_capacity(documents),
            schema_only_kinds: FxHashSet::default(),
            pack_hints: Hints::new(check.worlds.bare.first().map(World::packs).unwrap_or_default()),
        }
    }

    /// `done` documents have been judged with these.
    pub fn follow(&mut self, judged: Vec<Vec<Entry<'a>>>, done: usize) -> Batch<'a> {
        let mut entries = Vec::with_capacity(judged.len());
        judged.into_iter().for_each(|mut of_piece| entries.append(&mut of_piece));
        objects(&mut entries).for_each(|judged| self.warn_of_twin(judged));
        let mut waits = || !self.check.old.is_empty() && objects(&mut entries).any(|judged| judged.has_claims());
        if !self.held_back.is_empty() || waits() {
            objects(&mut entries).for_each(|judged| self.ledgers.foresee(judged));
            self.held_back.push(entries);
            return Batch { entries: Vec::new(), notes: Vec::new(), progress: (done, self.documents) };
        }
        self.settle(entries, done)
    }

    /// What had to wait until all was judged.
    pub fn release(&mut self) -> impl Iterator<Item = Batch<'a>> {
        std::mem::take(&mut self.held_back).into_iter().map(|entries| self.settle(entries, self.documents))
    }

    fn settle(&mut self, mut entries: Vec<Entry<'a>>, done: usize) -> Batch<'a> {
        let mut notes = Vec::new();
        entries.retain_mut(|entry| {
            if let Entry::Judged(judged) = entry {
                if judged.identity.kind.is_empty() || judged.identity.name.is_empty() {
                    self.unread_slots.extend(self.check.old.slot_of(judged.source));
                }
                judged.is_tolerated = self.check.tolerated.covers(&judged.identity.group);
                if !self.enter_and_weigh(judged) {
                    self.summary.add_unaffected();
                    return false;
                }
                self.acceptor.iter_mut().for_each(|acceptor| acceptor.sift(judged));
                self.note_schema_only(judged);
                self.pack_hints.meet(&judged.identity, &mut notes);
            }
            self.summary.add(entry);
            true
        });
        Batch { entries, notes, progress: (done, self.documents) }
    }

    /// What is told of whole bundles, and what the change removes.
    pub fn conclude<'c>(&mut self, rulings: &'c [Ruling], deletions: &'c [Deletion]) -> Batch<'c>
    where
        'a: 'c,
    {
        let (releases, is_tolerated) = (self.check.releases(), self.check.tolerated.is_all());
        let is_news = |ruling: &&Ruling| self.check.reach.as_ref().is_none_or(|reach| !reach.had_ruling(ruling));
        let Check { old, edits, .. } = self.check;
        let judged = |ruling: &'c Ruling| {
            let is_newly_refused =
                !ruling.outcome.causes.is_empty() && !old.gaps.by_bundle.contains_key(&ruling.source.bundle.id);
            Judged {
                is_tolerated,
                edits: edits.as_ref().filter(|_| is_newly_refused),
                ..Judged::of_ruling(ruling, releases)
            }
        };
        let ruled = rulings.iter().filter(is_news).map(judged);
        let deleted = deletions.iter().filter_map(|deletion| Judged::of_deletion(deletion, releases));
        let mut entries: Vec<_> = ruled.chain(deleted).map(Entry::Judged).collect();
        if let Some(acceptor) = &mut self.acceptor {
            objects(&mut entries).for_each(|judged| acceptor.sift(judged));
        }
        entries.iter().for_each(|entry| self.summary.add(entry));
        rulings.iter().filter(|ruling| !is_news(ruling)).for_each(|ruling| self.summary.add_unaffected_bundle(ruling));
        Batch { entries, notes: Vec::new(), progress: (self.documents, self.documents) }
    }

    /// Enters its claims, and tells whether it is to be reported.
    fn enter_and_weigh(&mut self, judged: &mut Judged<'a>) -> bool {
        let refusals = |judged: &Judged<'_>| judged.outcomes.iter().map(|it| it.causes.len() + it.stalls.len()).sum();
        let (before, has_claims): (usize, _) = (refusals(judged), judged.has_claims());
        judged.evidence.iter_mut().for_each(|evidence| evidence.has_claims = has_claims);
        self.ledgers.enter(judged);
        let Some(reach) = &self.check.reach else { return true };
        let same_source = self.last_source.filter(|(source, _)| std::ptr::eq(*source, judged.source));
        let (_, had_source) =
            *self.last_source.insert(same_source.unwrap_or_else(|| (judged.source, reach.had_source(judged.source))));
        let is_changed = !had_source && !judged.is_unchanged;
        self.has_changed_claims |= is_changed && has_claims;
        let is_crowded_out = self.has_changed_claims && refusals(judged) > before;
        let has_findings = refusals(judged) > 0 || judged.outcomes.iter().any(|it| !it.warnings.is_empty());
        let is_sent_otherwise = has_findings && reach.changes_tool_of(&judged.source.bundle);
        is_changed || is_crowded_out || is_sent_otherwise || reach.affects(&judged.identity, &judged.outcomes)
    }

    /// A twin takes the other's place, and so claims nothing beside it.
    fn warn_of_twin(&mut self, judged: &mut Judged<'a>) {
        let source = judged.source;
        if judged.identity.name.is_empty() || !source.role.is_sent() {
            return;
        }
        let stands_apart = !source.bundle.is_folder() || source.bundle.cluster.is_some();
        let scope = judged.releases.iter().next().filter(|_| stands_apart).map(|it| (&source.bundle.id, it));
        let Some((first, line)) = self.twins.earlier(&judged.identity, scope, (source, judged.line())) else { return };
        let message = format!("is the same object as the one at {}:{line}", first.name);
        let warning = Finding::new(&SAME_IDENTITY, Reason::Duplicate, Path::default(), judged.position, message);
        for outcome in &mut judged.outcomes {
            outcome.warnings.push(warning.clone());
            outcome.claims.clear();
        }
    }

    fn note_schema_only(&mut self, judged: &mut Judged<'_>) {
        let (api_version, kind) = (&judged.api_version, &judged.identity.kind);
        if judged.is_schema_only && self.schema_only_kinds.insert((api_version.clone(), kind.clone())) {
            let message = format!("every {kind} of {api_version} is checked without a CRD");
            judged.notes.push(Finding::new(&SCHEMA_ONLY, Reason::NotFound, Path::default(), judged.position, message));
        }
    }
}

fn objects<'e, 'a>(entries: &'e mut [Entry<'a>]) -> impl Iterator<Item = &'e mut Judged<'a>> {
    entries.iter_mut().filter_map(|entry| if let Entry::Judged(judged) = entry { Some(judged) } else { None })
}
