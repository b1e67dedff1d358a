//! Which fixes hold.

use super::{assert_mends, pod};
use crate::sandbox::{config_map, deployment};

#[track_caller]
fn assert_pod(spec: &str, status: i32) {
    assert_mends(&[("a.yaml", pod(spec))], ".", status);
}

#[test]
fn it_goes_on_until_nothing_more_can_be_mended() {
    assert_pod("«priorty→priority»: «'5'→5»\n  restartPolicy: «never→Never»", 0);
    assert_pod("volumes: [{name: a, «secert→secret»: {secretName: a, defaultMode: «'644'→0644»}}]", 0);
    assert_pod("restartPolicy: >-\n    «never→Never»", 0);
    assert_mends(
        &[("a.yaml", "«apiversion→apiVersion»: v1\n«Kind→kind»: Namespace\nmetadata: {name: «1→\"1\"»}")],
        "a.yaml",
        0,
    );
}

#[test]
fn each_way_of_writing_leads_to_the_same_text() {
    let spec = "subdomain: «1→\"1\"»\n  «priorty→priority»: «'0'→0»\n  dnsPolicy: «default→Default»";
    for way in ["--server-side", "--client-side", "--replace"] {
        assert_mends(&[("a.yaml", pod(spec))], &format!("{way} ."), 0);
    }
}

#[test]
fn a_fault_that_was_only_hidden_stops_no_fix() {
    assert_pod("nodeSelector: {a: «1→\"1\"»}\n  «hostnmae→hostname»: a\n  activeDeadlineSeconds: -1", 1);
}

#[test]
fn a_fix_that_leaves_or_brings_a_fault_is_left_out_alone() {
    assert_pod("hostname: NO\n  subdomain: «1→\"1\"»", 1);
    assert_pod("priorty: high\n  «hostnmae→hostname»: a", 1);
    assert_pod("restartPolcy: Sometimes", 1);
    // The namespace of processes cannot be both shared and the host's.
    assert_pod("shareProcesNamespace: true\n  hostPID: true", 1);
    let service = "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: Clusterip, ports: [{port: 1, nodePort: 30000}]}}";
    assert_mends(&[("a.yaml", service)], ".", 1);
}

#[test]
fn a_key_is_not_renamed_over_another() {
    assert_pod("hostnmae: a\n  hostname: b", 1);
    assert_pod("hostnmae: a\n  hostname: null", 1);
    assert_pod("hostnmae: a\n  <<: {hostname: b}", 1);
    assert_pod("hostnmae: a\n  hotsname: b", 1);
    assert_pod("hostnmae: a\n  hostnmae: b", 1);
}

#[test]
fn an_anchor_changes_only_if_each_use_asks_for_it() {
    assert_pod("subdomain: &a «1→\"1\"»\n  hostname: *a", 0);
    assert_pod("priority: &a 1\n  hostname: *a\n  subdomain: «2→\"2\"»", 1);
    // As a string the port would still be allowed, and no longer be what its author wrote.
    let shared = "{apiVersion: v1, kind: List, items: [
        {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: &a 1}},
        {apiVersion: example.com/v1, kind: Unknown, metadata: {name: b}, spec: {port: *a}}]}";
    assert_mends(&[("a.yaml", shared)], ".", 1);
}

#[test]
fn a_large_list_is_mended_but_for_its_anchors() {
    let item = |name: &str, value| {
        format!("- {{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, data: {{a: {value}}}}}\n")
    };
    let (filler, user) =
        (item("c", "x".repeat(300_000)), "- {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {priority: *a}}");
    let items = [item("a", "«1→\"1\"»".into()), item("b", "&a 2".into()), filler, user.into()];
    assert_mends(&[("a.yaml", format!("apiVersion: v1\nkind: List\nitems:\n{}", items.concat()))], ".", 1);
}

#[test]
fn an_object_may_have_more_faults_than_are_reported() {
    let entries: String = (0..2100).map(|number| format!("  k{number}: «1→\"1\"»\n")).collect();
    assert_mends(&[("a.yaml", format!("{}data:\n{entries}", config_map("a")))], ".", 0);
}

#[test]
fn a_version_is_replaced_only_if_every_release_takes_the_object() {
    let old = |version| deployment("a", "a").replace("apps/v1", version);
    assert_mends(&[("a.yaml", old("«extensions/v1beta1→apps/v1»"))], ".", 0);
    assert_mends(&[("a.yaml", old("extensions/v1beta1").replace("      app: a\n", ""))], ".", 1);
    let flow = "{apiVersion: resource.k8s.io/v1beta1, kind: DeviceClass, metadata: {name: a}}";
    assert_mends(&[("a.yaml", flow)], "--kubernetes-version 1.33,1.34 .", 1);
    assert_mends(&[("a.yaml", flow.replace("v1beta1", "«v1beta1→v1»"))], "--kubernetes-version 1.34 .", 0);
}

#[test]
fn an_update_that_would_be_refused_is_no_fix() {
    let new = deployment("a", "a").replace("matchLabels:\n      app: a", "matchLables: {app: a}");
    assert_mends(&[("new.yaml", new), ("old.yaml", deployment("a", "b"))], "--old old.yaml new.yaml", 1);
}

#[test]
fn nothing_that_passes_is_made_to_fail() {
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: b, lables: {pod-security.kubernetes.io/enforce: restricted}}}";
    let files = [("a.yaml", pod("hostname: a")), ("b.yaml", namespace.into()), ("c.yaml", config_map("«1→\"1\"»"))];
    let told = assert_mends(&files, "-n b .", 1);
    assert!(told.contains("b.yaml:1 is not mended, since"), "{told}");
}
