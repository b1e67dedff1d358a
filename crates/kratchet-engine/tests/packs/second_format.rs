//! Packs of format 2. Those in this file have to keep their meaning in every later release.

use std::sync::Arc;

use kratchet_core::{Outcome, Subresource, Verdict};
use kratchet_engine::{Admission, Definitions, Pack, PackError, Request, Review, Way, World};
use kratchet_syntax::Value;

use crate::{brief, world, yaml};

const CRD: &str = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {
    group: example.com, names: {kind: Pool, plural: pools}, scope: Namespaced,
    versions: [{name: v1, served: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, properties: {
        status: {type: object, properties: {ip: {type: string}}},
        spec: {type: object, properties: {
            size: {type: integer},
            mode: {type: string},
            since: {type: string, format: date-time},
            net: {type: object, properties: {dns: {type: boolean}, port: {type: integer, default: 53}}},
            zones: {type: array, items: {type: object, required: [name], properties: {
                name: {type: string}, size: {type: integer}}}},
            part: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}}}}]}}";

fn definitions() -> Definitions {
    let mut definitions = Definitions::default();
    definitions.install(&yaml(CRD), "crd").unwrap();
    definitions
}

fn text(keys: &str) -> String {
    format!("{{packFormat: 2, name: pools, kinds: [{{apiVersion: example.com/v1, kind: Pool, {keys}}}]}}")
}

fn world_of(text: &str) -> World {
    let pack = Pack::from_text("p.yaml", &format!("---\n{text}"), &definitions()).unwrap();
    world(pack, &[]).with_definitions(Arc::new(definitions())).with_admission(Admission::default().returning_objects())
}

fn pool(spec: &str, version: &str) -> Value {
    let metadata = format!("{{name: a, labels: {{tier: gold}}, resourceVersion: '{version}'}}");
    yaml(&format!("{{apiVersion: example.com/v1, kind: Pool, metadata: {metadata}, spec: {spec}}}"))
}

fn write(keys: &str, old: Option<&str>, new: &str) -> Outcome {
    let (new, old) = (pool(new, ""), old.map(|old| pool(old, "1")));
    world_of(&text(keys)).judge(Request { new, old: old.as_ref(), way: Way::Replace, subresource: Subresource::None })
}

fn admitted(defaults: &str, old: Option<&str>, new: &str) -> Value {
    let outcome = write(&format!("defaults: [{defaults}]"), old, new);
    assert!(outcome.causes.is_empty() && outcome.warnings.is_empty(), "{outcome:?}");
    outcome.admitted.unwrap().get("spec").clone()
}

fn messages(keys: &str, old: Option<&str>, new: &str) -> Vec<String> {
    write(keys, old, new).causes.iter().map(|it| format!("{}: {}", it.field, it.message)).collect()
}

#[test]
fn defaults_run_in_order_and_before_the_schema() {
    let defaults = "{path: spec.net.dns, value: false}, {path: spec.net, value: {}}, {path: spec.net.dns, value: true},
        {path: 'spec.zones[*].name', cel: \"object.metadata.name + string(index)\"},
        {path: 'spec.zones[*].size', cel: size(self.name), when: \"self.name != 'b'\"}";
    assert_eq!(
        admitted(defaults, None, "{zones: [{name: b}, {name: null}, {size: 7}]}"),
        yaml("{net: {dns: true, port: 53}, zones: [{name: b}, {name: a1, size: 2}, {name: a2, size: 7}]}")
    );
}

#[test]
fn a_default_can_overwrite_keep_an_old_value_and_be_for_one_operation() {
    let lower = "{path: spec.mode, overwrite: true, when: has(self.mode), cel: self.mode.lowerAscii()}";
    assert_eq!(admitted(lower, None, "{mode: FAST}"), yaml("{mode: fast}"));
    let defaults = "{path: spec.size, operations: UPDATE, cel: 'dyn(oldObject.spec.?size).orValue(null)'},
        {path: spec.mode, operations: [CREATE], value: new}";
    assert_eq!(admitted(defaults, None, "{}"), yaml("{mode: new}"));
    assert_eq!(admitted(defaults, Some("{size: 4}"), "{}"), yaml("{size: 4}"));
    assert_eq!(admitted(defaults, Some("{}"), "{}"), yaml("{}"));
}

#[test]
fn an_old_manifest_had_its_defaults() {
    let keys = "defaults: [{path: spec.mode, operations: CREATE, value: slow}],
        rules: [{id: a, path: spec.mode, cel: self == oldSelf}]";
    let verdict = |spec| {
        let request = Request {
            new: pool(spec, ""),
            old: Some(&pool("{}", "")),
            way: Way::ClientSide,
            subresource: Subresource::None,
        };
        world_of(&text(keys)).judge(request).verdict()
    };
    assert_eq!(["{mode: slow}", "{mode: fast}"].map(verdict), [Verdict::Allowed, Verdict::Denied]);
}

#[test]
fn a_default_that_fails_is_told_with_the_rules() {
    let world = world_of(&text("defaults: [{path: spec.size, cel: size(self.mode)}]"));
    let review = |object| Review { object, old: None, subresource: Subresource::None, resource: ("", "") };
    let (without, with) = (pool("{}", ""), pool("{mode: fast}", ""));
    assert_eq!(world.mutate(review(&without)), None);
    assert_eq!(brief(&world.review(review(&without)).causes), ["Required spec.size"]);
    assert_eq!(world.review(review(&with)).warnings[0].rule.id, "pack-default-unset");
    assert_eq!(world.mutate(review(&with)), Some(pool("{mode: fast, size: 4}", "")));

    let large = format!("defaults: [{{path: 'spec.part[*][*].text', value: {}}}]", "a".repeat(100_000));
    let outcome = write(&large, None, &format!("{{part: {{many: [{}]}}}}", ["{}"; 40].join(", ")));
    assert_eq!((outcome.verdict(), &*outcome.doubts[0].rule.id), (Verdict::Unknown, "pack-default"));
}

#[test]
fn a_built_in_kind_is_seen_as_the_server_sends_it() {
    let judge = |keys: &str| {
        let text = text(keys).replace("example.com/v1, kind: Pool", "v1, kind: Pod");
        let new = yaml("{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}]}}");
        brief(
            &world_of(&text)
                .judge(Request { new, old: None, way: Way::Replace, subresource: Subresource::None })
                .causes,
        )
    };
    let rules = "rules: [{id: a, path: 'spec.containers[*].resources', cel: has(self.limits)}]";
    assert_eq!(judge(rules), ["Invalid spec.containers[0].resources"]);
    let with = |limits| {
        judge(&format!("{rules}, defaults: [{{path: 'spec.containers[*].resources.limits', value: {limits}}}]"))
    };
    assert_eq!(with("{cpu: 1}"), [""; 0]);
    assert_eq!(with("{cpu: [1]}"), ["TypeInvalid spec.containers[0].resources.limits[cpu]"]);
}

#[test]
fn a_rule_can_be_for_one_operation() {
    let denies = |more: &str| {
        let keys = format!("rules: [{{id: a, path: spec.size, cel: self < 5, {more}}}]");
        [None, Some("{size: 1}"), Some("{size: 8}")].map(|old| !write(&keys, old, "{size: 9}").causes.is_empty())
    };
    assert_eq!(denies("operations: CREATE"), [true, false, false]);
    assert_eq!(denies("operations: [UPDATE]"), [false, true, true]);
    assert_eq!(denies("operations: [UPDATE, CREATE]"), [true, true, true]);
    assert_eq!(denies("operations: UPDATE, policy: OldViolates"), [false, true, false]);
}

#[test]
fn a_rule_sees_the_whole_object_through_variables() {
    let keys = "variables: [
        {name: zones, cel: object.spec.zones}, {name: total, cel: 'variables.zones.map(it, it.size).sum()'},
        {name: broken, cel: 1 / 0}],
      rules: [{id: a, path: 'spec.zones[*]', fieldPath: size, message: is too large,
        cel: \"self in variables.zones && (self.size * 2 <= variables.total || object.metadata.labels.tier != 'gold' && variables.broken > 0)\",
        messageExpression: \"'is ' + string(self.size) + ' of ' + string(variables.total) + object.spec.part.unit\"}]";
    let zones = "zones: [{name: a, size: 1}, {name: b, size: 3}]";
    assert_eq!(messages(keys, None, &format!("{{{zones}, part: {{unit: GB}}}}")), ["spec.zones[1].size: is 3 of 4GB"]);
    assert_eq!(messages(keys, None, &format!("{{{zones}}}")), ["spec.zones[1].size: is too large (got 3)"]);

    let keys = "rules: [{id: a, cel: oldObject == null || oldObject.spec.since <= object.spec.since}]";
    let (earlier, later) = ("{since: '2024-01-01T12:00:00+05:00'}", "{since: '2024-01-01T10:00:00Z'}");
    let counts = [(None, earlier), (Some(earlier), later), (Some(later), earlier)];
    assert_eq!(counts.map(|(old, new)| messages(keys, old, new).len()), [0, 0, 1]);
}

#[test]
fn an_optional_old_self_runs_without_an_old_value() {
    let keys = "rules: [{id: a, path: spec.size, optionalOldSelf: true, cel: 'self <= oldSelf.orValue(5)'}]";
    let counts =
        [None, Some("{}"), Some("{size: 7}"), Some("{size: 9}")].map(|old| messages(keys, old, "{size: 8}").len());
    assert_eq!(counts, [1, 1, 1, 0]);
}

#[test]
fn a_computed_message_shows_no_secret() {
    let text = "{packFormat: 2, name: a, kinds: [{apiVersion: v1, kind: Secret, rules: [
        {id: a, path: metadata.name, cel: 'false', message: fixed, messageExpression: object.data.key}]}]}";
    let new = yaml("{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {key: aHVudGVyMg==}}");
    let outcome = world_of(text).judge(Request { new, old: None, way: Way::Replace, subresource: Subresource::None });
    assert_eq!(outcome.causes[0].message, "fixed");
}

#[test]
fn faults_are_refused_when_the_pack_is_loaded() {
    let rule = |keys: &str| text(&format!("rules: [{{id: a, path: spec.size, {keys}}}]"));
    let default = |keys: &str| text(&format!("defaults: [{{{keys}}}]"));
    let variables = |list: &str| text(&format!("variables: [{list}], rules: [{{id: a, cel: 'true'}}]"));
    let first = |text: String| text.replace("packFormat: 2", "packFormat: 1");
    for (bad, words) in [
        (first(rule("cel: self > 0, operations: CREATE")), "`operations` needs `packFormat: 2`"),
        (first(default("path: spec.size, value: 1")), "`defaults` needs `packFormat: 2`"),
        (first(rule("cel: object.spec.size > 0")), "`packFormat: 2` has `object`"),
        (text("rules: []"), "a list that is not empty"),
        (rule("cel: self > 0, operations: DELETE"), "CREATE or UPDATE"),
        (rule("cel: self > oldSelf, operations: CREATE"), "never runs on CREATE"),
        (rule("cel: self > 0, optionalOldSelf: true"), "needs a `cel` that uses oldSelf"),
        (rule("cel: self > oldObject.spec.size, policy: OldViolates"), "cannot read oldObject"),
        (rule("cel: self > 0, messageExpression: self"), "yields int, not string"),
        (rule("cel: object.metadata.lables.a == ''"), "did you mean \"labels\""),
        (rule("cel: variables.none"), "no field `none`"),
        (rule("cel: dyn(variables).none"), "only be read as `variables.NAME`"),
        (rule("check: port, fieldPath: a"), "only for a rule with `cel`"),
        (text("rules: [{id: a, cel: 'true', fieldPath: 'spec.zones[*]'}]"), "cannot have [*]"),
        (text("rules: [{id: a, cel: 'true', fieldPath: spec.sise}]"), "did you mean \"size\""),
        (variables("{name: a, cel: variables.b}, {name: b, cel: '1'}"), "no field `b`"),
        (variables("{name: a, cel: '1'}, {name: a, cel: '2'}"), "an earlier variable"),
        (variables("{name: a-b, cel: '1'}"), "must be letters"),
        (default("path: spec.size, value: many"), "this is a string, but the path leads to a number"),
        (default("path: spec.size, cel: self.mode"), "this is a string, but the path leads to a number"),
        (default("path: spec.size, cel: index"), "no variable `index`"),
        (default("path: spec.net, value: {dsn: true}"), "no unknown fields"),
        (default("path: spec.size"), "exactly one of `value` and `cel`"),
        (default("path: 'spec.zones[*]', value: {}"), "ends in a field or a key"),
        (default("path: metadata.namespace, value: a"), "which object is written"),
        (default("path: status.ip, value: a"), "this kind's status"),
    ] {
        let Err(PackError::File(faults)) = Pack::from_text("p.yaml", &format!("---\n{bad}"), &definitions()) else {
            panic!("{bad} loads")
        };
        assert!(matches!(&faults[..], [fault] if fault.contains(words)), "{bad}: {faults:?}");
    }
}
