use serde_json::{Value, json};

use super::faulty;
use crate::sandbox::Sandbox;

fn crd(size: &Value, rules: &[&str]) -> String {
    let rules: Vec<_> = rules.iter().map(|rule| json!({"rule": rule})).collect();
    let properties = json!({"size": size, "mode": {"type": "string", "maxLength": 3}});
    let spec = json!({"type": "object", "properties": properties, "x-kubernetes-validations": rules});
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "widgets.example.com"},
        "spec": {"group": "example.com", "scope": "Cluster", "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}]},
    });
    format!("{crd:#}")
}

fn at_most(maximum: u32) -> Value {
    json!({"type": "integer", "maximum": maximum})
}

fn widget(name: &str, uid: &str, spec: Value) -> String {
    let metadata = json!({"name": name, "uid": uid, "resourceVersion": "1"});
    format!("---\n{}\n", json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": metadata, "spec": spec}))
}

#[test]
fn an_audit_knows_an_object_in_any_dump_and_not_its_namesake() {
    let (large, other) = (widget("a", "1", json!({"size": 9})), widget("b", "2", json!({"size": 9})));
    let sandbox = Sandbox::with(&[("crd.json", crd(&at_most(5), &[])), ("dump.yaml", large.clone() + &other)]);
    let whole = sandbox.accept("audit dump.yaml --crd crd.json");
    assert!(
        sandbox.with_baseline("audit dump.yaml --crd crd.json").stdout.ends_with("0 trapped; accepted 2 findings\n")
    );
    for (dump, expected) in [
        (large.clone(), (0, 0)),
        (widget("a", "elsewhere", json!({"size": 9})), (1, 0)),
        (widget("a", "1", json!({"size": 8})), (1, 1)),
        (widget("a", "1", json!({"size": 1})), (0, 1)),
    ] {
        sandbox.write("later.yaml", &dump);
        assert_eq!(sandbox.against_baseline("audit later.yaml --crd crd.json"), expected, "{dump}");
    }
    assert_eq!(sandbox.against_baseline("audit dump.yaml"), (1, 0), "without the CRD nothing is known");
    sandbox.write("later.yaml", &large);
    assert_eq!(sandbox.accept("audit later.yaml --crd crd.json"), whole);
    sandbox.write("dump.yaml", &large);
    assert_eq!(sandbox.against_baseline("audit dump.yaml --crd crd.json"), (0, 1));
}

#[test]
fn an_audit_looks_behind_an_accepted_cause() {
    let dump = |size: u32| widget("a", "1", json!({"mode": "too long", "size": size}));
    let sandbox = Sandbox::with(&[("crd.json", crd(&at_most(9), &["self.size < 5"])), ("dump.yaml", dump(1))]);
    sandbox.accept("audit dump.yaml --crd crd.json");
    sandbox.write("dump.yaml", dump(7));
    let ran = sandbox.with_baseline("audit dump.yaml --crd crd.json -o jsonl");
    assert_eq!((ran.status, ran.rulings()), (1, vec!["a:denied:cel-rule".to_owned()]));
}

#[test]
fn a_diff_accepts_that_change_alone() {
    let rule = "!has(self.mode) || self.mode != 'a'";
    let sandbox = Sandbox::with(&[("old.json", crd(&at_most(9), &[])), ("new.json", crd(&at_most(5), &[rule]))]);
    sandbox.accept("diff old.json new.json");
    assert!(
        sandbox.with_baseline("diff old.json new.json").stdout.contains("0 breaking, 0 unproven, 0 safe, 2 accepted")
    );
    let described = json!({"description": "Moves the lines.", "type": "integer", "maximum": 5});
    for (new, expected) in [
        (crd(&described, &["true", rule]), (0, 0)),
        (crd(&at_most(4), &[rule]), (1, 1)),
        (crd(&at_most(5), &[&rule.replace("'a'", "'b'")]), (1, 1)),
        (crd(&at_most(9), &[]), (0, 2)),
    ] {
        sandbox.write("moved.json", &new);
        assert_eq!(sandbox.against_baseline("diff old.json moved.json"), expected, "{new}");
    }
    sandbox.write("gadget.json", crd(&at_most(9), &[]).replace("idget", "idgetry"));
    assert_eq!(sandbox.against_baseline("diff gadget.json gadget.json"), (0, 0));
}

#[test]
fn commands_share_a_file() {
    let files = [("old.json", crd(&at_most(9), &[])), ("new.json", crd(&at_most(5), &[])), ("a.yaml", faulty("a"))];
    let sandbox = Sandbox::with(&files);
    sandbox.accept("diff old.json new.json");
    let both = sandbox.accept("check a.yaml");
    assert_eq!(sandbox.accept("diff old.json new.json"), both);
    assert_eq!(["check a.yaml", "diff old.json new.json"].map(|it| sandbox.against_baseline(it)), [(0, 0); 2]);
}
