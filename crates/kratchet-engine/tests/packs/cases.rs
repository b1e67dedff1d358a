//! A document with a `kind` is the base of the cases after it, as for the built-in kinds. `old` and `new` are merge
//! patches; `causes` holds for every pack of the file that has no list under its own name. `K` abbreviates a path.

use kratchet_core::{Outcome, Subresource};
use kratchet_engine::{Pack, Request, Way};
use kratchet_syntax::{Value, read};

use crate::{brief, patched, world};

const KARMADA: &str = include_str!("cases/karmada.yaml");

fn each_case(text: &str, mut visit: impl FnMut(&Value, &Value)) {
    let mut base = Value::null();
    for document in read::documents(text).map(|it| it.parse().unwrap().value).filter(|it| !it.is_null()) {
        if document.has("kind") { base = document } else { visit(&base, &document) }
    }
}

fn judge(pack: &str, base: &Value, case: &Value) -> Outcome {
    let old = case.get("old").if_set().map(|patch| {
        let mut old = patched(base, patch);
        if !case.get("manifest").bool() {
            old.child("metadata").set("resourceVersion", "1");
        }
        old
    });
    let subresource = match case.get("subresource").str() {
        "status" => Subresource::Status,
        "scale" => Subresource::Scale,
        _ => Subresource::None,
    };
    let gates: Vec<_> = case.get("gates").items().iter().map(Value::str).collect();
    let world = world(Pack::named(pack).unwrap(), &gates).ignoring(&["unchecked-schema".into()]);
    let new = patched(old.as_ref().unwrap_or(base), case.get("new"));
    world.judge(Request { new, old: old.as_ref(), way: Way::Replace, subresource })
}

fn assert_cases(text: &str, packs: &[&str]) {
    let mut faults = Vec::new();
    each_case(text, |base, case| {
        for pack in packs {
            let outcome = judge(pack, base, case);
            let causes = case.get(pack).if_set().unwrap_or(case.get("causes"));
            let mut lists = vec![(causes, &outcome.causes), (case.get("doubts"), &outcome.doubts)];
            lists.extend(case.get("warnings").if_set().filter(|_| *pack == packs[0]).map(|it| (it, &outcome.warnings)));
            for (expected, found) in lists {
                let mut expected: Vec<_> =
                    expected.items().iter().map(|it| it.str().replace("K.", "kubeadmConfigSpec.")).collect();
                expected.sort();
                if expected != brief(found) {
                    faults.push(format!("{pack}: {}: expected {expected:?}, got {:?}", case.get("case"), brief(found)));
                }
            }
        }
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn karmada() {
    assert_cases(KARMADA, &["karmada", "karmada@unfixed"]);
}

#[test]
fn cluster_api_v1beta1_then_and_now() {
    assert_cases(include_str!("cases/cluster-api-v1beta1.yaml"), &["cluster-api", "cluster-api@2022-02"]);
}

#[test]
fn cluster_api_v1beta2() {
    assert_cases(include_str!("cases/cluster-api-v1beta2.yaml"), &["cluster-api"]);
}

/// Both revisions find the same faults in every case, and differ only in those that `InOldList` forgives.
#[test]
fn karmadas_fix_is_the_policy_alone() {
    let mut turned = 0;
    each_case(KARMADA, |base, case| {
        let (fixed, unfixed) = (judge("karmada", base, case), judge("karmada@unfixed", base, case));
        assert!(unfixed.forgiven.is_empty() && fixed.forgiven.iter().all(|it| it.rule.id == "karmada-status-ip"));
        let found = [fixed.causes, fixed.forgiven.clone()].concat();
        assert_eq!(brief(&found), brief(&unfixed.causes), "{}", case.get("case"));
        turned += usize::from(!fixed.forgiven.is_empty() && base.get("kind").str() == "MultiClusterIngress");
    });
    assert_eq!(turned, 6);
}
