//! `--cluster`, in `audit`, `check`, `crds` and `snapshot`.

mod access;
mod audited_admission;
mod estate;
mod listing;
#[cfg(unix)]
mod login;
mod mock;
mod old_objects;
mod proxies;
mod real;
mod real_admission;
mod saving;
mod snapshots;

use serde_json::{Value, json};

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

/// As an item of a list it names no kind.
fn stored(name: &str, fields: Value) -> Value {
    let mut object = fields;
    object["metadata"] = json!({"name": name, "namespace": "shop", "uid": name, "resourceVersion": "1"});
    object
}

fn typed(api_version: &str, kind: &str, mut object: Value) -> Value {
    (object["apiVersion"], object["kind"]) = (api_version.into(), kind.into());
    object
}

/// A CRD in `example.com` whose `spec.size` has a maximum.
fn crd(kind: &str, maximum: u32) -> Value {
    let plural = format!("{}s", kind.to_lowercase());
    let spec = json!({"type": "object", "description": "Prose.", "properties": {
        "size": {"type": "integer", "maximum": maximum},
        "description": {"type": "string", "enum": ["no", "1.0"], "default": "no", "description": "Prose."},
    }, "x-kubernetes-validations": [{"rule": "self.size >=\n  oldSelf.size", "message": "may only grow"}]});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.example.com")},
        "spec": {"group": "example.com", "scope": "Namespaced", "names": {"kind": kind, "plural": plural}, "versions": [{
            "name": "v1", "served": true, "storage": true,
            "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}},
        }]},
    })
}

fn widget(name: &str, size: u32) -> Value {
    typed("example.com/v1", "Widget", json!({"metadata": {"name": name}, "spec": {"size": size}}))
}

fn manifests(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("---\n{object}\n")).collect()
}
