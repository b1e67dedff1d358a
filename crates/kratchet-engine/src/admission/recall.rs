//! An old manifest went through the steps when it was created: an old Pod has its tolerations, an old claim its class.

use kratchet_core::pipeline::{self, Arrival};
use kratchet_core::{Finding, Outcome, Subresource, Write};
use kratchet_syntax::Value;

use super::chain::mutate;
use super::{Attributes, Chain, STEPS, Step, default_storage_class, packs};
use crate::Context;
use crate::stored::Stored;

impl Chain<'_> {
    /// `new` is the manifest that takes the old one's place.
    pub fn as_created<'s>(&self, mut stored: Stored<'s>, new: &Value) -> Stored<'s> {
        let Some(manifest) = stored.manifest else { return stored };
        let request = Attributes { is_recalled: true, ..self.creation() };
        let (model, cluster) = (request.target.model, request.cluster());
        let is_same_version = manifest.get("apiVersion") == new.get("apiVersion");

        if STEPS.iter().any(|step| step.mutate.is_some() && step.runs(&request)) {
            let bare = self.world.clone().with_context(Context::default());
            // The context may be younger than the object. It is, if the object could not have been made in it.
            let served = stored.served_form(model, cluster);
            let minds = |step: &&Step| step.mutate.is_some() && step.runs(&request) && (step.minds)(&served, &request);
            let may_be_refused = || stored.refusal.is_some() || STEPS.iter().any(minds);
            let predates = !request.context().is_empty()
                && is_same_version
                && may_be_refused()
                && refusal(manifest, &request).is_some();
            let request = if predates { Attributes { world: &bare, ..request } } else { request };
            if stored.refusal.is_some() && is_same_version {
                stored.refusal = refusal(manifest, &request);
            }
            let mut object = std::mem::replace(&mut stored.hub_form, Value::null());
            model.convert_from_hub(&mut object, cluster);
            let _ = mutate(&mut object, &request, &mut Outcome::default());
            default_storage_class::believe_successor(&mut object, manifest, new);
            stored.hub_form = pipeline::load(model, object, cluster);
        }
        // Of the steps that judge, only a webhook is sure to be as old as the objects of its kind.
        if stored.refusal.is_none() && is_same_version && packs::VALIDATING.runs(&request) {
            let mut outcome = Outcome::default();
            packs::VALIDATING.judge(&stored.served_form(model, cluster), &request, &mut outcome);
            stored.refusal = outcome.causes.into_iter().next();
        }
        stored
    }
}

/// Why a step or validation would have refused to create it.
fn refusal(manifest: &Value, request: &Attributes<'_>) -> Option<Finding> {
    let mut of_steps = Outcome::default();
    let mut mutation = |object: &mut Value| mutate(object, request, &mut of_steps);
    let write = Write { cluster: request.cluster(), old: None, subresource: Subresource::None };
    let arrival = Arrival { is_applied: false, mutation: Some(&mut mutation) };
    let outcome = pipeline::judge(request.target.model, &mut manifest.clone(), write, arrival);
    outcome.causes.into_iter().chain(of_steps.causes).next()
}
