//! Sends a request down the steps, with the server's validation between changing and judging.

use std::ops::ControlFlow;

use kratchet_builtin::BuiltIn;
use kratchet_core::pipeline::{self, Arrival};
use kratchet_core::{Model, Outcome, Subresource, Verdict, Write};
use kratchet_syntax::{Text, Value};

use super::attributes::Target;
use super::notation::Notations;
use super::{Attributes, Round, STEPS, Step, User, addresses, admin_access, admitted, limit_ranger, policy};
use crate::context::VALIDATING_BINDING;
use crate::stored::Stored;
use crate::{World, children};

/// The steps of one world, for the requests about one object.
pub(crate) struct Chain<'a> {
    pub(super) world: &'a World,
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
        let target = Target::new(object.get("apiVersion").str(), object.get("kind").str(), model, self);
        Chain { world: self, target, namespace: namespace.into(), follows_children: false }
    }

    /// For an object that is not built yet.
    pub(crate) fn built_in_chain(&self, model: &'static BuiltIn, namespace: &str) -> Chain<'_> {
        let target = Target::new(model.resource.api_version, model.resource.kind, model, self);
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
        let is_old_made_up = stored.and_then(|stored| stored.manifest).is_some_and(Value::is_set);
        let request = Attributes { subresource, old: old.as_deref(), is_old_made_up, ..self.creation() };

        let returned_root = self.target.built_in.filter(|_| self.world.admission.returns_objects).map(|it| &it.root);
        let notations = returned_root.map(|root| (root, Notations::of(root, &mut new)));

        let mut outcome = admit(&mut new, &request, stored.map(|stored| &stored.hub_form), is_applied);
        if outcome.verdict() == Verdict::Allowed {
            if self.follows_children && subresource == Subresource::None {
                children::follow(&new, &request, &mut outcome);
            }
            outcome.admitted = self.world.admission.returns_objects.then(|| admitted::object(new, &request));
            if let Some(((root, notations), object)) = notations.zip(outcome.admitted.as_mut()) {
                notations.restore(root, object);
            }
        }
        outcome
    }

    /// A create by the controller with this account. It leaves the object as it would be stored.
    pub fn send_child(&self, child: &mut Value, controller: &str) -> Outcome {
        let user = User::new(&format!("system:serviceaccount:kube-system:{controller}"), []);
        admit(child, &Attributes { user: Some(&user), is_child: true, ..self.creation() }, None, false)
    }

    /// Whether a step may object to a child that is made of this valid template.
    pub fn minds_child(&self, template: &Value) -> bool {
        let request = Attributes { is_child: true, ..self.creation() };
        STEPS.iter().any(|step| (step.handles)(&request) && (step.minds)(template, &request) && step.runs(&request))
    }

    /// Whether a policy or a pack has rules for the kind, besides those of Kubernetes.
    pub fn has_own_rules(&self) -> bool {
        !self.target.hooks.all.is_empty() || self.has_policies() && policy::may_name(&self.creation())
    }

    pub(super) fn creation(&self) -> Attributes<'_> {
        Attributes {
            world: self.world,
            target: &self.target,
            namespace: &self.namespace,
            subresource: Subresource::None,
            old: None,
            is_old_made_up: false,
            user: self.world.admission.user.as_ref(),
            is_child: false,
            is_recalled: false,
        }
    }
}

/// Changing, validation and judging. It leaves the object in the version of the request.
fn admit(new: &mut Value, request: &Attributes<'_>, old_hub_form: Option<&Value>, is_applied: bool) -> Outcome {
    let (model, cluster) = (request.target.model, request.cluster());
    let mut of_steps = Outcome::default();
    let mut mutation = |object: &mut Value| mutate(object, request, &mut of_steps);
    let write = Write { cluster, old: old_hub_form, subresource: request.subresource };
    let mut outcome = pipeline::judge(model, new, write, Arrival { is_applied, mutation: Some(&mut mutation) });
    limit_ranger::explain(new, &mut outcome.causes);
    outcome.append(of_steps);
    if outcome.causes.is_empty() {
        addresses::claim(new, request, &mut outcome);
        admin_access::validate(new, request, &mut outcome);
        if request.writes("", "Service") {
            model.allocate(new, cluster);
        }
        model.convert_from_hub(new, cluster);
        // The comparison is not free, and only a policy or the caller would look at its result.
        if request.context().has_any(VALIDATING_BINDING, "") || request.world.admission.returns_objects {
            admitted::count_generation(new, request);
        }
        // The server stops at the first refusal. Here all are told, since each has to be mended.
        STEPS.iter().for_each(|step| step.judge(new, request, &mut outcome));
    }
    policy::doubt_what_follows(&mut outcome);
    if !outcome.causes.is_empty() {
        request.refused(new).sign(&mut outcome.causes);
    }
    outcome
}

pub(super) fn mutate(object: &mut Value, request: &Attributes<'_>, outcome: &mut Outcome) -> ControlFlow<()> {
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

impl Step {
    #[inline]
    pub(super) fn judge(&self, object: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
        if let Some(validate) = self.validate.filter(|_| self.runs(request)) {
            self.hear(request, outcome, |said| validate(object, request, said));
        }
    }

    #[inline]
    pub(super) fn runs(&self, request: &Attributes<'_>) -> bool {
        (self.handles)(request) && request.world.admission.runs(self)
    }

    /// Adds what the step says, under its name.
    pub(super) fn hear(&self, request: &Attributes<'_>, outcome: &mut Outcome, speak: impl FnOnce(&mut Outcome)) {
        let mut said = Outcome::default();
        speak(&mut said);
        if said.is_blank() {
            return;
        }
        let claimed = said.claims.iter_mut().map(|claim| &mut claim.finding);
        claimed.for_each(|finding| finding.plugin = Some(self.plugin));
        said.lists_mut().into_iter().flatten().for_each(|finding| finding.plugin = Some(self.plugin));
        said.set_aside(&request.cluster().ignored_rules);
        outcome.append(said);
    }
}
