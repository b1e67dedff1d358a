//! What admission reads grows with the objects that it is read for.

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::Work;
use super::manifests::{
    account, binding, config_map, deployment, for_namespaces, labelled, namespace, object, pod, policy, quota, stored,
};
use super::tree::Tree;

pub(super) const WORK: &[Work] = &[
    Work {
        name: "namespaces with a quota and limits",
        usual_size: 300,
        write: tenants,
        command: "check all.json",
        sign: "would stall",
    },
    Work {
        name: "objects under one quota",
        usual_size: 1000,
        write: one_quota,
        command: "check all.json",
        sign: "would stall",
    },
    Work {
        name: "priority classes",
        usual_size: 300,
        write: priority_classes,
        command: "check all.json",
        sign: " 0 denied",
    },
    Work {
        name: "storage classes",
        usual_size: 300,
        write: storage_classes,
        command: "check all.json",
        sign: " 0 denied",
    },
    Work {
        name: "node ports beside stored Services",
        usual_size: 250,
        write: node_ports,
        command: "check all.json --snapshot stored.json",
        sign: "service-address-taken",
    },
    Work {
        name: "a policy for each namespace",
        usual_size: 300,
        write: policies,
        command: "check all.json",
        sign: "policy-validation",
    },
    Work {
        name: "a binding for each namespace",
        usual_size: 300,
        write: bindings,
        command: "check all.json",
        sign: "policy-validation",
    },
    Work {
        name: "parameters under a selector",
        usual_size: 300,
        write: parameters,
        command: "check all.json",
        sign: "policy-validation",
    },
    Work {
        name: "tenants' folders that are rivals",
        usual_size: 300,
        write: rival_tenants,
        command: "check .",
        sign: "would stall",
    },
    Work {
        name: "applications in two stages",
        usual_size: 100,
        write: stages,
        command: "check .",
        sign: "would stall",
    },
];

fn write_each<const N: usize>(
    tree: &Tree,
    size: usize,
    once: Vec<Json>,
    each: impl Fn(&str) -> [Json; N],
) -> Result<()> {
    tree.file("all.json", once.into_iter().chain((0..size).flat_map(|it| each(&format!("n{it}")))))
}

/// Its quota is used up.
fn tenant(name: &str) -> [Json; 4] {
    let limits = json!({"spec": {"limits": [{"type": "Container", "default": {"cpu": "1"}}]}});
    let inside = format!("{name}/web");
    [namespace(name), quota(&inside, 0), object("v1", "LimitRange", &inside, limits), deployment(&inside)]
}

fn tenants(tree: &Tree, size: usize) -> Result<()> {
    write_each(tree, size, Vec::new(), tenant)
}

fn one_quota(tree: &Tree, size: usize) -> Result<()> {
    write_each(tree, size, vec![quota("all", size / 2)], |name| [deployment(name)])
}

fn priority_classes(tree: &Tree, size: usize) -> Result<()> {
    let class = |name: &str| object("scheduling.k8s.io/v1", "PriorityClass", name, json!({"value": 1}));
    write_each(tree, size, Vec::new(), |name| [class(name), pod(name)])
}

fn storage_classes(tree: &Tree, size: usize) -> Result<()> {
    let claim = json!({"spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}});
    let class = |name: &str| object("storage.k8s.io/v1", "StorageClass", name, json!({"provisioner": "disk"}));
    write_each(tree, size, Vec::new(), |name| [class(name), object("v1", "PersistentVolumeClaim", name, claim.clone())])
}

fn node_ports(tree: &Tree, size: usize) -> Result<()> {
    let service = |prefix: &str, number: usize| {
        let spec = json!({"type": "NodePort", "ports": [{"port": 80, "nodePort": 30_000 + number}]});
        object("v1", "Service", &format!("default/{prefix}{number}"), json!({"spec": spec}))
    };
    tree.file("stored.json", (0..size).map(|it| stored(service("old", it))))?;
    tree.file("all.json", (0..size).map(|it| service("new", it)))
}

fn bound_tenant(name: &str, policy: &str) -> [Json; 3] {
    let bound = binding(name, policy, for_namespaces("tenant", name));
    [labelled(namespace(name), "tenant", name), bound, pod(&format!("{name}/web"))]
}

fn policies(tree: &Tree, size: usize) -> Result<()> {
    let policies = (0..size).map(|it| policy(&format!("n{it}"), false)).collect();
    write_each(tree, size, policies, |name| bound_tenant(name, name))
}

fn bindings(tree: &Tree, size: usize) -> Result<()> {
    write_each(tree, size, vec![policy("one", false)], |name| bound_tenant(name, "one"))
}

fn parameters(tree: &Tree, size: usize) -> Result<()> {
    let reference = json!({"selector": {"matchLabels": {"name": "n0"}}, "parameterNotFoundAction": "Allow"});
    let once = vec![policy("one", true), binding("one", "one", json!({"paramRef": reference}))];
    write_each(tree, size, once, |name| [labelled(config_map(name, json!({})), "name", name), pod(name)])
}

fn rival_tenants(tree: &Tree, size: usize) -> Result<()> {
    (0..size).try_for_each(|it| tree.file(&format!("tenants/n{it}/all.yaml"), tenant(&format!("n{it}"))))
}

fn stages(tree: &Tree, size: usize) -> Result<()> {
    for name in (0..size).map(|it| format!("n{it}")) {
        let inside = format!("{name}/{name}");
        for stage in ["dev", "prod"] {
            tree.file(
                &format!("apps/{name}/{stage}/all.yaml"),
                [account(&inside), quota(&inside, 0), deployment(&inside)],
            )?;
        }
    }
    Ok(())
}
