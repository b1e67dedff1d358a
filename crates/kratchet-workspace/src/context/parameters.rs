//! Which objects some policies can get as parameters, so that no others of their kinds need be read or kept.

use kratchet_core::selector;
use kratchet_engine::Identity;
use kratchet_syntax::{Text, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::live::is_secret;

/// Each reference is also filed under this namespace, for the objects that are in none.
const ANYWHERE: &str = "*";

pub struct Parameters {
    pub(super) references: Vec<Reference>,
    /// The numbers of those that have this namespace and name.
    by_place: FxHashMap<(Text, Text), Vec<usize>>,
}

/// A binding's `paramRef`, with its policy's `paramKind`.
pub(super) struct Reference {
    pub api_version: String,
    /// Its namespace and name are empty where the binding has none.
    pub target: Identity,
    selector: Value,
}

pub(super) fn is_policy_or_binding(object: &Value) -> bool {
    object.get("apiVersion").str().starts_with("admissionregistration.k8s.io/")
}

/// A policy's message could print a Secret, so what hangs on one stays unknown.
pub(super) fn kind_taken_by(policy: &Value) -> Option<&Value> {
    let wanted = policy.get("spec").get("paramKind");
    let Identity { group, kind, .. } = Identity::of(wanted, "");
    (is_policy_or_binding(policy) && !kind.is_empty() && !is_secret(&group, &kind)).then_some(wanted)
}

impl Parameters {
    /// By the policies and bindings among these objects.
    pub fn of<'a>(objects: impl Iterator<Item = &'a Value>) -> Self {
        let objects: Vec<_> = objects.filter(|it| is_policy_or_binding(it)).collect();
        let (mut references, mut by_policy) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        objects
            .iter()
            .map(|it| it.get("spec"))
            .for_each(|it| by_policy.entry(it.get("policyName")).or_default().push(it));
        for (policy, wanted) in objects.iter().filter_map(|it| Some((it, kind_taken_by(it)?))) {
            let bindings = by_policy.get(policy.get("metadata").get("name")).into_iter().flatten();
            for reference in bindings.filter_map(|spec| spec.get("paramRef").if_set()) {
                let (namespace, name) = (reference.get("namespace").str().into(), reference.get("name").str().into());
                references.push(Reference {
                    api_version: wanted.get("apiVersion").str().into(),
                    target: Identity { namespace, name, ..Identity::of(wanted, "") },
                    selector: reference.get("selector").clone(),
                });
            }
        }
        let mut by_place = FxHashMap::<_, Vec<_>>::default();
        for (number, Reference { target, .. }) in references.iter().enumerate() {
            for namespace in [target.namespace.as_str(), ANYWHERE] {
                by_place.entry((namespace.into(), target.name.clone())).or_default().push(number);
            }
        }
        Self { references, by_place }
    }

    pub fn kinds(&self) -> Vec<&str> {
        Vec::from_iter(self.references.iter().map(|it| it.target.kind.as_str()).collect::<FxHashSet<_>>())
    }

    pub fn include(&self, object: &Value) -> bool {
        let own = Identity::of(object, "");
        let namespaces: &[&str] = if own.namespace.is_empty() { &[ANYWHERE] } else { &[&own.namespace, ""] };
        let places = namespaces.iter().flat_map(|&it| [(it.into(), own.name.clone()), (it.into(), Text::default())]);
        let mut near = places.filter_map(|place| self.by_place.get(&place)).flatten().map(|it| &self.references[*it]);
        near.any(|Reference { target, selector, .. }| {
            let is_selected = || selector::matches(selector, object.get("metadata").get("labels")) != Some(false);
            (&target.group, &target.kind) == (&own.group, &own.kind) && (!target.name.is_empty() || is_selected())
        })
    }
}
