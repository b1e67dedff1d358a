use kratchet_testbed::Editor;
use serde_json::Value;

use super::{CURSOR, WIDGETS, ask_at, edited, editor, widget};
use crate::sandbox::Sandbox;

const CONTAINER: &str = "apiVersion: apps/v1\nkind: Deployment\nspec:\n  template:\n    spec:\n      containers:\n";

fn items(editor: &mut Editor, name: &str, marked: &str) -> Vec<Value> {
    ask_at(editor, "textDocument/completion", name, marked)["items"].as_array().cloned().unwrap_or_default()
}

fn labels(editor: &mut Editor, marked: &str) -> Vec<String> {
    items(editor, "a.yaml", marked).iter().map(|item| item["label"].as_str().unwrap().into()).collect()
}

fn accepted(editor: &mut Editor, name: &str, marked: &str, label: &str) -> String {
    let items = items(editor, name, marked);
    let item = items.iter().find(|item| item["label"] == label).unwrap_or_else(|| panic!("{marked}: no {label}"));
    let further = item["additionalTextEdits"].as_array().into_iter().flatten();
    edited(&marked.replace(CURSOR, ""), further.chain([&item["textEdit"]]))
}

#[test]
fn an_item_takes_the_place_of_the_word_at_the_cursor() {
    let sandbox = Sandbox::with(&[("crd.yaml", WIDGETS)]);
    let mut editor = editor(&sandbox);
    let container = |rest: &str| format!("{CONTAINER}      {rest}");
    for (marked, label, expected) in [
        ("api¦".into(), "apiVersion", "apiVersion: ".into()),
        ("kind: Wid¦\r\n".into(), "Widget", "apiVersion: example.com/v1\r\nkind: Widget\r\n".into()),
        ("a: 1\n---\napiVersion: ex¦".into(), "example.com/v1", "a: 1\n---\napiVersion: example.com/v1".into()),
        (container("  ¦"), "name", container("  - name: ")),
        (container("- name: \"open\n        res¦"), "resources", container("- name: \"open\n        resources:")),
        (container("- {name: 😀, ima¦ge: a}"), "imagePullPolicy", container("- {name: 😀, imagePullPolicy: a}")),
        (container("- imagePullPolicy: Al¦\n  ["), "Always", container("- imagePullPolicy: Always\n  [")),
        (container("- ports: [{protocol: ¦}]"), "UDP", container("- ports: [{protocol: UDP}]")),
        (container("- tty: ¦"), "true", container("- tty: true")),
        (widget("mode: ¦"), "on", widget("mode: \"on\"")),
        (widget("parts:\n  - w¦"), "weight", widget("parts:\n  - weight: ")),
        (widget("size: 1").replace("w}", "w, l¦}"), "labels", widget("size: 1").replace("w}", "w, labels: }")),
    ] {
        let (marked, expected): (String, String) = (marked, expected);
        assert_eq!(accepted(&mut editor, "a.yaml", &marked, label), expected);
    }
    let json = r#"{"apiVersion": "v1", "kind": "Service", "spec": {"type": ¦"#;
    assert_eq!(accepted(&mut editor, "a.json", json, "NodePort"), json.replace(CURSOR, "\"NodePort\""));
}

#[test]
fn only_what_fits_is_offered() {
    let sandbox = Sandbox::with(&[("crd.yaml", WIDGETS), ("kratchet.toml", "kubernetes-version = '1.30'")]);
    let mut editor = editor(&sandbox);
    assert_eq!(labels(&mut editor, &widget("mode: Fast\n  ¦")), ["size", "zone", "parts"]);
    assert_eq!(labels(&mut editor, "apiVersion: batch/v1\nkind: ¦"), ["CronJob", "Job"]);
    assert_eq!(labels(&mut editor, "apiVersion: ¦\nkind: CronJob"), ["batch/v1"]);
    let modes = labels(&mut editor, "apiVersion: v1\nkind: PersistentVolumeClaim\nspec:\n  accessModes:\n  - ¦");
    assert!(modes.contains(&"ReadWriteOnce".into()), "{modes:?}");
    let of_pod = labels(&mut editor, "apiVersion: v1\nkind: Pod\nspec:\n  ¦");
    assert!(of_pod.contains(&"hostname".into()) && !of_pod.contains(&"hostnameOverride".into()));
    for marked in ["services:\n  ¦", "name: a\n¦", "name: a\napiVersion: ¦", "apiVersion: v1\nkind: Pod\n# ¦"] {
        assert_eq!(labels(&mut editor, marked), [""; 0], "{marked}");
    }
}
