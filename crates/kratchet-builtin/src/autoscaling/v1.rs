//! `autoscaling/v1`, which has a field for the CPU target and keeps the rest of a spec as JSON in annotations.
//!
//! The metrics and conditions of a status are not carried over, since no rule reads them.

use kratchet_catalog::Resource;
use kratchet_core::{Reason, Run};
use kratchet_syntax::{Map, Trail, Value, ViewMut, read};

use super::metrics;
use crate::kind::Conversion;

kratchet_core::rules! {
    /// In the annotation of `autoscaling/v1`, an Object metric with an `averageValue` also needs a `targetValue`.
    ALWAYS_TARGET_VALUE = "autoscaler-v1-target-value".until(35);
}

pub(super) const VERSION: &str = "autoscaling/v1";

const PREFIX: &str = "autoscaling.alpha.kubernetes.io/";
const METRICS: &str = "autoscaling.alpha.kubernetes.io/metrics";
const BEHAVIOR: &str = "autoscaling.alpha.kubernetes.io/behavior";
const CARRIERS: [&str; 6] =
    ["metrics", "behavior", "current-metrics", "conditions", "scale-down-tolerance", "scale-up-tolerance"];
const CPU_TARGET: &str = "targetCPUUtilizationPercentage";

/// A field of a metric's source in the annotation, and its path in `autoscaling/v2`.
type Moves = &'static [(&'static str, &'static [&'static str])];

const METRIC_NAME: (&str, &[&str]) = ("metricName", &["metric", "name"]);
const AVERAGE: (&str, &[&str]) = ("targetAverageValue", &["target", "averageValue"]);
const UTILIZATION: (&str, &[&str]) = ("targetAverageUtilization", &["target", "averageUtilization"]);
const VALUE: (&str, &[&str]) = ("targetValue", &["target", "value"]);
const SELECTOR: (&str, &[&str]) = ("selector", &["metric", "selector"]);
const SOURCES: [(&str, Moves); 5] = [
    ("object", &[METRIC_NAME, SELECTOR, VALUE, ("averageValue", AVERAGE.1), ("target", &["describedObject"])]),
    ("external", &[METRIC_NAME, VALUE, AVERAGE, ("metricSelector", SELECTOR.1)]),
    ("pods", &[METRIC_NAME, SELECTOR, AVERAGE]),
    ("resource", &[AVERAGE, UTILIZATION, ("name", &["name"])]),
    ("containerResource", &[AVERAGE, UTILIZATION, ("name", &["name"]), ("container", &["container"])]),
];

/// The other names in the annotations. The server reads them in any case, and capitalises those of a behavior.
const NAMES: [&str; 12] = [
    "apiVersion",
    "kind",
    "periodSeconds",
    "policies",
    "scaleDown",
    "scaleUp",
    "selectPolicy",
    "stabilizationWindowSeconds",
    "tolerance",
    "type",
    "value",
    "name",
];

pub(super) fn convert(autoscaler: &mut Value, conversion: Conversion) {
    if conversion.from == VERSION {
        to_hub(autoscaler, conversion);
    } else if conversion.to == VERSION {
        from_hub(autoscaler);
    }
}

/// No version stores these annotations as they were sent.
pub(super) fn drop_annotations(autoscaler: &mut Value) {
    if let Some(annotations) = autoscaler.child("metadata").get_mut("annotations").and_then(Value::as_map_mut) {
        annotations.retain(|key, _| !key.strip_prefix(PREFIX).is_some_and(|name| CARRIERS.contains(&name)));
    }
}

fn to_hub(autoscaler: &mut Value, conversion: Conversion) {
    let annotations = autoscaler.get("metadata").get("annotations");
    let metrics = carried(annotations.get(METRICS), "metrics", conversion, |metrics| {
        let items = metrics.as_list_mut().into_iter().flatten();
        items.for_each(|metric| metric_to_hub(metric, conversion));
    });
    let behavior = carried(annotations.get(BEHAVIOR), "behavior", conversion, |_| {});
    drop_annotations(autoscaler);
    if let Some(status) = autoscaler.get_mut("status") {
        status.remove("currentCPUUtilizationPercentage");
    }

    let spec = autoscaler.child("spec");
    for (name, value) in [("metrics", metrics), ("behavior", behavior)] {
        if let Some(value) = value {
            spec.set(name, value);
        }
    }
    if let Some(percent) = spec.remove(CPU_TARGET).filter(Value::is_set) {
        spec.push("metrics", metrics::cpu_utilization(percent));
    }
    metrics::defaults(spec);
}

/// The field of a spec that an annotation holds. The server ignores an annotation that does not decode.
fn carried(annotation: &Value, field: &str, conversion: Conversion, reshape: impl Fn(&mut Value)) -> Option<Value> {
    let mut value = read::parse_json(annotation.as_str()?).ok()?;
    value.detach();
    respell_names(&mut value);
    reshape(&mut value);
    value.position = annotation.position;

    let mut holder = Value::from([("spec", [(field, value)].into())]);
    let run = Run::new(conversion.cluster, conversion.to);
    let hub = Resource::find(conversion.to, "HorizontalPodAutoscaler")?;
    kratchet_catalog::decode(&hub.root, &mut holder, &Trail::ROOT, &run, &|_| false);
    let is_decoded = !run.has_cause(|cause| cause.reason == Reason::TypeInvalid);
    holder.get_mut("spec")?.remove(field).filter(|value| is_decoded && !value.is_empty())
}

fn respell_names(value: &mut Value) {
    let known = |key: &str| {
        let moved = SOURCES.iter().flat_map(|(source, moves)| moves.iter().map(|(name, _)| name).chain([source]));
        NAMES.iter().chain(moved).find(|name| name.eq_ignore_ascii_case(key)).copied()
    };
    match value.view_mut() {
        ViewMut::List(items) => items.iter_mut().for_each(respell_names),
        ViewMut::Map(map) => {
            let mut respelled = Map::new();
            for (key, mut child) in std::mem::take(map).into_entries().filter(|(_, child)| !child.is_null()) {
                let Some(name) = known(&key) else { continue };
                if !matches!(name, "selector" | "metricSelector") {
                    respell_names(&mut child);
                }
                respelled.insert(name, child);
            }
            *map = respelled;
        }
        _ => {}
    }
}

fn metric_to_hub(metric: &mut Value, conversion: Conversion) {
    for (name, moves) in SOURCES {
        let Some(flat) = metric.get_mut(name).filter(|source| source.as_map().is_some()) else { continue };
        let mut source = Value::empty_map();
        for (field, path) in moves {
            if let (Some(value), Some((last, parents))) = (flat.remove(field), path.split_last()) {
                parents.iter().fold(&mut source, |parent, name| parent.child(name)).set(last, value);
            }
        }
        complete_target(name, source.child("target"), conversion);
        *flat = source;
    }
}

/// The annotation has no type of target, and writes a missing amount as zero.
fn complete_target(source: &str, target: &mut Value, conversion: Conversion) {
    let kind = match source {
        "object" if !target.has("averageValue") => "Value",
        "external" if target.has("value") => "Value",
        _ if target.has("averageUtilization") => "Utilization",
        _ => "AverageValue",
    };
    target.set("type", kind);
    match source {
        "pods" => target.default("averageValue", "0"),
        "object" if kind == "Value" || ALWAYS_TARGET_VALUE.holds(conversion.cluster) => target.default("value", "0"),
        "object" if target.get("value").str() == "0" => drop(target.remove("value")),
        _ => {}
    }
}

fn from_hub(autoscaler: &mut Value) {
    if let Some(status) = autoscaler.get_mut("status") {
        status.remove("currentMetrics");
        status.remove("conditions");
    }
    let spec = autoscaler.child("spec");
    let (metrics, behavior) = (spec.remove("metrics").unwrap_or(Value::null()), spec.remove("behavior"));
    if let Some(percent) = metrics.items().iter().find_map(cpu_target) {
        spec.set(CPU_TARGET, percent.clone());
    }
    let others: Vec<_> = metrics.items().iter().filter(|it| cpu_target(it).is_none()).map(metric_from_hub).collect();
    for (key, value) in [(METRICS, Some(others.into())), (BEHAVIOR, behavior)] {
        if let Some(value) = value.filter(|value: &Value| !value.is_empty()) {
            autoscaler.child("metadata").child("annotations").set(key, value.to_string());
        }
    }
}

fn cpu_target(metric: &Value) -> Option<&Value> {
    let resource = metric.get("resource");
    let is_cpu = metric.get("type").str() == "Resource" && resource.get("name").str() == "cpu";
    resource.get("target").get("averageUtilization").if_set().filter(|_| is_cpu)
}

fn metric_from_hub(metric: &Value) -> Value {
    let mut flat = Value::from([("type", metric.get("type").str().into())]);
    for (name, moves) in SOURCES.into_iter().filter(|(name, _)| metric.has(name)) {
        let source = flat.child(name);
        for (field, path) in moves {
            if let Some(value) = path.iter().fold(metric.get(name), |parent, name| parent.get(name)).if_set() {
                source.set(field, value.clone());
            }
        }
    }
    flat
}
