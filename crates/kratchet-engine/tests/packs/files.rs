//! Packs in YAML. Those in this file are of format 1, and have to keep their meaning in every later release.

use std::sync::Arc;

use kratchet_core::{Outcome, Subresource};
use kratchet_engine::{Definitions, Pack, PackError, Request, Way};

use crate::{brief, world, yaml};

const CRD: &str = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {
    group: example.com, names: {kind: Pool}, scope: Namespaced,
    versions: [{name: v1, served: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, properties: {
        status: {type: object, properties: {ip: {type: string}}},
        spec: {type: object, properties: {
            size: {type: integer},
            ips: {type: array, items: {type: string}},
            zones: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], items: {
                type: object, properties: {name: {type: string}, size: {type: integer}}}},
            part: {x-kubernetes-preserve-unknown-fields: true}}}}}}}]}}";

fn definitions() -> Definitions {
    let mut definitions = Definitions::default();
    definitions.install(&yaml(CRD), "crd").unwrap();
    definitions
}

/// The rules start on line 7.
fn text(rules: &str) -> String {
    format!("packFormat: 1\nname: pools\nkinds:\n- apiVersion: example.com/v1\n  kind: Pool\n  rules:\n{rules}\n")
}

fn write(rule: &str, old: Option<&str>, new: &str, subresource: Subresource) -> Outcome {
    let pack = Pack::from_text("p.yaml", &text(&format!("  - {{id: mine, {rule}}}")), &definitions()).unwrap();
    let pool = |rest: &str, version| {
        yaml(&format!(
            "{{apiVersion: example.com/v1, kind: Pool, metadata: {{name: a, resourceVersion: '{version}'}}, {rest}}}"
        ))
    };
    let (new, old) = (pool(new, ""), old.map(|old| pool(old, "1")));
    let world = world(pack, &[]).with_definitions(Arc::new(definitions()));
    world.judge(Request { new, old: old.as_ref(), way: Way::Replace, subresource })
}

fn causes(rule: &str, old: Option<&str>, new: &str) -> Vec<String> {
    let old = old.map(|spec| format!("spec: {spec}"));
    let outcome = write(rule, old.as_deref(), &format!("spec: {new}"), Subresource::None);
    assert!(outcome.causes.iter().all(|cause| cause.rule.id == "mine"), "{outcome:?}");
    brief(&outcome.causes)
}

fn faults(text: &str) -> Vec<String> {
    let Err(PackError::File(faults)) = Pack::from_text("p.yaml", text, &definitions()) else { panic!("{text} loads") };
    faults
}

#[test]
fn each_policy_forgives_what_it_says() {
    for test in ["check: ip", "cel: isIP(self)"] {
        let count = |policy| {
            let rule = format!("path: 'spec.ips[*]', {test}, policy: {policy}");
            causes(&rule, Some("{ips: [kept, moved, 10.0.0.1]}"), "{ips: [kept, fresh, moved]}").len()
        };
        assert_eq!(["Never", "Unchanged", "InOldList", "OldViolates"].map(count), [3, 2, 1, 0]);
    }
    assert_eq!(
        causes("path: 'spec.ips[*]', check: ip, policy: OldViolates", Some("{}"), "{ips: [a]}"),
        ["Invalid spec.ips[0]"]
    );
}

#[test]
fn old_items_are_matched_by_their_keys() {
    let rule = "path: 'spec.zones[*].size', cel: self >= oldSelf, reason: Forbidden";
    let (old, new) = (
        "{zones: [{name: a, size: 5}, {name: b, size: 1}]}",
        "{zones: [{name: b, size: 2}, {name: a, size: 4}, {name: c, size: 0}]}",
    );
    assert_eq!(causes(rule, Some(old), new), ["Forbidden spec.zones[1].size"]);
    assert!(causes(rule, None, new).is_empty());
}

#[test]
fn every_check_passes_a_good_value_and_finds_the_place_of_a_bad_one() {
    let container = "{name: a, image: a, volumeMounts: [{name: outside, mountPath: /a}]}";
    let rows = [
        ("cidr", "10.0.0.0/8", "10.0.0.0", ""),
        ("dns-label", "1a", "a.b", ""),
        ("dns-1035-label", "a1", "1a", ""),
        ("dns-subdomain", "a.b", "A", ""),
        ("label-key", "a.b/c", "a/b/c", ""),
        ("label-value", "''", "a b", ""),
        ("port-name", "http", "'80'", ""),
        ("data-key", "a.txt", "a/b", ""),
        ("quantity", "2Gi", "2GB", ""),
        ("quantity", "2", "true", ""),
        ("duration", "90s", "1d", ""),
        ("port", "80", "65536", ""),
        ("ip", "'::1'", "[]", ""),
        ("labels", "{a: b}", "{a: b c}", "[a]"),
        ("annotations", "{a: b c}", "{a b: c}", "[a b]"),
        ("label-selector", "{}", "{matchExpressions: [{key: a, operator: In}]}", ".matchExpressions[0].values"),
        ("node-selector", "{nodeSelectorTerms: [{}]}", "{}", ".nodeSelectorTerms"),
        (
            "conditions",
            "[]",
            "[{type: A, status: Maybe, reason: B, lastTransitionTime: '2024-01-01T00:00:00Z'}]",
            "[0].status",
        ),
        (
            "pod-template",
            "{spec: {containers: [{name: a, image: a}]}}",
            "{spec: {containers: [{name: A, image: a}]}}",
            ".spec.containers[0].name",
        ),
        (
            "pod-spec",
            "{containers: [{name: a, image: a}]}",
            "{containers: [{name: a, image: a, imag: a}]}",
            ".containers[0].imag",
        ),
        ("container", container, "{name: a}", ".image"),
        ("resources", "{limits: {cpu: 1}}", "{limits: {cpu: -1}}", ".limits[cpu]"),
        (
            "affinity",
            "{}",
            "{nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}}",
            ".nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms",
        ),
        ("tolerations", "[{operator: Exists}]", "[{key: a, effect: Never}]", "[0].effect"),
        (
            "topology-spread-constraints",
            "[]",
            "[{maxSkew: 0, topologyKey: a, whenUnsatisfiable: DoNotSchedule}]",
            "[0].maxSkew",
        ),
        ("ingress-spec", "{rules: [{host: a.b}]}", "{rules: [{host: A}]}", ".rules[0].host"),
        ("service-spec", "{ports: [{port: 80}]}", "{ports: [{port: 80, protocol: HTTP}]}", ".ports[0].protocol"),
        (
            "volume-claim-spec",
            "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}",
            "{resources: {requests: {storage: 1Gi}}}",
            ".accessModes",
        ),
    ];
    for (check, good, bad, place) in rows {
        let judge = |part| causes(&format!("path: spec.part, check: {check}"), None, &format!("{{part: {part}}}"));
        assert_eq!(judge(good), [""; 0], "{check}");
        let fields: Vec<_> = judge(bad).iter().map(|cause| cause.split_once(' ').unwrap().1.to_owned()).collect();
        assert_eq!(fields, [format!("spec.part{place}")], "{check}");
    }
}

#[test]
fn an_embedded_part_ratchets_as_kubernetes_does() {
    let part = |skew| {
        let selector = "labelSelector: {matchLabels: {a: b c}}";
        format!("spec: {{part: [{{maxSkew: {skew}, topologyKey: a, whenUnsatisfiable: DoNotSchedule, {selector}}}]}}")
    };
    let rule = "path: spec.part, check: topology-spread-constraints";
    let update = write(rule, Some(&part(1)), &part(2), Subresource::None);
    assert_eq!((update.causes.len(), update.forgiven.len()), (0, 1));
    assert_eq!(write(rule, None, &part(2), Subresource::None).causes.len(), 1);
}

#[test]
fn a_rule_runs_on_the_writes_that_can_change_its_path() {
    let stored = "spec: {size: 9}, status: {ip: pending}";
    let denies = |rule| {
        [Subresource::None, Subresource::Status].map(|to| !write(rule, Some(stored), stored, to).causes.is_empty())
    };
    assert_eq!(denies("path: status.ip, check: ip"), [false, true]);
    assert_eq!(denies("path: spec.size, cel: self < 5"), [true, false]);
}

#[test]
fn a_warning_denies_nothing_and_an_error_is_no_pass() {
    let outcome = write("path: spec.size, cel: self < 5, warning: true", None, "spec: {size: 9}", Subresource::None);
    assert_eq!((outcome.causes.len(), outcome.warnings[0].message.as_str()), (0, "must satisfy `self < 5` (got 9)"));
    assert_eq!(causes("path: spec, cel: self.size < 5", None, "{}"), ["Invalid spec"]);
}

#[test]
fn a_built_in_kind_takes_rules_and_a_secret_shows_no_value() {
    let text = "{packFormat: 1, name: a, kinds: [{apiVersion: v1, kind: Secret, rules: [
        {id: a, path: 'data[*]', cel: size(self) > 20}, {id: b, path: data.key, cel: int(self) > 0}, {id: c, path: data.key, check: ip}]}]}";
    let world =
        world(Pack::from_text("p.yaml", &format!("---\n# flow style\n{text}"), &Definitions::default()).unwrap(), &[]);
    let new = yaml("{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {key: aHVudGVyMg==}}");
    let outcome = world.judge(Request { new, old: None, way: Way::Replace, subresource: Subresource::None });
    assert_eq!(
        outcome.causes.iter().map(|it| (it.field.as_str(), it.message.contains("aHVud"))).collect::<Vec<_>>(),
        [("data[key]", false); 3]
    );
}

#[test]
fn faults_are_shown_at_their_line() {
    let rules = "  - id: a
    path: spec.zone[*].size
    check: port
  - id: b
    path: spec
    cel: |
      self.size > 0 &&
        self.sise < 9
  - {id: c, path: spec.size, check: ip}
  - {id: d, path: spec.ips.first, check: ip}
  - {id: e, path: 'spec.ips[*]', cel: self == oldSelf}
  - {id: f, path: spec.size, cel: self + 1}
  - {id: lease, path: spec.size, check: prt, polcy: Never}
  - {id: g, path: 'spec.ips[0]', check: ip, policy: Always}
  - {path: spec}";
    let expected = [
        ("8:15", "spec has no field \"zone\"; did you mean \"zones\"?"),
        ("14:", "sise"),
        ("15:30", "ip takes a string, but the path leads to a number"),
        ("16:", "spec.ips is a list; write [*] after it"),
        ("17:", "oldSelf needs a list with x-kubernetes-list-map-keys"),
        ("18:", "yields int, not bool"),
        ("19:", "did you mean \"port\"?"),
        ("19:", "no key `polcy`; did you mean \"policy\"?"),
        ("20:", "a path is written like"),
        ("20:", "must be one of Never, Unchanged, InOldList, OldViolates"),
        ("21:", "`id` is required"),
    ];
    let found = faults(&text(rules));
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (fault, (place, words)) in found.iter().zip(expected) {
        assert!(
            fault.starts_with(&format!("p.yaml:{place}")) && fault.contains(words),
            "{fault} lacks {place} {words}"
        );
    }
}

#[test]
fn a_file_that_is_no_pack_of_this_format_is_refused() {
    let good = text("  - {id: a, path: spec.size, check: port}");
    for (bad, words) in [
        (String::new(), "the pack is empty"),
        ("[1, 2".into(), "p.yaml:"),
        (CRD.into(), "needs `packFormat: 1`"),
        (good.replace("packFormat: 1", "packFormat: 3\nnovelty: 1"), "format 3 needs a newer one"),
        (good.replace("/v1", "/v2"), "has no version v2; it has v1"),
        (good.replace("kind: Pool", "kind: Pol"), "did you mean \"Pool\"?"),
        (format!("{good}---\n{good}"), "a pack is one document"),
    ] {
        assert!(matches!(&faults(&bad)[..], [fault] if fault.contains(words)), "{:?}", faults(&bad));
    }
}
