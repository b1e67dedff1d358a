use std::collections::BTreeMap;

use serde_json::json;

use super::mock::{Answer, Mock, ok, refusal};
use super::{crd, manifests, widget};
use crate::sandbox::Sandbox;

pub fn files(sandbox: &Sandbox) -> BTreeMap<String, String> {
    let entries = std::fs::read_dir(sandbox.path().join("crds")).unwrap().map(Result::unwrap);
    entries.map(|it| (it.file_name().into_string().unwrap(), std::fs::read_to_string(it.path()).unwrap())).collect()
}

/// What changes without a change of the CRD differs with `age`.
fn served(kinds: &[&str], age: usize) -> Option<Answer> {
    let items = kinds.iter().map(|kind| {
        let mut crd = crd(kind, 9);
        crd["metadata"]["resourceVersion"] = age.to_string().into();
        crd["metadata"]["annotations"] = json!({"revision": age.to_string()});
        crd["status"] = json!({"storedVersions": ["v1"]});
        let client = json!({"url": "https://convert.example.com", "caBundle": "QUJD".repeat(age + 1)});
        crd["spec"]["conversion"] =
            json!({"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": client}});
        crd
    });
    ok(json!({"kind": "CustomResourceDefinitionList", "items": Vec::from_iter(items)}))
}

#[test]
fn saved_crds_are_small_stable_and_give_the_same_verdicts() {
    let mock = Mock::start(|target, earlier| served(&["Widget"], earlier).filter(|_| target.contains('?')));
    assert_eq!(mock.run("crds --cluster crds").stdout, "1 CRD in crds: 1 added, 0 changed, 0 removed\n");
    let first = files(&mock.sandbox);
    insta::assert_snapshot!("saved_crd", first["widgets.example.com.yaml"]);
    assert_eq!(mock.run("crds --cluster crds").stdout, "1 CRD in crds: 0 added, 0 changed, 0 removed\n");
    assert_eq!(files(&mock.sandbox), first);

    let described = |name, text: &str| {
        let mut object = widget(name, 1);
        object["spec"]["description"] = text.into();
        object
    };
    let inputs = [widget("a", 9), widget("b", 10), widget("c", 1), described("d", "1.0"), described("e", "yes")];
    mock.sandbox.write("in.yaml", manifests(&inputs));
    mock.sandbox.write("old.yaml", manifests(&[widget("c", 2)]));
    mock.sandbox.write("whole.json", served(&["Widget"], 0).unwrap().body.to_string());
    let [slim, whole] =
        ["crds", "whole.json"].map(|it| mock.run(&format!("check in.yaml --old old.yaml --crd {it} -o jsonl")));
    assert!(slim.stderr.contains("2 allowed, 3 denied"), "{}", slim.stderr);
    assert_eq!(slim.stdout, whole.stdout);
    assert_eq!(mock.run("check crds").status, 0);
}

#[test]
fn only_files_of_an_earlier_run_are_replaced_or_removed() {
    let mock = Mock::start(|target, earlier| match earlier {
        _ if !target.contains('?') => None,
        0 => served(&["Widget", "Gadget"], 0),
        1 => refusal(403, "Forbidden"),
        2 => served(&["Sprocket"], 0),
        3 => served(&["../Up"], 0),
        _ => served(&["Widget"], 0),
    });
    mock.run("crds --cluster crds");
    mock.sandbox.write("crds/copy.yaml", &files(&mock.sandbox)["gadgets.example.com.yaml"]);
    mock.sandbox.write("crds/sprockets.example.com.yaml", "# mine\n");
    let mut expected = files(&mock.sandbox);
    for message in ["403 Forbidden", "sprockets.example.com.yaml was not saved by kratchet", "is no name of a CRD"] {
        let ran = mock.run("crds --cluster crds");
        assert!(ran.status == 2 && ran.stderr.contains(message), "{}", ran.stderr);
        assert_eq!(files(&mock.sandbox), expected);
    }
    assert_eq!(mock.run("crds --cluster crds").stdout, "1 CRD in crds: 0 added, 0 changed, 1 removed\n");
    expected.remove("gadgets.example.com.yaml");
    assert_eq!(files(&mock.sandbox), expected);
}
