use serde_json::{Value, json};

use super::{WIDGETS, briefly, editor, findings, position, widget};
use crate::sandbox::{Sandbox, config_map, deployment};

const NONE: [&str; 0] = [];

#[test]
fn ranges_count_utf_16_with_emoji_and_crlf() {
    let sandbox = Sandbox::with(&[("README", "")]);
    let mut editor = editor(&sandbox);
    let text =
        "\u{feff}# 😀\r\napiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {name: a}\r\ndata: {a: \"😀é😀\", b: 1}\r\n";
    let diagnostics = editor.open("ä b.yaml", text).unwrap();
    let range = |from, to| json!({"start": {"line": 4, "character": from}, "end": {"line": 4, "character": to}});
    assert_eq!(diagnostics[0]["range"], range(19, 23));
    assert_eq!(briefly(text, &diagnostics), ["error:field-type:b: 1"]);

    assert_eq!(editor.change("ä b.yaml", range(11, 13), "").unwrap()[0]["range"], range(17, 21));
    assert_eq!(editor.change("ä b.yaml", range(20, 21), "x").unwrap(), Vec::<Value>::new());
}

#[test]
fn findings_move_with_the_documents_that_were_not_edited() {
    let sandbox = Sandbox::with(&[("README", "")]);
    let mut editor = editor(&sandbox);
    let text = [config_map("a"), config_map("B"), config_map("c") + "spec:\n  a: 1\n"].join("---\n");
    let expected = ["error:metadata-name:name: B", "error:unknown-field:spec"];
    assert_eq!(findings(&mut editor, "a.yaml", &text), expected);
    let start = json!({"start": position(""), "end": position("")});
    assert_eq!(briefly(&format!("# 😀\n\n{text}"), &editor.change("a.yaml", start, "# 😀\n\n").unwrap()), expected);

    let list = json!({"apiVersion": "v1", "kind": "List", "items": [
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}},
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "B"}},
    ]});
    assert_eq!(findings(&mut editor, "b.json", &list.to_string()), ["error:metadata-name:\"name\":\"B\""]);
    let broken = findings(&mut editor, "c.yaml", &(config_map("a") + "data:\n  a: [\n"));
    assert_eq!(broken, ["error:syntax:["]);
}

#[test]
fn an_edit_is_an_update_of_the_commit_until_that_is_committed() {
    let sandbox = Sandbox::with(&[("dev/web.yaml", deployment("web", "old"))]).on_a_branch();
    let (mut editor, changed) = (editor(&sandbox), deployment("web", "new"));
    assert_eq!(findings(&mut editor, "dev/web.yaml", &changed), ["error:workload-selector-immutable:app: new"]);
    assert_eq!(findings(&mut editor, "prod/web.yaml", &changed), NONE, "a copy is no update");

    sandbox.write("dev/web.yaml", &changed);
    sandbox.git("commit -am second");
    editor.diagnostics("dev/web.yaml", |list, _| list.is_empty()).unwrap();
}

#[test]
fn a_moved_file_is_an_update() {
    let sandbox = Sandbox::with(&[("a.yaml", deployment("web", "old"))]).on_a_branch();
    std::fs::rename(sandbox.path().join("a.yaml"), sandbox.path().join("b.yaml")).unwrap();
    let found = findings(&mut editor(&sandbox), "b.yaml", &deployment("web", "new"));
    assert_eq!(found, ["error:workload-selector-immutable:app: new"]);
}

#[test]
fn a_crd_counts_from_the_disk_and_from_a_buffer() {
    let sandbox = Sandbox::with(&[("README", "")]);
    let (mut editor, text) = (editor(&sandbox), widget("size: 0"));
    assert_eq!(findings(&mut editor, "w.yaml", &text), ["unknown:missing-crd:kind: Widget"]);

    sandbox.write("crds/widgets.yaml", WIDGETS);
    let denied = editor.diagnostics("w.yaml", |list, _| list[0]["severity"] == 1).unwrap();
    assert!(denied[0]["message"].as_str().unwrap().starts_with("spec.size: must be"), "{denied:?}");

    editor.open("crds/widgets.yaml", WIDGETS).unwrap();
    editor.change("crds/widgets.yaml", Value::Null, &WIDGETS.replace("minimum: 1", "minimum: 0")).unwrap();
    editor.diagnostics("w.yaml", |list, _| list.is_empty()).unwrap();
    editor.tell("textDocument/didClose", json!({"textDocument": {"uri": editor.uri("crds/widgets.yaml")}})).unwrap();
    editor.diagnostics("w.yaml", |list, _| list.len() == 1).unwrap();
}

#[test]
fn context_counts_also_for_a_file_in_a_new_folder() {
    let namespace = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: default\n  \
                     labels: {pod-security.kubernetes.io/enforce: baseline}\n";
    let sandbox = Sandbox::with(&[("base/namespace.yaml", namespace), ("kratchet.toml", "paths = ['base']")]);
    let text = deployment("web", "web") + "      hostNetwork: true\n";
    let found = editor(&sandbox).open("new/web.yaml", &text).unwrap();
    assert!(matches!(&briefly(&text, &found)[..], [only] if only.ends_with(":hostNetwork: true")), "{found:?}");
    assert!(found[0]["message"].as_str().unwrap().starts_with("stalls: "));
}

#[test]
fn settings_count_and_are_read_again() {
    let settings = "exclude = ['vendor']\n[vars]\nNAME = 'Long_Name'\n";
    let sandbox = Sandbox::with(&[("kratchet.toml", settings)]);
    let mut editor = editor(&sandbox);
    assert_eq!(findings(&mut editor, "vendor/a.yaml", &config_map("A")), NONE);
    assert_eq!(findings(&mut editor, "a.yaml", &config_map("${NAME}")), ["error:metadata-name:name: ${NAME}"]);

    sandbox.write("kratchet.toml", "kubernetes-version = 1");
    let unjudged = editor.diagnostics("a.yaml", |list, _| list[0]["severity"] == 3).unwrap();
    assert!(unjudged[0]["message"].as_str().unwrap().contains("kratchet.toml:1"), "{unjudged:?}");
    assert!(editor.passed_over.iter().any(|message| message["method"] == "window/showMessage"));

    sandbox.write("kratchet.toml", "[[override]]\npaths = ['a.yaml']\nignore-rules = ['metadata-name']\n");
    editor.diagnostics("a.yaml", |list, _| list.is_empty()).unwrap();
}

#[test]
fn cel_is_checked_at_the_word_that_fails() {
    let sandbox = Sandbox::with(&[("README", "")]);
    let mut editor = editor(&sandbox);
    let folded = WIDGETS.replace(
        "rule: self.weight > 0",
        "rule: >-\n                      '😀' != '' &&\n                      self.wieght > 0",
    );
    assert_eq!(findings(&mut editor, "a.yaml", &folded), ["error:crd-rule-compiles:wieght"]);

    let costly = "rule: self.parts.all(a, self.parts.all(b, a.weight != b.weight))";
    let text = WIDGETS.replace("rule: self.zone == oldSelf.zone", costly).replace("maxItems: 5", "minItems: 0");
    assert!(findings(&mut editor, "a.yaml", &text).contains(&format!("error:crd-rule-cost:{costly}")));
}
