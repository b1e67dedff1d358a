//! Which of many policies or bindings can be for a namespace, as where each tenant has its own.

use std::borrow::Cow;

use kratchet_syntax::{Text, Value};
use rustc_hash::FxHashMap;

use super::matching::{Candidate, NAME_LABEL, Namespace};

/// Labels of which a namespace must have one. `None` if any namespace may do.
pub(super) type Demand<'a> = Option<Vec<(&'a str, &'a str)>>;

/// Each list of numbers is in order.
#[derive(Clone, Default)]
pub(super) struct Shortlist {
    all: Vec<usize>,
    without_demand: Vec<usize>,
    /// Those that ask for other labels than the name, and those without a demand.
    for_unseen: Vec<usize>,
    by_label: FxHashMap<Text, FxHashMap<Text, Vec<usize>>>,
}

/// One of the things that a selector asks for, and its namespace's name if it asks for that.
pub(super) fn demand_of(selector: &Value) -> Demand<'_> {
    let equal = selector.get("matchLabels").entries().map(|(key, value)| (key, std::slice::from_ref(value)));
    let expressions = selector.get("matchExpressions").items().iter().filter(|it| it.get("operator").str() == "In");
    let among = expressions.map(|it| (it.get("key").str(), it.get("values").items()));
    let (key, values) = equal.chain(among).min_by_key(|(key, _)| *key != NAME_LABEL)?;
    Some(values.iter().map(|value| (key, value.str())).collect())
}

impl Shortlist {
    pub fn add(&mut self, number: usize, demand: &Demand<'_>) {
        if self.all.last() == Some(&number) {
            return;
        }
        self.all.push(number);
        self.without_demand.extend(demand.is_none().then_some(number));
        let is_by_name = demand.as_ref().is_some_and(|labels| labels.iter().all(|(key, _)| *key == NAME_LABEL));
        self.for_unseen.extend((!is_by_name).then_some(number));
        for &(key, value) in demand.iter().flatten() {
            self.by_label.entry(key.into()).or_default().entry(value.into()).or_default().push(number);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn candidates(&self, candidate: &Candidate<'_, '_>) -> impl Iterator<Item = usize> + use<'_> {
        let with = |key: &str, value: &str| self.by_label.get(key).and_then(|it| it.get(value)).into_iter().flatten();
        let numbers = match candidate.namespace {
            Namespace::Labelled(labels) if !self.by_label.is_empty() => {
                merged(&self.without_demand, labels.entries().flat_map(|(key, value)| with(key, value.str())))
            }
            Namespace::Unseen => merged(&self.for_unseen, with(NAME_LABEL, candidate.request.namespace)),
            _ => Cow::Borrowed(&self.all[..]),
        };
        (0..numbers.len()).map(move |index| numbers[index])
    }
}

fn merged<'a>(numbers: &'a [usize], more: impl Iterator<Item = &'a usize>) -> Cow<'a, [usize]> {
    let mut all: Vec<_> = more.copied().collect();
    if all.is_empty() {
        return Cow::Borrowed(numbers);
    }
    all.extend(numbers);
    all.sort_unstable();
    all.dedup();
    Cow::Owned(all)
}
