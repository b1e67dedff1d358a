//! Walks from an object to its neighbours, first where a rule's conditions end in a new way.

use std::collections::VecDeque;

use kratchet_core::Finding;
use kratchet_syntax::{Segment, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Generator, Hints, edits, fingerprint, price};

/// How many objects one exploration looks at, and how many of these it may repair.
const STEPS: usize = 1_000;
const REPAIRS: usize = 12;

#[derive(Clone, Copy)]
pub(crate) struct Exploration<'a> {
    pub generator: &'a Generator<'a>,
    /// The place whose value is varied.
    pub path: &'a [Segment],
    pub hints: &'a Hints,
    pub signature: &'a dyn Fn(&Value) -> u64,
}

impl Exploration<'_> {
    /// Shows `visit` each object, and how many before it had its signature, until it has an answer.
    pub fn walk<T>(self, start: Value, steps: usize, mut visit: impl FnMut(&Value, usize) -> Option<T>) -> Option<T> {
        let (mut seen, mut counts) = (FxHashSet::default(), FxHashMap::<u64, usize>::default());
        let (mut novel, mut plain, mut spent) = (VecDeque::new(), VecDeque::new(), 0);
        let mut batch: Box<dyn Iterator<Item = Value>> = Box::new([start].into_iter());
        loop {
            for object in batch.filter(|object| seen.insert(fingerprint(object))) {
                let count = counts.entry((self.signature)(&object)).or_default();
                spent += price(&object);
                match visit(&object, *count) {
                    None if spent < steps => {}
                    answer => return answer,
                }
                if *count == 0 { &mut novel } else { &mut plain }.push_back(object);
                *count += 1;
            }
            let (from, root) = (novel.pop_front().or_else(|| plain.pop_front())?, self.generator.schema());
            let edits = edits(root, &from, self.path, self.hints);
            spent += 1 + edits.len() / 16;
            batch = Box::new(edits.into_iter().map(move |edit| edit.applied(root, &from)));
        }
    }

    /// An accepted object that `is_hit`. One with a cause that `is_final` is not worth a repair.
    pub fn find(
        self,
        start: Value,
        is_hit: &dyn Fn(&Value) -> bool,
        is_final: &dyn Fn(&Finding) -> bool,
    ) -> Option<Value> {
        self.find_within(STEPS, start, is_hit, is_final)
    }

    pub fn find_within(
        self,
        steps: usize,
        start: Value,
        is_hit: &dyn Fn(&Value) -> bool,
        is_final: &dyn Fn(&Finding) -> bool,
    ) -> Option<Value> {
        let mut repairs = 0..REPAIRS;
        self.walk(start, steps, |object, alike| {
            let causes = is_hit(object).then(|| self.generator.refusals(object))?;
            let is_worth = causes.is_empty() || (alike < 3 && !causes.iter().any(is_final) && repairs.next().is_some());
            is_worth.then(|| self.generator.repair(object.clone(), is_hit))?
        })
    }
}
