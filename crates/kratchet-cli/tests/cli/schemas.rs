use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use crate::sandbox::{Ran, Sandbox, command};

const SCHEMA: &str = r#"{
  "$schema": "http://json-schema.org/schema#",
  "type": "object", "additionalProperties": false, "required": ["spec"],
  "properties": {
    "metadata": {"type": "object", "additionalProperties": false, "properties": {"name": {"maxLength": 20}}},
    "status": {"type": "object", "required": ["phase"]},
    "spec": {"type": "object", "additionalProperties": false, "required": ["size", "mode"], "properties": {
      "size": {"type": "integer", "minimum": 0, "exclusiveMinimum": true},
      "mode": {"type": "string", "enum": ["fast", "slow"], "default": "slow"},
      "pattern": {"type": "string", "pattern": "^\\Q(a)\\E[[:digit:]]+\\z"},
      "every": {"type": "string", "format": "duration"},
      "notes": {"type": "array", "items": {"type": "string", "nullable": true}}
    }}
  }
}"#;
const FILE: &str = "schemas/example.com/widget_v1.json";
const TEMPLATE: &str = "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";

fn widget(name: &str, spec: &str) -> String {
    format!(
        "apiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: {name}, labels: {{a: b}}}}\nspec: {spec}\n---\n"
    )
}

fn check(sandbox: &Sandbox, words: &str) -> Ran {
    sandbox.run(&format!("check {words} --schema-location schemas/{TEMPLATE}"))
}

/// A server on loopback, and the paths that it was asked for.
struct Mock {
    origin: String,
    asked: Arc<Mutex<Vec<String>>>,
}

impl Mock {
    fn answering(answer: fn(&str) -> (u16, &'static str)) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { origin: format!("http://{}", listener.local_addr().unwrap()), asked: Arc::default() };
        let asked = mock.asked.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let path = head[0].split(' ').nth(1).unwrap();
                asked.lock().unwrap().push(path.to_owned());
                let (status, body) = answer(path);
                // Status 0 hangs up without an answer.
                if status > 0 {
                    let length = body.len();
                    write!(
                        stream,
                        "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
                    )
                    .unwrap();
                }
            }
        });
        mock
    }

    fn check(&self, sandbox: &Sandbox, words: &str) -> Ran {
        let words = format!("check {words} -o jsonl --schema-location {}/{TEMPLATE}?token=hidden", self.origin);
        command(sandbox.path(), &words).env("NO_PROXY", "127.0.0.1").output().unwrap().into()
    }

    fn asked(&self) -> Vec<String> {
        self.asked.lock().unwrap().clone()
    }
}

#[test]
fn reads_a_schema_as_the_server_would_its_crd() {
    let objects = [
        widget("fine", "{size: 1, pattern: (a)12, every: 1h30m, notes: [null]}\nstatus: {}"),
        widget("nulls", "{size: 1, every: null, mode: null}"),
        widget("small", "{size: 0}"),
        widget("typo", "{size: 1, mdoe: fast}"),
        widget("texts", "{size: 1, pattern: a12, every: soon}"),
        widget("Upper", "{size: 1}"),
        widget("longer-than-twenty-letters", "{size: 1}"),
        widget("other", "{}").replace("Widget", "Gadget"),
    ];
    let sandbox = Sandbox::with(&[("in.yaml", objects.concat().as_str()), (FILE, SCHEMA)]);
    let ran = check(&sandbox, "in.yaml -o jsonl --schema-location default");
    let expected = [
        "fine:allowed",
        "nulls:allowed",
        "small:denied:json-schema",
        "typo:denied:unknown-field",
        "texts:denied:json-schema:json-schema",
        "Upper:denied:metadata-name",
        "longer-than-twenty-letters:denied:json-schema",
        "other:unknown:missing-crd",
    ];
    assert_eq!(ran.rulings(), expected);
    let lines = ran.lines();
    assert_eq!(lines[3]["causes"][0]["message"], "is not in the schema; did you mean \"mode\"?");
    let cause = &lines[2]["causes"][0];
    assert_eq!((&cause["field"], &cause["line"], &cause["column"]), (&"spec.size".into(), &15.into(), &8.into()));
    assert!(lines[0]["schemaOnly"] == true && lines[7]["schemaOnly"].is_null());
    assert!(ran.stderr.contains("2 allowed, 5 denied, 1 unknown; 7 by schema only"), "{}", ran.stderr);
}

#[test]
fn every_format_marks_the_result() {
    let sandbox = Sandbox::with(&[("in.yaml", widget("fine", "{size: 1}").as_str()), (FILE, SCHEMA)]);
    for format in ["human", "sarif", "junit", "github"] {
        let ran = check(&sandbox, &format!("in.yaml -o {format}"));
        assert!(ran.status == 0 && ran.stdout.contains("schema only"), "{format}: {}", ran.stdout);
    }
}

#[test]
fn an_unchanged_fault_is_forgiven_where_the_server_ratchets() {
    let old = widget("kept", "{size: 0}") + &widget("worse", "{size: 0}");
    let new = widget("kept", "{size: 0, mode: fast}") + &widget("worse", "{size: -1}");
    let sandbox = Sandbox::with(&[("old.yaml", old.as_str()), ("new.yaml", &new), (FILE, SCHEMA)]);
    let on = |release| check(&sandbox, &format!("new.yaml --old old.yaml -o jsonl --kubernetes-version {release}"));
    assert_eq!(on("1.34").rulings(), ["kept:allowed", "worse:denied:json-schema"]);
    assert_eq!(on("1.29").rulings(), ["kept:denied:json-schema", "worse:denied:json-schema"]);
}

#[test]
fn an_unchanged_item_is_forgiven_in_a_list_with_keys() {
    let old = widget("kept", "[{name: a, size: 0}]") + &widget("other", "[{name: a, size: 0}]");
    let new = widget("kept", "[{name: b}, {name: a, size: 0}]") + &widget("other", "[{name: b, size: 0}]");
    let schema = r#"{"properties": {"spec": {"items": {"properties": {"size": {"minimum": 1}}},
        "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}}}"#;
    let sandbox = Sandbox::with(&[("old.yaml", old.as_str()), ("new.yaml", &new), (FILE, schema)]);
    let ran = check(&sandbox, "new.yaml --old old.yaml -o jsonl");
    assert_eq!(ran.rulings(), ["kept:allowed", "other:denied:json-schema"]);
}

#[test]
fn a_crd_wins_over_a_schema() {
    let crd =
        "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
      spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets},
      versions: [{name: v1, served: true, storage: true}]}}";
    let crd = format!("# In flow style.\n{crd}");
    let sandbox =
        Sandbox::with(&[("in.yaml", widget("small", "{size: 0}").as_str()), ("crd.yaml", &crd), (FILE, SCHEMA)]);
    assert_eq!(check(&sandbox, "in.yaml --crd crd.yaml -o jsonl").rulings(), ["small:allowed"]);
}

#[test]
fn a_plain_folder_in_the_settings_has_the_usual_layout_and_references() {
    let sandbox = Sandbox::with(&[
        ("kratchet.toml", "schema-locations = ['my schemas']"),
        ("my schemas/master-standalone-strict/widget-example-v1.json", r#"{"$ref": "shared.json#/definitions/it"}"#),
        ("my schemas/master-standalone-strict/shared.json", r#"{"definitions": {"it": {"required": ["size"]}}}"#),
        ("sub/in.yaml", &widget("bare", "{}")),
    ]);
    let ran = crate::sandbox::run_in(sandbox.path().join("sub"), "check in.yaml -o jsonl", "");
    assert_eq!(ran.rulings(), ["bare:denied:json-schema"], "{}", ran.stderr);
}

#[test]
fn the_command_line_may_name_one_schema_outside_the_tree() {
    let sandbox = Sandbox::with(&[("tree/in.yaml", widget("small", "{size: 0}").as_str()), ("one.json", SCHEMA)]);
    let ran =
        crate::sandbox::run_in(sandbox.path().join("tree"), "check in.yaml -o jsonl --schema-location ../one.json", "");
    assert_eq!(ran.rulings(), ["small:denied:json-schema"], "{}", ran.stderr);
}

#[test]
fn a_manifest_cannot_steer_the_lookup() {
    let types =
        [("../v1", "Widget"), ("a.b/../..", "Widget"), ("a.b/v1", "../Widget"), ("a.b?/v1", "W"), ("a.b/v1", "W#")];
    let objects =
        types.map(|(version, kind)| format!("apiVersion: {version}\nkind: {kind}\nmetadata: {{name: a}}\n---\n"));
    let sandbox = Sandbox::with(&[("in.yaml", objects.concat().as_str()), ("widget_v1.json", "{}"), (FILE, SCHEMA)]);
    let mock = Mock::answering(|_| (200, "{}"));
    for ran in [check(&sandbox, "in.yaml -o jsonl"), mock.check(&sandbox, "in.yaml")] {
        assert_eq!(ran.rulings(), ["a:unknown:missing-crd"; 5]);
    }
    assert!(mock.asked().is_empty());
}

#[test]
fn a_bad_location_or_schema_is_an_error() {
    let sandbox = Sandbox::with(&[("in.yaml", widget("a", "{}").as_str()), ("empty.yaml", ""), (FILE, "{")]);
    for (words, complaint) in [
        ("empty.yaml --schema-location http://{{.Group}}/a.json", "its host must have no variable"),
        ("empty.yaml --schema-location {{.Gruop}}.json", "did you mean \"Group\""),
        ("empty.yaml --schema-location {{.Group.json", "a {{ without a }}"),
        ("empty.yaml --schema-location shemas/{{.Group}}.json", "there is no folder shemas"),
        (&format!("in.yaml --ignore-unknown --schema-location schemas/{TEMPLATE}"), "widget_v1.json is not JSON"),
    ] {
        let ran = sandbox.run(&format!("check {words}"));
        assert!(ran.status == 2 && ran.stderr.contains(complaint), "{words}: {}", ran.stderr);
    }
    let mock = Mock::answering(|_| (200, "{}"));
    for schema in [r#"{"type": 1}"#.into(), r#"{"pattern": "("}"#.into(), format!(r#"{{"$ref": "{}/a"}}"#, mock.origin)]
    {
        sandbox.write(FILE, &schema);
        let ran = check(&sandbox, "in.yaml");
        assert!(ran.status == 2 && ran.stderr.contains("is no usable JSON Schema"), "{schema}: {}", ran.stderr);
    }
    assert!(mock.asked().is_empty());
}

#[test]
fn downloads_each_schema_once_and_keeps_it() {
    let objects = widget("a", "{size: 1}") + &widget("b", "{size: 0}");
    let sandbox = Sandbox::with(&[("in.yaml", objects), ("other.yaml", widget("c", "{}").replace("Widget", "Gadget"))]);
    let mock = Mock::answering(|path| if path.contains("widget") { (200, SCHEMA) } else { (404, "") });
    for _ in 0..2 {
        assert_eq!(
            mock.check(&sandbox, "in.yaml --schema-cache kept").rulings(),
            ["a:allowed", "b:denied:json-schema"]
        );
    }
    assert_eq!(mock.asked(), ["/example.com/widget_v1.json?token=hidden"]);
    let ran = mock.check(&sandbox, "other.yaml");
    assert_eq!((ran.status, ran.rulings()), (1, vec!["c:unknown:missing-crd".to_owned()]));
}

#[test]
fn a_failed_download_is_an_error_even_where_unknown_objects_pass() {
    let sandbox = Sandbox::with(&[("in.yaml", widget("a", "{size: 1}"))]);
    for (mock, complaint) in [
        (Mock::answering(|_| (503, "")), "the server answered 503"),
        (Mock::answering(|_| (200, "<html>")), "is not JSON"),
        (Mock::answering(|_| (0, "")), "cannot download schemas from"),
    ] {
        let ran = mock.check(&sandbox, "in.yaml --ignore-unknown --schema-cache kept");
        assert_eq!((ran.status, ran.rulings()), (2, vec!["a:unknown:unreadable-schema".to_owned()]));
        assert!(ran.stderr.contains(complaint) && !(ran.stdout + &ran.stderr).contains("hidden"), "{}", ran.stderr);
    }
    assert!(!sandbox.path().join("kept").exists());
}
