//! A policy and a binding, as they are kept for all requests.

use std::sync::OnceLock;

use kratchet_builtin::admissionregistration::{Role, Scope};
use kratchet_cel::{Program, Variables};
use kratchet_core::{Cluster, Release};
use kratchet_syntax::{Text, Value};

use super::matching::Criteria;
use crate::context::Entry;

pub(super) struct Policy {
    pub name: Text,
    pub origin: String,
    pub spec: Value,
    pub criteria: Criteria,
    /// `failurePolicy: Ignore`
    pub ignores_failures: bool,
    pub has_params: bool,
    /// By release, since worlds of several may share a context.
    programs: Vec<OnceLock<Option<Box<Programs>>>>,
}

/// The expressions of a policy, in the order of its spec.
#[derive(Default)]
pub(super) struct Programs {
    pub conditions: Vec<Program>,
    pub variables: Variables,
    /// Each with its `messageExpression`.
    pub validations: Vec<(Program, Option<Program>)>,
    pub annotations: Vec<Program>,
    pub mutations: Vec<(Role, Program)>,
    pub needs: Needs,
}

/// The inputs that some expression names. The others are not built.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub old: bool,
    pub request: bool,
    pub namespace: bool,
}

pub(super) struct Binding {
    pub name: Text,
    pub policy: Text,
    pub criteria: Criteria,
    pub param_ref: Value,
    pub action: Action,
}

/// The most that the client hears of a failed validation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Deny,
    Warn,
    Audit,
}

impl Policy {
    pub fn of(entry: &Entry) -> Self {
        let spec = entry.object.get("spec");
        Self {
            name: entry.name().into(),
            origin: entry.origin.clone(),
            spec: spec.clone(),
            criteria: Criteria::of(spec.get("matchConstraints")),
            ignores_failures: spec.get("failurePolicy").str() == "Ignore",
            has_params: spec.has("paramKind"),
            programs: Release::all().map(|_| OnceLock::new()).collect(),
        }
    }

    /// Compiled at the first call. There are none if the policy was read for a release with other libraries.
    pub fn programs(&self, cluster: &Cluster) -> Option<&Programs> {
        let slot = self.programs.get(usize::from(cluster.release.minor() - Release::OLDEST.minor()))?;
        slot.get_or_init(|| Programs::of(&self.spec, cluster).map(Box::new)).as_deref()
    }
}

impl Programs {
    fn of(spec: &Value, cluster: &Cluster) -> Option<Self> {
        let (mut programs, mut scope) = (Self::default(), Scope::of_policy(spec.has("paramKind")));
        let mut needs = Needs::default();
        let mut compile = |scope: &Scope<'_>, source: &Value, role| {
            scope.compile(source.str(), role, cluster).ok().inspect(|program| needs = needs.or(Needs::of(program)))
        };
        for variable in spec.get("variables").items() {
            let (name, program) =
                (variable.get("name").str(), compile(&scope, variable.get("expression"), Role::Variable)?);
            scope.add_variable(name, program.result_type(), cluster);
            programs.variables.define(name, program);
        }
        for condition in spec.get("matchConditions").items() {
            programs.conditions.push(compile(&scope, condition.get("expression"), Role::MatchCondition)?);
        }
        for validation in spec.get("validations").items() {
            let message =
                validation.get("messageExpression").if_set().and_then(|it| compile(&scope, it, Role::Message));
            programs.validations.push((compile(&scope, validation.get("expression"), Role::Validation)?, message));
        }
        for annotation in spec.get("auditAnnotations").items() {
            programs.annotations.push(compile(&scope, annotation.get("valueExpression"), Role::AuditAnnotation)?);
        }
        for mutation in spec.get("mutations").items() {
            let (role, field) = match mutation.get("patchType").str() {
                "JSONPatch" => (Role::JsonPatch, "jsonPatch"),
                _ => (Role::ApplyConfiguration, "applyConfiguration"),
            };
            programs.mutations.push((role, compile(&scope, mutation.get(field).get("expression"), role)?));
        }
        Some(Self { needs, ..programs })
    }
}

impl Needs {
    fn of(program: &Program) -> Self {
        let [old, request, namespace] = ["oldObject", "request", "namespaceObject"].map(|name| program.uses(name));
        Self { old, request, namespace }
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            old: self.old || other.old,
            request: self.request || other.request,
            namespace: self.namespace || other.namespace,
        }
    }
}

impl Binding {
    pub fn of(entry: &Entry) -> Self {
        let spec = entry.object.get("spec");
        let actions = spec.get("validationActions").items();
        let has = |action: &str| actions.iter().any(|it| it.str() == action);
        // A mutating binding has no actions, and neither had the first version of a validating one.
        let action = match () {
            () if actions.is_empty() || has("Deny") => Action::Deny,
            () if has("Warn") => Action::Warn,
            () => Action::Audit,
        };
        Self {
            name: entry.name().into(),
            policy: spec.get("policyName").str().into(),
            criteria: Criteria::of(spec.get("matchResources")),
            param_ref: spec.get("paramRef").clone(),
            action,
        }
    }
}
