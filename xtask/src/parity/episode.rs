//! A run of cases that start from one object, so that storing it pays.

use anyhow::Result;
use fastrand::Rng;
use kratchet_core::Verdict;
use serde_json::Value as Json;

use super::answer::Answer;
use super::edit::edited;
use super::mutate::{Aim, Mutator};
use super::stored::{Origin, Stored};
use super::subject::{Subject, TAG};
use super::tally::Tally;
use super::trial::{Case, Sides, Write};
use super::vocabulary::{Faults, Vocabulary};

/// The cases of an episode with a built-in kind.
const LENGTH: usize = 20;

pub struct Episode<'a> {
    pub sides: &'a Sides<'a>,
    pub vocabulary: &'a Vocabulary,
    pub writes: &'a [Write],
    pub rng: Rng,
    pub tally: &'a mut Tally,
}

impl Episode<'_> {
    pub fn built_in(&mut self, example: &Subject) -> Result<()> {
        let mut subject = Subject { object: retagged(&example.object), ..example.clone() };
        let variations = if subject.may_be_stored_edited() { self.rng.usize(..5) } else { 0 };
        for _ in 0..variations {
            self.vary(&mut subject)?;
        }
        let updates = if subject.is_transient() { 0 } else { LENGTH * 3 / 5 };
        self.creates(&subject, LENGTH - updates - variations)?;
        let origin = match self.rng.u8(..18) {
            0..3 => Origin::Applied,
            3..6 => Origin::Manifest,
            6 if subject.may_be_stored_edited() => Origin::Deleted,
            _ => Origin::Created,
        };
        self.updates(&subject, origin, updates)
    }

    /// Takes over harmless edits if the server accepts them, so that old objects differ from the examples.
    fn vary(&mut self, subject: &mut Subject) -> Result<()> {
        let aim = if subject.has_status(self.sides.release()) && self.rng.u8(..4) == 0 {
            Aim::Status
        } else {
            Aim::SameObject
        };
        let mut mutator = Mutator { vocabulary: self.vocabulary, rng: &mut self.rng, faults: Faults::Never };
        let edits = mutator.edits(subject.guide(self.sides.release()), &subject.object, aim);
        let case = Case { subject: subject.clone(), origin: None, write: Write::Create, edits };
        if self.case(&case, None)?.is_some_and(|answer| answer.verdict == Verdict::Allowed) {
            subject.object = edited(&subject.object, &case.edits);
        }
        Ok(())
    }

    pub fn creates(&mut self, subject: &Subject, count: usize) -> Result<()> {
        let mut writes = vec![Write::Create; 7];
        writes.extend((!subject.is_transient()).then_some(Write::Apply));
        self.cases(subject, None, &writes, count)
    }

    pub fn updates(&mut self, subject: &Subject, origin: Origin, count: usize) -> Result<()> {
        let mut writes = match origin {
            Origin::Applied | Origin::Manifest => vec![Write::Apply],
            Origin::Looser(_) => vec![Write::Update, Write::Update, Write::Update, Write::Replace, Write::Apply],
            _ => vec![Write::Update, Write::Update, Write::Replace],
        };
        if subject.has_status(self.sides.release()) && writes.len() > 1 {
            writes.extend([Write::Status; 2]);
        }
        if count == 0 || !writes.iter().any(|write| self.wants(*write)) {
            return Ok(());
        }
        let Some(mut stored) = Stored::new(self.sides, subject, origin)? else {
            self.tally.set_apart("an old object that the server would not store");
            return Ok(());
        };
        self.cases(subject, Some(&mut stored), &writes, count)
    }

    fn wants(&self, write: Write) -> bool {
        self.writes.is_empty() || self.writes.contains(&write)
    }

    fn cases(
        &mut self,
        subject: &Subject,
        mut stored: Option<&mut Stored<'_>>,
        writes: &[Write],
        count: usize,
    ) -> Result<()> {
        let writes: Vec<Write> = writes.iter().copied().filter(|write| self.wants(*write)).collect();
        for _ in 0..count {
            let Some(&write) = self.rng.choice(&writes) else { break };
            let aim = match write {
                Write::Status => Aim::Status,
                _ if stored.is_some() => Aim::SameObject,
                _ => Aim::NewObject,
            };
            // Each case has its own generator, so that what the server allocated for one does not shift the next.
            let mut mutator =
                Mutator { vocabulary: self.vocabulary, rng: &mut self.rng.fork(), faults: Faults::OneIn(2) };
            let edits = mutator.edits(subject.guide(self.sides.release()), write.base(subject, stored.as_deref()), aim);
            let case = Case { subject: subject.clone(), origin: stored.as_ref().map(|it| it.origin), write, edits };
            self.case(&case, stored.as_deref_mut())?;
        }
        Ok(())
    }

    /// Runs and counts a case, and gives the server's answer unless the case is set apart.
    pub fn case(&mut self, case: &Case, stored: Option<&mut Stored<'_>>) -> Result<Option<Answer>> {
        let trial = self.sides.run(case, stored)?;
        let answer = trial.as_ref().ok().map(|trial| trial.server.clone());
        if self.wants(case.write) {
            self.tally.record(case, trial);
        }
        Ok(answer)
    }
}

/// The tag does not follow the seed, so that runs with one seed can share a server.
pub fn retagged(object: &Json) -> Json {
    let tag = format!("{:x}", fastrand::u16(0xa000..));
    serde_json::from_str(&object.to_string().replace(TAG, &tag)).unwrap_or_default()
}
