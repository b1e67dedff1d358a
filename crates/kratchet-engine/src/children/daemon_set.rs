use kratchet_syntax::Value;

use super::child::{Child, Draw};
use super::pod::replica;
use crate::admission::tolerations::{NOT_READY, UNREACHABLE, toleration};

/// The pod for one node. It is pinned there, and stays whatever state the node is in.
pub(super) fn pod(set: &Value, draw: &Draw) -> Child {
    let mut pod = replica(set, "daemon-set-controller", draw);
    pod.label("controller-revision-hash", draw.hash);
    pod.label("pod-template-generation", set.get("metadata").get("generation").int().max(1).to_string());

    let spec = pod.manifest.child("spec");
    tolerate(spec, NOT_READY, "NoExecute");
    tolerate(spec, UNREACHABLE, "NoExecute");
    let network = spec.get("hostNetwork").bool().then_some("network-unavailable");
    for state in ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"].into_iter().chain(network) {
        tolerate(spec, &format!("node.kubernetes.io/{state}"), "NoSchedule");
    }

    let node = [("key", "metadata.name".into()), ("operator", "In".into()), ("values", vec![draw.node.into()].into())];
    let term = Value::from([("matchFields", vec![Value::from(node)].into())]);
    let required = spec.child("affinity").child("nodeAffinity").child("requiredDuringSchedulingIgnoredDuringExecution");
    required.set("nodeSelectorTerms", vec![term]);
    pod
}

fn tolerate(spec: &mut Value, key: &str, effect: &str) {
    let added = toleration(key, effect);
    let is_alike =
        |it: &&mut Value| ["key", "operator", "value", "effect"].iter().all(|name| it.get(name) == added.get(name));
    match spec.items_mut("tolerations").iter_mut().find(is_alike) {
        Some(own) => *own = added,
        None => spec.push("tolerations", added),
    }
}
