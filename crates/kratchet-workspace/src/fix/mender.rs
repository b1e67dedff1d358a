//! Finds the mends for the objects of one piece of input.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use kratchet_core::{Finding, Outcome};
use kratchet_syntax::Value;
use kratchet_syntax::edit::{Edit, Editor};
use rustc_hash::FxHashMap;

use super::origin::{Origin, Written, trace};
use super::proof::Proof;
use super::sift::trials_for;
use super::spelling::{Sheet, Site, objects_of};
use super::step::Step;
use super::{File, FileEdits, Mend, fixable};
use crate::input::Piece;

/// An object of the piece that has a finding with a fix.
pub struct Patient<'a> {
    /// As it was judged.
    pub object: Value,
    pub outcomes: &'a [Outcome],
}

pub struct Mender<'a> {
    pub piece: &'a Piece<'a>,
    pub origin: &'a Origin,
    pub patients: &'a [Patient<'a>],
    /// Judges another object in the place of the patient with this number.
    pub judge: &'a dyn Fn(usize, Value) -> Vec<Outcome>,
}

/// One place in one patient, with the findings there and where it is written.
struct Case<'a> {
    patient: usize,
    step: Step,
    findings: Vec<&'a Finding>,
    /// Each with the number of its document.
    sites: Vec<(usize, Site)>,
}

impl<'a> Mender<'a> {
    /// Those of each patient.
    pub fn mends(&self) -> Vec<Vec<Mend>> {
        let own;
        let documents = match self.origin {
            Origin::Itself(file) => {
                let (bookmark, objects) =
                    (self.piece.document.bookmark(&self.piece.source.text), objects_of(self.piece.document));
                own = [Written { file: file.clone(), bookmark, objects }];
                &own[..]
            }
            Origin::Made(documents) => documents,
        };
        let (mut cases, mut mends) = (self.cases(documents), vec![Vec::new(); self.patients.len()]);
        if cases.is_empty() {
            return mends;
        }
        let editor = Editor::new(self.piece.document);
        // Each proof holds for the cases that it was given, so it is repeated when the other has dropped one.
        loop {
            let by_patient = cases.chunk_by(|left, right| left.patient == right.patient);
            let holds: Vec<bool> = by_patient.flat_map(|cases| self.sound(cases, &editor)).collect();
            cases = cases.into_iter().zip(holds).filter_map(|(case, holds)| holds.then_some(case)).collect();
            let changes = self.spell(&cases, documents, &editor);
            if changes.iter().all(Option::is_some) {
                for (case, changes) in cases.iter().zip(changes.into_iter().flatten()) {
                    mends[case.patient].extend(case.findings.iter().map(|finding| case.mend(finding, &changes)));
                }
                return mends;
            }
            cases = cases.into_iter().zip(changes).filter_map(|(case, changes)| changes.map(|_| case)).collect();
        }
    }

    fn cases(&self, documents: &[Written]) -> Vec<Case<'a>> {
        let own_objects = documents.iter().take(1).flat_map(|document| &document.objects);
        let numbers: FxHashMap<_, _> = own_objects.enumerate().map(|(number, it)| (it.position, number)).collect();
        let mut cases = Vec::new();
        for (patient, Patient { object, outcomes }) in self.patients.iter().enumerate() {
            for (step, findings) in steps_of(object, outcomes) {
                let own_site = |object: &usize| (0, Site { object: *object, step: step.clone() });
                let sites = match self.origin {
                    Origin::Itself(_) => Vec::from_iter(numbers.get(&object.position).map(own_site)),
                    Origin::Made(_) => trace(documents, object, &step),
                };
                cases.extend((!sites.is_empty()).then_some(Case { patient, step, findings, sites }));
            }
        }
        cases
    }

    /// Whether each of these cases of one patient holds.
    fn sound(&self, cases: &[Case<'_>], editor: &Editor<'_>) -> Vec<bool> {
        let mut holds = vec![false; cases.len()];
        let Some(&Case { patient, .. }) = cases.first() else { return holds };
        let proof = Proof {
            object: &self.patients[patient].object,
            steps: &cases.iter().map(|case| case.step.clone()).collect::<Vec<_>>(),
            editor,
            judge: &|object| (self.judge)(patient, object),
            most_trials: trials_for(self.piece.document.text),
        };
        proof.sound().into_iter().for_each(|number| holds[number] = true);
        holds
    }

    /// The edits of each case, if all of its sites have some.
    fn spell(&self, cases: &[Case<'_>], documents: &[Written], editor: &Editor<'_>) -> Vec<Option<Vec<FileEdits>>> {
        let mut by_document = BTreeMap::<usize, (Vec<usize>, Vec<&Site>)>::new();
        for (number, case) in cases.iter().enumerate() {
            for (document, site) in &case.sites {
                let (numbers, sites) = by_document.entry(*document).or_default();
                numbers.push(number);
                sites.push(site);
            }
        }
        let mut changes = vec![Some(Vec::new()); cases.len()];
        for (document, (numbers, sites)) in by_document {
            let Written { file, bookmark, objects } = &documents[document];
            let (document, is_own) = (bookmark.open(&file.text), matches!(self.origin, Origin::Itself(_)));
            let other_editor = (!is_own).then(|| Editor::new(document));
            let editor = other_editor.as_ref().unwrap_or(editor);
            let sheet = Sheet { document, objects, editor, is_cut: is_own && self.piece.is_cut_from_list() };
            for (number, edits) in numbers.into_iter().zip(sheet.spell(&sites)) {
                match (&mut changes[number], edits) {
                    (Some(changes), Some(edits)) => changes.push(in_file(file, document.text, edits)),
                    (changes, _) => *changes = None,
                }
            }
        }
        changes
    }
}

impl Case<'_> {
    fn mend(&self, finding: &Finding, changes: &[FileEdits]) -> Mend {
        let (path, position) = (finding.path.clone(), finding.position);
        Mend { path, position, fix: self.step.fix.clone(), changes: changes.to_vec() }
    }
}

/// Each step once, with its findings. Where two differ and lead to one place, as two misspellings of a key do, it is
/// not known which was meant.
fn steps_of<'f>(object: &Value, outcomes: &'f [Outcome]) -> impl Iterator<Item = (Step, Vec<&'f Finding>)> + use<'f> {
    let mut by_destination = IndexMap::<_, Vec<(Step, &Finding)>>::new();
    for (step, finding) in fixable(outcomes).filter_map(|finding| Some((Step::of(finding, object)?, finding))) {
        by_destination.entry(step.destination()).or_default().push((step, finding));
    }
    by_destination.into_values().filter_map(|proposals| {
        let (steps, findings): (Vec<_>, Vec<_>) = proposals.into_iter().unzip();
        let step = steps.first().filter(|first| steps.iter().all(|step| step == *first))?;
        Some((step.clone(), findings))
    })
}

/// `document` is a slice of the file's text.
fn in_file(file: &Arc<File>, document: &str, mut edits: Vec<Edit>) -> FileEdits {
    let start = document.as_ptr().addr() - file.text.as_ptr().addr();
    edits.iter_mut().for_each(|edit| edit.bytes = start + edit.bytes.start..start + edit.bytes.end);
    FileEdits { file: file.clone(), edits }
}
