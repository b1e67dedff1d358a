//! What arises between objects.

use kratchet_engine::{Context, Ledger, Source};

use crate::shorthand::{apply, layer, object, world};

/// For each write, the number of its causes, stalls and warnings.
fn entered(stored: &[&str], writes: &[(Option<String>, String)], foresees: bool) -> Vec<[usize; 3]> {
    let stored: Vec<_> = stored.iter().map(|text| object(text)).collect();
    let snapshot = layer(&world("1.34"), &stored, Source { is_stored: true, ..Source::default() });
    let world = world("1.34").with_context(Context::default().with(snapshot));
    let judge = |(old, new): &(Option<String>, String)| {
        (world.identify(&object(new), ""), apply(&world, old.as_deref().map(object).as_ref(), &object(new)))
    };
    let (mut outcomes, mut ledger) = (writes.iter().map(judge).collect::<Vec<_>>(), Ledger::new(&world));
    outcomes.iter().filter(|_| foresees).for_each(|(identity, outcome)| ledger.foresee(identity, outcome));
    outcomes.iter_mut().for_each(|(identity, outcome)| ledger.enter(identity, outcome));
    outcomes.iter().map(|(_, it)| [it.causes.len(), it.stalls.len(), it.warnings.len()]).collect()
}

const FINE: [usize; 3] = [0, 0, 0];
const DENIED: [usize; 3] = [1, 0, 0];
const STALLS: [usize; 3] = [0, 1, 0];

fn on_port(name: &str, port: u16) -> String {
    format!(
        "{{kind: Service, metadata: {{name: {name}}}, spec: {{type: NodePort, ports: [{{port: 80, nodePort: {port}}}]}}}}"
    )
}

fn replicas(name: &str, count: u8) -> String {
    format!("{{kind: StatefulSet, metadata: {{name: {name}}}, spec: {{replicas: {count}}}}}")
}

#[test]
fn the_second_service_with_an_address_is_denied() {
    let on_ip = |name| (None, format!("{{kind: Service, metadata: {{name: {name}}}, spec: {{clusterIP: 10.0.0.9}}}}"));
    assert_eq!(entered(&[], &[on_ip("a"), on_ip("b")], false), [FINE, DENIED]);
    let writes = [("a", 30080), ("b", 30081), ("c", 30080)].map(|(name, port)| (None, on_port(name, port)));
    assert_eq!(entered(&[], &writes, false), [FINE, FINE, DENIED]);
}

#[test]
fn a_stored_service_keeps_its_port_until_it_moves() {
    let stored = on_port("a", 30080);
    let (moves, takes) = ((Some(stored.clone()), on_port("a", 30081)), (None, on_port("b", 30080)));
    for foresees in [false, true] {
        assert_eq!(entered(&[&stored], &[(None, stored.clone()), takes.clone()], foresees), [FINE, DENIED]);
        assert_eq!(entered(&[&stored], &[moves.clone(), takes.clone()], foresees), [FINE, FINE]);
        assert_eq!(entered(&[&stored], &[takes.clone(), moves.clone()], foresees), [DENIED, FINE]);
    }
}

#[test]
fn an_unchanged_service_has_its_port_wherever_it_comes() {
    let (stays, takes) = ((Some(on_port("a", 30080)), on_port("a", 30080)), (None, on_port("b", 30080)));
    assert_eq!(entered(&[], &[stays.clone(), takes.clone()], false), [FINE, DENIED]);
    assert_eq!(entered(&[], &[takes, stays], true), [DENIED, FINE]);
}

#[test]
fn workloads_use_a_quota_up_together() {
    let quota = "{kind: ResourceQuota, spec: {hard: {pods: 5}}}";
    let writes = [("a", 3), ("b", 3), ("c", 2)].map(|(name, count)| (None, replicas(name, count)));
    assert_eq!(entered(&[quota], &writes, false), [FINE, STALLS, FINE]);
    let job = (None, "{kind: Job}".to_owned());
    assert_eq!(entered(&[quota], &[job.clone(), (None, replicas("a", 5)), job], false), [FINE, FINE, STALLS]);
}

#[test]
fn a_controller_waits_for_what_another_workload_gives_back() {
    let quota = "{kind: ResourceQuota, spec: {hard: {pods: 5}}, status: {used: {pods: 5}}}";
    let (grows, shrinks) = ((Some(replicas("a", 1)), replicas("a", 3)), (Some(replicas("b", 4)), replicas("b", 2)));
    assert_eq!(entered(&[quota], std::slice::from_ref(&grows), true), [STALLS]);
    assert_eq!(entered(&[quota], &[shrinks.clone(), grows.clone()], false), [FINE, FINE]);
    assert_eq!(entered(&[quota], &[grows, shrinks], true), [FINE, FINE]);
}

#[test]
fn only_one_priority_class_is_the_default() {
    let class =
        |name| (None, format!("{{kind: PriorityClass, metadata: {{name: {name}}}, value: 1, globalDefault: true}}"));
    assert_eq!(entered(&[], &[class("a"), class("b")], false), [FINE, DENIED]);
}
