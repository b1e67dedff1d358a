//! Admission policies. Where kratchet knows all that a server knows, the verdicts are those of a 1.34 server.
#![cfg(test)]

mod matching;
mod mutating;
mod parameters;
mod types;
mod unknowns;
mod validating;

use std::sync::Arc;

use kratchet_core::{Cluster, Outcome, Subresource};
use kratchet_engine::{Admission, Context, Coverage, Definitions, Layer, Request, Source, Way, World};
use kratchet_syntax::{Value, read};

const EVERYTHING: &str = "{apiGroups: ['*'], apiVersions: ['*'], operations: [CREATE, UPDATE], resources: ['*']}";

const NAMESPACE: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: red}}}";
const MAP: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop, labels: {app: a}}}";
const POD: &str = "apiVersion: v1
kind: Pod
metadata: {name: a, namespace: shop}
spec:
  hostNetwork: false
  containers:
  - {name: a, image: registry.example/a, resources: {limits: {cpu: 0.5}}}
  - name: b
    image: b
";
const DEPLOYMENT: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {
    replicas: 1, selector: {matchLabels: {app: a}},
    template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}}}";
const WIDGETS: &str = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
    metadata: {name: widgets.example.com},
    spec: {group: example.com, scope: Namespaced, names: {plural: widgets, kind: Widget}, versions: [
      {name: v1, served: true, storage: true, schema: &schema {openAPIV3Schema: {type: object, properties: {
        spec: {type: object, properties: {size: {type: integer, default: 3}, note: {type: string}}}}}}},
      {name: v2, served: true, storage: false, schema: *schema}]}}";
const WIDGET: &str = "{apiVersion: example.com/v2, kind: Widget, metadata: {name: a, namespace: shop}, spec: {}}";

fn parse(text: &str) -> Value {
    read::parse(text).unwrap_or_else(|error| panic!("{text}: {error:?}"))
}

/// A policy of this spec that matches everything unless it says otherwise, and its binding.
fn bound(plugin: &str, name: &str, spec: &str, binding: &str) -> [Value; 2] {
    let version = if plugin == "Mutating" { "v1beta1" } else { "v1" };
    let head = format!("apiVersion: admissionregistration.k8s.io/{version}, metadata: {{name: {name}}}");
    let mut policy = parse(&format!("{{{head}, kind: {plugin}AdmissionPolicy, spec: {{{spec}}}}}"));
    policy.child("spec").child("matchConstraints").default("resourceRules", vec![parse(EVERYTHING)]);
    let binding = format!("{{{head}, kind: {plugin}AdmissionPolicyBinding, spec: {{policyName: {name}, {binding}}}}}");
    let mut binding = parse(&binding);
    match plugin {
        "Mutating" => policy.child("spec").default("reinvocationPolicy", "Never"),
        _ => binding.child("spec").default("validationActions", vec![Value::from("Deny")]),
    }
    [policy, binding]
}

fn validating(expression: &str, spec: &str, binding: &str) -> [Value; 2] {
    bound("Validating", "p", &format!("validations: [{{expression: {expression:?}}}], {spec}"), binding)
}

fn bare(release: &str) -> World {
    let mut cluster = Cluster::new(release.parse().unwrap());
    cluster.gates.push(("MutatingAdmissionPolicy".into(), true));
    let mut definitions = Definitions::default();
    definitions.install(&parse(WIDGETS), "widgets.yaml").unwrap();
    World::new(cluster).with_definitions(Arc::new(definitions)).with_admission(Admission::default().returning_objects())
}

fn holding(world: World, objects: &[Value], others: &[&str], coverage: Coverage) -> World {
    let mut layer = Layer::default();
    for object in objects.iter().cloned().chain(others.iter().copied().map(parse)) {
        layer.add(&world, &object, Source::default()).unwrap();
    }
    layer.cover(coverage);
    world.with_context(Context::default().with(layer))
}

/// What it does not hold may exist.
fn world(policies: &[Value], others: &[&str]) -> World {
    holding(bare("1.34"), policies, others, Coverage::Nothing)
}

fn send(world: &World, old: Option<&str>, new: &str, way: Way, subresource: Subresource) -> Outcome {
    world.judge(Request { new: parse(new), old: old.map(parse).as_ref(), way, subresource })
}

fn create(world: &World, new: &str) -> Outcome {
    send(world, None, new, Way::Replace, Subresource::None)
}

fn verdict(world: &World, new: &str) -> &'static str {
    create(world, new).verdict().as_str()
}

/// Of one expression, in a namespace that is known.
fn verdict_of(expression: &str, new: &str) -> &'static str {
    verdict(&world(&validating(expression, "", ""), &[NAMESPACE]), new)
}
