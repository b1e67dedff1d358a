//! Fifty admission policies of the usual sort. They bind in every namespace and pass, so each is evaluated in full.

use serde_json::json;

const PODS: &[&str] = &["pods"];
const WORKLOADS: &[&str] = &["deployments", "statefulsets", "daemonsets"];

/// `BANNED` stands for a value that differs from copy to copy.
const CHECKS: [(&str, &[&str], &str); 10] = [
    ("", PODS, "object.spec.containers.all(c, !c.image.startsWith('BANNED/'))"),
    (
        "",
        PODS,
        "!has(object.spec.volumes) || object.spec.volumes.all(v, !has(v.hostPath) || v.hostPath.path != '/BANNED')",
    ),
    ("apps", WORKLOADS, "object.spec.template.spec.containers.all(c, !c.image.endsWith(':BANNED'))"),
    ("apps", WORKLOADS, "object.spec.template.spec.containers.all(c, c.?env.orValue([]).all(e, e.name != 'BANNED'))"),
    ("batch", &["jobs"], "object.spec.template.spec.?serviceAccountName.orValue('') != 'BANNED'"),
    ("", &["services"], "object.spec.?ports.orValue([]).all(p, p.?name.orValue('') != 'BANNED')"),
    ("", &["configmaps", "secrets"], "!has(object.data) || !('BANNED' in object.data)"),
    (
        "networking.k8s.io",
        &["ingresses"],
        "object.spec.?rules.orValue([]).all(r, !r.?host.orValue('').matches('^BANNED[.]'))",
    ),
    (
        "rbac.authorization.k8s.io",
        &["roles", "clusterroles"],
        "object.?rules.orValue([]) == null || object.?rules.orValue([]).all(r, !('BANNED' in r.verbs))",
    ),
    ("*", &["*"], "!has(object.metadata.labels) || !('BANNED' in object.metadata.labels)"),
];

pub fn fifty() -> String {
    let copies = CHECKS.iter().flat_map(|check| [check; 5]).enumerate();
    let documents = copies.flat_map(|(number, (group, resources, expression))| {
        let name = format!("banned-{number}");
        let rule = json!({"apiGroups": [group], "apiVersions": ["*"], "operations": ["*"], "resources": resources});
        let validation = json!({"expression": expression.replace("BANNED", &name)});
        let policy = json!({"matchConstraints": {"resourceRules": [rule]}, "validations": [validation]});
        let binding = json!({"policyName": name, "validationActions": ["Deny"]});
        [("ValidatingAdmissionPolicy", policy), ("ValidatingAdmissionPolicyBinding", binding)].map(|(kind, spec)| {
            json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec})
        })
    });
    documents.map(|document| format!("{document}\n")).collect()
}
