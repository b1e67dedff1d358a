//! The four ways of writing.
#![cfg(test)]

use kratchet_core::{Cluster, Finding, Subresource};
use kratchet_engine::{Request, Way, World};
use kratchet_syntax::read;

const WAYS: [Way; 4] = [Way::AnyApply, Way::ClientSide, Way::ServerSide, Way::Replace];

/// The ids of the causes, then those of the warnings with a `?`.
fn judge(way: Way, old: Option<&str>, new: &str) -> String {
    let world = World::new(Cluster::new("1.34".parse().unwrap()));
    let old = old.map(|old| read::parse(old).unwrap());
    let request = Request { new: read::parse(new).unwrap(), old: old.as_ref(), way, subresource: Subresource::None };
    let outcome = world.judge(request);
    let place = |finding: &Finding| finding.field.rsplit('.').next().unwrap().to_owned();
    let causes = outcome.causes.iter().chain(&outcome.doubts).map(place);
    causes.chain(outcome.warnings.iter().map(|it| place(it) + "?")).collect::<Vec<_>>().join(" ")
}

fn in_each_way(old: Option<&str>, new: &str) -> [String; 4] {
    WAYS.map(|way| judge(way, old, new))
}

fn deployment(metadata: &str, label: &str, spec: &str, container: &str) -> String {
    format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: web, {metadata}}}, spec: {{
           selector: {{matchLabels: {{app: {label}}}}},
           template: {{metadata: {{labels: {{app: {label}}}}}, spec: {{containers: [{{name: a, image: a, {container}}}]}}}},
           {spec} }}}}"
    )
}

const JOB: &str = "{apiVersion: batch/v1, kind: Job, metadata: {name: once},
    spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}";

#[test]
fn an_unchanged_manifest_keeps_what_the_server_added_unless_it_is_put() {
    let [applies @ .., put] = in_each_way(Some(JOB), JOB);
    assert_eq!(applies, ["", "", ""]);
    assert!(put.contains("selector"), "{put}");
}

#[test]
fn a_defaulted_block_stays_only_under_server_side_apply() {
    let (old, new) = (deployment("", "a", "", ""), deployment("", "a", "strategy: {type: Recreate}", ""));
    assert_eq!(in_each_way(Some(&old), &new), ["rollingUpdate?", "", "rollingUpdate", ""]);
}

#[test]
fn only_server_side_apply_refuses_a_repeated_list_key() {
    let new = deployment("", "a", "", "ports: [{containerPort: 80}, {containerPort: 80, protocol: TCP}]");
    let [any, client, server, put] = in_each_way(None, &new);
    assert!(any.ends_with('?') && client.ends_with('?') && put.ends_with('?'), "{any}, {client}, {put}");
    assert_eq!(server, "ports[1]");
}

#[test]
fn client_side_apply_folds_a_new_namesake_into_the_stored_item() {
    let old = deployment("", "a", "", "");
    let new = deployment("", "a", "", "}, {name: a, image: b");
    assert_eq!(
        in_each_way(Some(&old), &new),
        ["containers[1]? containers[1]?", "containers[1]?", "containers[1]", "name"]
    );
}

#[test]
fn client_side_apply_removes_both_protocols_of_a_port_for_one() {
    let service =
        |ports: &str| format!("{{apiVersion: v1, kind: Service, metadata: {{name: dns}}, spec: {{ports: [{ports}]}}}}");
    let (tcp, udp) = ("{name: tcp, port: 53, protocol: TCP}", "{name: udp, port: 53, protocol: UDP}");
    let both = service(&format!("{tcp}, {udp}"));
    assert_eq!(in_each_way(Some(&both), &both), ["", "", "", ""]);
    assert_eq!(in_each_way(Some(&both), &service(tcp)), ["ports? ports[0]?", "ports ports[0]?", "", ""]);
}

#[test]
fn client_side_apply_cannot_change_namesakes_around_another_item() {
    let with = |value: &str| {
        let env = ["A", "B", "A"].map(|name| format!("{{name: {name}, value: {value}}}")).join(", ");
        deployment("", "a", "", &format!("env: [{env}]"))
    };
    assert!(judge(Way::ClientSide, Some(&with("x")), &with("y")).starts_with("env[1] "));
    assert!(!judge(Way::ClientSide, Some(&with("x")), &with("x")).contains("env[1]"));
}

#[test]
fn client_side_apply_cannot_merge_a_list_with_an_unnamed_item() {
    let account = |rest: &str| format!("{{apiVersion: v1, kind: ServiceAccount, metadata: {{name: a}}, {rest}}}");
    let (unnamed, named) = (account("secrets: [{name: ''}]"), account("secrets: [{name: a}]"));
    assert_eq!(judge(Way::ClientSide, None, &unnamed), "");
    assert_eq!(in_each_way(Some(&unnamed), &named), ["secrets?", "secrets", "", ""]);
    assert_eq!(judge(Way::ClientSide, Some(&named), &account("secrets: [{}]")), "secrets[0]");
    assert_eq!(judge(Way::ClientSide, Some(&unnamed), &account("")), "");
}

#[test]
fn only_a_create_takes_a_generated_name() {
    let new = JOB.replace("name: once", "generateName: once-");
    assert_eq!(in_each_way(None, &new), ["name?", "name", "name", ""]);
}

#[test]
fn the_last_applied_annotation_counts_only_for_client_side_apply() {
    let new =
        format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}, data: {{a: {}}}}}", "x".repeat(270_000));
    assert_eq!(in_each_way(None, &new), ["annotations?", "annotations", "", ""]);
}

#[test]
fn an_old_manifest_that_never_applied_does_not_block_its_repair() {
    let (old, new) = (deployment("", "'a b'", "", ""), deployment("", "a-b", "", ""));
    assert_eq!(in_each_way(Some(&old), &new), ["name?", "selector name?", "selector name?", "selector name?"]);
}

#[test]
fn an_apply_removes_from_a_dump_only_what_its_manager_had() {
    let stored = |metadata: &str| {
        format!(
            "{{apiVersion: v1, kind: ConfigMap, immutable: true, data: {{a: x, b: x}},
                   metadata: {{name: c, resourceVersion: '5', {metadata}}}}}"
        )
    };
    let manager = |name: &str, operation: &str| {
        format!("{{manager: {name}, operation: {operation}, fieldsV1: {{'f:data': {{'f:a': {{}}, 'f:b': {{}}}}}}}}")
    };
    let annotated =
        r#"annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"data": {"a": "x", "b": "x"}}'}"#;
    let owned = format!("managedFields: [{}]", manager("me", "Apply"));
    let shared = format!("managedFields: [{}, {}]", manager("me", "Apply"), manager("other", "Update"));
    let new = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, immutable: true, data: {a: x}}";
    for (metadata, expected) in [("", ""), (annotated, "data"), (&owned, "data"), (&shared, "")] {
        assert_eq!(judge(Way::ServerSide, Some(&stored(metadata)), new), expected, "{metadata}");
    }
}

#[test]
fn an_old_object_may_be_in_a_removed_version() {
    let budget = |version: &str| {
        format!(
            "{{apiVersion: policy/{version}, kind: PodDisruptionBudget, metadata: {{name: a}}, spec: {{minAvailable: 1}}}}"
        )
    };
    assert_eq!(judge(Way::AnyApply, Some(&budget("v1beta1")), &budget("v1")), "");
    assert_eq!(
        judge(Way::AnyApply, Some(&budget("v1beta1").replace("minAvailable", "gone")), &budget("v1")),
        "apiVersion"
    );
}

#[test]
fn a_struct_that_server_side_apply_empties_is_gone() {
    let role = |rule: &str| {
        format!(
            "{{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {{name: a}}, aggregationRule: {rule}}}"
        )
    };
    let (old, new) = (role("{clusterRoleSelectors: [{}]}"), role("{}"));
    assert_eq!(judge(Way::ServerSide, Some(&old), &new), "");
    assert_eq!(judge(Way::Replace, Some(&old), &new), "clusterRoleSelectors");
}

#[test]
fn a_resent_manifest_is_judged_like_one_with_a_new_label() {
    let twice = |list: &str, item: &str| format!("{list}: [{{{item}}}, {{{item}}}]");
    let containers = [
        String::new(),
        "ports: [{containerPort: 80}, {containerPort: 80, protocol: UDP}]".into(),
        "resources: {limits: {cpu: 0.5, memory: 1024Mi}}, args: [], securityContext: null".into(),
        "livenessProbe: {httpGet: {port: 80}}, ports: [{containerPort: 0}]".into(),
        twice("env", "name: A, value: a"),
        twice("ports", "containerPort: 80"),
    ];
    for (container, spec) in containers.iter().flat_map(|it| [(it, ""), (it, "strategy: {type: RollingUpdate}")]) {
        let with = |labels| deployment(&format!("labels: {{{labels}}}"), "a", spec, container);
        let after_first = |new| judge(Way::AnyApply, Some(&with("a: a")), &with(new));
        assert_eq!(after_first("a: a"), after_first("a: a, b: b"), "{container} {spec}");
    }
}
