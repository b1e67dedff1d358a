//! A mock cluster that holds some objects, and serves them by list and by name.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::mock::{Answer, Mock, list, ok, refusal};
use super::{crd, typed};

const REGISTRATION: &str = "admissionregistration.k8s.io/v1";

/// Each API version, kind and plural, and whether it has namespaces.
const KINDS: [(&str, &str, &str, bool); 17] = [
    ("v1", "ConfigMap", "configmaps", true),
    ("v1", "LimitRange", "limitranges", true),
    ("v1", "Namespace", "namespaces", false),
    ("v1", "Pod", "pods", true),
    ("v1", "ResourceQuota", "resourcequotas", true),
    ("v1", "Secret", "secrets", true),
    ("v1", "Service", "services", true),
    ("v1", "ServiceAccount", "serviceaccounts", true),
    ("apps/v1", "Deployment", "deployments", true),
    ("apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions", false),
    ("constraints.gatekeeper.sh/v1", "Owners", "owners", false),
    ("example.com/v1", "Widget", "widgets", true),
    ("scheduling.k8s.io/v1", "PriorityClass", "priorityclasses", false),
    ("storage.k8s.io/v1", "StorageClass", "storageclasses", false),
    (REGISTRATION, "ValidatingAdmissionPolicy", "validatingadmissionpolicies", false),
    (REGISTRATION, "ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings", false),
    (REGISTRATION, "ValidatingWebhookConfiguration", "validatingwebhookconfigurations", false),
];

#[derive(Default)]
pub struct Estate {
    pub objects: Vec<Value>,
    /// Parts of targets, and the code with which they are refused.
    pub refused: Vec<(&'static str, u16)>,
}

pub fn start(objects: Vec<Value>) -> (Mock, Arc<Mutex<Estate>>) {
    let estate = Arc::new(Mutex::new(Estate { objects, ..Estate::default() }));
    let shared = estate.clone();
    (Mock::start(move |target, earlier| shared.lock().unwrap().answer(target, earlier)), estate)
}

impl Estate {
    fn answer(&self, target: &str, age: usize) -> Option<Answer> {
        if let Some((_, code)) = self.refused.iter().find(|(part, _)| target.contains(part)) {
            return refusal(*code, "Refused");
        }
        let path = target.split('?').next()?;
        if path == "/apis" {
            let mut versions: Vec<_> = KINDS.iter().filter_map(|it| Some((it.0.split_once('/')?.0, it.0))).collect();
            versions.dedup();
            let group = |(name, version)| json!({"name": name, "versions": [{"groupVersion": version}]});
            return ok(json!({"groups": Vec::from_iter(versions.into_iter().map(group))}));
        }
        let kinds: Vec<_> = KINDS.iter().filter(|it| root(it.0) == path).collect();
        if !kinds.is_empty() {
            let entries = kinds
                .iter()
                .map(|it| json!({"kind": it.1, "name": it.2, "namespaced": it.3, "verbs": ["list", "update"]}));
            return ok(json!({"resources": Vec::from_iter(entries)}));
        }
        if let Some(object) = self.objects.iter().find(|it| format!("{}/{}", collection(it), name(it)) == path) {
            return ok(aged(object, age));
        }
        let Some((version, kind, plural, _)) = KINDS.iter().find(|it| path.rsplit('/').next() == Some(it.2)) else {
            return refusal(404, "NotFound").filter(|_| path != "/version");
        };
        let is_all = path == format!("{}/{plural}", root(version));
        let items = self.objects.iter().filter(|it| it["kind"] == *kind && (is_all || collection(it) == path));
        list(kind, &Vec::from_iter(items.map(|it| aged(it, age))), "")
    }
}

fn root(api_version: &str) -> String {
    format!("/{}/{api_version}", if api_version == "v1" { "api" } else { "apis" })
}

fn name(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap()
}

/// The path at which it is created.
pub fn collection(object: &Value) -> String {
    let (version, _, plural, _) = KINDS.iter().find(|it| object["kind"] == it.1).unwrap();
    let scope = object["metadata"]["namespace"].as_str().map(|it| format!("/namespaces/{it}"));
    format!("{}{}/{plural}", root(version), scope.unwrap_or_default())
}

/// With what changes by itself.
fn aged(object: &Value, age: usize) -> Value {
    let mut aged = object.clone();
    aged["metadata"]["uid"] = name(object).into();
    aged["metadata"]["resourceVersion"] = (age + 1).to_string().into();
    if object["webhooks"].is_array() {
        aged["metadata"]["generation"] = age.into();
        aged["metadata"]["managedFields"] = json!([{"manager": format!("injector-{age}")}]);
        aged["webhooks"][0]["clientConfig"]["caBundle"] = "QUJD".repeat(100 + age).into();
    }
    if object["kind"] == "Owners" {
        aged["status"] = json!({"totalViolations": age});
    }
    aged
}

/// `place` is `NAME` or `NAMESPACE/NAME`.
pub fn object(kind: &str, place: &str, mut fields: Value) -> Value {
    fields["metadata"]["name"] = place.rsplit('/').next().into();
    place.split_once('/').inspect(|(namespace, _)| fields["metadata"]["namespace"] = (*namespace).into());
    typed(KINDS.iter().find(|it| it.1 == kind).unwrap().0, kind, fields)
}

pub fn pod_spec(extra: &Value) -> Value {
    let mut spec = extra.clone();
    spec["containers"] = json!([{"name": "web", "image": "nginx"}]);
    spec
}

pub fn workload(place: &str, replicas: u32, extra: &Value) -> Value {
    let template = json!({"metadata": {"labels": {"app": "a"}}, "spec": pod_spec(extra)});
    let spec = json!({"replicas": replicas, "selector": {"matchLabels": {"app": "a"}}, "template": template});
    object("Deployment", place, json!({"spec": spec}))
}

/// A Deployment may have as many replicas as a ConfigMap in `vault` says.
pub fn replica_policy(parameter: &str) -> [Value; 2] {
    let rule = json!({"apiGroups": ["apps"], "apiVersions": ["v1"], "operations": ["*"], "resources": ["deployments"]});
    let policy = json!({"spec": {
        "paramKind": {"apiVersion": "v1", "kind": "ConfigMap"},
        "matchConstraints": {"resourceRules": [rule]},
        "validations": [{"expression": "object.spec.replicas <= int(params.data.most)"}],
    }});
    let reference = json!({"name": parameter, "namespace": "vault", "parameterNotFoundAction": "Deny"});
    let binding = json!({"spec": {"policyName": "replicas", "validationActions": ["Deny"], "paramRef": reference}});
    [
        object("ValidatingAdmissionPolicy", "replicas", policy),
        object("ValidatingAdmissionPolicyBinding", "replicas", binding),
    ]
}

/// The namespace `shop` enforces `baseline`, and has used up its quota.
pub fn shop() -> Vec<Value> {
    let amounts = json!({"pods": "2", "secrets": "1", "count/deployments.apps": "1"});
    let quota = json!({"spec": {"hard": amounts}, "status": {"hard": amounts, "used": amounts}});
    let mut definition = crd("Widget", 9);
    definition["status"] = json!({"storedVersions": ["v1"], "conditions": [{"type": "Established", "status": "True"}]});
    let service = json!({"spec": {
        "type": "NodePort", "clusterIP": "10.96.0.9", "clusterIPs": ["10.96.0.9"], "ipFamilies": ["IPv4"],
        "ipFamilyPolicy": "SingleStack", "ports": [{"name": "http", "port": 80, "nodePort": 30080}],
    }});
    let mut objects = vec![
        object(
            "Namespace",
            "shop",
            json!({"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "baseline"}}}),
        ),
        object("Namespace", "vault", json!({})),
        object("Namespace", "yard", json!({})),
        object("ResourceQuota", "shop/team", quota),
        object("PriorityClass", "high", json!({"value": 9})),
        object("StorageClass", "fast", json!({"provisioner": "example.com/disk", "parameters": {"tier": "a"}})),
        object("Service", "vault/door", service),
        object("ConfigMap", "vault/limits", json!({"data": {"most": "3"}})),
        workload("shop/web", 2, &json!({})),
        definition,
    ];
    objects.extend(replica_policy("limits"));
    objects
}

/// Each is refused by, or stalls for, another part of [`shop`], but for the first two.
pub fn newcomers() -> Vec<Value> {
    let pod = |place, extra| object("Pod", place, json!({"spec": pod_spec(&extra)}));
    let ports = json!([{"port": 80, "nodePort": 30080}]);
    vec![
        workload("shop/web", 2, &json!({})),
        pod("yard/fine", json!({"priorityClassName": "high"})),
        pod("shop/host", json!({"hostNetwork": true})),
        pod("yard/classless", json!({"priorityClassName": "low"})),
        object("ConfigMap", "nowhere/lost", json!({})),
        workload("yard/many", 4, &json!({})),
        workload("shop/second", 0, &json!({})),
        object("Service", "yard/taken", json!({"spec": {"type": "NodePort", "ports": ports}})),
    ]
}
