//! Mends a whole tree in memory: checks it, tries the mends together, and goes on until none is left that holds.

use std::collections::btree_map::Entry as Slot;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kratchet_core::{Fix, Verdict};
use kratchet_engine::Identity;
use kratchet_syntax::edit;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sift::{Refuted, sift};
use super::{FileEdits, Mend, fixable};
use crate::bundle::BundleId;
use crate::check::{Entry, Judged, Operation, Options, Summary};
use crate::outside::Editable;
use crate::{Notices, Workspace};

/// A round mends at most the 1,000 findings that an object may have.
const MOST_ROUNDS: usize = 100;
/// In one round. Each is a whole check.
const MOST_TRIALS: usize = 100;

/// What mending a tree came to. Nothing has been written.
pub struct Mended {
    pub drafts: Vec<Draft>,
    /// Why a fix that holds for its own object was left out.
    pub refusals: Vec<String>,
    pub before: Summary,
}

/// The new text of a file.
#[derive(Clone)]
pub struct Draft {
    pub name: String,
    pub before: String,
    pub after: String,
    /// How many keys and values were mended.
    pub count: usize,
}

/// By resolved path.
type Drafts = BTreeMap<PathBuf, Draft>;

/// An object and the name of its source.
type Subject = (String, Identity);

/// A field of an object of one bundle.
type Place = (Subject, BundleId, kratchet_syntax::Path);

/// What one check found.
#[derive(Default)]
struct Survey {
    mends: Vec<(Place, Mend)>,
    /// What the findings of built objects propose. Where their faults were written is a guess until they are gone.
    fixes: FxHashMap<Place, Fix>,
    fails: FxHashMap<Subject, bool>,
    failed_bundles: Vec<Subject>,
    errors: usize,
}

struct Rounds<'a> {
    workspace: &'a Workspace<'a>,
    tree: &'a dyn Editable,
    options: &'a Options<'a>,
    drafts: Drafts,
    survey: Survey,
    /// Those of the last round.
    refusals: BTreeSet<String>,
}

impl Workspace<'_> {
    /// `tree` is this workspace's own. `notices` gets those of a check of the files as they are.
    pub fn mend(&self, tree: &dyn Editable, options: &Options<'_>, notices: &mut Notices) -> anyhow::Result<Mended> {
        let (survey, before) = Survey::of(self, options, notices)?;
        let (drafts, refusals) = Default::default();
        let mut rounds = Rounds { workspace: self, tree, options, drafts, survey, refusals };
        for _ in 0..MOST_ROUNDS {
            let Some(next) = rounds.next() else { break };
            (rounds.drafts, rounds.survey) = next;
        }
        Ok(Mended { drafts: rounds.drafts.into_values().collect(), refusals: Vec::from_iter(rounds.refusals), before })
    }
}

impl Rounds<'_> {
    /// `None` if nothing more can be mended.
    fn next(&mut self) -> Option<(Drafts, Survey)> {
        let mut refusals = BTreeSet::new();
        let mut is_replaceable = |FileEdits { file, .. }: &FileEdits| {
            let checked = self.tree.check_replaceable(Path::new(&file.name));
            checked.map_err(|why| refusals.insert(format!("{} is not mended, since {why}", file.name))).is_ok()
        };
        let mends = &self.survey.mends;
        let proposals: Vec<_> =
            (0..mends.len()).filter(|it| mends[*it].1.changes.iter().all(&mut is_replaceable)).collect();

        let mut next = None;
        let kept = sift(proposals.clone(), MOST_TRIALS, |tried| self.trial(tried).map(|state| next = Some(state)));
        let dropped = proposals.iter().filter(|_| kept.is_empty()).flat_map(|it| mends[*it].1.changes.first());
        refusals.extend(dropped.filter_map(|FileEdits { file, edits }| {
            let why = "the fault would stay, or something that passes now would fail";
            Some(format!("{}:{} is not mended, since {why}", file.name, edits.first()?.start.0))
        }));
        self.refusals = refusals;
        next
    }

    fn trial(&self, tried: &[usize]) -> Result<(Drafts, Survey), Refuted> {
        let drafts = self.drafts_with(tried).ok_or_else(Refuted::default)?;
        let texts = drafts.iter().map(|(path, draft)| (path.clone(), draft.after.clone()));
        let tree = self.tree.with_drafts(texts.collect());
        let surveyed = Survey::of(&self.workspace.on(&*tree), self.options, &mut Notices::default());
        let (survey, _) = surveyed.map_err(|_| Refuted::default())?;

        let stays = |number: &usize| {
            let (place, mend) = &self.survey.mends[*number];
            survey.fixes.get(place) == Some(&mend.fix)
        };
        let refuted: Refuted = tried.iter().copied().filter(stays).collect();
        if refuted.is_empty() && !survey.is_worse_than(&self.survey) { Ok((drafts, survey)) } else { Err(refuted) }
    }

    /// `None` if edits collide, or are for another text than the file's draft.
    fn drafts_with(&self, tried: &[usize]) -> Option<Drafts> {
        let mut by_file = BTreeMap::<PathBuf, Vec<&FileEdits>>::new();
        for change in tried.iter().flat_map(|number| &self.survey.mends[*number].1.changes) {
            by_file.entry(self.workspace.tree.resolve(Path::new(&change.file.name))).or_default().push(change);
        }
        let mut drafts = self.drafts.clone();
        for (path, changes) in by_file {
            let file = &changes.first()?.file;
            let draft = match drafts.entry(path) {
                Slot::Occupied(draft) => draft.into_mut(),
                Slot::Vacant(slot) => {
                    let (name, text) = (file.name.clone(), &file.text);
                    slot.insert(Draft { name, before: text.clone(), after: text.clone(), count: 0 })
                }
            };
            let mut readings = changes.chunk_by(|left, right| Arc::ptr_eq(&left.file, &right.file));
            readings.all(|same| same[0].file.text == draft.after).then_some(())?;
            draft.after = edit::apply(&draft.after, changes.iter().flat_map(|change| &change.edits))?;
            draft.count += changes.iter().map(|change| &change.edits).collect::<FxHashSet<_>>().len();
        }
        Some(drafts)
    }
}

impl Survey {
    fn of(workspace: &Workspace<'_>, options: &Options<'_>, notices: &mut Notices) -> anyhow::Result<(Self, Summary)> {
        let mut survey = Self::default();
        let summary = workspace.check(options, notices)?.with_mends().run(notices, |batch| {
            for entry in &batch.entries {
                if let Entry::Judged(judged) = entry {
                    survey.add(judged);
                }
            }
            Ok(())
        })?;
        Ok((Self { errors: notices.errors.len(), ..survey }, summary))
    }

    fn add(&mut self, judged: &Judged<'_>) {
        let subject = (judged.source.name.clone(), judged.identity.clone());
        for finding in fixable(&judged.outcomes) {
            let place = (subject.clone(), judged.source.bundle.id.clone(), finding.path.clone());
            self.mends.extend(judged.mend(finding).map(|mend| (place.clone(), mend.clone())));
            let fix = finding.fix.as_deref().filter(|_| judged.source.rendering().is_some());
            self.fixes.extend(fix.map(|fix| (place, fix.clone())));
        }
        let fails = judged.outcomes.iter().any(|outcome| match outcome.verdict() {
            Verdict::Allowed => !outcome.stalls.is_empty(),
            Verdict::Denied => true,
            Verdict::Unknown => !judged.is_tolerated,
        });
        self.failed_bundles.extend((fails && judged.operation == Operation::Render).then(|| subject.clone()));
        *self.fails.entry(subject).or_default() |= fails;
    }

    /// Whether something fails that did not before: an object, or the build of a bundle.
    fn is_worse_than(&self, earlier: &Self) -> bool {
        self.errors > earlier.errors
            || self.fails.iter().any(|(subject, fails)| *fails && earlier.fails.get(subject) == Some(&false))
            || self.failed_bundles.iter().any(|subject| earlier.fails.get(subject) != Some(&true))
    }
}
