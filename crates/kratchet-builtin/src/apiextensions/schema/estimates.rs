//! What each CEL rule of a CRD may cost, also where that is within the limits.

use kratchet_cel::Environment;
use kratchet_core::{Cluster, Run};
use kratchet_crd::{Expression, Schema};
use kratchet_syntax::Value;

use super::cel::{COST_LIMIT, counted_runs, self_type};
use super::node::Node;
use crate::shared::expression::{Cost, Estimated};

pub fn rule_costs(crd: &Value, cluster: &Cluster) -> Vec<Estimated> {
    let mut costs = Vec::new();
    for version in crd.get("spec").get("versions").items() {
        let source = version.get("schema").get("openAPIV3Schema");
        let (schema, run) = (Schema::of_resource(source), Run::new(cluster, ""));
        add_costs(&Node::root(&schema, run.cursor(source, None, None)), &mut costs);
    }
    costs
}

fn add_costs(node: &Node, costs: &mut Vec<Estimated>) {
    let entries = node.place.value().get("x-kubernetes-validations").items();
    if let Some(self_type) = entries.first().and_then(|_| self_type(node)) {
        let environment = Environment::for_stored(node.place.cluster().release);
        for (rule, entry) in node.schema.rules.iter().zip(entries) {
            for expression in [Expression::Rule, Expression::Message].into_iter().filter(|it| entry.has(it.key())) {
                let (written, runs) = (entry.get(expression.key()), counted_runs(node, expression, &self_type));
                let program = rule.compile(expression, environment.clone(), &self_type);
                let cost = program.map(|it| Cost::Estimated { each: it.max_cost(), runs, limit: COST_LIMIT });
                costs.push(Estimated { position: written.position, source: written.str().into(), cost });
            }
        }
    }
    node.children().filter(|child| !child.is_alternative()).for_each(|child| add_costs(&child, costs));
}
