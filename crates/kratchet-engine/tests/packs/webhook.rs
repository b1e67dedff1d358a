//! The packs alone on an admission request, and their place among the stages of a write.

use std::sync::Arc;

use kratchet_core::{Subresource, Verdict};
use kratchet_engine::{Definitions, Pack, Request, Review, Way, World};
use kratchet_syntax::Value;

use crate::{brief, patched, world, yaml};

const CONTROL_PLANE: &str = "{apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane,
    metadata: {name: edge, namespace: default},
    spec: {version: 1.33.1, machineTemplate: {spec: {infrastructureRef: {apiGroup: a.example, kind: A, name: a}}}}}";

fn cluster_api() -> World {
    world(Pack::named("cluster-api").unwrap(), &[])
}

fn review(object: &Value) -> Review<'_> {
    Review { object, old: None, subresource: Subresource::None, resource: ("", "") }
}

#[test]
fn mutation_gives_the_defaults_once() {
    let (world, object) = (cluster_api(), yaml(CONTROL_PLANE));
    let defaults = "spec: {replicas: 1, version: v1.33.1, rollout: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}}}";
    let mutated = world.mutate(review(&object)).unwrap();
    assert_eq!(mutated, patched(&object, &yaml(defaults)));
    assert_eq!(world.mutate(review(&mutated)), None);
    assert_eq!(world.review(review(&mutated)).verdict(), Verdict::Allowed);
    assert_eq!(brief(&world.review(review(&object)).causes), ["Invalid spec.version", "Required spec.replicas"]);
}

#[test]
fn other_kinds_pass_and_other_versions_are_unknown() {
    let verdict = |patch| cluster_api().review(review(&patched(&yaml(CONTROL_PLANE), &yaml(patch)))).verdict();
    assert_eq!(verdict("kind: Other"), Verdict::Allowed);
    assert_eq!(verdict("apiVersion: controlplane.cluster.x-k8s.io/v1"), Verdict::Unknown);
}

#[test]
fn a_scale_is_judged_by_its_counts() {
    let answer = |(old, new): (u8, u8)| {
        let [old, new] = [old, new].map(|count| yaml(&format!("{{kind: Scale, spec: {{replicas: {count}}}}}")));
        let resource = ("controlplane.cluster.x-k8s.io", "kubeadmcontrolplanes");
        let outcome =
            cluster_api().review(Review { object: &new, old: Some(&old), subresource: Subresource::Scale, resource });
        (outcome.verdict(), outcome.warnings.len())
    };
    use Verdict::{Allowed, Denied};
    assert_eq!([(1, 3), (1, 0), (2, 4), (3, 4)].map(answer), [(Allowed, 0), (Denied, 0), (Allowed, 0), (Allowed, 1)]);
}

#[test]
fn defaults_come_before_the_schema_and_rules_after_it() {
    let crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {
        group: controlplane.cluster.x-k8s.io, names: {kind: KubeadmControlPlane}, scope: Namespaced,
        versions: [{name: v1beta2, served: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {
            type: object, x-kubernetes-preserve-unknown-fields: true, required: [replicas],
            properties: {replicas: {type: integer, maximum: 7}, rollout: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}}}}]}}";
    let mut definitions = Definitions::default();
    definitions.install(&yaml(crd), "crd").unwrap();
    let world = cluster_api().with_definitions(Arc::new(definitions));
    let causes = |patch| {
        let new = patched(&yaml(CONTROL_PLANE), &yaml(patch));
        brief(&world.judge(Request { new, old: None, way: Way::AnyApply, subresource: Subresource::None }).causes)
    };
    assert_eq!(causes("{}"), [""; 0]);
    assert_eq!(causes("spec: {replicas: 6}"), ["Forbidden spec.replicas"]);
    assert_eq!(causes("spec: {replicas: 8}"), ["Invalid spec.replicas"]);
    assert_eq!(causes("spec: {rollout: fast}"), ["TypeInvalid spec.rollout"]);
}
