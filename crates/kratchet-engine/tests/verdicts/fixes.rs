//! What findings say as data.

use std::ops::Bound;
use std::sync::Arc;

use kratchet_core::{Expected, Fix, ValueType};
use kratchet_engine::{Definitions, Way};
use kratchet_syntax::Value;

use crate::{judge, patched, world, yaml};

const CRD: &str = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.example.com},
    spec: {group: example.com, scope: Namespaced, names: {plural: as, kind: A}, versions: [
      {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
        country: {type: string, maxLength: 2}, size: {type: integer, maximum: 9}, mode: {type: string, enum: [fast, last, slow]},
        even: {type: integer, x-kubernetes-validations: [{rule: self % 2 == 0}]}}}}}]}}";

/// Of the first cause.
fn data(object: &Value) -> (Option<Expected>, Option<Fix>) {
    let mut definitions = Definitions::default();
    definitions.install(&yaml(CRD), "crd.yaml").unwrap();
    let outcome = judge(&world().with_definitions(Arc::new(definitions)), Way::AnyApply, None, object);
    let cause = outcome.causes.iter().find(|cause| !cause.is_of(&kratchet_crd::rules::CEL_SKIPPED)).unwrap();
    (cause.expected.as_deref().cloned(), cause.fix.as_deref().cloned())
}

fn replace(text: &str) -> Option<Fix> {
    Some(Fix::Replace(text.into()))
}

#[test]
fn a_built_in_fault_has_a_fix_if_there_is_exactly_one() {
    let pod = yaml("{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}]}}");
    let mode = |mode| format!("volumes: [{{name: a, secret: {{secretName: a, defaultMode: {mode}}}}}]");
    let rows = [
        ("hostname: NO", Some(Fix::Quote)),
        ("hostname: 8080", Some(Fix::Quote)),
        ("priority: '5'", Some(Fix::Unquote)),
        ("priority: '010'", None),
        ("priority: '5000000000'", None),
        ("hostnmae: a", Some(Fix::RenameKey("hostname".into()))),
        ("hostnmae: a, hostname: b", None),
        ("hostIPD: true", None),
        ("serviceAccountNae: a", Some(Fix::RenameKey("serviceAccountName".into()))),
        ("serviceAccountNa: a", None),
        ("restartPolicy: never", replace("Never")),
        ("restartPolicy: Sometimes", None),
        (&mode(644), Some(Fix::Octal(0o644))),
        (&mode(999), None),
    ];
    for (fields, fix) in rows {
        assert_eq!(data(&patched(&pod, &format!("{{spec: {{{fields}}}}}"))).1, fix, "{fields}");
    }
}

#[test]
fn a_custom_fault_says_what_was_expected() {
    let modes = Expected::choices(&["fast", "last", "slow"]);
    let rows = [
        ("country: NO", Expected::Type(ValueType::String), Some(Fix::Quote)),
        ("country: NOR", Expected::Length { least: None, most: Some(2) }, None),
        ("size: 10", Expected::Range(Bound::Unbounded, Bound::Included(9.into())), None),
        ("mode: slwo", modes.clone(), replace("slow")),
        ("mode: past", modes, None),
        ("szie: 1", Expected::KnownField { nearest: Some("size".into()) }, Some(Fix::RenameKey("size".into()))),
        ("even: 1", Expected::Expression("self % 2 == 0".into()), None),
    ];
    for (field, expected, fix) in rows {
        let object = yaml(&format!("{{apiVersion: example.com/v1, kind: A, metadata: {{name: a}}, {field}}}"));
        assert_eq!(data(&object), (Some(expected), fix), "{field}");
    }
}

#[test]
fn a_removed_version_is_replaced_only_by_one_that_reads_the_object_alike() {
    let fix = |api_version, kind, spec| {
        data(&yaml(&format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: a}}, spec: {spec}}}"))).1
    };
    assert_eq!(fix("policy/v1beta1", "PodDisruptionBudget", "{selector: {matchLabels: {a: b}}}"), replace("policy/v1"));
    assert_eq!(fix("policy/v1beta1", "PodDisruptionBudget", "{selector: {}}"), None);
    assert_eq!(fix("extensions/v1beta1", "Ingress", "{backend: {serviceName: a, servicePort: 80}}"), None);
    assert_eq!(fix("v1", "Servcie", "{}"), replace("Service"));
}

#[test]
fn a_huge_request_is_compared_with_its_limit() {
    let verdict = |request, limit| {
        let pod = yaml(&format!(
            "{{apiVersion: v1, kind: Pod, metadata: {{name: a}}, spec: {{containers: [{{name: a, image: a,
              resources: {{requests: {{memory: '{request}'}}, limits: {{memory: '{limit}'}}}}}}]}}}}"
        ));
        judge(&world(), Way::AnyApply, None, &pod).verdict().as_str()
    };
    assert_eq!(
        [verdict("1e30", "1e29"), verdict("1e29", "1e30"), verdict("1e300", "9e299")],
        ["denied", "allowed", "denied"]
    );
}
