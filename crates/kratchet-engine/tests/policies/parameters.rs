use super::*;

const OF_MAPS: &str = "paramKind: {apiVersion: v1, kind: ConfigMap}";
const LIMITS: [&str; 3] = [
    NAMESPACE,
    "{apiVersion: v1, kind: ConfigMap, metadata: {name: wide, namespace: shop, labels: {a: b}}, data: {most: '5'}}",
    "{apiVersion: v1, kind: ConfigMap, metadata: {name: tight, namespace: shop, labels: {a: b}}, data: {most: '0'}}",
];

/// Where the context is complete, and where it is not.
fn verdicts(spec: &str, reference: &str, action: &str) -> [&'static str; 2] {
    let binding = format!("paramRef: {{{reference}, parameterNotFoundAction: {action}}}");
    let policy =
        validating("object.kind != 'Deployment' || object.spec.replicas <= int(params.data.most)", spec, &binding);
    let coverages = [Coverage::AllBut(Vec::new()), Coverage::Nothing];
    coverages.map(|coverage| verdict(&holding(bare("1.34"), &policy, &LIMITS, coverage), DEPLOYMENT))
}

#[test]
fn a_policy_runs_with_each_parameter_that_is_seen() {
    assert_eq!(verdicts(OF_MAPS, "name: wide", "Deny"), ["allowed"; 2]);
    assert_eq!(verdicts(OF_MAPS, "name: tight", "Allow"), ["denied"; 2]);
    assert_eq!(verdicts(OF_MAPS, "selector: {matchLabels: {a: b}}", "Allow"), ["denied"; 2]);
}

#[test]
fn a_parameter_that_is_not_seen_may_exist_unless_the_context_is_complete() {
    assert_eq!(verdicts(OF_MAPS, "name: other", "Deny"), ["denied", "unknown"]);
    assert_eq!(verdicts(OF_MAPS, "name: other", "Allow"), ["allowed", "unknown"]);
    assert_eq!(verdicts(OF_MAPS, "name: tight, namespace: other", "Deny"), ["denied", "unknown"]);
    assert_eq!(verdicts(OF_MAPS, "selector: {matchLabels: {a: c}}", "Deny"), ["denied", "unknown"]);
    assert_eq!(verdicts(&format!("{OF_MAPS}, failurePolicy: Ignore"), "name: other", "Deny"), ["allowed", "unknown"]);

    let optional = "paramRef: {name: other, parameterNotFoundAction: Allow}";
    let policy = validating("object.kind != 'Pod' || params.data.most == '1'", OF_MAPS, optional);
    assert_eq!(verdict(&world(&policy, &[]), MAP), "allowed");
}

#[test]
fn a_reference_that_cannot_work_fails_the_policy() {
    assert_eq!(verdicts("paramKind: {apiVersion: v1, kind: Node}", "name: a, namespace: shop", "Allow"), ["denied"; 2]);
    assert_eq!(verdicts("paramKind: {apiVersion: v1, kind: Nothing}", "name: a", "Allow"), ["denied"; 2]);
    assert_eq!(verdicts("paramKind: {apiVersion: a.example/v1, kind: Nothing}", "name: a", "Allow"), ["unknown"; 2]);
}
