use kratchet_syntax::Value;

use super::child::{Child, Draw, Role, name_of, path};

const HASH_LABEL: &str = "pod-template-hash";
const LONGEST_NAME: usize = 253;

/// It has the labels of the pod template, and the annotations of the Deployment.
pub(super) fn replica_set(deployment: &Value, draw: &Draw) -> Child {
    let (kind, own) = (["apps/v1", "ReplicaSet"], deployment.get("spec"));
    let mut set =
        Child::new(kind, Role::Owner, "deployment-controller", Value::absent(), Vec::new()).owned_by(deployment);

    let name = name_of(deployment);
    let stem = name[..name.floor_char_boundary(LONGEST_NAME - 1 - draw.hash.len())].trim_end_matches('.');
    set.name_after_parent("name", format!("{stem}-{}", draw.hash));
    let metadata = set.manifest.child("metadata");
    metadata.copy_field("annotations", deployment.get("metadata"));
    metadata.child("annotations").default("deployment.kubernetes.io/revision", "1");
    metadata.copy_field("labels", own.get("template").get("metadata"));
    set.label(HASH_LABEL, draw.hash);
    set.copies(path("metadata.labels"), path("spec.template.metadata.labels"));

    let spec = set.manifest.child("spec");
    ["replicas", "minReadySeconds", "selector", "template"].iter().for_each(|name| spec.copy_field(name, own));
    spec.child("selector").child("matchLabels").set(HASH_LABEL, draw.hash);
    spec.child("template").child("metadata").child("labels").set(HASH_LABEL, draw.hash);
    set
}
