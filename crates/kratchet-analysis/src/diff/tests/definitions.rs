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
        "storage-version unproven; version-added safe"
    );
    let hidden = unserved(&version("v1", true, &narrow));
    assert_eq!(found(&[&unserved(&first), &second], &[&hidden, &second]), "storage-version unproven");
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
