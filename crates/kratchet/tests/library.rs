//! The stable API, as a user calls it. Code here has to keep compiling unchanged in every later release.
#![cfg(test)]

use k8s_openapi::api::core::v1::{Secret, Service, ServicePort, ServiceSpec};
use kratchet::pack::{Check, Field, Kind, Pack, Policy, Rule};
use kratchet::{Builder, ErrorKind, Finding, Judgement, Object, Request, Subresource, Validator, Verdict, Way};
use kube::core::{ApiResource, DynamicObject, ObjectMeta};
use serde_json::{Value as Json, json};

const CRD: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: meshes.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Mesh, plural: meshes}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, required: [size], properties: {size: {type: integer, maximum: 9}}}
            status: {type: object, properties: {address: {type: string}}}
";

fn with_crd() -> Builder {
    Validator::builder().release("1.34").crds(Object::parse_all(CRD).unwrap())
}

fn mesh(spec: Json) -> Object {
    json!({"apiVersion": "example.com/v1", "kind": "Mesh", "metadata": {"name": "main"}, "spec": spec}).into()
}

fn fields(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(Finding::field).collect()
}

/// Runs the rules on the spec of a Mesh.
fn review(rules: fn(Field), old: Option<Json>, new: Json) -> Judgement {
    let kind = Kind::new("example.com/v1", "Mesh", move |mesh| rules(mesh.field("spec")));
    let (validator, new) = (Validator::builder().pack(Pack::new("mesh").kind(kind)).build().unwrap(), mesh(new));
    validator.review(old.map(mesh).as_ref().map_or(Request::create(&new), |old| Request::update(old, &new)))
}

#[test]
fn every_form_of_an_object_gets_one_answer() {
    let typed = Service {
        metadata: ObjectMeta { name: Some("web".into()), ..Default::default() },
        spec: Some(ServiceSpec {
            ports: Some(vec![ServicePort { port: 70000, target_port: None, ..Default::default() }]),
            ..Default::default()
        }),
        status: None,
    };
    let json = serde_json::to_value(&typed).unwrap();
    let dynamic = DynamicObject::new("web", &ApiResource::erase::<Service>(&())).data(json!({"spec": json["spec"]}));
    let validator = Validator::builder().build().unwrap();
    for object in [
        Object::parse("apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{port: 70000}]}").unwrap(),
        Object::parse(serde_json::to_vec(&typed).unwrap()).unwrap(),
        Object::from(&json),
        Object::from_serialize(&typed).unwrap(),
        Object::from_serialize(&dynamic).unwrap(),
    ] {
        assert_eq!((object.api_version(), object.kind(), object.name()), ("v1", "Service", "web"));
        let judgement = validator.judge(Request::create(&object));
        assert_eq!(judgement.verdict(), Verdict::Denied);
        assert_eq!(judgement.causes().len(), 2);
        let cause = judgement.causes().iter().find(|cause| cause.field() == "spec.ports[0].port").unwrap();
        assert_eq!((cause.reason(), cause.path().as_str()), ("FieldValueInvalid", "spec.ports[0].port"));
        assert!(judgement.to_string().contains(&format!(" spec.ports[0].port {}", cause.message())));
    }
}

#[test]
fn the_way_of_writing_counts() {
    let object = Object::parse("{apiVersion: v1, kind: ConfigMap, metadata: {generateName: a-}}").unwrap();
    let validator = Validator::builder().build().unwrap();
    let judge = |way| validator.judge(Request::create(&object).way(way));
    let ways = [Way::Replace, Way::Apply, Way::ClientSideApply, Way::ServerSideApply];
    assert_eq!(ways.map(|way| judge(way).is_allowed()), [true, true, false, false]);
    assert_eq!(judge(Way::Apply).warnings()[0].rule(), "apply-needs-name");
}

#[test]
fn a_custom_resource_needs_its_crd() {
    let large = mesh(json!({"size": 10}));
    let without = Validator::builder().build().unwrap().judge(Request::create(&large));
    assert_eq!((without.verdict(), without.causes()[0].rule()), (Verdict::Unknown, "missing-crd"));
    assert_eq!(fields(with_crd().build().unwrap().judge(Request::create(&large)).causes()), ["spec.size"]);
}

#[test]
fn mistakes_are_errors() {
    let kind = |builder: Builder| builder.build().unwrap_err().kind();
    assert_eq!(kind(with_crd().release("1.3")), ErrorKind::Release);
    assert_eq!(kind(with_crd().feature_gate("NoSuchGate", true)), ErrorKind::FeatureGate);
    assert_eq!(kind(with_crd().feature_gate("KarmadaStatusWebhook", true)), ErrorKind::FeatureGate);
    assert!(with_crd().feature_gate("KarmadaStatusWebhook", true).built_in_pack("karmada").build().is_ok());
    assert_eq!(kind(with_crd().crds([mesh(json!({}))])), ErrorKind::Crd);
    assert_eq!(kind(with_crd().crds(Object::parse(CRD.replace('9', "8")))), ErrorKind::Crd);
    assert_eq!(kind(with_crd().built_in_pack("karmda")), ErrorKind::Pack);
    assert_eq!(kind(with_crd().pack_from_yaml("pack.yaml", "name: mesh")), ErrorKind::Pack);
    assert_eq!(kind(with_crd().pack(Pack::new("mesh")).pack(Pack::new("mesh"))), ErrorKind::Pack);
    for text in [&b""[..], b"a: 1\n---\nb: 2", b"\xff"] {
        assert_eq!(Object::parse(text).unwrap_err().kind(), ErrorKind::Object);
    }
    assert!(Object::parse_all("a: 1\n---\nb: c: d").unwrap_err().to_string().starts_with("line 3, column 5: "));
    assert_eq!(Object::parse_all("{apiVersion: v1, kind: PodList, items: [{}, {}]}").unwrap()[1].kind(), "Pod");
}

#[test]
fn each_policy_forgives_what_it_says() {
    static RULES: [Rule; 4] = [
        Rule::new("never").forgive(Policy::Never),
        Rule::new("unchanged").forgive(Policy::Unchanged),
        Rule::new("in-old-list").forgive(Policy::InOldList),
        Rule::new("old-violates").forgive(Policy::OldViolates),
    ];
    fn rules(spec: Field) {
        for rule in &RULES {
            spec.field("peers").items().for_each(|peer| peer.rule(rule, |peer| peer.forbidden(format!("{rule:?}"))));
        }
    }
    let forgiven = |old: Json| {
        let judgement = review(rules, Some(json!({"peers": old})), json!({"peers": ["a"]}));
        judgement.forgiven().iter().map(|it| it.rule().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(forgiven(json!(["a"])), ["unchanged", "in-old-list", "old-violates"]);
    assert_eq!(forgiven(json!(["b", "a"])), ["in-old-list", "old-violates"]);
    assert_eq!(forgiven(json!(["b"])), ["old-violates"]);
    assert_eq!(forgiven(json!([])), [""; 0]);
}

#[test]
fn a_built_in_check_takes_the_id_path_and_policy_of_its_use() {
    static TEMPLATE: Rule = Rule::new("mesh-template").forgive(Policy::OldViolates);
    let rules = |spec: Field| spec.field("template").rule(&TEMPLATE, |it| it.check(Check::PodTemplate));
    let with = |name: &str| json!({"template": {"spec": {"containers": [{"name": name, "image": "proxy"}]}}});
    assert!(review(rules, None, with("proxy")).is_allowed() && review(rules, None, json!({})).is_allowed());
    let judgement = review(rules, Some(with("proxy")), with("Proxy"));
    assert_eq!(fields(judgement.causes()), ["spec.template.spec.containers[0].name"]);
    assert_eq!(judgement.causes()[0].rule(), "mesh-template");
    assert_eq!(review(rules, Some(with("PROXY")), with("Proxy")).forgiven().len(), 1);
    assert!(!review(rules, None, json!({"template": 1})).is_allowed());
}

#[test]
fn fields_walk_read_and_report() {
    fn rules(spec: Field) {
        spec.field("owner").required();
        spec.field("gone").immutable();
        spec.field("mode").one_of(&["fast"]);
        spec.field("ports").items_by("name").for_each(|port| port.field("number").immutable());
        spec.field("weights").entries().filter(|(_, it)| it.as_i64() == Some(0)).for_each(|(_, it)| it.duplicate());
        let zone = spec.field("weights").key("a.b");
        if !spec.is_create() && zone.is_changed() && !zone.old().is_set() && spec.field("on").as_bool() == Some(true) {
            zone.warn(format_args!("is {} in {:?}", zone.to_json(), spec.field("mode").as_str()));
        }
    }
    let port = |name: &str, number: u16| json!({"name": name, "number": number});
    let old = json!({"gone": null, "ports": [port("a", 1), port("b", 2)]});
    let ports = [port("b", 2), port("a", 3)];
    let new = json!({"owner": null, "mode": "slow", "on": true, "ports": ports, "weights": {"a.b": 0}});
    let judgement = review(rules, Some(old), new);
    assert_eq!(fields(judgement.causes()), ["spec.owner", "spec.mode", "spec.ports[1].number", "spec.weights[a.b]"]);
    assert_eq!(judgement.causes()[0].rule(), "pack");
    assert_eq!(judgement.warnings()[0].to_string(), "spec.weights[a.b] is 0 in Some(\"slow\")");
}

#[test]
fn defaults_come_before_the_schema_and_status_has_its_own_rules() {
    let kind = Kind::new("example.com/v1", "Mesh", |_| {})
        .defaults(|mesh| mesh["spec"] = json!({"size": 3}))
        .status(|mesh| mesh.field("status").field("address").check(Check::Ip));
    let (validator, bare) = (with_crd().pack(Pack::new("mesh").kind(kind)).build().unwrap(), mesh(json!({})));
    assert!(validator.judge(Request::create(&bare)).is_allowed());
    let full = validator.mutate(Request::create(&bare)).unwrap();
    assert_eq!((&full, validator.mutate(Request::create(&full))), (&mesh(json!({"size": 3})), None));

    let mut reported = full.to_json();
    reported["status"] = json!({"address": "soon"});
    let judgement = validator.judge(Request::update(&full, &reported.into()).subresource(Subresource::Status));
    assert_eq!(fields(judgement.causes()), ["status.address"]);
}

#[test]
fn a_secret_stays_out_of_messages() {
    let kind = Kind::new("v1", "Secret", |secret| secret.field("stringData").key("pin").invalid("is too short"));
    let validator = Validator::builder().pack(Pack::new("pins").kind(kind)).build().unwrap();
    let secret = Secret { string_data: Some([("pin".into(), "4711".into())].into()), ..Default::default() };
    let secret = Object::from_serialize(&secret).unwrap();
    let (request, judgement) = (Request::create(&secret), validator.review(Request::create(&secret)));
    assert!(!judgement.is_allowed() && !format!("{judgement} {judgement:?} {request:?}").contains("4711"));
}

#[test]
fn the_types_cross_threads() {
    fn shared<T: Send + Sync + 'static>() {}
    shared::<(Validator, Builder, Object, Request<'static>, Judgement, Pack, kratchet::Error)>();
}

#[test]
fn a_snapshot_is_complete_and_the_context_counts_before_it() {
    let class = |name: &str, value: i32| {
        let metadata = json!({"name": name});
        Object::from(
            json!({"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": metadata, "value": value}),
        )
    };
    let priority = |builder: Builder, name: &str| {
        let spec = json!({"priorityClassName": name, "containers": [{"name": "a", "image": "a"}]});
        let pod = Object::from(json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec}));
        let judgement = builder.return_admitted().build().unwrap().judge(Request::create(&pod));
        judgement.admitted().map(|pod| pod.to_json()["spec"]["priority"].clone())
    };
    let stored = Validator::builder().snapshot([class("high", 5)]);
    assert_eq!(priority(stored.clone(), "high"), Some(json!(5)));
    assert_eq!(priority(stored.clone().context([class("high", 7)]), "high"), Some(json!(7)));
    assert_eq!(priority(stored.clone(), "low"), None);
    assert_eq!(priority(stored.admission_plugin("Priority", false), "low"), Some(Json::Null));
    assert_eq!(priority(Validator::builder().context([class("high", 5)]), "low"), Some(Json::Null));

    let kind = |builder: Builder| builder.build().unwrap_err().kind();
    assert_eq!(kind(Validator::builder().context([class("High", 5)])), ErrorKind::Context);
    assert_eq!(kind(Validator::builder().admission_plugin("Priorities", false)), ErrorKind::Admission);
}

#[test]
fn a_packs_file_gives_defaults() {
    let text = "packFormat: 2\nname: mesh\nkinds:
  - {apiVersion: example.com/v1, kind: Mesh, defaults: [{path: spec.size, cel: oldObject.spec.size, operations: UPDATE}]}";
    let validator = with_crd().pack_from_yaml("pack.yaml", text).build().unwrap();
    let (bare, sized) = (mesh(json!({})), mesh(json!({"size": 3})));
    assert_eq!(validator.mutate(Request::create(&bare)), None);
    assert_eq!(validator.mutate(Request::update(&sized, &bare)), Some(sized));
}

#[test]
fn a_denial_has_the_servers_own_text() {
    let validator = with_crd().build().unwrap();
    let judgement = validator.judge(Request::create(&mesh(json!({"size": 10}))));
    let of_size = "spec.size: Invalid value: 10: spec.size in body should be less than or equal to 9";
    assert_eq!(judgement.causes()[0].server_message().unwrap(), of_size);
    assert_eq!(judgement.server_message().unwrap(), format!("Mesh.example.com \"main\" is invalid: {of_size}"));
    assert_eq!(validator.judge(Request::create(&mesh(json!({"size": 9})))).server_message(), None);
}
