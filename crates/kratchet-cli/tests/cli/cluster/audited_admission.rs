use serde_json::{Value, json};

use super::estate::{self, object, replica_policy, shop, workload};
use super::manifests;
use crate::sandbox::{Ran, Sandbox};

/// The name, the plugin of the first cause, and what is refused.
fn findings(ran: &Ran) -> Vec<String> {
    let brief = |line: &Value| format!("{} {} {}", line["name"], line["causes"][0]["plugin"], line["blocked"]);
    let of_workloads = ran.lines().into_iter().filter(|line| line["kind"] == "Deployment");
    let mut all: Vec<_> = of_workloads.map(|line| brief(&line).replace('"', "")).collect();
    all.sort();
    all
}

fn with_faults() -> Vec<Value> {
    let faulty = vec![
        workload("shop/host", 0, &json!({"hostPID": true})),
        workload("yard/classless", 1, &json!({"priorityClassName": "low"})),
        workload("yard/many", 4, &json!({})),
    ];
    // Objects may stand before their context.
    [faulty, shop()].concat()
}

#[test]
fn an_audit_tells_what_stalls_and_what_a_policy_traps() {
    let (mock, _) = estate::start(with_faults());
    let all = [
        "classless Priority [pods]",
        "host PodSecurity [pods]",
        "many ValidatingAdmissionPolicy [create,spec,apply,metadata]",
    ];
    mock.sandbox.write("dump.yaml", manifests(&with_faults()));
    mock.run("snapshot --cluster snap");
    let audit = |words: &str| findings(&mock.run(&format!("audit {words} -o jsonl")));
    for words in ["--cluster", "--snapshot dump.yaml", "dump.yaml --snapshot snap"] {
        assert_eq!(audit(words), all, "{words}");
    }
    assert_eq!(audit("dump.yaml"), all[1..]);
    assert_eq!(audit("--cluster -n shop"), all[1..2]);
    assert_eq!(audit("dump.yaml --disable-admission-plugins PodSecurity"), all[2..]);
}

#[test]
fn a_full_quota_traps_nothing_that_it_counts() {
    let ran = estate::start(shop()).0.run("audit --cluster");
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn proposals_are_tried_on_what_is_stored() {
    let stored = [shop(), vec![workload("shop/host", 0, &json!({"hostPID": true}))]].concat();
    let sandbox = Sandbox::with(&[("dump.yaml", manifests(&stored))]);
    let with = |proposed: &[Value]| {
        sandbox.write("new.yaml", manifests(proposed));
        sandbox.run("audit dump.yaml --with new.yaml -o jsonl")
    };
    let labelled =
        |key: &str, value: &str| [object("Namespace", "shop", json!({"metadata": {"labels": {key: value}}}))];
    let (host, level) = ("host PodSecurity [pods]", "pod-security.kubernetes.io/enforce");
    assert_eq!(findings(&with(&labelled("team", "a"))), [host]);
    assert_eq!(findings(&with(&labelled(level, "restricted"))), [host, "web PodSecurity [pods]"]);
    assert!(findings(&with(&labelled(level, "privileged"))).is_empty());

    let quota = object("ResourceQuota", "shop/team", json!({"spec": {"hard": {"pods": "1"}}}));
    assert_eq!(findings(&with(&[quota])), [host, "web ResourceQuota [pods]"]);
    let parameter = object("ConfigMap", "vault/tight", json!({"data": {"most": "1"}}));
    let trapped = findings(&with(&[replica_policy("tight")[1].clone(), parameter]));
    assert_eq!(trapped[1], "web ValidatingAdmissionPolicy [create,spec,apply,metadata]");

    let limits = object("LimitRange", "shop/limits", json!({"spec": {"limits": 3}}));
    for malformed in [limits, labelled(level, "strict")[0].clone()] {
        let ran = with(&[malformed]);
        assert!(ran.status == 2 && ran.stderr.contains("cannot use new.yaml:2: "), "{}", ran.stderr);
        assert_eq!(findings(&ran), [host]);
    }
    assert!(with(&[object("ConfigMap", "shop/idle", json!({}))]).stderr.contains("admission does not read"));
    assert!(with(&[]).stderr.contains("found no manifest"));
}
