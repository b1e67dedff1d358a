//! Judges the objects of one piece of input, on every release.

use kratchet_core::{Finding, Outcome, Reason, Releases, Rule, Run, Secrecy};
use kratchet_engine::{Identity, Request, World};
use kratchet_syntax::read::Dropped;
use kratchet_syntax::{Path, Position, Segment, Value};
use rayon::prelude::*;

use super::accepted::{Evidence, behind_causes};
use super::owners::despite_unsaved_owners;
use super::ties::against_partners;
use super::treatment::Treatment;
use super::{Check, Entry, Judged, Operation, unplaced};
use crate::bundle::Sending;
use crate::change::{field_changes, risk_of_move};
use crate::context::Counted;
use crate::gitops::{Placeholders, stand_in_for_decryption};
use crate::input::{self, Item, Omission, Piece, Role, Skipped};
use crate::pairing::{Pairing, Partners};
use crate::settings::Write;

kratchet_core::rules! {
    /// The document is YAML or JSON that kubectl can read.
    pub(super) SYNTAX = "syntax";
    /// A key is written twice in one mapping; kubectl keeps the last.
    REPEATED_KEY = "repeated-key".warning();
    /// kubectl reads one YAML document up to the next `---` line, and drops what follows that document's end.
    UNREAD = "unread-text".warning();
    /// The files of a kustomization can only be judged through its output.
    pub(super) UNBUILT = "kustomization-not-built";
    /// A manifest beside a kustomization is only sent if a kustomization uses it.
    UNSENT = "file-not-sent".warning();
    /// An object of any kind has its name under `metadata`.
    METADATA = "metadata-misspelled";
}

pub struct Judge<'a> {
    pub check: &'a Check<'a>,
    pub pairing: Pairing<'a>,
}

/// What the objects of one piece share.
pub(super) struct Circumstances {
    pub treatment: Treatment,
    slot: Option<u32>,
}

impl<'a> Judge<'a> {
    /// The entries of each piece. Pieces are judged kind by kind, which keeps the processor's caches warm with its rules.
    pub fn batch(&self, pieces: &[Piece<'a>]) -> Vec<Vec<Entry<'a>>> {
        let mut judged: Vec<_> = pieces.iter().map(|_| Vec::new()).collect();
        let mut work: Vec<_> =
            pieces.iter().zip(&mut judged).map(|(piece, out)| (piece.kind_mark(), piece, out)).collect();
        work.sort_unstable_by_key(|(kind, ..)| *kind);
        // One CRD takes as long as hundreds of other objects, and must not have more queued behind it.
        let in_a_row = if pieces.iter().any(Piece::is_large) { 1 } else { 16 };
        work.into_par_iter().with_max_len(in_a_row).for_each(|(_, piece, out)| *out = self.piece(piece));
        judged
    }

    pub fn piece(&self, piece: &Piece<'a>) -> Vec<Entry<'a>> {
        self.entries_of(piece, self.check.finds_mends)
    }

    pub fn entries_of(&self, piece: &Piece<'a>, finds_mends: bool) -> Vec<Entry<'a>> {
        let (check, source) = (self.check, &**piece.source);
        let circumstances = Circumstances { treatment: check.treatments.of(source), slot: check.old.slot_of(source) };
        let ignored_rules = &circumstances.treatment.ignored_rules;
        let releases = source.rendering().map_or(Releases::ALL, |it| it.releases).and(check.releases());
        let unnamed = |document, position| Judged::unnamed(source, document, position, releases);
        let unreadable = |position, message: &dyn ToString| {
            let judged = unnamed(piece.document, position);
            match &source.role {
                _ if ignored_rules.iter().any(|id| *id == SYNTAX.id) => skipped(&judged, Omission::NoManifest),
                Role::Unsent(why) => unsent(judged, why),
                _ => {
                    Entry::Judged(judged.with(Outcome::denied(about_all(&SYNTAX, Reason::Invalid, position, message))))
                }
            }
        };
        let mut entries = Vec::with_capacity(1);
        piece.read(|item| match item {
            Item::Skipped(omission) => entries.push(skipped(&unnamed(piece.document, Position::NONE), omission)),
            Item::Broken(error) => entries.push(unreadable(error.position, &error)),
            // Helm and kustomize take such a list.
            Item::RefusedList(_) if !matches!(source.role, Role::Named | Role::Found) => {}
            Item::RefusedList(error) => entries.push(unreadable(error.position, &error)),
            Item::Object { document, value, dropped } => {
                let mut entry = self.object(unnamed(document, value.position), value, &circumstances);
                if let Entry::Judged(judged) = &mut entry {
                    // In a stray part of a Secret, what reads as a key may be a piece of a value.
                    let most = if judged.secrecy() == Secrecy::Secret { 0 } else { Run::MOST_FINDINGS };
                    for outcome in &mut judged.outcomes {
                        outcome.warnings.extend(dropped.iter().take(most).map(warn_of));
                        outcome.set_aside(ignored_rules);
                    }
                }
                entries.push(entry);
            }
        });
        if finds_mends {
            self.add_mends(piece, &circumstances, &mut entries);
        }
        entries
    }

    pub(super) fn object(&self, mut judged: Judged<'a>, mut value: Value, circumstances: &Circumstances) -> Entry<'a> {
        self.identify(&mut judged, &mut value);
        if self.check.treatments.skipped_kinds.contains(&judged.api_version, &judged.identity.kind) {
            return skipped(&judged, Omission::SkippedKind);
        }
        let may_be_settings = matches!(judged.source.role, Role::Found | Role::Unsent(_) | Role::Unbuilt(_));
        if may_be_settings && !judged.is_of_known_kind && input::is_settings_of_a_tool(&value) {
            return skipped(&judged, Omission::ToolSettings);
        }
        if let Role::Unsent(why) = &judged.source.role {
            return unsent(judged, why);
        }
        if self.check.baseline.as_ref().is_some_and(|baseline| baseline.cares_for(&judged.identity)) {
            judged.evidence =
                Some(Box::new(Evidence { object: value.clone(), has_claims: false, creates: Vec::new() }));
        }
        if let Some(outcome) = self.obstacle(&judged, &value) {
            // It is still the heir of its old object.
            self.pairing.partners(&judged.identity, judged.source, circumstances.slot);
            return Entry::Judged(judged.with(outcome));
        }
        Entry::Judged(self.write(judged, value, circumstances))
    }

    /// Names the object, and gives it the namespace that kubectl would.
    fn identify(&self, judged: &mut Judged<'_>, value: &mut Value) {
        judged.identity = self.check.worlds.identify(judged.source, value);
        judged.api_version = value.get("apiVersion").str().into();
        judged.is_of_known_kind = self.is_of_known_kind(judged);
        judged.has_namespace = !value.get("metadata").get("namespace").is_empty();
        let namespace = judged.identity.namespace.as_str();
        let lacks_one = |metadata: &&mut Value| {
            let written = metadata.get("namespace");
            metadata.as_map().is_some() && (written.is_null() || written.as_str() == Some(""))
        };
        if !matches!(namespace, "" | "default")
            && let Some(metadata) = value.get_mut("metadata").filter(lacks_one)
        {
            metadata.set("namespace", namespace);
        }
    }

    fn is_of_known_kind(
        &self,
        Judged { api_version, identity: Identity { group, kind, .. }, .. }: &Judged<'_>,
    ) -> bool {
        let is_custom =
            |world: &World| world.definitions.definition(group, kind).is_some() || world.covers(group, kind);
        kratchet_catalog::Resource::find(api_version, kind).is_some() || self.check.worlds.bare.iter().any(is_custom)
    }

    /// The outcome of an object that never reaches a world.
    fn obstacle(&self, judged: &Judged<'_>, value: &Value) -> Option<Outcome> {
        let unbuilt = |position, why: &str| Outcome::unknown(about_all(&UNBUILT, Reason::Internal, position, &why));
        match &judged.source.role {
            Role::Unbuilt(why) => return Some(unbuilt(judged.position, why)),
            Role::Listed(None) => {
                if let Some(position) = input::is_read_otherwise_by_kustomize(value, &judged.document) {
                    let why =
                        "has a value that kustomize reads otherwise than kubectl, and its kustomization was not built";
                    return Some(unbuilt(position, why));
                }
            }
            _ => {}
        }
        // With its CRD the world tells more.
        let key = input::misspelled_metadata(value).filter(|_| !judged.is_of_known_kind)?;
        let (path, message) = (Path(vec![Segment::member("metadata")]), format!("is required; {key:?} is not it"));
        Some(Outcome::denied(Finding::new(&METADATA, Reason::Required, path, value.get(key).position, message)))
    }

    fn compare(&self, judged: &mut Judged<'a>, new: &Value, partners: &Partners<'_>) {
        let Check { reach, edits, keeps_changes, .. } = self.check;
        let is_traced = edits.is_some() && judged.source.rendering().is_some();
        if !(is_traced || *keeps_changes || reach.is_some()) {
            return;
        }
        let mut new = new.clone();
        stand_in_for_decryption(&mut new);
        // As it was written, and so as the old object is kept.
        if !judged.has_namespace {
            new.get_mut("metadata").and_then(|metadata| metadata.remove("namespace"));
        }
        let old = partners.old.first().and_then(|old| old.object());
        judged.is_unchanged = old.as_ref() == Some(&new);
        judged.edits = edits.as_ref().filter(|_| is_traced && !judged.is_unchanged);
        if let Some(old) = old.filter(|_| *keeps_changes) {
            judged.changes = field_changes(&old, &new, judged.secrecy());
        }
    }

    fn write(&self, mut judged: Judged<'a>, mut value: Value, circumstances: &Circumstances) -> Judged<'a> {
        let Check { old, worlds, schemas, treatments, selection, .. } = self.check;
        let (Circumstances { treatment, slot }, expects_variables) = (circumstances, selection.variables.is_some());
        let expects_variables = expects_variables || judged.source.bundle.tool.iter().any(|it| it.has_open_variables());
        let sending = treatment.sending(&value);
        let write = sending.write();
        let mut partners = self.pairing.partners(&judged.identity, judged.source, *slot);
        self.compare(&mut judged, &value, &partners);
        let moved = partners
            .old
            .first()
            .and_then(|old| risk_of_move(&judged.identity, old, &judged.source.bundle, judged.position));
        judged.is_unchanged &= moved.is_none();
        if judged.source.bundle.is_folder() && !treatment.is_chosen && !partners.old.is_empty() {
            partners.guess = partners.guess.or_else(|| judged.source.bundle.guess.clone());
        }
        if write == Write::Create {
            partners = Partners::default();
        }
        if sending == Sending::Never || (sending == Sending::UnlessPresent(write) && !partners.old.is_empty()) {
            return Judged { operation: Operation::None, ..judged }.with(Outcome::default());
        }
        let lacks_old = write != Write::Create && partners.old.is_empty();
        let gap = lacks_old.then(|| old.gaps.around(&judged.identity, judged.source)).flatten();
        if let Some(gap) = gap.filter(|gap| !gap.leaves_a_verdict()) {
            let doubt = gap.finding(judged.position);
            return judged.with(Outcome::unknown(doubt));
        }
        let placeholders = Placeholders::may_be_in(&value, judged.document.text).then(|| Placeholders {
            object: value.clone(),
            is_encrypted: stand_in_for_decryption(&mut value),
            may_have_variables: expects_variables || write == Write::Apply,
            expects_variables,
        });
        let editions = partners.old.chunk_by(|left, right| left.kept.text() == right.kept.text());
        let old_objects: Vec<Value> =
            editions.filter_map(|alike| alike[0].kept.object_beside(&value, judged.source, &judged.document)).collect();
        judged.operation = if partners.old.is_empty() { Operation::Create } else { Operation::Update };
        let may_be_counted =
            partners.old.is_empty() && self.check.counted.may_include(&judged.identity, lacks_old && gap.is_none());
        let (bundle, position) = (&judged.source.bundle, judged.position);
        let worlds = worlds.of(bundle);
        let unplaced = unplaced::refusal(&judged, &value, worlds);
        let may_be_accepted = judged.evidence.is_some();
        let mut judge = |world: &World, new: Value, old| {
            let reviewed = bundle.tool.as_ref().map(|tool| (tool, new.clone()));
            let request = Request { new, old, way: write.into(), subresource: treatments.subresource };
            let mut outcome = despite_unsaved_owners(request, &partners, |request| {
                let (outcome, is_schema_only) = schemas.judge(world, request);
                judged.is_schema_only |= is_schema_only;
                outcome
            });
            outcome.causes.extend(unplaced.clone());
            reviewed.inspect(|(tool, new)| tool.review(new, old, &mut outcome));
            placeholders.iter().for_each(|placeholders| placeholders.excuse(&mut outcome));
            outcome.warnings.extend(gap.map(|gap| gap.finding(position)).into_iter().chain(moved.clone()));
            outcome
        };

        let worlds = worlds.iter().filter(|world| judged.releases.contains(world.cluster.release));
        let copies = std::iter::repeat_n(value, judged.releases.iter().count());
        let mut creates = Vec::new();
        let outcomes = worlds.zip(copies).map(|(world, new)| {
            let lenient = (!treatment.ignored_rules.is_empty()).then(|| world.ignoring(&treatment.ignored_rules));
            let world = lenient.as_ref().unwrap_or(world);
            let narrower = bundle.tool.as_ref().and_then(|tool| tool.world_for(&new, world));
            let world = narrower.as_ref().unwrap_or(world);
            if may_be_accepted && !old_objects.is_empty() {
                creates.push(behind_causes(world, |world| judge(world, new.clone(), None)));
            }
            against_partners(new, &old_objects, &partners, |new, old| {
                let mut ask = |world: &World, new| {
                    if may_be_counted {
                        Counted::spare(world, |it| judge(it, new, old))
                    } else {
                        judge(world, new, old)
                    }
                };
                if may_be_accepted { behind_causes(world, |world| ask(world, new.clone())) } else { ask(world, new) }
            })
        });
        let mut all = Vec::with_capacity(judged.releases.iter().count());
        all.extend(outcomes);
        if let Some(evidence) = &mut judged.evidence {
            evidence.creates = creates;
        }
        Judged { outcomes: all, ..judged }
    }
}

/// A finding about the object as a whole.
fn about_all(rule: &'static Rule, reason: Reason, position: Position, message: &dyn ToString) -> Finding {
    Finding::new(rule, reason, Path::default(), position, message.to_string())
}

fn skipped<'a>(judged: &Judged<'_>, omission: Omission) -> Entry<'a> {
    Entry::Skipped(Skipped { path: judged.source.path().to_owned(), line: Some(judged.line()), omission })
}

fn unsent<'a>(judged: Judged<'a>, why: &str) -> Entry<'a> {
    let warnings = vec![about_all(&UNSENT, Reason::NotFound, judged.position, &why)];
    Entry::Judged(Judged { operation: Operation::None, ..judged }.with(Outcome { warnings, ..Outcome::default() }))
}

fn warn_of((dropped, position): &(Dropped, Position)) -> Finding {
    match dropped {
        Dropped::RepeatedKey(key) => {
            let message = "is written twice in this mapping; only the last one counts";
            Finding::new(&REPEATED_KEY, Reason::Duplicate, Path(vec![Segment::member(key)]), *position, message)
        }
        Dropped::Rest => {
            let message = "ends before this text, which kubectl drops; check the indentation, and that each `---` \
                           stands on a line of its own that ends in LF or CRLF";
            about_all(&UNREAD, Reason::Invalid, *position, &message)
        }
    }
}
