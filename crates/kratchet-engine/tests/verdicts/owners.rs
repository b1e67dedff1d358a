//! Helm 3 made the same upgrades on a 1.34.3 server, with these verdicts and this form of `managedFields`.

use kratchet_engine::Way;
use kratchet_syntax::Value;

use crate::{brief, judge, patched, world, yaml};

fn deployment(selector: &str, variable: &str) -> Value {
    yaml(&format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: web}}, spec: {{selector: {{matchLabels: {selector}}},
          template: {{metadata: {{labels: {{app: web, tier: a}}}},
            spec: {{containers: [{{name: web, image: web, env: [{{name: A, {variable}}}]}}]}}}}}}}}"
    ))
}

const BOTH: &str = "{app: web, tier: a}";
const FROM_SECRET: &str = "valueFrom: {secretKeyRef: {name: s, key: k}}";
const FIELDS: &str = r#"{"f:spec": {"f:replicas": {}, "f:selector": {}, "f:template": {
    "f:metadata": {"f:labels": {".": {}, "f:app": {}, "f:tier": {}}},
    "f:spec": {"f:dnsPolicy": {}, "f:containers": {'k:{"name":"web"}': {".": {}, "f:name": {}, "f:image": {},
      "f:env": {".": {}, 'k:{"name":"A"}': {".": {}, "f:name": {}, "f:value": {}}}}}}}}}"#;

fn written_by(manager: &str, fields: &str, object: &Value) -> Value {
    let others = r#"{manager: scaler, operation: Apply, fieldsV1: {"f:metadata": {"f:name": {}}}}"#;
    let entry = format!("{{manager: {manager}, operation: Update, fieldsV1: {fields}}}");
    patched(object, &format!("{{metadata: {{resourceVersion: '1', managedFields: [{entry}, {others}]}}}}"))
}

fn upgrade(manager: &str, way: Way, new: &Value) -> String {
    brief(&judge(&world(), way, Some(&written_by(manager, FIELDS, &deployment(BOTH, "value: a"))), new))
}

const CONDITIONAL: &str = "allowed spec.template.spec.containers[0].env[0].valueFrom?";

#[test]
fn helm_removes_what_its_last_release_had() {
    for way in [Way::AnyApply, Way::ClientSide, Way::ServerSide] {
        assert_eq!(upgrade("helm", way, &deployment(BOTH, FROM_SECRET)), "allowed");
        assert_eq!(upgrade("helm", way, &deployment("{app: web}", "value: a")), "denied");
    }
}

#[test]
fn the_fields_of_another_tool_go_unless_kubectl_applies() {
    let new = deployment(BOTH, FROM_SECRET);
    assert_eq!(upgrade("Terraform", Way::AnyApply, &new), CONDITIONAL);
    assert_eq!(upgrade("kubectl-create", Way::ClientSide, &new), "denied");
}

#[test]
fn a_dump_without_managers_does_not_say_what_stays() {
    let old = patched(&deployment(BOTH, "value: a"), "{metadata: {resourceVersion: '1'}}");
    assert_eq!(brief(&judge(&world(), Way::AnyApply, Some(&old), &deployment(BOTH, FROM_SECRET))), CONDITIONAL);
}

#[test]
fn a_default_that_counts_as_helms_may_stay() {
    let pod = |image| {
        yaml(&format!(
            "{{apiVersion: v1, kind: Pod, metadata: {{name: a}}, spec: {{containers: [{{name: a, image: {image}}}]}}}}"
        ))
    };
    let fields =
        r#"{"f:spec": {"f:containers": {'k:{"name":"a"}': {"f:name": {}, "f:image": {}, "f:imagePullPolicy": {}}}}}"#;
    let old = written_by("helm", fields, &pod("'a:latest', imagePullPolicy: Always"));
    assert_eq!(brief(&judge(&world(), Way::AnyApply, Some(&old), &pod("'a:1'"))), "allowed spec?");
}
