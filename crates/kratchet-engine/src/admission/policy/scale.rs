//! A write to `/scale`, which policies see as a Scale.

use kratchet_core::{Outcome, Subresource};
use kratchet_syntax::Value;

use super::index::Indexes;
use super::invocation::invocations;
use super::{MUTATING, VALIDATING};
use crate::admission::{Attributes, Chain};
use crate::stored::Stored;

const UNPATCHED: &str = "a mutation of a Scale, which kratchet does not apply";

impl Chain<'_> {
    /// `replicas` leads to the count, in the scaled object and in the stored one.
    pub fn judge_scale(&self, scaled: &Value, stored: &Stored<'_>, replicas: &[&str], outcome: &mut Outcome) {
        let base = self.creation();
        let old = stored.served_form(base.target.model, base.cluster());
        let (new, old) = (scale_of(scaled, replicas), scale_of(&old, replicas));
        let is_old_made_up = stored.manifest.is_some();
        let request = Attributes { subresource: Subresource::Scale, old: Some(&old), is_old_made_up, ..base };
        if MUTATING.runs(&request) {
            MUTATING.hear(&request, outcome, |said| {
                let matching = invocations(&Indexes::of(request.context()).mutating, &new, &request, said);
                matching.iter().for_each(|it| it.speaker.undecided(UNPATCHED, &new, None, said));
            });
        }
        VALIDATING.judge(&new, &request, outcome);
        super::doubt_what_follows(outcome);
    }
}

fn scale_of(object: &Value, replicas: &[&str]) -> Value {
    let status = [("replicas", object.get("status").get("replicas").int().into()), ("selector", Value::null())];
    let mut scale =
        Value::from([("apiVersion", "autoscaling/v1".into()), ("kind", "Scale".into()), ("status", status.into())]);
    scale.position = object.position;
    for name in ["name", "namespace", "uid", "resourceVersion", "creationTimestamp"] {
        scale.child("metadata").copy_field(name, object.get("metadata"));
    }
    let (count, spec) = (replicas.iter().fold(object, |parent, name| parent.get(name)), scale.child("spec"));
    if count.int() != 0 {
        spec.set("replicas", count.clone());
    }
    scale
}
