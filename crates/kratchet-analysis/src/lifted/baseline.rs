//! The findings of `lifted` as entries of a baseline. Their fingerprints are stored, so they never change.

use kratchet_core::Releases;
use kratchet_workspace::baseline::{self, Baseline, Entry, Sighting};
use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::Comparison;
use super::copies::Lifted;
use super::finding::Finding;
use super::{Checked, Job};

/// The fingerprint covers what the reader judged, so a further change of that brings the finding back.
pub fn entry(copy: &Lifted, comparison: &Comparison, finding: Finding) -> Entry {
    let judged = match finding {
        Finding::UpstreamChanged => comparison.current.as_ref().map(|it| &it.tokens),
        Finding::UpstreamRemoved => comparison.pinned.as_ref().map(|it| &it.tokens),
        Finding::UndeclaredChange | Finding::NeedlessChanged => Some(&copy.tokens),
        Finding::SourceNotFound | Finding::StaleLines | Finding::StalePin | Finding::Unpinned => None,
    };
    Entry {
        file: copy.file.relative.clone(),
        name: copy.name.clone(),
        finding: finding.name().to_owned(),
        fingerprint: judged
            .map_or_else(|| baseline::fingerprint([copy.source.as_str()]), |it| baseline::fingerprint(it.texts())),
        ..Entry::default()
    }
}

/// Moves what the baseline accepts from the `findings` of each comparison to its `accepted`.
pub fn sift(baseline: &mut Baseline<'_>, checked: &mut [Checked], job: &Job<'_>) {
    let declared: FxHashSet<_> =
        checked.iter().map(|it| (it.copy.file.relative.clone(), it.copy.name.clone())).collect();
    let has_moved = &mut |baseline: &Baseline<'_>, entry: &Entry| {
        baseline.covers(entry) && !declared.contains(&(entry.file.clone(), entry.name.clone()))
    };
    // Namesakes in one file, such as two `init` functions, have one entry.
    let mut answers = FxHashMap::default();
    for Checked { copy, outcome } in checked {
        let Ok(comparison) = outcome else { continue };
        let is_accepted = |finding: &Finding| {
            let (found, is_wanted) = (entry(copy, comparison, *finding), job.adds(copy, *finding));
            let key = [&found.file, &found.name, &found.finding, &found.fingerprint].map(String::clone);
            let sighting = Sighting { releases: Releases::ALL, is_wanted, has_moved };
            *answers.entry(key).or_insert_with(|| baseline.accept(found, sighting).is_some())
        };
        (comparison.accepted, comparison.findings) = comparison.findings.iter().copied().partition(is_accepted);
    }
}
