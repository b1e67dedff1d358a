use serde_json::json;

use super::expect;

#[test]
fn a_bound_breaks_at_its_edge() {
    let number = json!({"type": "integer", "minimum": 1, "maximum": 9});
    let text = json!({"type": "string", "maxLength": 5});
    let list = json!({"type": "array", "items": {"type": "integer"}});
    let map = json!({"type": "object", "additionalProperties": {"type": "integer"}});
    expect([
        (&number, json!({"maximum": 5}), "maximum breaking 6"),
        (&number, json!({"minimum": 3}), "minimum breaking 2"),
        (&number, json!({"exclusiveMaximum": true}), "exclusiveMaximum breaking 9"),
        (&number, json!({"multipleOf": 2}), "multipleOf breaking 1"),
        (&number, json!({"maximum": 10, "exclusiveMaximum": true}), "maximum safe"),
        (&number, json!({"minimum": null}), "minimum safe"),
        (&text, json!({"maxLength": 2}), r#"maxLength breaking "aaa""#),
        (&text, json!({"minLength": 1}), r#"minLength breaking """#),
        (&text, json!({"maxLength": 6}), "maxLength safe"),
        (&json!({"type": "string", "pattern": "^a+$"}), json!({"minLength": 1}), "minLength safe"),
        (&list, json!({"maxItems": 1}), "maxItems breaking [1,2]"),
        (&list, json!({"minItems": 1}), "minItems breaking []"),
        (&map, json!({"maxProperties": 0}), r#"maxProperties breaking {"key0":1}"#),
        (&map, json!({"minProperties": 1}), "minProperties breaking {}"),
    ]);
}

#[test]
fn enums_patterns_and_formats() {
    let (text, choice) = (json!({"type": "string"}), json!({"type": "string", "enum": ["a", "b"]}));
    let word = json!({"type": "string", "pattern": "^[a-c]+$"});
    expect([
        (&choice, json!({"enum": ["a", "c"]}), r#"enum breaking "b""#),
        (&choice, json!({"enum": ["c", "b", "a"]}), "enum safe"),
        (&choice, json!({"enum": ["b", "a"]}), ""),
        (&choice, json!({"maxLength": 1}), "maxLength safe"),
        (&text, json!({"enum": ["b"]}), r#"enum breaking "a""#),
        (&word, json!({"pattern": "^[a-b]+$"}), r#"pattern breaking "c""#),
        (&word, json!({"pattern": "^[a-z]+$"}), "pattern safe"),
        (&word, json!({"pattern": null}), "pattern safe"),
        (&text, json!({"format": "ipv4"}), r#"format breaking "a""#),
        (&text, json!({"format": "unheard-of"}), "format safe"),
    ]);
}

#[test]
fn types() {
    let (whole, number) = (json!({"type": "integer"}), json!({"type": "number"}));
    expect([
        (&whole, json!({"type": "string"}), "type breaking 1"),
        (&number, json!({"type": "integer"}), "type breaking 0.5"),
        (&whole, json!({"type": "number"}), "type safe"),
        (&whole, json!({"type": null, "x-kubernetes-int-or-string": true}), "type safe"),
    ]);
}

#[test]
fn fields_that_come_go_or_become_required() {
    let object =
        json!({"type": "object", "properties": {"a": {"type": "integer"}, "b": {"type": "integer", "default": 1}}});
    let added = json!({"properties": {"c": {"type": "integer"}}});
    expect([
        (&object, json!({"required": ["a"]}), "required breaking {}"),
        (&object, json!({"required": ["b"]}), "required safe"),
        (&object, json!({"properties": {"a": null}}), r#"field-removed breaking {"a":1}"#),
        (&object, added, "field-added safe"),
        (&object, json!({"properties": {"b": {"default": 2}}}), "default notice"),
        (&object, json!({"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}), r#"oneOf breaking {"a":1}"#),
    ]);
}

#[test]
fn list_types() {
    let item = json!({"type": "object", "required": ["k"], "properties": {"k": {"type": "integer"}}});
    let set = json!({"type": "array", "items": {"type": "integer"}, "x-kubernetes-list-type": "set"});
    let keyed = json!({"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["k"]});
    expect([
        (&json!({"type": "array", "items": item}), keyed, r#"list-type breaking [{"k":1},{"k":1}]"#),
        (&set, json!({"x-kubernetes-list-type": "atomic"}), "list-type unproven"),
    ]);
}

#[test]
fn a_change_that_looks_looser_breaks_through_its_surroundings() {
    let open = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let open_list = json!({"type": "array", "x-kubernetes-preserve-unknown-fields": true, "items": {"type": "object"}});
    let counted = json!({"type": "object", "maxProperties": 0, "properties": {"a": {"type": "integer"}}});
    let single = json!({"type": "object", "maxProperties": 1, "properties": {"a": {"type": "integer"}}});
    let added = json!({"properties": {"c": {"type": "integer"}}});
    expect([
        (&open, added.clone(), r#"field-added breaking {"c":"a"}"#),
        (&open_list, json!({"items": added}), r#"field-added breaking [{"c":"a"}]"#),
        (&open, json!({"additionalProperties": false}), r#"additionalProperties breaking {"unknown":"a"}"#),
        (&open, json!({"additionalProperties": true}), r#"additionalProperties breaking {"unknown":{"unknown":"a"}}"#),
        (&counted, json!({"properties": {"a": {"nullable": true}}}), r#"nullable breaking {"a":null}"#),
        (&single, json!({"properties": {"b": {"type": "integer", "default": 1}}}), r#"field-added breaking {"a":1}"#),
    ]);
}

#[test]
fn many_newly_required_fields_share_a_witness_and_keep_their_own_causes() {
    let names: Vec<_> = (0..40).map(|number| format!("field{number}")).collect();
    let fields: serde_json::Value = names.iter().map(|name| (name.clone(), json!({"type": "string"}))).collect();
    let old = json!({"type": "object", "properties": fields});
    let new = super::patched(&old, &json!({"required": names}));
    let differences = super::between(&super::crd(&old), &super::crd(&new));
    assert_eq!(super::briefs(&differences), ["required breaking {}"; 40].join("; "));
    for difference in &differences {
        let proof = difference.proof().unwrap();
        assert_eq!(proof.cause.as_ref().unwrap().path.to_string(), difference.field);
        assert!(proof.has_other_causes);
    }
}
