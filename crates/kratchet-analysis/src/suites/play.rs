//! The requests of one test: a create and its status, and then an update and its status.

use kratchet_core::{Subresource, Verdict};
use kratchet_engine::{Request, Way, World};
use kratchet_syntax::Value;

use super::coverage::Broken;
use super::object::Object;
use super::suite::{Expectation, Test};
use super::verdict::{Answer, Miss, Referee};

pub struct Play<'a> {
    test: &'a Test,
    referee: Referee,
    /// The rules that have failed so far.
    pub broken: Vec<Broken>,
}

impl<'a> Play<'a> {
    pub fn new(test: &'a Test, has_chosen_releases: bool) -> Self {
        Self { test, referee: Referee { has_chosen_releases }, broken: Vec::new() }
    }

    /// `earlier` is the world in which the initial object is stored.
    pub fn run(&mut self, earlier: &World, world: &World) -> Result<(), Miss> {
        let Test { initial, updated, expectation, .. } = self.test;
        let mut manifest = initial.value.clone();
        if manifest.get("metadata").is_null() || manifest.get("metadata").as_map().is_some() {
            let metadata = manifest.child("metadata");
            if metadata.get("name").is_empty() {
                metadata.default("generateName", "test-");
            }
        }
        let created = self.send(earlier, initial, "the create", manifest, None);
        let Some(updated) = updated else { return self.referee.judge(expectation, &[created]) };

        let mut stored = self.referee.stored(&created)?;
        if let Some(answer) = self.send_status(earlier, initial, "the initial status", &stored) {
            stored = self.referee.stored(&answer)?;
        }
        // No answer holds a Secret's values.
        if stored.get("kind").str() == "Secret" {
            ["data", "stringData"].iter().for_each(|key| stored.copy_field(key, &initial.value));
        }

        let mut manifest = updated.value.clone();
        ["name", "namespace"].iter().for_each(|key| manifest.child("metadata").copy_field(key, stored.get("metadata")));
        let answer = self.send(world, updated, "the update", manifest, Some((&stored, Subresource::None)));
        let denial = if let Expectation::Denied(denial) = expectation { Some(denial) } else { None };
        if denial.is_some_and(|denial| !denial.is_of_status) {
            return self.referee.judge(expectation, &[answer]);
        }
        let stored = self.referee.stored(&answer)?;
        match (self.send_status(world, updated, "the update of the status", &stored), denial) {
            (Some(of_status), _) => self.referee.judge(expectation, &[answer, of_status]),
            (None, Some(denial)) => Err(Miss::of_no_status(denial.line)),
            (None, None) => self.referee.judge(expectation, &[answer]),
        }
    }

    /// Nothing is sent if the object has no status, or its kind no such subresource.
    fn send_status(
        &mut self,
        world: &World,
        from: &'a Object,
        step: &'static str,
        stored: &Value,
    ) -> Option<Answer<'a>> {
        if from.value.get("status").is_null() || !world.hold(stored).is_ok_and(|held| held.has_status()) {
            return None;
        }
        let mut object = stored.clone();
        object.copy_field("status", &from.value);
        object.position = from.value.position;
        Some(self.send(world, from, step, object, Some((stored, Subresource::Status))))
    }

    fn send(
        &mut self,
        world: &World,
        from: &'a Object,
        step: &'static str,
        new: Value,
        over: Option<(&Value, Subresource)>,
    ) -> Answer<'a> {
        let (old, subresource) = over.unzip();
        let request = Request { new, old, way: Way::Replace, subresource: subresource.unwrap_or_default() };
        let outcome = world.judge(request);
        if outcome.verdict() != Verdict::Unknown {
            self.broken.extend(outcome.causes.iter().chain(&outcome.warnings).filter_map(Broken::of));
        }
        Answer { step, from, outcome }
    }
}
