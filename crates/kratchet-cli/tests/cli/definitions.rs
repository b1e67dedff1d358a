use crate::sandbox::Sandbox;

fn crd(size: &str) -> String {
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: widgets.example.com}}
spec:
  group: example.com
  versions:
  - name: v1
    served: true
    storage: true
    schema: &schema
      openAPIV3Schema: {{type: object, properties: {{size: {size}}}}}
  - {{name: v2, served: true, storage: false, schema: *schema}}
  - {{name: v0, served: false, storage: false, schema: *schema}}
  names: {{kind: Widget, plural: widgets}}
  scope: Cluster
"
    )
}

fn widget(version: &str, name: &str, size: u8) -> String {
    format!("apiVersion: example.com/{version}\nkind: Widget\nmetadata: {{name: {name}}}\nsize: {size}\n---\n")
}

const SMALL: &str = "{type: integer, maximum: 5}";

fn verdicts(sandbox: &Sandbox, words: &str) -> String {
    let lines = sandbox.run(&format!("check {words} -o jsonl")).lines();
    lines.iter().map(|line| line["verdict"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_crd_counts_from_the_flag_the_inputs_and_the_old_objects() {
    let widgets = widget("v1", "a", 5) + &widget("v2", "b", 6) + &widget("v0", "c", 1);
    let sandbox = Sandbox::with(&[("a.yaml", widgets), ("crd.yaml", crd(SMALL))]);
    assert_eq!(verdicts(&sandbox, "a.yaml"), "unknown unknown unknown");
    assert_eq!(verdicts(&sandbox, "a.yaml --crd crd.yaml --crd crd.yaml"), "allowed denied denied");
    assert_eq!(verdicts(&sandbox, "a.yaml --old crd.yaml"), "allowed denied denied");
    assert_eq!(verdicts(&sandbox, "."), "allowed denied denied allowed");
    assert_eq!(sandbox.run("check a.yaml --ignore-unknown").status, 0);
}

#[test]
fn the_objects_of_a_denied_crd_are_unknown() {
    let sandbox = Sandbox::with(&[("a.yaml", widget("v1", "a", 1) + &crd("{maximum: 5}"))]);
    assert_eq!(verdicts(&sandbox, "."), "unknown denied");
}

#[test]
fn faults_of_the_flag_are_errors() {
    let files = [("a.yaml", widget("v1", "a", 1)), ("crds/a.yaml", crd(SMALL)), ("crds/b.yaml", crd("{type: string}"))];
    for (path, cause) in [("crds", "crds/a.yaml:1 and crds/b.yaml:1 are two different"), ("a.yaml", "found no")] {
        let ran = Sandbox::with(&files).run(&format!("check a.yaml --crd {path}"));
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
fn an_update_across_versions_ratchets_unless_it_needs_a_webhook() {
    let by_webhook = crd(SMALL) + "  conversion: {strategy: Webhook}\n";
    let old = widget("v1", "a, namespace: stray", 9) + &crd("{type: integer}");
    let files =
        [("old.yaml", old), ("new.yaml", widget("v2", "a", 9)), ("plain.yaml", crd(SMALL)), ("hook.yaml", by_webhook)];
    let sandbox = Sandbox::with(&files);
    let line = &sandbox.run("check new.yaml --old old.yaml --crd plain.yaml -o jsonl").lines()[0];
    assert_eq!((&line["forgiven"][0]["field"], &line["warnings"]), (&"size".into(), &serde_json::json!([])));
    assert_eq!(verdicts(&sandbox, "new.yaml --old old.yaml --crd hook.yaml"), "unknown");
}
