//! What an autoscaler measures, and the values it aims for.

use kratchet_core::formats::{DNS_LABEL, PATH_SEGMENT};
use kratchet_core::{Cursor, Quantity};
use kratchet_syntax::Value;

use crate::shared::resources::container_resource_name;

kratchet_core::rules! {
    /// Each metric has the one source that its `type` names, and a positive target that fits the source.
    METRICS = "autoscaler-metrics";
    /// The `apiVersion` of a metric's object has at most one '/'.
    OBJECT_VERSION = "autoscaler-object-version".since(34).forgive(OldViolates);
}

/// Of several sources the server checks the first in this order.
const SOURCES: [&str; 5] = ["object", "external", "pods", "resource", "containerResource"];
const TYPES: [&str; 5] = ["Object", "External", "Pods", "Resource", "ContainerResource"];

pub(super) fn defaults(spec: &mut Value) {
    if !spec.has("metrics") {
        spec.push("metrics", cpu_utilization(80.into()));
    }
}

pub(super) fn cpu_utilization(percent: Value) -> Value {
    let target = [("type", "Utilization".into()), ("averageUtilization", percent)];
    [("type", "Resource".into()), ("resource", [("name", "cpu".into()), ("target", target.into())].into())].into()
}

pub(super) fn validate(spec: Cursor) {
    spec.field("metrics").rule(&METRICS, |metrics| {
        metrics.items().for_each(metric);
        let needs_no_pods = |metric: Cursor| matches!(metric.field("type").str(), "Object" | "External");
        if spec.field("minReplicas").int() == 0 && !metrics.items().any(needs_no_pods) {
            metrics.forbidden("needs a metric of the type Object or External, since minReplicas is 0");
        }
    });
}

fn metric(metric: Cursor) {
    let kind = metric.field("type");
    kind.required();
    kind.one_of(&TYPES);
    let wanted = TYPES.iter().zip(SOURCES).find(|(name, _)| **name == kind.str()).map(|(_, source)| source);
    if let Some(wanted) = wanted.filter(|wanted| !metric.has(wanted)) {
        metric.field(wanted).missing(format_args!("is required when the type is {}", kind.str()));
    }
    if let Some((name, first)) = metric.set_fields(&SOURCES).next() {
        source(name, first);
    }
    if metric.set_fields(&SOURCES).count() > 1 {
        for (_, extra) in metric.set_fields(&SOURCES).filter(|(name, _)| Some(*name) != wanted) {
            extra.forbidden("must be left out, since a metric has only the source that its type names");
        }
    }
}

fn source(name: &str, source: Cursor) {
    let target = source.field("target");
    target_values(target);
    match name {
        "object" => {
            let object = source.field("describedObject");
            reference(object);
            object.field("apiVersion").rule(&OBJECT_VERSION, |it| _ = api_version(it));
            if !target.has("value") && !target.has("averageValue") {
                target.field("averageValue").missing("is required, unless value is set");
            }
        }
        "external" => exactly_one(target, "averageValue", "value"),
        "pods" => _ = target.field("averageValue").required(),
        _ => exactly_one(target, "averageUtilization", "averageValue"),
    }
    match name {
        "resource" => _ = source.field("name").required(),
        "containerResource" => {
            let resource = source.field("name");
            if resource.required() {
                container_resource_name(resource, resource.str());
            }
            source.field("container").required_as(&DNS_LABEL);
        }
        _ => _ = source.field("metric").field("name").required_as(&PATH_SEGMENT),
    }
}

fn exactly_one<'a>(target: Cursor<'a>, first: &'a str, second: &'a str) {
    match (target.has(first), target.has(second)) {
        (false, false) => target.field(first).missing(format_args!("is required, unless {second} is set")),
        (true, true) => target.field(second).forbidden(format_args!("must be left out when {first} is set")),
        _ => {}
    }
}

fn target_values(target: Cursor) {
    target.field("type").required();
    target.field("type").invalid_unless_one_of(&["Utilization", "Value", "AverageValue"]);
    for (_, amount) in target.set_fields(&["value", "averageValue"]) {
        if amount.quantity() <= Quantity::ZERO {
            amount.invalid("must be greater than 0");
        }
    }
    target.optional("averageUtilization").map(Cursor::positive);
}

/// The kind and name of another object.
pub(super) fn reference(reference: Cursor) {
    reference.field("kind").required_as(&PATH_SEGMENT);
    reference.field("name").required_as(&PATH_SEGMENT);
}

/// Tells whether it passed.
pub(super) fn api_version(version: Cursor) -> bool {
    let is_valid = version.str().matches('/').count() <= 1;
    if !is_valid {
        version.invalid("must be a version, optionally after a group and '/'");
    }
    is_valid
}
