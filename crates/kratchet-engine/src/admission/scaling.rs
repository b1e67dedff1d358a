//! A write to `/scale`. Policies see a Scale, and the controller acts on the scaled object.

use kratchet_core::{Outcome, Subresource};
use kratchet_syntax::Value;

use super::{Attributes, Chain, policy};
use crate::children;
use crate::stored::Stored;

impl Chain<'_> {
    /// For a write that validation has passed. `path` leads to the replica count in `scaled`.
    pub fn scale(&self, scaled: &Value, path: &[&str], stored: &Stored<'_>, outcome: &mut Outcome) {
        let creation = self.creation();
        let old = stored.served_form(creation.target.model, creation.cluster());
        let update = Attributes { old: Some(&old), is_old_made_up: stored.manifest.is_some(), ..creation };
        let old_scale = scale_of(&old, path);
        let request = Attributes { subresource: Subresource::Scale, old: Some(&old_scale), ..update };
        policy::VALIDATING.judge(&scale_of(scaled, path), &request, outcome);
        if outcome.causes.is_empty() {
            children::follow(scaled, &update, outcome);
        }
    }
}

fn scale_of(object: &Value, path: &[&str]) -> Value {
    let mut scale = Value::from([("apiVersion", "autoscaling/v1".into()), ("kind", "Scale".into())]);
    scale.position = object.position;
    for name in ["name", "namespace", "uid", "resourceVersion", "creationTimestamp"] {
        scale.child("metadata").copy_field(name, object.get("metadata"));
    }
    let replicas = path.iter().fold(object, |parent, name| parent.get(name));
    if replicas.int() != 0 {
        scale.child("spec").set("replicas", replicas.clone());
    }
    scale.child("status").copy_field("replicas", object.get("status"));
    scale
}
