//! What each expression of a policy may cost on the kinds that it names.

use kratchet_builtin::admissionregistration::{Role, Scope};
use kratchet_builtin::shared::expression::{Cost, Estimated};
use kratchet_cel::Budget;
use kratchet_syntax::Value;

use super::type_check::{named_kinds, schema_of, with_variables};
use crate::World;

/// The list in a policy's spec, the fields that lead from an item to an expression, and what that is for.
const EXPRESSIONS: [(&str, &[&str], Role); 7] = [
    ("matchConditions", &["expression"], Role::MatchCondition),
    ("variables", &["expression"], Role::Variable),
    ("validations", &["expression"], Role::Validation),
    ("validations", &["messageExpression"], Role::Message),
    ("auditAnnotations", &["valueExpression"], Role::AuditAnnotation),
    ("mutations", &["applyConfiguration", "expression"], Role::ApplyConfiguration),
    ("mutations", &["jsonPatch", "expression"], Role::JsonPatch),
];

impl World {
    /// The dearest of the kinds counts. An expression that fits none of them is estimated without types.
    pub fn policy_costs(&self, policy: &Value) -> Vec<Estimated> {
        let (spec, cluster) = (policy.get("spec"), &self.cluster);
        let wanted = spec.get("paramKind");
        let params = schema_of(wanted.get("apiVersion").str(), wanted.get("kind").str(), self);
        let bare = || Scope::of_policy(wanted.is_set());
        let kinds = named_kinds(spec.get("matchConstraints"), self);
        let schemas = kinds.iter().filter_map(|(api_version, kind)| schema_of(api_version, kind, self));
        let typed: Vec<_> = schemas.map(|it| with_variables(bare().typed(it, params.clone()), spec, cluster)).collect();
        let untyped = with_variables(bare(), spec, cluster);

        let estimate = |written: &Value, role| {
            let cost_in = |scope: &Scope<'_>| scope.compile(written.str(), role, cluster).map(|it| it.max_cost());
            let dearest = typed.iter().filter_map(|scope| cost_in(scope).ok()).max();
            let cost = dearest.map_or_else(|| cost_in(&untyped), Ok);
            let cost = cost.map(|each| Cost::Metered { each, limit: Budget::PER_CALL });
            Estimated { position: written.position, source: written.str().into(), cost }
        };
        let mut costs = Vec::new();
        for (list, fields, role) in EXPRESSIONS {
            let places = spec.get(list).items().iter().map(|item| fields.iter().fold(item, |it, name| it.get(name)));
            costs.extend(places.filter(|it| it.as_str().is_some()).map(|written| estimate(written, role)));
        }
        costs
    }
}
