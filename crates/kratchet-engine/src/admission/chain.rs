//! Sends a request down the steps, with the server's validation between changing and judging.

use std::ops::ControlFlow;

use kratchet_core::pipeline::{self, Arrival};
use kratchet_core::{Model, Outcome, Subresource, Write};
use kratchet_syntax::{Text, Value};

use super::attributes::Target;
use super::{Attributes, Round, STEPS, Step, policy};
use crate::World;
use crate::stored::Stored;

/// The steps of one world, for the requests about one object.
pub(crate) struct Chain<'a> {
    world: &'a World,
    target: Target<'a>,
    namespace: Text,
    follows_children: bool,
}

impl World {
    pub(crate) fn chain<'a>(&'a self, model: &'a dyn Model, object: &Value) -> Chain<'a> {
        let namespace = match object.get("metadata").get("namespace").str() {
            _ if !model.is_namespaced() => "",
            "" => "default",
            named => named,
        };
        let target = Target::of(object, model, self);
        Chain { world: self, target, namespace: namespace.into(), follows_children: false }
    }
}

impl Chain<'_> {
    /// Also sends what a controller makes of an admitted object.
    pub fn with_children(self) -> Self {
        Self { follows_children: true, ..self }
    }

    /// A whole write. `is_applied` is for what a server-side apply has merged.
    pub fn send(
        &self,
        mut new: Value,
        stored: Option<&Stored<'_>>,
        subresource: Subresource,
        is_applied: bool,
    ) -> Outcome {
        let (model, cluster) = (self.target.model, &self.world.cluster);
        let old = stored.map(|stored| stored.served_form(model, cluster));
        let is_old_made_up = stored.is_some_and(|stored| stored.manifest.is_some());
        let request = Attributes { subresource, old: old.as_deref(), is_old_made_up, ..self.creation() };

        let mut of_steps = Outcome::default();
        let mut mutation = |object: &mut Value| mutate(object, &request, &mut of_steps);
        let write = Write { cluster, old: stored.map(|stored| &stored.hub_form), subresource };
        let mut outcome =
            pipeline::judge(model, &mut new, write, Arrival { is_applied, mutation: Some(&mut mutation) });
        outcome.append(of_steps);
        if !outcome.causes.is_empty() {
            policy::doubt_what_follows(&mut outcome);
            return outcome;
        }

        let new = self.target.served(&new, cluster);
        validate(&new, &request, &mut outcome);
        policy::doubt_what_follows(&mut outcome);
        if self.world.admission.returns_objects && outcome.causes.is_empty() {
            outcome.admitted = Some(request.serialize(&new));
        }
        outcome
    }

    /// An old manifest went through the steps when it was created.
    pub fn as_created<'s>(&self, mut stored: Stored<'s>) -> Stored<'s> {
        let (model, cluster, request) = (self.target.model, &self.world.cluster, self.creation());
        let is_in_pack = |manifest: &&Value| self.target.hooks.all.first().is_some_and(|hook| hook.is_for(manifest));
        let Some(manifest) = stored.manifest.filter(is_in_pack) else { return stored };
        let mut object = stored.served_form(model, cluster).into_owned();
        let _ = mutate(&mut object, &request, &mut Outcome::default());
        stored.hub_form = pipeline::load(model, object, cluster);
        let mut outcome = Outcome::default();
        match stored.refusal {
            Some(_) => outcome = self.send(manifest.clone(), None, Subresource::None, false),
            None => validate(&stored.served_form(model, cluster), &request, &mut outcome),
        }
        stored.refusal = outcome.causes.into_iter().next();
        stored
    }

    fn creation(&self) -> Attributes<'_> {
        Attributes {
            world: self.world,
            target: &self.target,
            namespace: &self.namespace,
            subresource: Subresource::None,
            old: None,
            is_old_made_up: false,
            user: self.world.admission.user.as_ref(),
            is_child: false,
        }
    }
}

fn mutate(object: &mut Value, request: &Attributes<'_>, outcome: &mut Outcome) -> ControlFlow<()> {
    let mut round = Round::default();
    loop {
        for step in STEPS {
            let Some(mutate) = step.mutate.filter(|_| step.runs(request)) else { continue };
            step.hear(request, outcome, |said| mutate(object, request, &mut round, said));
            if !outcome.causes.is_empty() {
                return ControlFlow::Break(());
            }
        }
        if round.is_reinvocation || !round.should_reinvoke {
            return ControlFlow::Continue(());
        }
        round.is_reinvocation = true;
    }
}

/// The server stops at the first refusal. Here all are told, since each has to be mended.
fn validate(object: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    for step in STEPS {
        if let Some(validate) = step.validate.filter(|_| step.runs(request)) {
            step.hear(request, outcome, |said| validate(object, request, said));
        }
    }
}

impl Step {
    fn runs(&self, request: &Attributes<'_>) -> bool {
        (self.handles)(request) && request.world.admission.is_on(self.plugin)
    }

    /// Adds what the step says, under its name.
    fn hear(&self, request: &Attributes<'_>, outcome: &mut Outcome, speak: impl FnOnce(&mut Outcome)) {
        let mut said = Outcome::default();
        speak(&mut said);
        let claimed = said.claims.iter_mut().map(|claim| &mut claim.finding);
        claimed.for_each(|finding| finding.plugin = Some(self.plugin));
        said.lists_mut().into_iter().flatten().for_each(|finding| finding.plugin = Some(self.plugin));
        said.set_aside(&request.cluster().ignored_rules);
        outcome.append(said);
    }
}
