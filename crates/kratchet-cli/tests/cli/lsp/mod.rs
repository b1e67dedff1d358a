//! `kratchet lsp`, driven as an editor drives it.

mod completion;
mod editors;
mod findings;
mod fixes;
mod hover;
mod parts;
mod protocol;
mod trust;

use kratchet_testbed::Editor;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, command};

const CURSOR: char = '¦';

const WIDGETS: &str = r#"apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [size]
            x-kubernetes-validations:
            - rule: self.zone == oldSelf.zone
            properties:
              zone: {type: string, maxLength: 10, default: north}
              mode: {type: string, enum: [Fast, "on", "True"]}
              size:
                type: integer
                minimum: 1
                description: How large it is. ![x](https://example.com/x.png)
              parts:
                type: array
                maxItems: 5
                items:
                  type: object
                  x-kubernetes-validations:
                  - rule: self.weight > 0
                  properties:
                    weight: {type: integer}
"#;

fn widget(spec: &str) -> String {
    format!("apiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: w}}\nspec:\n  {spec}\n")
}

/// The server runs in another folder, as it does in most editors.
fn editor(sandbox: &Sandbox) -> Editor {
    Editor::start(&mut command("/", "lsp"), sandbox.path()).unwrap()
}

/// `severity:rule:text` for each.
fn briefly(text: &str, diagnostics: &[Value]) -> Vec<String> {
    let brief = |it: &Value| {
        let severity = ["", "error", "warning", "unknown", "hint"][it["severity"].as_u64().unwrap() as usize];
        format!("{severity}:{}:{}", it["code"].as_str().unwrap_or_default(), &text[offsets(text, &it["range"])])
    };
    diagnostics.iter().map(brief).collect()
}

fn findings(editor: &mut Editor, name: &str, text: &str) -> Vec<String> {
    briefly(text, &editor.open(name, text).unwrap())
}

fn offsets(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |position: &Value| {
        let [line, column] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start + String::from_utf16(&Vec::from_iter(text[start..].encode_utf16().take(column))).unwrap().len()
    };
    offset(&range["start"])..offset(&range["end"])
}

fn position(before: &str) -> Value {
    let last_line = before.rsplit('\n').next().unwrap();
    json!({"line": before.matches('\n').count(), "character": last_line.encode_utf16().count()})
}

fn edited<'a>(text: &str, edits: impl IntoIterator<Item = &'a Value>) -> String {
    let mut edits = Vec::from_iter(edits.into_iter().map(|it| (offsets(text, &it["range"]), it["newText"].as_str())));
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    let mut text = text.to_owned();
    edits.into_iter().for_each(|(range, new)| text.replace_range(range, new.unwrap()));
    text
}

/// Opens a text, and asks about the place of its cursor.
fn ask_at(editor: &mut Editor, method: &str, name: &str, marked: &str) -> Value {
    editor.open(name, &marked.replace(CURSOR, "")).unwrap();
    let position = position(marked.split(CURSOR).next().unwrap());
    let answer = editor.ask(method, json!({"textDocument": {"uri": editor.uri(name)}, "position": position})).unwrap();
    assert!(answer["error"].is_null(), "{answer}");
    answer["result"].clone()
}
