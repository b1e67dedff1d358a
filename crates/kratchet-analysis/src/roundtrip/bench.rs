//! Stores an object, lets the client write it back, and asks the engine.

use kratchet_core::{Finding, Model, Outcome, Subresource, pipeline};
use kratchet_crd::rules::CEL_SKIPPED;
use kratchet_engine::{Request, Way};
use kratchet_syntax::Value;

use super::probes::Probe;
use super::sites::Site;
use super::{Client, Subject, Witness};
use crate::witness::{Generator, put};

pub struct Bench<'a> {
    pub subject: Subject<'a>,
    pub client: Client<'a>,
    pub generator: Generator<'a>,
}

pub enum Verdict {
    NotAdmitted,
    Unchanged,
    Drift(Witness),
    Deadlock(Witness, Vec<Finding>),
    Unclear(String),
}

impl<'a> Bench<'a> {
    pub fn new(subject: Subject<'a>, client: Client<'a>) -> Self {
        Self { subject, client, generator: Generator::new(subject.world, subject.definition, subject.version) }
    }

    /// Looks for a stored object with this value whose write-back is refused.
    pub fn search(&self, site: &Site<'_>, probe: &Probe) -> Verdict {
        let holds = |object: &Value| holds(object, site, &probe.value);
        let start = self.generator.reaching(parent(site)).map(|object| self.with(object, site, &probe.value));
        let Some(object) = start.and_then(|object| self.generator.repair(object, &holds)) else {
            return Verdict::NotAdmitted;
        };
        let verdict = self.judge(site, &object, probe);
        if !matches!(verdict, Verdict::Drift(_)) || !probe.is_readable {
            return verdict;
        }
        self.deadlock_near(site, probe, &object).unwrap_or(verdict)
    }

    /// Whether a value that was not admitted is to blame itself, and not the way to it.
    pub fn reaches(&self, site: &Site<'_>, probe: &Probe) -> bool {
        self.generator
            .reaching(if probe.value.is_set() && site.schema.is_some() { &site.path } else { parent(site) })
            .is_some()
    }

    pub fn admits(&self, object: &Value) -> bool {
        self.generator.accepts(object)
    }

    pub fn with(&self, mut object: Value, site: &Site<'_>, value: &Value) -> Value {
        put(self.generator.schema(), &mut object, &site.path, value.if_set().cloned());
        object
    }

    /// `object` is admitted, and has the probe's value.
    pub fn judge(&self, site: &Site<'_>, object: &Value, probe: &Probe) -> Verdict {
        let steady = self.steadied(site, object);
        let is_steady = steady.is_some();
        let stored = steady.unwrap_or_else(|| self.as_read(object));
        let back = self.client.object(self.subject.root, &stored);
        let taken = self.as_read(&back.value);
        let (before, after) = (stored.follow(&site.path), taken.follow(&site.path));
        let witness = |sent, change| Witness {
            stored: stored.clone(),
            sent,
            change,
            is_status_write: site.is_in_status(self.subject),
        };
        match &back.unreadable {
            Some(_) if !probe.is_readable => {
                return Verdict::Drift(witness(None, format!("{} cannot be read at all", before.brief())));
            }
            Some(other) => {
                return Verdict::Unclear(format!(
                    "the object made for it holds {}, which Go cannot read",
                    other.brief()
                ));
            }
            None if before == after => return Verdict::Unchanged,
            None => {}
        }
        let witness = witness(Some(back.value.clone()), change(before, back.value.follow(&site.path), after));
        let mut outcome = self.update(site, &stored, taken.clone());
        // Other fields change too, so this one is to blame only if its change alone is refused.
        if !is_steady && !outcome.causes.is_empty() {
            outcome = self.update(site, &stored, self.with(stored.clone(), site, after));
        }
        match (outcome.causes.is_empty(), outcome.doubts.first()) {
            (true, Some(doubt)) => Verdict::Unclear(format!("{} {}", doubt.field, doubt.message)),
            (false, _) if self.update(site, &stored, stored.clone()).causes.is_empty() => {
                outcome.causes.retain(|cause| !cause.is_of(&CEL_SKIPPED));
                Verdict::Deadlock(witness, outcome.causes)
            }
            _ => Verdict::Drift(witness),
        }
    }

    /// Whether the write-back of this field passes, for an object that may have been stored under other rules.
    pub fn frees(&self, site: &Site<'_>, object: &Value) -> bool {
        let stored = self.as_read(object);
        let taken = self.as_read(&self.client.object(self.subject.root, &stored).value);
        let outcome = self.update(site, &stored, self.with(stored.clone(), site, taken.follow(&site.path)));
        outcome.causes.is_empty() && outcome.doubts.is_empty()
    }

    /// The object with every other field as the client leaves it, if that is admitted too.
    fn steadied(&self, site: &Site<'_>, object: &Value) -> Option<Value> {
        let stored = self.as_read(object);
        let mut steady = self.as_read(&self.client.object(self.subject.root, &stored).value);
        if !site.is_in_status(self.subject) && self.subject.version.has_status(&self.subject.world.cluster) {
            steady.remove("status");
        }
        let value = stored.follow(&site.path);
        let steady = self.with(steady, site, value);
        (holds(&steady, site, value) && (steady == stored || self.admits(&steady))).then_some(steady)
    }

    /// Pruned and defaulted. Go clients do not ask for strict validation, so an unknown field is no fault.
    pub fn as_read(&self, object: &Value) -> Value {
        pipeline::load(self.subject.version, object.clone(), &self.subject.world.cluster)
    }

    fn update(&self, site: &Site<'_>, stored: &Value, new: Value) -> Outcome {
        let mut old = stored.clone();
        old.child("metadata").set("resourceVersion", "1");
        let subresource = if site.is_in_status(self.subject) { Subresource::Status } else { Subresource::None };
        self.subject.world.judge(Request { new, old: Some(&old), way: Way::Replace, subresource })
    }
}

fn parent<'s>(site: &'s Site<'_>) -> &'s [kratchet_syntax::Segment] {
    site.path.split_last().map_or(&[], |(_, parent)| parent)
}

pub fn holds(object: &Value, site: &Site<'_>, value: &Value) -> bool {
    object.follow(parent(site)).is_set() && object.follow(&site.path) == value
}

fn change(before: &Value, sent: &Value, taken: &Value) -> String {
    let short =
        |value: &Value| Some(value.to_string()).filter(|text| text.len() <= 60).unwrap_or_else(|| value.brief());
    let read = before.if_set().map_or_else(|| "an absent value".into(), short);
    match (sent.is_set(), taken.is_set()) {
        (false, false) => format!("{read} is left out"),
        (false, true) => format!("{read} is left out, and the default {} takes its place", short(taken)),
        (true, _) => format!("{read} is written back as {}", short(sent)),
    }
}
