//! Judges an object again with its fixes: a fix holds if its fault is gone and no new one has come.
//!
//! A server stops at the first stage that refuses an object, so a fix also brings to light faults that were there all
//! along. Those are not new, unless they stand in what was mended.

use kratchet_core::{Expected, Finding, Outcome, Reason, Run};
use kratchet_syntax::edit::Editor;
use kratchet_syntax::{Path, Position, Segment, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::sift::{Refuted, sift};
use super::step::Step;

/// A fix may need further ones in its place, as `replcas: "3"` does.
const LONGEST_CHAIN: usize = 16;

pub struct Proof<'a> {
    pub object: &'a Value,
    pub steps: &'a [Step],
    pub editor: &'a Editor<'a>,
    /// Gives an outcome for each release.
    pub judge: &'a dyn Fn(Value) -> Vec<Outcome>,
    pub most_trials: usize,
}

/// In the order in which a write meets them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Kind,
    /// Server-side apply looks at types before it looks for unknown fields.
    Types,
    Fields,
    Validation,
    Cel,
    Admission,
    Controller,
}

/// The faults of an object before a fix, on one release.
struct Earlier<'a> {
    places: FxHashSet<(&'a str, &'a Path)>,
    /// What comes after it was not looked at.
    last_stage: Option<Stage>,
    is_cut_short: bool,
}

impl Proof<'_> {
    /// The numbers of the steps that hold. Values are tried first, with the misspelled keys left out, since an unknown field
    /// would hide what a value does.
    pub fn sound(&self) -> Vec<usize> {
        let (renames, values): (Vec<_>, Vec<_>) = (0..self.steps.len()).partition(|it| self.steps[*it].is_rename());
        let changed = |applied: &[usize]| {
            let mut object = self.object.clone();
            let is_applied = FxHashSet::from_iter(applied);
            renames.iter().filter(|it| !is_applied.contains(it)).for_each(|it| _ = self.steps[*it].remove(&mut object));
            applied.iter().for_each(|it| _ = self.steps[*it].apply(&mut object, self.editor));
            object
        };
        let mut kept = Vec::new();
        for proposals in [values, renames.clone()].into_iter().filter(|it| !it.is_empty()) {
            let before = (self.judge)(changed(&kept));
            let earlier: Vec<_> = before.iter().map(Earlier::of).collect();
            let trial = |tried: &[usize]| self.trial(changed(&[&kept, tried].concat()), tried, &earlier);
            let more = sift(proposals, self.most_trials, trial);
            kept.extend(more);
        }
        kept
    }

    /// `object` has the `tried` steps in it.
    fn trial(&self, mut object: Value, tried: &[usize], earlier: &[Earlier<'_>]) -> Result<(), Refuted> {
        let mut owners = FxHashMap::default();
        tried.iter().for_each(|it| claim(self.steps[*it].target(self.object), *it, &mut owners));
        // Only an object that is valid in another version shows that it has the same shape there.
        let new_version = tried.iter().copied().find(|it| is_only(&self.steps[*it].path, "apiVersion"));
        let owner = |stage, finding: &Finding| {
            owners.get(&finding.position).copied().or(new_version.filter(|_| stage < Stage::Admission))
        };

        let mut refuted = Refuted::default();
        for _ in 0..LONGEST_CHAIN {
            let outcomes = (self.judge)(object.clone());
            let warnings = outcomes.iter().flat_map(|it| &it.warnings).filter(|it| it.fix.is_some());
            let all = outcomes.iter().flat_map(faults).chain(warnings.map(|it| (Stage::of(it), it)));
            let own: Vec<_> = all.filter_map(|(stage, finding)| Some((owner(stage, finding)?, finding))).collect();
            if own.is_empty() {
                let is_no_worse = outcomes.iter().zip(earlier).all(|(outcome, earlier)| earlier.explains(outcome));
                return if is_no_worse { Ok(()) } else { Err(Refuted::default()) };
            }
            refuted = own.iter().map(|(owner, _)| *owner).collect();
            let further: Vec<_> = own.iter().filter_map(|(_, finding)| Step::of(finding, &object)).collect();
            if further.iter().filter_map(|step| step.apply(&mut object, self.editor)).count() == 0 {
                break;
            }
        }
        Err(refuted)
    }
}

impl<'a> Earlier<'a> {
    fn of(outcome: &'a Outcome) -> Self {
        Self {
            places: faults(outcome).map(|(_, finding)| (&*finding.rule.id, &finding.path)).collect(),
            last_stage: faults(outcome).map(|(stage, _)| stage).min(),
            is_cut_short: outcome.causes.len() >= Run::MOST_FINDINGS,
        }
    }

    /// Whether each fault of a later outcome was there, or could not be seen.
    fn explains(&self, later: &Outcome) -> bool {
        let was_hidden = |stage| self.is_cut_short || self.last_stage.is_some_and(|last| last < stage);
        faults(later).all(|(stage, it)| was_hidden(stage) || self.places.contains(&(&*it.rule.id, &it.path)))
    }
}

impl Stage {
    fn of(cause: &Finding) -> Self {
        let is_unknown_field = matches!(cause.expected.as_deref(), Some(Expected::KnownField { .. }));
        match () {
            _ if cause.plugin.is_some() => Self::Admission,
            _ if kratchet_crd::rules::OF_CEL.iter().any(|rule| cause.is_of(rule)) => Self::Cel,
            _ if is_only(&cause.path.0, "apiVersion") || is_only(&cause.path.0, "kind") => Self::Kind,
            _ if cause.reason == Reason::TypeInvalid => Self::Types,
            _ if is_unknown_field => Self::Fields,
            _ => Self::Validation,
        }
    }
}

fn faults(outcome: &Outcome) -> impl Iterator<Item = (Stage, &Finding)> {
    let stalls = outcome.stalls.iter().map(|stall| (Stage::Controller, stall));
    outcome.causes.iter().map(|cause| (Stage::of(cause), cause)).chain(stalls)
}

fn is_only(path: &[Segment], name: &str) -> bool {
    matches!(path, [only] if only.name() == Some(name))
}

/// Makes a step answer for what is found in this value.
fn claim(value: &Value, step: usize, owners: &mut FxHashMap<Position, usize>) {
    owners.extend((value.position != Position::NONE).then_some((value.position, step)));
    value.items().iter().chain(value.entries().map(|(_, entry)| entry)).for_each(|child| claim(child, step, owners));
}
