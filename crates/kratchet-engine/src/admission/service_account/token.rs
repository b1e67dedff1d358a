//! The volume through which a pod gets its account's token.

use std::sync::LazyLock;

use kratchet_core::pipeline::NAME_SUFFIX;
use kratchet_syntax::Value;
use serde_json::json;

use crate::admission::resources::CONTAINER_LISTS;

const PREFIX: &str = "kube-api-access-";
const MOUNT_PATH: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

static VOLUME: LazyLock<Value> = LazyLock::new(|| {
    let namespace = json!({"path": "namespace", "fieldRef": {"apiVersion": "v1", "fieldPath": "metadata.namespace"}});
    let sources = json!([
        {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
        {"configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca.crt"}]}},
        {"downwardAPI": {"items": [namespace]}},
    ]);
    let name = format!("{PREFIX}{NAME_SUFFIX}");
    Value::from(&json!({"name": name, "projected": {"sources": sources, "defaultMode": 0o644}}))
});

/// Whether the token could make a pod invalid. If not, it matters only to those who look at the whole pod.
pub(super) fn may_clash(spec: &Value) -> bool {
    let mut containers = CONTAINER_LISTS.iter().flat_map(|list| spec.get(list).items());
    containers.any(|container| container.has("volumeDevices"))
        || spec.get("volumes").items().iter().any(|volume| volume.get("name").str().starts_with(PREFIX))
}

/// A container that mounts something of its own at the token's path keeps that.
pub(super) fn mount(spec: &mut Value) {
    let mut names = spec.get("volumes").items().iter().map(|volume| volume.get("name"));
    let existing = names.find(|name| name.str().starts_with(PREFIX)).cloned();
    let name = existing.as_ref().unwrap_or(VOLUME.get("name"));
    let mut is_used = false;
    for list in CONTAINER_LISTS {
        for container in spec.items_mut(list) {
            if container.get("volumeMounts").items().iter().all(|it| it.get("mountPath").str() != MOUNT_PATH) {
                let mount = [("name", name.clone()), ("readOnly", true.into()), ("mountPath", MOUNT_PATH.into())];
                container.push("volumeMounts", mount);
                is_used = true;
            }
        }
    }
    if is_used && existing.is_none() {
        spec.push("volumes", VOLUME.clone());
    }
}
