//! Gives the findings of a piece their proven edits, by judging its objects again in the same worlds.

use rustc_hash::FxHashMap;

use super::judge::{Circumstances, Judge};
use super::{Check, Entry, Judged};
use crate::fix::{Mender, Origin, Patient, fixable};
use crate::input::Piece;

impl Check<'_> {
    /// Has [`Judged::mend`] answer. Only a document with a fault that has a fix is read and judged again.
    pub fn with_mends(self) -> Self {
        Self { finds_mends: true, ..self }
    }
}

impl<'a> Judge<'a> {
    pub(super) fn add_mends(&self, piece: &Piece<'a>, circumstances: &Circumstances, entries: &mut [Entry<'a>]) {
        let faulty = entries.iter_mut().filter_map(|entry| match entry {
            Entry::Judged(judged) if fixable(&judged.outcomes).next().is_some() => Some(judged),
            _ => None,
        });
        let mut faulty: Vec<_> = faulty.collect();
        if faulty.is_empty() {
            return;
        }
        let (check, source) = (self.check, &**piece.source);
        let origin = source.origin.get_or_init(|| Origin::of(source, check.tree, &check.selection));
        if matches!(origin, Origin::Made(documents) if documents.is_empty()) {
            return;
        }

        let mut objects = FxHashMap::default();
        piece.objects(|object| _ = objects.insert(object.position, object));
        faulty.retain(|judged| objects.contains_key(&judged.position));
        let patients = faulty.iter().filter_map(|judged| {
            Some(Patient { object: objects.get(&judged.position)?.clone(), outcomes: &judged.outcomes })
        });
        let trials = Judge { check, pairing: self.pairing.for_trials() };
        let judge = |number: usize, object| {
            let Judged { document, position, releases, .. } = *faulty[number];
            let unnamed = Judged::unnamed(source, document, position, releases);
            let Entry::Judged(mut judged) = trials.object(unnamed, object, circumstances) else { return Vec::new() };
            judged.outcomes.iter_mut().for_each(|outcome| outcome.set_aside(&circumstances.treatment.ignored_rules));
            judged.outcomes
        };
        let mends = Mender { piece, origin, patients: &patients.collect::<Vec<_>>(), judge: &judge }.mends();
        faulty.into_iter().zip(mends).for_each(|(judged, mends)| judged.mends = mends);
    }
}
