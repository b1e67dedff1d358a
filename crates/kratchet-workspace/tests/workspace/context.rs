use kratchet_workspace::Inputs;
use kratchet_workspace::check::Options;

use crate::memory::{Memory, deployment};

/// Refuses every Deployment.
const POLICY: &str = "apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: frozen}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: ['*'], resources: [deployments]}]
  validations: [{expression: 'false'}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: frozen}
spec: {policyName: frozen, validationActions: [Deny]}";

/// The verdicts on the objects called `web`, in order.
fn verdicts(objects: Vec<String>) -> String {
    let of_web = objects.iter().filter(|line| line.starts_with("web "));
    of_web.map(|line| line.split(' ').nth(2).unwrap()).collect::<Vec<_>>().join(" ")
}

fn with_policy_in(file: &str, workloads: &[&str]) -> String {
    let tree = workloads.iter().fold(Memory::of(&[(file, POLICY)]), |tree, name| tree.with(name, &deployment("a")));
    verdicts(tree.check(&["."], None).objects)
}

#[test]
fn context_counts_for_other_bundles_unless_they_are_for_another_cluster() {
    assert_eq!(with_policy_in("platform/policy.yaml", &["apps/web.yaml"]), "denied");
    assert_eq!(with_policy_in("platform/policy.yaml", &["dev/web.yaml", "prod/web.yaml"]), "denied denied");
    assert_eq!(with_policy_in("prod/policy.yaml", &["dev/web.yaml", "prod/web.yaml"]), "allowed denied");
    assert_eq!(
        with_policy_in("platform/prod/policy.yaml", &["apps/dev/web.yaml", "apps/prod/web.yaml"]),
        "allowed denied"
    );
}

#[test]
fn what_only_one_of_two_overlays_has_denies_no_third_bundle() {
    let other = deployment("a").replace("name: web\n", "name: other\n");
    let tree = Memory::of(&[("apps/web.yaml", &deployment("a")), ("dev/a.yaml", &other), ("prod/a.yaml", &other)]);
    assert_eq!(verdicts(tree.clone().with("prod/policy.yaml", POLICY).check(&["."], None).objects), "allowed");
    let both = tree.with("prod/policy.yaml", POLICY).with("dev/policy.yaml", POLICY);
    assert_eq!(verdicts(both.check(&["."], None).objects), "denied");
}

#[test]
fn a_fault_further_down_in_an_object_does_not_join_two_overlays() {
    let broken = deployment("a") + "\nstatus: [";
    let tree =
        Memory::of(&[("dev/web.yaml", &deployment("a")), ("prod/web.yaml", &broken), ("prod/policy.yaml", POLICY)]);
    assert_eq!(verdicts(tree.check(&["."], None).objects), "allowed");
}

#[test]
fn context_counts_from_a_snapshot_and_old_objects_but_not_once_the_change_removes_it() {
    let tree = Memory::of(&[("web.yaml", &deployment("a")), ("held/policy.yaml", POLICY)]);
    let options =
        || Options { inputs: Inputs { paths: vec!["web.yaml".into()], ..Inputs::default() }, ..Options::default() };
    assert_eq!(verdicts(tree.check_with(options()).objects), "allowed");
    assert_eq!(verdicts(tree.check_with(Options { old: vec!["held".into()], ..options() }).objects), "denied");
    assert_eq!(verdicts(tree.check_with(Options { snapshot: vec!["held".into()], ..options() }).objects), "denied");
    assert_eq!(verdicts(tree.clone().without("held/policy.yaml").check(&["."], Some(&tree)).objects), "allowed");
}

#[test]
fn a_malformed_snapshot_is_an_error_with_its_line_and_the_rest_counts() {
    let snapshot =
        format!("apiVersion: v1\nkind: LimitRange\nmetadata: {{name: a}}\nspec: {{limits: 3}}\n---\n{POLICY}");
    let settings = "paths = ['web.yaml']\nsnapshot = 'held.yaml'";
    let told = Memory::of(&[("kratchet.toml", settings), ("web.yaml", &deployment("a")), ("held.yaml", &snapshot)])
        .check(&[], None);
    assert_eq!(verdicts(told.objects), "denied");
    let errors: Vec<_> = told.notices.errors.iter().map(ToString::to_string).collect();
    assert!(errors.len() == 1 && errors[0].starts_with("cannot use held.yaml:4: LimitRange"), "{errors:?}");
}

fn service(name: &str, port: u16) -> String {
    format!(
        "apiVersion: v1\nkind: Service\nmetadata: {{name: {name}}}\nspec: {{type: NodePort, ports: [{{port: 80, nodePort: {port}}}]}}\n---\n"
    )
}

#[test]
fn a_node_port_stays_with_the_service_that_has_it() {
    let base = Memory::of(&[("z/old.yaml", &service("old", 30080))]);
    let told = base.clone().with("a/web.yaml", &service("web", 30080)).check(&["."], Some(&base));
    assert!(
        told.objects[0].starts_with("web create denied") && told.objects[1] == "old update allowed",
        "{:?}",
        told.objects
    );
}

#[test]
fn copies_of_one_service_do_not_take_a_node_port_from_each_other() {
    for second in ["dev/b.yaml", "prod/a.yaml"] {
        let tree = Memory::of(&[("dev/a.yaml", &service("web", 30080)), (second, &service("web", 30080))]);
        assert_eq!(verdicts(tree.check(&["."], None).objects), "allowed allowed", "{second}");
    }
}

#[test]
fn a_stored_namespace_keeps_the_labels_that_its_manifest_never_had() {
    let namespace = |metadata: &str| format!("apiVersion: v1\nkind: Namespace\nmetadata: {{name: shop, {metadata}}}");
    let level = "labels: {pod-security.kubernetes.io/enforce: restricted}";
    let pod =
        "apiVersion: v1\nkind: Pod\nmetadata: {name: web, namespace: shop}\nspec: {containers: [{name: a, image: a}]}";
    let held = namespace(&format!("resourceVersion: '7', {level}"));
    let settings = "paths = ['app']\nsnapshot = 'held.yaml'";
    let with_namespace =
        |labels| Memory::of(&[("kratchet.toml", settings), ("held.yaml", &held), ("app/a.yaml", &namespace(labels))]);
    let today = with_namespace("labels: {team: a}").with("app/web.yaml", pod);

    assert_eq!(verdicts(today.check(&[], Some(&with_namespace("labels: {team: b}"))).objects), "denied");
    assert_eq!(verdicts(today.check(&[], Some(&with_namespace(level))).objects), "allowed");
    assert_eq!(verdicts(today.check(&[], None).objects), "allowed");
}

#[test]
fn a_namespace_that_the_server_would_refuse_is_no_context() {
    let pod =
        "apiVersion: v1\nkind: Pod\nmetadata: {name: web, namespace: shop}\nspec: {containers: [{name: a, image: a}]}";
    let with_team = |team| {
        let labels = format!("{{pod-security.kubernetes.io/enforce: restricted, team: {team}}}");
        let namespace = format!("apiVersion: v1\nkind: Namespace\nmetadata: {{name: shop, labels: {labels}}}");
        verdicts(Memory::of(&[("shop.yaml", &namespace), ("web.yaml", pod)]).check(&["."], None).objects)
    };
    assert_eq!([with_team("a"), with_team("a b")], ["denied", "allowed"]);
}
