mod definitions;
mod keywords;
mod proofs;
mod random;
mod random_rules;
mod rules;

use kratchet_core::{Cluster, Release};
use kratchet_syntax::Value;
use serde_json::{Value as Json, json};

use super::{Comparison, Difference};

fn version(name: &str, is_storage: bool, spec: &Json) -> Json {
    let root = json!({"type": "object", "properties": {"spec": spec}});
    json!({"name": name, "served": true, "storage": is_storage, "schema": {"openAPIV3Schema": root}})
}

fn crd(spec: &Json) -> Json {
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "things.example.com"},
        "spec": {
            "group": "example.com", "scope": "Cluster",
            "names": {"kind": "Thing", "plural": "things"}, "versions": [version("v1", true, spec)],
        },
    })
}

fn between(old: &Json, new: &Json) -> Vec<Difference> {
    let comparison = Comparison { cluster: &Cluster::new(Release::NEWEST), objects: &[], has_all_rules: false };
    comparison.between(Some(&Value::from(old)), Some(&Value::from(new))).unwrap()
}

/// `change severity` and the `spec` of any witness, for each difference.
fn briefs(differences: &[Difference]) -> String {
    let brief = |it: &Difference| {
        let objects = it.proof().into_iter().flat_map(|proof| proof.stored.iter().chain([&proof.witness]));
        let specs: String = objects.filter_map(|it| it.get("spec").if_set()).map(|spec| format!(" {spec}")).collect();
        format!("{} {}{specs}", it.change, it.severity().as_str())
    };
    differences.iter().map(brief).collect::<Vec<_>>().join("; ")
}

/// Each row has a schema for `spec`, a merge patch that makes the new one, and what is to be found.
#[track_caller]
fn expect<const N: usize>(rows: [(&Json, Json, &str); N]) {
    let fault = |(old, patch, expected): &(&Json, Json, &str)| {
        let found = briefs(&between(&crd(old), &crd(&patched(old, patch))));
        (found != *expected).then(|| format!("{old} with {patch}\n   found: {found}\nexpected: {expected}\n"))
    };
    let faults: String = rows.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults}");
}

fn patched(target: &Json, patch: &Json) -> Json {
    let Some(members) = patch.as_object() else { return patch.clone() };
    let mut result = target.as_object().cloned().unwrap_or_default();
    for (name, member) in members {
        match member {
            Json::Null => result.remove(name),
            _ => result.insert(name.clone(), patched(&target[name], member)),
        };
    }
    result.into()
}
