//! Where server-side apply reads a manifest otherwise than a PUT does. The answers on 1.34 are a real server's.
#![cfg(test)]

use std::sync::Arc;

use kratchet::engine::{Definitions, Engine, Request, Way};
use kratchet_core::{Cluster, Outcome, Subresource, Value, read};

const DEFINITION: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: widgets, kind: Widget}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              properties:
                size: {type: integer}
                extras: {type: object}
                mode: {type: string, default: fast}
                tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
";

fn judge(release: &str, request: Request<'_>) -> Outcome {
    let mut definitions = Definitions::default();
    definitions.install(&read::parse(DEFINITION).unwrap(), "the test").unwrap();
    Engine::new(Cluster::new(release.parse().unwrap())).with_definitions(Arc::new(definitions)).judge(request)
}

fn widget(metadata: &str, spec: &str) -> Value {
    read::parse(&format!(
        "{{apiVersion: example.com/v1, kind: Widget, metadata: {{name: a, {metadata}}}, spec: {spec}}}"
    ))
    .unwrap()
}

fn causes(release: &str, way: Way, old: Option<Value>, new: Value) -> Vec<String> {
    let outcome = judge(release, Request { new, old: old.as_ref(), way, subresource: Subresource::None });
    outcome.causes.iter().map(|cause| format!("{:?} {}", cause.reason, cause.field)).collect()
}

#[test]
fn a_null_is_not_dropped_but_a_default_still_replaces_it() {
    let new = || widget("", "{size: null, mode: null}");
    assert_eq!(causes("1.34", Way::ServerSide, None, new()), ["TypeInvalid spec.size"]);
    assert_eq!(causes("1.34", Way::Replace, None, new()), [""; 0]);
}

#[test]
fn a_null_is_a_warning_when_the_kind_of_apply_is_open() {
    for old in [None, Some(widget("", "{}"))] {
        let new = widget("", "{size: null, mode: slow}");
        let request = Request { new, old: old.as_ref(), way: Way::AnyApply, subresource: Subresource::None };
        let Outcome { causes, warnings, .. } = judge("1.34", request);
        assert_eq!((causes.len(), warnings.iter().map(|it| it.rule.id).collect()), (0, vec!["schema-type"]));
    }
}

#[test]
fn an_emptied_object_is_null_until_1_34() {
    let on = |release| causes(release, Way::ServerSide, Some(widget("", "{mode: slow}")), widget("", "{}"));
    assert_eq!(on("1.34"), ["TypeInvalid spec"]);
    assert_eq!(on("1.35"), [""; 0]);
}

#[test]
fn an_empty_set_keeps_no_hold_on_its_parent() {
    let after = |spec| causes("1.34", Way::ServerSide, Some(widget("", "{tags: [a]}")), widget("", spec));
    assert_eq!(after("{tags: []}"), ["Required spec"]);
    assert_eq!(after("{tags: [], size: 1}"), [""; 0]);
}

#[test]
fn a_number_beyond_32_bits_wraps_with_a_warning() {
    let lease =
        "{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: a}, spec: {leaseTransitions: 4294967297}}";
    let new = || read::parse(lease).unwrap();
    let applied =
        judge("1.34", Request { new: new(), old: None, way: Way::ServerSide, subresource: Subresource::None });
    assert!(applied.causes.is_empty() && applied.warnings[0].message.ends_with("stores it as 1"), "{applied:?}");
    assert_eq!(causes("1.34", Way::Replace, None, new()), ["TypeInvalid spec.leaseTransitions"]);
}

#[test]
fn a_put_to_status_with_another_uid_is_refused() {
    let old = widget("uid: one, resourceVersion: '1'", "{}");
    let put = |metadata| {
        let request = Request {
            new: widget(metadata, "{}"),
            old: Some(&old),
            way: Way::Replace,
            subresource: Subresource::Status,
        };
        judge("1.34", request).causes.len()
    };
    assert_eq!([put("uid: two"), put("uid: one"), put("")], [1, 0, 0]);
}

#[test]
fn an_object_without_properties_takes_any_field() {
    let new = || widget("", "{extras: {colour: green}}");
    assert_eq!(causes("1.34", Way::ServerSide, None, new()), [""; 0]);
    assert_eq!(causes("1.34", Way::Replace, None, new()), ["Invalid spec.extras.colour"]);
}
