//! The state of judging one write, and the place where policies are applied.

use std::cell::{Cell, OnceCell, RefCell};

use crate::cursor::OldLists;
use crate::{Arena, Cluster, Cursor, Finding, Layout, Outcome, Policy, Rule, RuleRef, Subresource};
use kratchet_syntax::Value;

crate::rules! {
    /// The object passes the checks of its kind that have no id of their own.
    pub(crate) OBJECT = "object";
}

/// Lists the `OldViolates` rules that the old object breaks. It runs at most once, and only after such a rule failed.
pub(crate) type Probe<'a> = &'a dyn Fn() -> Vec<RuleRef>;

/// Collects the findings of one write.
pub struct Run<'a> {
    pub cluster: &'a Cluster,
    pub subresource: Subresource,
    /// The request's `apiVersion`, which may not be the version that the rules are written for.
    pub api_version: &'a str,
    /// Values stay out of messages, as for a Secret.
    pub hides_values: bool,
    /// The object is the result of a server-side apply, which skips the decoder of request bodies.
    pub is_applied: bool,
    /// The object is read back from storage, so it keeps the fields whose gates are off.
    pub is_stored: bool,
    pub(crate) arena: Arena,
    pub(crate) rule: Cell<&'static Rule>,
    pub(crate) probe: Option<Probe<'a>>,
    /// Set while this run is itself a probe: failures are noted here and not kept, so that no check is cut short.
    pub(crate) broken_rules: Option<RefCell<Vec<RuleRef>>>,
    pub(crate) skips_shared_checks: Cell<bool>,
    /// The object's metadata, once all of it but the name has passed.
    pub(crate) sound_metadata: Cell<Option<*const Value>>,
    pub(crate) old_lists: OldLists,
    old_violations: OnceCell<Vec<RuleRef>>,
    outcome: RefCell<Outcome>,
    cause_count: Cell<usize>,
}

/// More are kept than told, since repeats are dropped only at the end.
fn keep(findings: &mut Vec<Finding>, finding: impl FnOnce() -> Finding) {
    if findings.len() < 10 * Run::MOST_FINDINGS {
        findings.push(finding());
    }
}

impl<'a> Run<'a> {
    /// How many findings of one kind are told about an object.
    pub const MOST_FINDINGS: usize = 1000;

    pub fn new(cluster: &'a Cluster, api_version: &'a str) -> Self {
        Self {
            cluster,
            subresource: Subresource::None,
            api_version,
            hides_values: false,
            is_applied: false,
            is_stored: false,
            arena: Arena::default(),
            rule: Cell::new(&OBJECT),
            probe: None,
            broken_rules: None,
            skips_shared_checks: Cell::new(false),
            sound_metadata: Cell::new(None),
            old_lists: OldLists::default(),
            old_violations: OnceCell::new(),
            outcome: RefCell::default(),
            cause_count: Cell::new(0),
        }
    }

    /// A cursor at the root of an object. With a layout, debug builds check every field name that a rule asks for.
    pub fn cursor(&'a self, new: &'a Value, old: Option<&'a Value>, layout: Option<&'a dyn Layout>) -> Cursor<'a> {
        Cursor::root(self, new, old, layout)
    }

    pub fn deny(&self, cause: Finding) {
        self.deny_with(cause.rule.clone(), || cause);
    }

    /// A cause past those that are kept still counts, but is never worded.
    pub(crate) fn deny_with(&self, rule: impl Into<RuleRef>, cause: impl FnOnce() -> Finding) {
        let rule = rule.into();
        match &self.broken_rules {
            Some(broken) if !broken.borrow().contains(&rule) => broken.borrow_mut().push(rule),
            Some(_) => {}
            None if self.cluster.ignores(&rule) => keep(&mut self.outcome.borrow_mut().ignored, cause),
            None => {
                self.cause_count.set(self.cause_count.get() + 1);
                keep(&mut self.outcome.borrow_mut().causes, cause);
            }
        }
    }

    /// Changes the cause with this number, if there is one and it was kept.
    pub(crate) fn amend(&self, number: usize, amend: impl FnOnce(&mut Finding)) {
        if let Some(cause) = self.outcome.borrow_mut().causes.get_mut(number) {
            amend(cause);
        }
    }

    /// Notes a fault that was forgiven elsewhere.
    pub fn note_forgiven(&self, fault: Finding) {
        keep(&mut self.outcome.borrow_mut().forgiven, || fault);
    }

    pub fn warn(&self, warning: Finding) {
        keep(&mut self.outcome.borrow_mut().warnings, || warning);
    }

    /// Notes what cannot be judged, which makes the verdict `unknown` unless there is a cause.
    pub fn doubt(&self, doubt: Finding) {
        keep(&mut self.outcome.borrow_mut().doubts, || doubt);
    }

    /// How many unforgiven causes there are so far.
    #[inline]
    pub fn cause_count(&self) -> usize {
        self.cause_count.get()
    }

    /// Whether a further cause that cannot be forgiven would go untold, and so needs no costly message.
    pub fn is_full(&self) -> bool {
        self.cause_count() > Self::MOST_FINDINGS
    }

    /// Whether one of the unforgiven causes so far passes the test.
    pub fn has_cause(&self, test: impl FnMut(&Finding) -> bool) -> bool {
        self.outcome.borrow().causes.iter().any(test)
    }

    /// Whether it judges the old object on its own, to learn which rules that breaks.
    pub fn is_probe(&self) -> bool {
        self.broken_rules.is_some()
    }

    /// Whether the old object breaks the rule anywhere. False on a create.
    pub fn old_violates(&self, rule: &Rule) -> bool {
        self.probe.is_some_and(|probe| self.old_violations.get_or_init(probe).iter().any(|broken| *broken == rule))
    }

    /// Applies a policy to the causes from number `first` on, which arose at `place`.
    #[cold]
    pub(crate) fn ratchet(&self, rule: &Rule, policy: Policy, place: Cursor<'_>, first: usize) {
        let is_forgiven = match policy {
            Policy::Never => false,
            Policy::Unchanged => place.is_unchanged(),
            Policy::InOldList => place.is_in_old_list(),
            Policy::OldViolates => self.old_violates(rule),
        };
        if is_forgiven {
            self.forgive(first);
        }
    }

    /// Forgives the causes from number `first` on.
    pub(crate) fn forgive(&self, first: usize) {
        let causes = self.withdraw(first);
        let forgiven = &mut self.outcome.borrow_mut().forgiven;
        causes.into_iter().for_each(|cause| keep(forgiven, || cause));
    }

    /// Takes back the causes from number `first` on.
    pub(crate) fn withdraw(&self, first: usize) -> Vec<Finding> {
        self.cause_count.set(first);
        let causes = &mut self.outcome.borrow_mut().causes;
        causes.split_off(first.min(causes.len()))
    }

    pub fn finish(self) -> Outcome {
        let mut outcome = self.outcome.into_inner();
        outcome.tidy();
        outcome
    }
}
