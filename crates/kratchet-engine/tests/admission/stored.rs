//! What is tried on a stored object, and a write to `/scale`.

use kratchet_core::Subresource;
use kratchet_engine::{Context, Request, Source, Way, World};

use crate::shorthand::{layer, object, told, world};

fn holding(stored: &str) -> World {
    let snapshot = layer(&world("1.34"), &[object(stored)], Source { is_stored: true, ..Source::default() });
    world("1.34").with_context(Context::default().with(snapshot))
}

#[test]
fn a_workload_that_runs_may_not_come_back() {
    let world = holding("{kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}}");
    let held = world.hold(&object("{kind: Deployment, spec: {template: {spec: {hostPID: true}}}}")).unwrap();
    assert_eq!(
        told(&held.children(false).causes),
        ["PodSecurity pod-security-host-namespaces spec.template.spec.hostPID"]
    );
}

#[test]
fn what_is_made_anew_gets_its_own_share_of_a_quota_back() {
    let refusals = |hard: u8| {
        let (hard, used) =
            (format!("{{pods: {hard}, count/statefulsets.apps: {hard}}}"), "{pods: 2, count/statefulsets.apps: 2}");
        let world = holding(&format!("{{kind: ResourceQuota, spec: {{hard: {hard}}}, status: {{used: {used}}}}}"));
        let set = object("{kind: StatefulSet, spec: {replicas: 2}}");
        let held = world.hold(&set).unwrap();
        [held.recreate(set.clone()).causes.len(), held.children(false).causes.len()]
    };
    assert_eq!([2, 1].map(refusals), [[0, 0], [1, 1]]);
}

#[test]
fn scaling_past_a_quota_stalls() {
    let world = holding("{kind: ResourceQuota, spec: {hard: {pods: 3}}}");
    let set = |count: u8| object(&format!("{{kind: StatefulSet, spec: {{replicas: {count}}}}}"));
    let stalls = |count| {
        let request =
            Request { new: set(count), old: Some(&set(1)), way: Way::Replace, subresource: Subresource::Scale };
        told(&world.judge(request).stalls)
    };
    assert_eq!([3, 4].map(stalls), [vec![], vec!["ResourceQuota quota-exceeded spec.replicas"]]);
}
