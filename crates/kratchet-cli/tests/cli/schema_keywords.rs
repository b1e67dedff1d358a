//! Each keyword of JSON Schema under `--schema-location`.

use serde_json::{Value as Json, json};

use crate::sandbox::Sandbox;

/// A schema for `spec`, values that fit it, and values that do not.
fn cases() -> Vec<(Json, Json, Json)> {
    let node = json!({"properties": {"next": {"$ref": "#/properties/spec"}, "size": {"type": "integer"}}});
    let either = json!([{"type": "string"}, {"type": "integer"}]);
    vec![
        (json!({"type": ["string", "boolean"]}), json!(["a", true]), json!([1, [], {}])),
        (json!({"items": {"type": ["integer", "null"]}}), json!([[1, null]]), json!([["a"], [1.5]])),
        (json!({"items": {"oneOf": either}}), json!([["a", 1]]), json!([[true], [null]])),
        (json!({"type": "string", "format": "int-or-string"}), json!(["a", 1]), json!([true])),
        (json!({"format": "date"}), json!(["2026-01-01", 1, {}]), json!(["soon"])),
        (json!({"anyOf": null, "required": null, "maximum": 1}), json!([1]), json!([2])),
        (json!({"maxItems": 1.0}), json!([[1]]), json!([[1, 2]])),
        (json!({"const": "a"}), json!(["a"]), json!(["b", 1])),
        (json!({"items": {"const": null}}), json!([[null]]), json!([[0]])),
        (json!({"items": {"enum": ["a", null]}}), json!([["a", null]]), json!([["b"]])),
        (json!({"type": ["string", "null"], "enum": ["a"]}), json!(["a", null]), json!(["b"])),
        (json!({"exclusiveMinimum": 1, "exclusiveMaximum": 3, "minimum": 0}), json!([2, 1.5]), json!([1, 3])),
        (json!({"properties": {"a": false, "b": true}}), json!([{"b": 1}]), json!([{"a": 1}])),
        (
            json!({"patternProperties": {"^x-": {"type": "string"}}, "additionalProperties": {"type": "integer"}}),
            json!([{"x-a": "a", "b": 1, "c": null}]),
            json!([{"x-a": 1}, {"b": "b"}]),
        ),
        (json!({"propertyNames": {"maxLength": 1}}), json!([{"a": 1}]), json!([{"ab": 1}])),
        (
            json!({"if": {"properties": {"tls": {"const": true}}}, "then": {"required": ["key"]}, "else": {"maxProperties": 1}}),
            json!([{"tls": true, "key": 1}, {"tls": false}]),
            json!([{"tls": true}, {"tls": false, "key": 1}]),
        ),
        (
            json!({"dependencies": {"a": ["b"], "c": {"minProperties": 2}}}),
            json!([{"a": 1, "b": 1}, {"b": 1}, 1]),
            json!([{"a": 1}, {"c": 1}]),
        ),
        (json!({"allOf": [{"minimum": 1}, {"not": {"const": 2}}]}), json!([1, 3]), json!([0, 2])),
        (
            json!({"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}),
            json!([{"a": 1}]),
            json!([{}, {"a": 1, "b": 1}]),
        ),
        (json!({"items": {"anyOf": [{"type": "null"}, {"type": "string"}]}}), json!([[null, "a"]]), json!([[1]])),
        (json!({"items": either, "additionalItems": false}), json!([["a", 1], []]), json!([[1], ["a", 1, 1]])),
        (json!({"prefixItems": either, "items": {"const": 0}}), json!([["a", 1, 0, 0]]), json!([["a", 1, 0, 1]])),
        (json!({"contains": {"const": 1}, "maxContains": 1}), json!([[0, 1]]), json!([[0], [1, 1]])),
        (json!({"uniqueItems": true}), json!([[1, "1"]]), json!([[{"a": 1, "b": 2}, {"b": 2, "a": 1}]])),
        (node, json!([{"next": {"next": {"size": 1, "next": null}}}]), json!([{"next": {"next": {"size": "a"}}}])),
        (
            json!({"$ref": "#small", "maximum": 0, "$defs": {"a": {"$anchor": "small", "maximum": 1}}}),
            json!([1]),
            json!([2]),
        ),
        (
            json!({"$id": "https://example.com/a", "items": {"$ref": "#/$defs/a~1b%20c"}, "$defs": {"a/b c": {"const": 1}}}),
            json!([[1]]),
            json!([[2]]),
        ),
        (json!({"$ref": "parts/a.json#/definitions/a"}), json!([{}, {"size": null}]), json!([{"size": 0}])),
        (
            json!({"properties": {"a": {"const": 1}}, "additionalProperties": false, "x-kubernetes-preserve-unknown-fields": true}),
            json!([{"b": 1}]),
            json!([{"a": 2}]),
        ),
        (
            json!({"properties": {"a": {"const": 1}}, "additionalProperties": false, "x-kubernetes-embedded-resource": true}),
            json!([{"apiVersion": "v1", "kind": "Pod", "metadata": {}}]),
            json!([{"a": 2}]),
        ),
    ]
}

/// The verdict on each `spec`, with the rules of its findings.
fn rulings(sandbox: &Sandbox, schema: &Json, specs: &Json) -> Vec<String> {
    let object = |(index, spec)| {
        let metadata = json!({"name": format!("w{index}")});
        format!("{}\n", json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": metadata, "spec": spec}))
    };
    sandbox.write("in.json", specs.as_array().unwrap().iter().enumerate().map(object).collect::<String>());
    sandbox.write("schemas/widget.json", json!({"properties": {"spec": schema}}).to_string());
    let ran = sandbox.run("check in.json -o jsonl --schema-location schemas/{{.ResourceKind}}.json");
    assert_eq!(ran.rulings().len(), specs.as_array().unwrap().len(), "{}", ran.stderr);
    ran.rulings().iter().map(|ruling| ruling.split_once(':').unwrap().1.to_owned()).collect()
}

#[test]
fn each_keyword_takes_and_refuses_what_it_should() {
    let sandbox = Sandbox::with(&[
        ("schemas/parts/a.json", r#"{"definitions": {"a": {"$ref": "../b.json"}}}"#),
        ("schemas/b.json", r#"{"required": ["size"], "properties": {"size": {"minimum": 1, "default": 1}}}"#),
    ]);
    for (schema, good, bad) in cases() {
        let (good, bad) = (rulings(&sandbox, &schema, &good), rulings(&sandbox, &schema, &bad));
        assert!(good.iter().all(|ruling| ruling == "allowed"), "{schema}: {good:?}");
        assert!(bad.iter().all(|ruling| ruling.starts_with("denied:json-schema")), "{schema}: {bad:?}");
    }
}

#[test]
fn what_cannot_be_honoured_is_neither_allowed_nor_denied() {
    let (sandbox, itself) = (Sandbox::with(&[("in.json", "")]), json!({"$ref": "#/properties/spec", "default": {}}));
    for schema in [
        json!({"unevaluatedProperties": false}),
        json!({"not": {"$dynamicRef": "#a"}}),
        json!({"if": {"unevaluatedProperties": false}, "then": false}),
        json!({"anyOf": [{"not": itself}, {"not": itself}]}),
        json!({"properties": {"a": itself, "b": itself}}),
    ] {
        let rulings = rulings(&sandbox, &schema, &json!([{"c": 1}]));
        assert!(rulings[0].starts_with("unknown:json-schema"), "{schema}: {rulings:?}");
    }
    let unused = json!({"properties": {"a": {"unevaluatedItems": false}}, "maxProperties": 1});
    assert_eq!(rulings(&sandbox, &unused, &json!([{"b": 1}, {"b": 1, "c": 1}])), ["allowed", "denied:json-schema"]);
}

#[test]
fn unknown_fields_can_be_ignored() {
    let sandbox = Sandbox::with(&[("in.json", "")]);
    let (closed, specs) = (json!({"additionalProperties": false}), json!([{"a": 1}, {"a": null}]));
    assert_eq!(rulings(&sandbox, &closed, &specs), ["denied:unknown-field"; 2]);
    sandbox.write("kratchet.toml", "[[override]]\npaths = ['*']\nignore-rules = ['unknown-field']");
    assert_eq!(rulings(&sandbox, &closed, &specs), ["allowed"; 2]);
}
