use kratchet_testbed::Editor;
use serde_json::json;

use super::{WIDGETS, ask_at, editor, position, widget};
use crate::sandbox::{Sandbox, deployment};

const POLICY: &str = "apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
  validations:
  - expression: object.spec.rep¦licas <= 5
";

fn hover(editor: &mut Editor, marked: &str) -> String {
    let contents = &ask_at(editor, "textDocument/hover", "a.yaml", marked)["contents"];
    assert_eq!(contents["kind"], "plaintext", "{marked}");
    contents["value"].as_str().unwrap().into()
}

#[test]
fn tells_of_a_built_in_field() {
    let sandbox = Sandbox::with(&[("README", "")]);
    let (mut editor, web) = (editor(&sandbox), deployment("web", "web"));
    let replicas = hover(&mut editor, &format!("{web}  repl¦icas: 3\n  oops: [\n"));
    assert!(
        replicas.starts_with("spec.replicas: integer (int32)\n\nDefault: 1\nMust be at least 0.\nRule "),
        "{replicas}"
    );
    let selector = hover(&mut editor, &web.replace("selector", "sel¦ector"));
    assert!(selector.contains("LabelSelector\n\nRequired.\nImmutable"), "{selector}");
    let policy = hover(&mut editor, &web.replace("nginx", "nginx:1.0, imagePullPolicy: Ne¦ver"));
    assert!(policy.contains("Default: \"IfNotPresent\"\nOne of: \"Always\""), "{policy}");

    let address =
        "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {ports: [{port: 80}], cluster¦IP: 10.0.0.1}";
    assert!(hover(&mut editor, address).contains("Immutable"));
    let pod =
        "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - {name: a, image: b, tty: true}";
    let is_immutable = |key: &str| hover(&mut editor, &pod.replace(key, &format!("¦{key}"))).contains("Immutable");
    assert_eq!(["tty", "image", "containers"].map(is_immutable), [true, false, false]);
}

#[test]
fn tells_what_a_crd_says() {
    let sandbox = Sandbox::with(&[("crd.yaml", WIDGETS)]);
    let mut editor = editor(&sandbox);
    let size = "spec.size: integer\n\nHow large it is. ![x](https://example.com/x.png)\n\nRequired.\nMinimum: 1";
    assert_eq!(hover(&mut editor, &widget("si¦ze: 1")), size);
    let zone = "spec.zone: string\n\nImmutable: it cannot be changed after creation.\nDefault: \"north\"\n\
                Greatest length: 10\nRule above it: self.zone == oldSelf.zone";
    assert_eq!(hover(&mut editor, &widget("zone: a¦")), zone);
    assert!(ask_at(&mut editor, "textDocument/hover", "a.yaml", &widget("unkn¦own: 1")).is_null());
}

#[test]
fn tells_what_an_expression_may_cost() {
    let sandbox = Sandbox::with(&[("README", "")]);
    let mut editor = editor(&sandbox);
    let policy = hover(&mut editor, POLICY);
    assert!(policy.contains("Cost: at most 4. The server stops a run at 1000000."), "{policy}");
    let rule = hover(&mut editor, &WIDGETS.replace("self.weight", "self.¦weight"));
    assert!(rule.contains("Cost: at most 15, for 5 runs at 3 each. The limit is 10000000."), "{rule}");

    let all = json!({"start": position(""), "end": position(WIDGETS)});
    let params = json!({"textDocument": {"uri": editor.uri("a.yaml")}, "range": all});
    let hints = &editor.ask("textDocument/inlayHint", params).unwrap()["result"];
    let end = position(WIDGETS.split_inclusive("self.weight > 0").next().unwrap());
    assert_eq!((&hints[1]["label"], &hints[1]["position"]), (&json!("cost 15"), &end));
}
