//! The bound policies of a context, by the resources that they name.

use std::collections::BTreeMap;
use std::sync::Arc;

use kratchet_builtin::BuiltIn;
use kratchet_syntax::Text;
use rustc_hash::FxHashMap;

use super::definition::{Binding, Policy};
use super::matching::Candidate;
use super::shortlist::{Demand, Shortlist};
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
    by_resource: FxHashMap<Text, Shortlist>,
    /// Those with a wildcard.
    for_all: Shortlist,
}

pub(super) struct Bound {
    pub policy: Arc<Policy>,
    pub bindings: Vec<Arc<Binding>>,
    shortlist: Shortlist,
}

impl Bound {
    fn new(policy: Arc<Policy>, bindings: Vec<Arc<Binding>>) -> Self {
        let mut shortlist = Shortlist::default();
        bindings.iter().enumerate().for_each(|(number, it)| shortlist.add(number, &it.criteria.demand()));
        Self { policy, bindings, shortlist }
    }

    /// The bindings that may match, in the order of their names.
    pub fn candidates(&self, candidate: &Candidate<'_, '_>) -> impl Iterator<Item = &Arc<Binding>> + use<'_> {
        self.shortlist.candidates(candidate).map(|number| &self.bindings[number])
    }

    /// A kind of parameter that is not known fails a policy whatever its bindings match.
    fn demand(&self) -> Demand<'_> {
        let kind = self.policy.spec.get("paramKind");
        let may_fail =
            self.policy.has_params && BuiltIn::find(kind.get("apiVersion").str(), kind.get("kind").str()).is_none();
        let of_bindings = || self.bindings.iter().map(|it| it.criteria.demand()).collect::<Option<Vec<_>>>();
        self.policy.criteria.demand().or_else(|| Some(of_bindings().filter(|_| !may_fail)?.concat()))
    }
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
                index.add(Bound::new(Arc::clone(entry.memo.get_or_make(|| Arc::new(Policy::of(entry)))), bindings));
            }
        }
        index
    }

    fn add(&mut self, bound: Bound) {
        let (number, criteria, demand) = (self.bound.len(), &bound.policy.criteria, bound.demand());
        if criteria.resources().any(|resource| resource == "*") {
            self.by_resource.values_mut().chain([&mut self.for_all]).for_each(|it| it.add(number, &demand));
        } else {
            for resource in criteria.resources() {
                self.by_resource.entry(resource.into()).or_insert_with(|| self.for_all.clone()).add(number, &demand);
            }
        }
        self.bound.push(bound);
    }

    pub fn has_any_for(&self, resource: &str) -> bool {
        self.by_resource.contains_key(resource) || !self.for_all.is_empty()
    }

    /// The policies that may match, in the order of their names.
    pub fn candidates(&self, candidate: &Candidate<'_, '_>) -> impl Iterator<Item = &Bound> + use<'_> {
        let shortlist = self.by_resource.get(candidate.resource).unwrap_or(&self.for_all);
        shortlist.candidates(candidate).map(|number| &self.bound[number])
    }
}
