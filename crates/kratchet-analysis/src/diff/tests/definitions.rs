use serde_json::{Value as Json, json};

use super::{between, briefs, crd, patched, version};

fn with_versions(versions: &[&Json]) -> Json {
    patched(&crd(&json!({})), &json!({"spec": {"versions": versions}}))
}

#[test]
fn versions_that_come_and_go() {
    let (wide, narrow) = (json!({"type": "integer"}), json!({"type": "integer", "maximum": 1}));
    let unserved = |version: &Json| patched(version, &json!({"served": false}));
    let (first, second) = (version("v1", true, &wide), version("v2", false, &wide));
    let found = |old: &[&Json], new: &[&Json]| briefs(&between(&with_versions(old), &with_versions(new)));
    assert_eq!(found(&[&first], &[&first, &second]), "version-added safe");
    assert_eq!(found(&[&first, &second], &[&first]), "version-removed breaking");
    assert_eq!(found(&[&first, &second], &[&first, &unserved(&second)]), "version-removed breaking");
    assert_eq!(found(&[&first, &unserved(&second)], &[&first]), "version-removed unproven");

    let retired = version("v1", false, &wide);
    assert_eq!(found(&[&first, &second], &[&retired, &version("v2", true, &wide)]), "storage-version safe");
    assert_eq!(
        found(&[&first], &[&retired, &version("v2", true, &narrow)]),
        "storage-version safe; version-added safe"
    );
    let hidden = unserved(&version("v1", true, &narrow));
    assert_eq!(found(&[&unserved(&first), &second], &[&hidden, &second]), "storage-version safe");
    assert!(found(&[&first], &[&version("v2", true, &wide)]).starts_with("crd-refused unproven"));
}

#[test]
fn the_scope_and_subresources() {
    let plain = version("v1", true, &json!({"type": "integer"}));
    let with_status = with_versions(&[&patched(&plain, &json!({"subresources": {"status": {}}}))]);
    let plain = with_versions(&[&plain]);
    assert_eq!(briefs(&between(&with_status, &plain)), "status-subresource breaking");
    assert_eq!(briefs(&between(&plain, &with_status)), "status-subresource unproven");
    let namespaced = patched(&plain, &json!({"spec": {"scope": "Namespaced"}}));
    assert_eq!(briefs(&between(&plain, &namespaced)), "crd-refused unproven; scope breaking");
}

/// A version with these keywords at its root and in its status.
fn with_status(root: Json, status: Json, has_subresource: bool) -> Json {
    let status = patched(&json!({"type": "object", "properties": {"phase": {"type": "string"}}}), &status);
    let root = patched(&root, &json!({"properties": {"status": status}}));
    let subresources = has_subresource.then(|| json!({"status": {}}));
    let patch = json!({"schema": {"openAPIV3Schema": root}, "subresources": subresources});
    with_versions(&[&patched(&version("v1", true, &json!({"type": "integer"})), &patch)])
}

#[test]
fn a_change_that_refuses_the_create_hides_none_in_the_status() {
    let old = with_status(json!({}), json!({}), true);
    let new = with_status(json!({"required": ["spec"]}), json!({"required": ["phase"]}), true);
    assert_eq!(briefs(&between(&old, &new)), "required breaking; required breaking 1");
}

#[test]
fn a_change_is_not_blamed_for_what_another_blocks() {
    let only = |value: u8| json!({"required": ["spec"], "properties": {"spec": {"enum": [value]}}});
    let (old, new) =
        (with_status(only(1), json!({}), true), with_status(only(2), json!({"required": ["phase"]}), true));
    let blocked: Vec<_> = between(&old, &new).iter().filter_map(|it| Some(it.proof()?.blocked.names())).collect();
    assert_eq!(blocked, [["create"], ["status"]]);
}

#[test]
fn only_the_lost_subresource_blocks_the_status() {
    let (old, new) =
        (with_status(json!({}), json!({}), true), with_status(json!({}), json!({"required": ["phase"]}), false));
    let blocked: Vec<_> = between(&old, &new).iter().map(|it| it.proof().unwrap().blocked.names()).collect();
    assert_eq!(blocked, [["create"], ["status"]]);
}

#[test]
fn long_values_are_shown_where_they_differ() {
    let with = |end: &str| crd(&json!({"type": "string", "pattern": format!("{}{end}", "a".repeat(120))}));
    let expected = r#"pattern changed, after 108 characters, from "aaaaaaaaaaaab" to "aaaaaaaaaaaac""#;
    assert_eq!(between(&with("b"), &with("c"))[0].message, expected);
}

#[test]
fn a_field_that_one_version_lacks_is_lost_without_a_webhook() {
    let spec = |names: &[&str]| json!({"type": "object", "properties": names.iter().map(|it| (*it, json!({"type": "integer"}))).collect::<Json>()});
    let stored = version("v1", true, &spec(&["a", "b"]));
    let found = |old: &Json, new: &Json| -> Vec<String> {
        let lost = between(old, new).into_iter().filter(|it| it.witness().is_some());
        lost.map(|it| format!("{} {} {}", it.change, it.field, it.witness().unwrap().get("apiVersion").str())).collect()
    };
    let (one, both) = (with_versions(&[&stored]), with_versions(&[&stored, &version("v2", false, &spec(&["a", "c"]))]));
    assert_eq!(found(&one, &both), ["field-lost spec.c example.com/v2", "field-lost spec.b example.com/v1"]);
    assert!(found(&both, &patched(&both, &json!({"spec": {"names": {"shortNames": ["th"]}}}))).is_empty());
    assert!(found(&one, &patched(&both, &json!({"spec": {"conversion": {"strategy": "Webhook"}}}))).is_empty());
    let open = patched(&spec(&[]), &json!({"x-kubernetes-preserve-unknown-fields": true}));
    assert_eq!(
        found(&one, &with_versions(&[&stored, &version("v2", false, &open)])),
        ["field-lost spec[*] example.com/v2"]
    );
}

#[test]
fn a_name_that_is_gone_is_breaking() {
    let named = |names: Json| patched(&crd(&json!({"type": "integer"})), &json!({"spec": {"names": names}}));
    let old = named(json!({"shortNames": ["th"], "categories": ["all"], "singular": "thing"}));
    assert_eq!(briefs(&between(&old, &named(json!({})))), "shortNames breaking; categories breaking");
    assert_eq!(briefs(&between(&named(json!({})), &old)), "");
}

#[test]
fn the_witness_of_a_loss_can_be_written_through_the_version_that_lacks_the_field() {
    let number = json!({"type": "integer"});
    let stored = version("v1", true, &json!({"type": "object", "properties": {"a": number, "b": number}}));
    let strict = version("v2", false, &json!({"type": "object", "required": ["a"], "properties": {"a": number}}));
    let found = between(&with_versions(&[&stored]), &with_versions(&[&stored, &strict]));
    assert_eq!(found.last().unwrap().witness().unwrap().get("spec").to_string(), r#"{"a":1,"b":1}"#);
}
