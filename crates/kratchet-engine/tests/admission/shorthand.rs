//! Fills in what every object needs, so that a case says only what it is about.

use kratchet_catalog::Resource;
use kratchet_core::{Cluster, Finding, Outcome, Subresource};
use kratchet_engine::{Layer, Request, Source, Way, World};
use kratchet_syntax::{Value, read};

pub fn world(release: &str) -> World {
    World::new(Cluster::new(release.parse().unwrap()))
}

pub fn object(text: &str) -> Value {
    completed(&read::parse(text).unwrap())
}

/// A Namespace is named `shop` and anything else `web`, in `shop`. A workload gets a selector and a container.
pub fn completed(short: &Value) -> Value {
    let (mut object, kind) = (short.clone(), short.get("kind").str());
    let resource = Resource::of_kind(kind).iter().find(|it| it.api_version.ends_with("v1")).unwrap();
    object.default("apiVersion", resource.api_version);
    object.child("metadata").default("name", if kind == "Namespace" { "shop" } else { "web" });
    if resource.is_namespaced {
        object.child("metadata").default("namespace", "shop");
    }
    match kind {
        "Pod" => complete_pod(object.child("spec")),
        "Job" => complete_job(object.child("spec")),
        "CronJob" => {
            object.child("spec").default("schedule", "* * * * *");
            complete_job(object.child("spec").child("jobTemplate").child("spec"));
        }
        "Deployment" | "ReplicaSet" | "StatefulSet" | "DaemonSet" | "ReplicationController" => {
            let spec = object.child("spec");
            if kind != "ReplicationController" {
                spec.child("selector").child("matchLabels").set("app", "web");
            }
            spec.child("template").child("metadata").child("labels").set("app", "web");
            complete_pod(spec.child("template").child("spec"));
        }
        "PersistentVolumeClaim" => {
            object.child("spec").default("accessModes", vec!["ReadWriteOnce".into()]);
            object.child("spec").child("resources").child("requests").default("storage", "1Gi");
        }
        "Service" => object.child("spec").default("ports", vec![[("port", 80.into())].into()]),
        _ => {}
    }
    object
}

fn complete_job(spec: &mut Value) {
    let pod = spec.child("template").child("spec");
    pod.default("restartPolicy", "Never");
    complete_pod(pod);
}

fn complete_pod(spec: &mut Value) {
    spec.default("containers", vec![Value::empty_map()]);
    for (list, stem) in [("containers", "main"), ("initContainers", "init")] {
        for (index, container) in spec.items_mut(list).iter_mut().enumerate() {
            container.default("name", format!("{stem}{index}"));
            container.default("image", "app");
        }
    }
}

pub fn layer(world: &World, objects: &[Value], source: Source<'_>) -> Layer {
    let mut layer = Layer::default();
    objects.iter().for_each(|object| layer.add(world, &completed(object), source).unwrap());
    layer
}

pub fn apply(world: &World, old: Option<&Value>, new: &Value) -> Outcome {
    world.judge(Request { new: new.clone(), old, way: Way::AnyApply, subresource: Subresource::None })
}

/// Each as its plugin, if it has one, its rule and its path.
pub fn told(findings: &[Finding]) -> Vec<String> {
    let tell = |it: &Finding| format!("{} {} {}", it.plugin.unwrap_or_default(), it.rule.id, it.path).trim().to_owned();
    let mut told: Vec<_> = findings.iter().map(tell).collect();
    told.sort();
    told
}
