//! Objects that stricter rules trap.

use serde_json::{Value, json};

pub const LOOSE: &str = include_str!("loose.crd.yaml");
pub const TIGHT: &str = include_str!("tight.crd.yaml");

pub fn widget(name: &str, fields: Value) -> Value {
    let mut spec = json!({"note": "a", "owner": "me"});
    spec.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    spec.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    let metadata = json!({"name": name, "namespace": "default", "finalizers": ["example.com/cleanup"]});
    json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": metadata, "spec": spec})
}

/// Each with what the tight CRD refuses it on 1.34.
pub fn widgets() -> Vec<(Value, &'static str)> {
    let mut reporting = widget("status", json!({}));
    reporting["status"] = json!({"phase": "Ready"});
    vec![
        (widget("healthy", json!({"size": 3, "zone": "a", "retired": "pruned when it is read"})), ""),
        (widget("bound", json!({"size": 11})), "create"),
        (widget("required", json!({"owner": null})), "create spec"),
        (widget("cel", json!({"low": 5, "high": 2})), "create spec"),
        (widget("atomic", json!({"hosts": ["a.b", "It's.c"]})), "create"),
        (widget("type", json!({"port": "80"})), "create apply"),
        (widget("set", json!({"tags": ["a", "b", "a"]})), "create apply"),
        (widget("transition", json!({"serial": 1})), "spec status apply metadata"),
        (widget("immutable", json!({"zone": "too-long"})), "create"),
        (reporting, "status"),
    ]
}

/// Refused from 1.27.
pub fn bad_spread() -> Value {
    let selector = json!({"matchLabels": {"app": "my app"}});
    let constraint =
        json!({"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector});
    json!({"topologySpreadConstraints": [constraint]})
}

/// Refused from 1.33.
pub fn bad_affinity() -> Value {
    let terms = json!([{"matchExpressions": [{"key": "disk", "operator": "In", "values": ["ssd", "very fast"]}]}]);
    json!({"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}}})
}

/// A Pod, or an object of a kind that makes pods, with these fields in the pod spec.
pub fn workload(kind: &str, name: &str, mut pod: Value) -> Value {
    pod["containers"] = json!([{"name": "web", "image": "nginx"}]);
    if kind.ends_with("Job") {
        pod["restartPolicy"] = "Never".into();
    }
    if kind == "StatefulSet" {
        pod["containers"][0]["volumeMounts"] = json!([{"name": "data", "mountPath": "/data"}]);
    }
    let template = json!({"metadata": {"labels": {"app": "web"}}, "spec": pod});
    let selecting = json!({"selector": {"matchLabels": {"app": "web"}}, "template": template});
    let (api_version, mut spec) = match kind {
        "Pod" => ("v1", pod),
        "Job" => ("batch/v1", json!({"template": template})),
        "CronJob" => ("batch/v1", json!({"schedule": "@daily", "jobTemplate": {"spec": {"template": template}}})),
        _ => ("apps/v1", selecting),
    };
    if kind == "StatefulSet" {
        spec["serviceName"] = "web".into();
        spec["volumeClaimTemplates"] = json!([{"metadata": {"name": "data"}, "spec": claim()}]);
    }
    object(api_version, kind, name, spec)
}

fn claim() -> Value {
    json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}})
}

pub fn object(api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
    let metadata = json!({"name": name, "namespace": "default", "labels": {"app": "web"}});
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec})
}

/// Kinds with immutable fields, or with fields that the server makes.
pub fn healthy() -> Vec<Value> {
    let term = json!({"topologyKey": "zone", "labelSelector": {}, "matchLabelKeys": ["app"]});
    let merged = json!({"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}});
    let kinds = ["Pod", "Job", "CronJob", "Deployment", "DaemonSet", "StatefulSet"];
    let mut objects: Vec<_> = kinds.iter().map(|kind| workload(kind, "healthy", json!({}))).collect();
    objects.push(workload("Pod", "merged", merged));
    objects.push(object("v1", "PersistentVolumeClaim", "healthy", claim()));
    objects.push(object("v1", "Service", "healthy", json!({"type": "LoadBalancer", "ports": [{"port": 80}]})));
    objects
}

pub fn list(items: impl IntoIterator<Item = Value>) -> String {
    format!("{:#}", json!({"apiVersion": "v1", "kind": "List", "items": items.into_iter().collect::<Vec<_>>()}))
}

/// The operations of a line of `--output jsonl`.
pub fn blocked(line: &Value) -> String {
    line["blocked"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}
