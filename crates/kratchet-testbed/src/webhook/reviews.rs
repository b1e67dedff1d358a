//! Objects for the built-in packs, and the reviews in which an API server sends them.

use serde_json::{Value as Json, json};

/// A MultiClusterIngress with these addresses in its status.
pub fn ingress(name: &str, addresses: &[&str]) -> Json {
    let path = |path: &str| {
        let backend = json!({"service": {"name": &path[1..], "port": {"number": 8080}}});
        json!({"path": path, "pathType": "Prefix", "backend": backend})
    };
    json!({
        "apiVersion": "networking.karmada.io/v1alpha1",
        "kind": "MultiClusterIngress",
        "metadata": {"name": name, "namespace": "default", "labels": {"app.kubernetes.io/name": name}},
        "spec": {
            "ingressClassName": "edge",
            "tls": [{"hosts": ["shop.example.com"], "secretName": "shop-tls"}],
            "rules": [{"host": "shop.example.com", "http": {"paths": [path("/cart"), path("/search"), path("/pay")]}}],
        },
        "status": {"loadBalancer": {"ingress": addresses.iter().map(|ip| json!({"ip": ip})).collect::<Json>()}},
    })
}

/// A KubeadmControlPlane that lacks its defaults.
pub fn control_plane(name: &str) -> Json {
    let template =
        json!({"apiGroup": "infrastructure.cluster.x-k8s.io", "kind": "DockerMachineTemplate", "name": name});
    json!({
        "apiVersion": "controlplane.cluster.x-k8s.io/v1beta2",
        "kind": "KubeadmControlPlane",
        "metadata": {"name": name, "namespace": "default"},
        "spec": {
            "version": "1.34.1",
            "machineTemplate": {"spec": {"infrastructureRef": template}},
            "kubeadmConfigSpec": {"files": [{"path": "/etc/motd", "content": "managed by the platform team"}]},
        },
    })
}

/// A create, or with `old` an update.
pub fn review(old: Option<&Json>, new: &Json) -> Json {
    let (api_version, kind) =
        (new["apiVersion"].as_str().unwrap_or_default(), new["kind"].as_str().unwrap_or_default());
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    let plural = kind.to_lowercase() + if kind.ends_with('s') { "es" } else { "s" };
    let kind = json!({"group": group, "version": version, "kind": kind});
    let resource = json!({"group": group, "version": version, "resource": plural});
    let (operation, options) = if old.is_some() { ("UPDATE", "UpdateOptions") } else { ("CREATE", "CreateOptions") };
    json!({
        "apiVersion": "admission.k8s.io/v1",
        "kind": "AdmissionReview",
        "request": {
            "uid": "5f0c1d52-8a43-4b7e-9c36-2d1e7a90b4f8",
            "kind": kind,
            "resource": resource,
            "requestKind": kind,
            "requestResource": resource,
            "name": new["metadata"]["name"],
            "namespace": new["metadata"]["namespace"],
            "operation": operation,
            "userInfo": {"username": "admin", "groups": ["system:masters", "system:authenticated"]},
            "object": with_server_fields(new),
            "oldObject": old.map(with_server_fields),
            "dryRun": false,
            "options": {"apiVersion": "meta.k8s.io/v1", "kind": options, "fieldManager": "kubectl"},
        },
    })
}

fn with_server_fields(object: &Json) -> Json {
    fn owned(value: &Json) -> Json {
        value.as_object().into_iter().flatten().map(|(name, value)| (format!("f:{name}"), owned(value))).collect()
    }
    let (mut object, time, fields) = (object.clone(), "2026-01-01T00:00:00Z", owned(object));
    let manager = json!({
        "apiVersion": object["apiVersion"], "manager": "kubectl", "operation": "Update", "time": time,
        "fieldsType": "FieldsV1", "fieldsV1": fields,
    });
    object["metadata"]["uid"] = json!("0b7e6c1a-3f52-4d89-a0c4-6e8d2b915f73");
    object["metadata"]["creationTimestamp"] = json!(time);
    object["metadata"]["managedFields"] = json!([manager]);
    object
}
