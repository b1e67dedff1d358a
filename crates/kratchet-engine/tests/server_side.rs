//! Where server-side apply reads a manifest otherwise than a PUT does. The answers on 1.34 are a real server's.
#![cfg(test)]

use std::sync::Arc;

use kratchet_core::{Cluster, Outcome, Subresource};
use kratchet_engine::{Definitions, Request, Way, World};
use kratchet_syntax::{Value, read};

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
                pod: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                mode: {type: string, default: fast}
                tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                pairs: {type: array, x-kubernetes-list-type: set, items: {type: object, x-kubernetes-map-type: atomic}}
                slots:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [id]
                  items: {type: object, required: [id], properties: {id: {type: string}, size: {type: integer, minimum: 0}}}
            status:
              type: object
              properties:
                pod: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
    - name: v2
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-validations: [{rule: self == oldSelf}]
              properties: {size: {type: integer}, colour: {type: string, default: red}}
    - name: v3
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations: [{rule: self == oldSelf}]
          properties:
            spec: {type: object, properties: {size: {type: integer}, mode: {type: string, default: fast}}}
";

fn judge(release: &str, request: Request<'_>) -> Outcome {
    let mut definitions = Definitions::default();
    definitions.install(&read::parse(DEFINITION).unwrap(), "the test").unwrap();
    World::new(Cluster::new(release.parse().unwrap())).with_definitions(Arc::new(definitions)).judge(request)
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
        assert_eq!((causes.len(), warnings.iter().map(|it| &*it.rule.id).collect()), (0, vec!["schema-type"]));
    }
}

#[test]
fn an_emptied_object_is_null() {
    let on = |release| causes(release, Way::ServerSide, Some(widget("", "{mode: slow}")), widget("", "{}"));
    assert_eq!([on("1.34"), on("1.37")], [["TypeInvalid spec"]; 2]);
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

#[test]
fn a_set_takes_only_scalars() {
    assert_eq!(causes("1.34", Way::ServerSide, None, widget("", "{pairs: [{}]}")), ["TypeInvalid spec.pairs[0]"]);
    assert_eq!(causes("1.34", Way::Replace, None, widget("", "{pairs: [{}]}")), [""; 0]);
}

#[test]
fn stored_items_need_an_identity_but_may_share_it() {
    let over =
        |spec| causes("1.34", Way::ServerSide, Some(widget("resourceVersion: '1'", spec)), widget("", "{size: 1}"));
    assert_eq!(over("{slots: [{size: 1}]}"), ["Required spec.slots[0]"]);
    assert_eq!(over("{pairs: [{}]}"), ["TypeInvalid spec.pairs[0]"]);
    assert_eq!(over("{tags: [a, a]}"), [""; 0]);
}

#[test]
fn a_new_item_comes_after_those_of_other_managers() {
    let (old, new) = (widget("resourceVersion: '1'", "{slots: [{id: a}]}"), widget("", "{slots: [{id: b, size: -1}]}"));
    assert_eq!(causes("1.34", Way::ServerSide, Some(old), new), ["Invalid spec.slots[1].size"]);
}

#[test]
fn the_old_object_gets_only_the_defaults_of_the_storage_version() {
    let mut new = widget("", "{size: 1}");
    new.set("apiVersion", "example.com/v2");
    for old in [widget("resourceVersion: '1'", "{size: 1}"), new.clone()] {
        assert_eq!(causes("1.34", Way::Replace, Some(old), new.clone()), ["Invalid spec"]);
    }
}

#[test]
fn a_rule_on_the_whole_object_sees_what_an_apply_records() {
    let frozen = |metadata, spec| {
        let mut object = widget(metadata, spec);
        object.set("apiVersion", "example.com/v3");
        object
    };
    let count = |way, old, spec| causes("1.34", way, Some(old), frozen("", spec)).len();
    for way in [Way::ServerSide, Way::ClientSide, Way::AnyApply] {
        assert_eq!(count(way, frozen("", "{size: 1}"), "{size: 1}"), 0);
        assert_eq!(count(way, frozen("", "{size: 1}"), "{size: 1, mode: fast}"), 1);
    }
    assert_eq!(count(Way::Replace, frozen("", "{size: 1}"), "{size: 1, mode: fast}"), 0);
    for (operation, expected) in [("Apply", 0), ("Update", 1)] {
        let managers = format!("[{{operation: {operation}, fieldsV1: {{'f:spec': {{'f:size': {{}}}}}}}}]");
        let mut stored = frozen("resourceVersion: '1', generation: 1", "{size: 1, mode: fast}");
        stored.child("metadata").set("managedFields", read::parse(&managers).unwrap());
        assert_eq!(count(Way::ServerSide, stored, "{size: 1}"), expected);
    }
}

fn built_in(api_version: &str, kind: &str, rest: &str) -> Value {
    read::parse(&format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: a}}, {rest}}}")).unwrap()
}

#[test]
fn raw_data_is_replaced_as_a_whole() {
    let mut old = built_in("apps/v1", "ControllerRevision", "data: {a: 1, b: 1}");
    old.child("metadata").set("resourceVersion", "1");
    let new = built_in("apps/v1", "ControllerRevision", "data: {a: 1}");
    assert_eq!(causes("1.34", Way::ServerSide, Some(old), new), ["Invalid data"]);
}

#[test]
fn a_field_set_in_a_template_is_an_object() {
    let rest = "template: {metadata: {managedFields: [{fieldsV1: 1}]}, spec: {containers: [{name: a, image: a}]}}";
    let by = |way| causes("1.34", way, None, built_in("v1", "PodTemplate", rest));
    assert_eq!(by(Way::ServerSide), ["TypeInvalid template.metadata.managedFields[0].fieldsV1"]);
    assert_eq!(by(Way::Replace), [""; 0]);
}

#[test]
fn a_flow_schema_keeps_its_level_in_an_older_version() {
    let emptied = |release, version| {
        let schema = |rest| built_in(&format!("flowcontrol.apiserver.k8s.io/{version}"), "FlowSchema", rest);
        let old = schema("spec: {priorityLevelConfiguration: {name: low}}");
        causes(release, Way::ServerSide, Some(old), schema("spec: {}")).len()
    };
    assert_eq!([emptied("1.25", "v1beta1"), emptied("1.31", "v1beta3")], [0, 0]);
    assert_eq!([emptied("1.25", "v1beta2"), emptied("1.31", "v1")], [1, 1]);
}

#[test]
fn embedded_metadata_is_read_closely_only_outside_the_status() {
    let is_allowed = |place: &str, metadata: &str, subresource| {
        let (old, mut new) = (widget("resourceVersion: '1'", "{}"), widget("", "{}"));
        new.set(place, read::parse(&format!("pod: {{apiVersion: v1, kind: Pod, metadata: {{{metadata}}}}}")).unwrap());
        let is_create = subresource == Subresource::None;
        let request = Request { new, old: (!is_create).then_some(&old), way: Way::ServerSide, subresource };
        judge("1.34", request).causes.is_empty()
    };
    let writes = [("spec", Subresource::None), ("status", Subresource::None), ("spec", Subresource::Status)];
    let answers = |metadata| writes.map(|(place, subresource)| is_allowed(place, metadata, subresource));
    assert_eq!(answers("deletionTimestamp: soon"), [false, true, true]);
    assert_eq!(answers("generation: 1.5"), [false, true, true]);
    assert_eq!(answers("name: 5"), [false; 3]);
    assert_eq!(answers("bogus: 1"), [false; 3]);
}
