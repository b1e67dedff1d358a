//! The bound policies of a context, by the resources that they name.

use std::collections::BTreeMap;
use std::sync::Arc;

use kratchet_syntax::Text;
use rustc_hash::FxHashMap;

use super::definition::{Binding, Policy};
use crate::Context;
use crate::context::{Kind, MUTATING_BINDING, MUTATING_POLICY, VALIDATING_BINDING, VALIDATING_POLICY};

pub(super) struct Indexes {
    pub validating: Index,
    pub mutating: Index,
}

#[derive(Default)]
pub(super) struct Index {
    /// By name.
    bound: Vec<Bound>,
    by_resource: FxHashMap<Text, Vec<usize>>,
    /// Those with a wildcard.
    for_all: Vec<usize>,
}

pub(super) struct Bound {
    pub policy: Arc<Policy>,
    pub bindings: Vec<Arc<Binding>>,
}

impl Indexes {
    /// Made once for a context. The policies themselves are shared by all contexts that have them.
    pub fn of(context: &Context) -> &Self {
        context.memo.get_or_make(|| Self {
            validating: Index::of(context, VALIDATING_POLICY, VALIDATING_BINDING),
            mutating: Index::of(context, MUTATING_POLICY, MUTATING_BINDING),
        })
    }
}

impl Index {
    fn of(context: &Context, policies: Kind<'_>, bindings: Kind<'_>) -> Self {
        let mut by_policy = BTreeMap::<&str, Vec<Arc<Binding>>>::new();
        for entry in context.list(bindings, "") {
            let binding = entry.memo.get_or_make(|| Arc::new(Binding::of(entry)));
            by_policy.entry(&binding.policy).or_default().push(Arc::clone(binding));
        }
        let mut index = Self::default();
        for (name, bindings) in by_policy {
            if let Some(entry) = context.get(policies, "", name).found() {
                index.add(Bound {
                    policy: Arc::clone(entry.memo.get_or_make(|| Arc::new(Policy::of(entry)))),
                    bindings,
                });
            }
        }
        index
    }

    fn add(&mut self, bound: Bound) {
        let (number, criteria) = (self.bound.len(), &bound.policy.criteria);
        if criteria.resources().any(|resource| resource == "*") {
            self.for_all.push(number);
            self.by_resource.values_mut().for_each(|numbers| numbers.push(number));
        } else {
            for resource in criteria.resources() {
                let numbers = self.by_resource.entry(resource.into()).or_insert_with(|| self.for_all.clone());
                if numbers.last() != Some(&number) {
                    numbers.push(number);
                }
            }
        }
        self.bound.push(bound);
    }

    /// The policies that may match a resource, such as `pods`, in the order of their names.
    pub fn candidates(&self, resource: &str) -> impl Iterator<Item = &Bound> {
        self.by_resource.get(resource).unwrap_or(&self.for_all).iter().map(|number| &self.bound[*number])
    }
}
