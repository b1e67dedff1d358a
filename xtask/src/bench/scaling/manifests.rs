//! Small manifests.

use serde_json::{Value as Json, json};

/// `name` may be `NAMESPACE/NAME`. The keys of `rest` stand beside `metadata`.
pub fn object(api_version: &str, kind: &str, name: &str, mut rest: Json) -> Json {
    (rest["apiVersion"], rest["kind"]) = (api_version.into(), kind.into());
    rest["metadata"]["name"] = name.rsplit('/').next().into();
    if let Some((namespace, _)) = name.split_once('/') {
        rest["metadata"]["namespace"] = namespace.into();
    }
    rest
}

pub fn stored(mut object: Json) -> Json {
    (object["metadata"]["resourceVersion"], object["metadata"]["uid"]) = ("1".into(), "1".into());
    object
}

pub fn labelled(mut object: Json, key: &str, value: &str) -> Json {
    object["metadata"]["labels"][key] = value.into();
    object
}

pub fn config_map(name: &str, data: Json) -> Json {
    object("v1", "ConfigMap", name, json!({"data": data}))
}

pub fn namespace(name: &str) -> Json {
    object("v1", "Namespace", name, json!({}))
}

pub fn account(name: &str) -> Json {
    object("v1", "ServiceAccount", name, json!({}))
}

pub fn quota(name: &str, pods: usize) -> Json {
    object("v1", "ResourceQuota", name, json!({"spec": {"hard": {"pods": pods}}}))
}

pub fn pod(name: &str) -> Json {
    object("v1", "Pod", name, json!({"spec": {"containers": [{"name": "web", "image": "nginx"}]}}))
}

pub fn deployment(name: &str) -> Json {
    let labels = json!({"app": "web"});
    let template = json!({"metadata": {"labels": labels}, "spec": pod(name)["spec"]});
    object("apps/v1", "Deployment", name, json!({"spec": {"selector": {"matchLabels": labels}, "template": template}}))
}

/// The kind `Widget`, with this schema for its `spec`.
pub fn crd(group: &str, spec: Json) -> Json {
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    let spec = json!({
        "group": group, "scope": "Cluster", "names": {"kind": "Widget", "plural": "widgets"},
        "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
    });
    object("apiextensions.k8s.io/v1", "CustomResourceDefinition", &format!("widgets.{group}"), json!({"spec": spec}))
}

pub fn widget(group: &str, name: &str, spec: Json) -> Json {
    object(&format!("{group}/v1"), "Widget", name, json!({"spec": spec}))
}

/// It denies the pods that are named `n0`, or are in that namespace,
/// and takes ConfigMaps as parameters if it `has_parameters`.
pub fn policy(name: &str, has_parameters: bool) -> Json {
    let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["*"], "resources": ["pods"]});
    let validation = json!({"expression": "!('n0' in [object.metadata.name, object.metadata.namespace])"});
    let mut spec = json!({"matchConstraints": {"resourceRules": [rule]}, "validations": [validation]});
    if has_parameters {
        spec["paramKind"] = json!({"apiVersion": "v1", "kind": "ConfigMap"});
    }
    object("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", name, json!({"spec": spec}))
}

pub fn binding(name: &str, policy: &str, mut spec: Json) -> Json {
    (spec["policyName"], spec["validationActions"]) = (policy.into(), json!(["Deny"]));
    object("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", name, json!({"spec": spec}))
}

/// The spec of a binding for the namespaces that have this label.
pub fn for_namespaces(key: &str, value: &str) -> Json {
    json!({"matchResources": {"namespaceSelector": {"matchLabels": {key: value}}}})
}

pub fn entries(count: usize, key: impl Fn(usize) -> String, value: Json) -> Json {
    (0..count).map(|number| (key(number), value.clone())).collect()
}
