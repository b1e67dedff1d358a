//! What the engine finds by a JSON Schema, under the rules of `--schema-location`.

use kratchet_catalog::UNKNOWN_FIELD;
use kratchet_core::{Cluster, Finding, Outcome, Reason, Run};
use kratchet_crd::{Schema, check_json_schema};
use kratchet_syntax::{Segment, Value};

kratchet_core::rules! {
    /// An object whose kind has no CRD fits the JSON Schema that `--schema-location` has for it.
    pub(super) JSON_SCHEMA = "json-schema";
}

pub fn of(schemas: &[Schema], object: &Value, cluster: &Cluster) -> Outcome {
    // The rules that a user ignores for CRDs are not these.
    let cluster = Cluster { ignored_rules: Vec::new(), ..cluster.clone() };
    let run = Run::new(&cluster, "");
    check_json_schema(schemas, run.cursor(object, None, None));
    let mut outcome = run.finish();
    for finding in outcome.lists_mut().into_iter().flatten() {
        if finding.rule.id != UNKNOWN_FIELD.id {
            finding.rule = (&JSON_SCHEMA).into();
        }
        // There is no server here whose spelling would count.
        for segment in &mut finding.path.0 {
            *segment = segment.name().map_or_else(|| segment.clone(), Segment::member);
        }
        finding.field = finding.path.to_string();
    }
    outcome
}

/// The path of the value that the schema objected to, unless the fault is one that is never forgiven.
pub fn checked_value(fault: &Finding) -> Option<&[Segment]> {
    match fault.reason {
        _ if fault.rule.id != JSON_SCHEMA.id => None,
        Reason::Required => fault.path.0.split_last().map(|(_, parent)| parent),
        _ => Some(&fault.path.0),
    }
}
