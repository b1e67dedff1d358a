use kratchet_testbed::Editor;
use serde_json::{Value, json};

use super::{edited, editor, position};
use crate::sandbox::{Sandbox, config_map, deployment};

/// Each title with the text that its action makes. The cursor stands before `word`.
fn actions(editor: &mut Editor, name: &str, text: &str, word: &str, only: Value) -> Vec<(String, String)> {
    editor.open(name, text).unwrap();
    let (uri, place) = (editor.uri(name), position(text.split(word).next().unwrap()));
    let (range, context) = (json!({"start": place, "end": place}), json!({"diagnostics": [], "only": only}));
    let params = json!({"textDocument": {"uri": uri}, "range": range, "context": context});
    let answer = editor.ask("textDocument/codeAction", params).unwrap();
    let brief = |action: &Value| {
        (action["title"].as_str().unwrap().into(), edited(text, action["edit"]["changes"][&uri].as_array().unwrap()))
    };
    answer["result"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn a_quick_fix_changes_only_its_bytes() {
    let sandbox = Sandbox::with(&[("kratchet.toml", "[vars]\nNAME = 'a-longer-name'")]);
    let mut editor = editor(&sandbox);
    for name in ["b", "${NAME}"] {
        let text = format!("\u{feff}{}---\n{}data: {{a: 😀, b: NO}} # 😀\n", config_map(name), config_map("c"));
        let text = text.replace('\n', "\r\n");
        let expected = ("data[b]: put it in quotes".into(), text.replace("NO", "\"NO\""));
        assert_eq!(actions(&mut editor, "a.yaml", &text, "data: {", Value::Null), [expected]);
        assert_eq!(actions(&mut editor, "a.yaml", &text, "kind", Value::Null), []);
    }
}

#[test]
fn all_fixes_together_are_those_of_the_command() {
    let faulty = deployment("web", "web").replace("nginx", "nginx, imagePullPolicy: always") + "  replcas: \"3\"\n";
    let text = format!("{faulty}---\n{}data:\n  port: 8080 # open\n", config_map("a"));
    let sandbox = Sandbox::with(&[("a.yaml", &text)]);
    let offered = actions(&mut editor(&sandbox), "a.yaml", &text, "kind", json!(["source.fixAll"]));
    assert_eq!(sandbox.run("check --fix a.yaml").status, 0);
    let mended = std::fs::read_to_string(sandbox.path().join("a.yaml")).unwrap();
    assert_eq!(offered, [("Make all of kratchet's fixes".into(), mended)]);
}

#[test]
fn a_patch_has_fixes_too() {
    let patch = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {replcas: 2}\n";
    let sandbox = Sandbox::with(&[("kustomization.yaml", "patches: [{path: more.yaml}]"), ("more.yaml", patch)]);
    let offered = actions(&mut editor(&sandbox), "more.yaml", patch, "replcas", Value::Null);
    assert_eq!(offered, [("spec.replcas: rename it to \"replicas\"".into(), patch.replace("replcas", "replicas"))]);
}
