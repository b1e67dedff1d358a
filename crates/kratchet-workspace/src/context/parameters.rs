//! Which objects some policies can get as parameters, so that no others of their kinds need be read or kept.

use kratchet_core::selector;
use kratchet_engine::Identity;
use kratchet_syntax::Value;

use crate::live::is_secret;

pub struct Parameters {
    pub(super) references: Vec<Reference>,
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
        let mut references = Vec::new();
        for (policy, wanted) in objects.iter().filter_map(|it| Some((it, kind_taken_by(it)?))) {
            let is_its = |spec: &&Value| spec.get("policyName") == policy.get("metadata").get("name");
            let bindings = objects.iter().map(|it| it.get("spec")).filter(is_its);
            for reference in bindings.filter_map(|spec| spec.get("paramRef").if_set()) {
                let (namespace, name) = (reference.get("namespace").str().into(), reference.get("name").str().into());
                references.push(Reference {
                    api_version: wanted.get("apiVersion").str().into(),
                    target: Identity { namespace, name, ..Identity::of(wanted, "") },
                    selector: reference.get("selector").clone(),
                });
            }
        }
        Self { references }
    }

    pub fn kinds(&self) -> Vec<&str> {
        self.references.iter().map(|it| it.target.kind.as_str()).collect()
    }

    pub fn include(&self, object: &Value) -> bool {
        let own = Identity::of(object, "");
        self.references.iter().any(|Reference { target, selector, .. }| {
            let is_selected = || selector::matches(selector, object.get("metadata").get("labels")) != Some(false);
            (&target.group, &target.kind) == (&own.group, &own.kind)
                && (target.namespace.is_empty() || own.namespace.is_empty() || target.namespace == own.namespace)
                && if target.name.is_empty() { is_selected() } else { target.name == own.name }
        })
    }
}
