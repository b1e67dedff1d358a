//! A run of cases that start from one object, so that storing it pays.

use anyhow::Result;
use fastrand::Rng;
use kratchet_core::Verdict;
use serde_json::Value as Json;

use super::edit::edited;
use super::mutate::{Aim, Mutator};
use super::stored::{Origin, Stored};
use super::subject::{Subject, TAG};
use super::tally::Tally;
use super::trial::{Case, Sides, Write};
use super::vocabulary::{Faults, Vocabulary};

/// How many cases an episode aims at.
pub const LENGTH: usize = 20;

pub struct Episode<'a> {
    pub sides: &'a Sides<'a>,
    pub vocabulary: &'a Vocabulary,
    pub writes: &'a [Write],
    pub rng: Rng,
    pub tally: Tally,
}

impl Episode<'_> {
    pub fn play(mut self, example: &Subject) -> Result<Tally> {
        let mut subject = Subject { object: retagged(&example.object), ..example.clone() };
        if subject.may_be_stored_edited() {
            self.vary(&mut subject)?;
        }
        let origins =
            [Origin::Created, Origin::Created, Origin::Created, Origin::Created, Origin::Applied, Origin::Manifest];
        let origin = self.rng.choice(origins).unwrap_or(Origin::Created);
        let is_deleted = origin == Origin::Created && subject.may_be_stored_edited() && self.rng.u8(..12) == 0;
        let origin = if is_deleted { Origin::Deleted } else { origin };
        let updates = self.allowed(match origin {
            _ if subject.resource.is_transient => &[],
            Origin::Applied | Origin::Manifest => &[Write::Apply],
            _ if subject.resource.has_status => {
                &[Write::Update, Write::Update, Write::Replace, Write::Status, Write::Status]
            }
            _ => &[Write::Update, Write::Update, Write::Replace],
        });
        let creates = if subject.resource.is_transient {
            &[Write::Create][..]
        } else {
            &[[Write::Create; 7].as_slice(), &[Write::Apply]].concat()
        };
        let creates = self.allowed(creates);

        let before_storing = if updates.is_empty() { LENGTH } else { LENGTH * 2 / 5 };
        self.cases(&subject, None, &creates, before_storing)?;
        if !updates.is_empty() {
            match Stored::new(self.sides.client, &subject, origin)? {
                Some(mut stored) => self.cases(&subject, Some(&mut stored), &updates, LENGTH)?,
                None => self.tally.set_apart("an example that the server would not store"),
            }
        }
        Ok(self.tally)
    }

    fn allowed(&self, writes: &[Write]) -> Vec<Write> {
        writes.iter().copied().filter(|write| self.writes.is_empty() || self.writes.contains(write)).collect()
    }

    /// Takes over harmless edits that the server accepts, so that old objects differ from the examples.
    fn vary(&mut self, subject: &mut Subject) -> Result<()> {
        for _ in 0..self.rng.usize(..5) {
            let aim = if subject.resource.has_status && self.rng.u8(..4) == 0 { Aim::Status } else { Aim::SameObject };
            let mut mutator = Mutator { vocabulary: self.vocabulary, rng: &mut self.rng, faults: Faults::Never };
            let edits = mutator.edits(subject.guide(self.sides.engine.cluster.release), &subject.object, aim);
            let case = Case { subject: subject.clone(), origin: None, write: Write::Create, edits };
            let trial = self.sides.run(&case, None)?;
            if trial.as_ref().is_ok_and(|trial| trial.server.verdict == Verdict::Allowed) {
                subject.object = edited(&subject.object, &case.edits);
            }
            if !self.allowed(&[Write::Create]).is_empty() {
                self.tally.record(&case, trial);
            }
        }
        Ok(())
    }

    /// Runs cases until the episode has `total` of them.
    fn cases(
        &mut self,
        subject: &Subject,
        mut stored: Option<&mut Stored<'_>>,
        writes: &[Write],
        total: usize,
    ) -> Result<()> {
        for _ in self.tally.cases()..total {
            let Some(&write) = self.rng.choice(writes) else { break };
            let aim = match write {
                Write::Status => Aim::Status,
                _ if stored.is_some() => Aim::SameObject,
                _ => Aim::NewObject,
            };
            // Each case has its own generator, so that what the server allocated for one does not shift the next.
            let mut mutator =
                Mutator { vocabulary: self.vocabulary, rng: &mut self.rng.fork(), faults: Faults::OneIn(2) };
            let guide = subject.guide(self.sides.engine.cluster.release);
            let edits = mutator.edits(guide, write.base(subject, stored.as_deref()), aim);
            let case = Case { subject: subject.clone(), origin: stored.as_ref().map(|it| it.origin), write, edits };
            let trial = self.sides.run(&case, stored.as_deref_mut())?;
            self.tally.record(&case, trial);
        }
        Ok(())
    }
}

/// The tag does not follow the seed, so that runs with one seed can share a server.
fn retagged(object: &Json) -> Json {
    let tag = format!("{:x}", fastrand::u16(0xa000..));
    serde_json::from_str(&object.to_string().replace(TAG, &tag)).unwrap_or_default()
}
