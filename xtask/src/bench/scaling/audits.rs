//! What `audit` reads grows.

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::Work;
use super::manifests::{binding, config_map, for_namespaces, labelled, namespace, object, pod, policy, stored};
use super::tree::Tree;

pub(super) const WORK: &[Work] = &[
    Work {
        name: "`audit`: faults in one object",
        usual_size: 10,
        write: ranges,
        command: "audit dump.json",
        sign: "(20 with a patch)",
    },
    Work {
        name: "`audit`: trapped objects",
        usual_size: 100,
        write: trapped,
        command: "audit dump.json --all",
        sign: "with a patch",
    },
    Work {
        name: "`audit`: proposed Namespaces",
        usual_size: 300,
        write: proposed_namespaces,
        command: "audit dump.json --with new.json",
        sign: "pod-security",
    },
    Work {
        name: "`audit`: a binding and a parameter for each namespace",
        usual_size: 100,
        write: parameters,
        command: "audit dump.json",
        sign: "policy-validation",
    },
];

/// Each of its ranges has host bits set.
fn network_policy(number: usize, ranges: usize) -> Json {
    let peers: Json =
        (0..ranges).map(|it| json!({"ipBlock": {"cidr": format!("10.{}.{}.1/24", it / 256, it % 256)}})).collect();
    let spec = json!({"podSelector": {}, "ingress": [{"from": peers}]});
    stored(object("networking.k8s.io/v1", "NetworkPolicy", &format!("shop/n{number}"), json!({"spec": spec})))
}

fn ranges(tree: &Tree, size: usize) -> Result<()> {
    tree.file("dump.json", (0..20).map(|it| network_policy(it, size)))
}

fn trapped(tree: &Tree, size: usize) -> Result<()> {
    tree.file("dump.json", (0..size).map(|it| network_policy(it, 1)))
}

fn proposed_namespaces(tree: &Tree, size: usize) -> Result<()> {
    let names = || (0..size).map(|it| format!("n{it}"));
    tree.file("dump.json", names().flat_map(|it| [namespace(&it), pod(&format!("{it}/web"))]).map(stored))?;
    tree.file(
        "new.json",
        names().map(|it| labelled(namespace(&it), "pod-security.kubernetes.io/enforce", "restricted")),
    )
}

fn parameters(tree: &Tree, size: usize) -> Result<()> {
    let tenant = |name: String| {
        let mut spec = for_namespaces("kubernetes.io/metadata.name", &name);
        spec["paramRef"] = json!({"name": name, "namespace": "default", "parameterNotFoundAction": "Deny"});
        let parameter = config_map(&format!("default/{name}"), json!({}));
        [policy(&name, true), binding(&name, &name, spec), parameter, pod(&format!("{name}/web"))]
    };
    tree.file("dump.json", (0..size).map(|it| format!("n{it}")).flat_map(tenant).map(stored))
}
