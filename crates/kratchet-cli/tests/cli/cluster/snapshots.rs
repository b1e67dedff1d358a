use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::estate::{self, newcomers, object, replica_policy, shop, workload};
use super::{crd, manifests};
use crate::sandbox::{Ran, Sandbox};

const RULINGS: [&str; 8] = [
    "web:allowed",
    "fine:allowed",
    "host:denied:PodSecurity:ResourceQuota",
    "classless:denied:Priority",
    "lost:denied:NamespaceLifecycle",
    "many:denied:ValidatingAdmissionPolicy",
    "second:denied:ResourceQuota",
    "taken:denied",
];

/// The name, the verdict, and the plugins of the causes and stalls.
pub fn rulings(ran: &Ran) -> Vec<String> {
    let brief = |line: &Value| {
        let findings = ["causes", "stalls"].into_iter().filter_map(|key| line[key].as_array()).flatten();
        let plugins: BTreeSet<_> = findings.filter_map(|it| Some(format!(":{}", it["plugin"].as_str()?))).collect();
        let plugins = String::from_iter(plugins);
        format!("{}:{}{plugins}", line["name"], line["verdict"]).replace('"', "")
    };
    ran.lines().iter().map(brief).collect()
}

pub fn files(sandbox: &Sandbox) -> BTreeMap<String, String> {
    let entries = std::fs::read_dir(sandbox.path().join("snap")).unwrap().map(Result::unwrap);
    entries.map(|it| (it.file_name().into_string().unwrap(), std::fs::read_to_string(it.path()).unwrap())).collect()
}

#[test]
fn a_snapshot_and_the_cluster_give_the_same_verdicts_on_its_release() {
    let (mock, _) = estate::start(shop());
    mock.sandbox.write("in.yaml", manifests(&newcomers()));
    assert_eq!(mock.run("snapshot --cluster snap").status, 0);
    for words in ["in.yaml --snapshot snap", "in.yaml --cluster", ". --snapshot snap"] {
        let ran = mock.run(&format!("check {words} -o jsonl"));
        assert_eq!((ran.status, rulings(&ran)), (1, RULINGS.map(String::from).into()), "{words}: {}", ran.stderr);
        assert!(ran.stderr.contains("on Kubernetes 1.31"), "{}", ran.stderr);
    }
    assert!(mock.run("check . --snapshot snap --kubernetes-version 1.33").stdout.contains("on Kubernetes 1.33"));
    assert_eq!(mock.run("check . -o jsonl").lines().len(), RULINGS.len());

    mock.sandbox.write("dumped/dump.yaml", manifests(&shop()));
    mock.sandbox.write("kratchet.toml", "snapshot = 'dumped'");
    assert_eq!(rulings(&mock.run("check . -o jsonl")), RULINGS);
}

#[test]
fn a_snapshot_is_stable_and_has_no_secret() {
    let secret = object("Secret", "shop/key", json!({"stringData": {"key": "hush"}}));
    let annotations = json!({"copy": secret.to_string(), "kubectl.kubernetes.io/last-applied-configuration": "hush"});
    let webhook = json!({"name": "a.example.com", "clientConfig": {"url": "https://a.example.com"}});
    let mut of_secrets = replica_policy("key")[0].clone();
    (of_secrets["metadata"]["name"], of_secrets["spec"]["paramKind"]["kind"]) = ("other".into(), "Secret".into());
    let more = vec![
        object("ServiceAccount", "shop/robot", json!({"metadata": {"annotations": annotations}})),
        object("ValidatingWebhookConfiguration", "hook", json!({"webhooks": [webhook]})),
        object("Owners", "all", json!({"spec": {"template": secret}})),
        of_secrets,
        secret,
    ];
    let (mock, estate) = estate::start([shop(), more].concat());
    assert!(mock.run("snapshot --cluster snap").stdout.starts_with("14 objects and 1 CRD in snap; files: 11 added"));
    mock.sandbox.write("snap/mine.yaml", "kind: [");
    let first = files(&mock.sandbox);
    assert!(mock.run("snapshot --cluster snap").stdout.ends_with("0 added, 0 changed, 0 removed\n"));
    assert_eq!(files(&mock.sandbox), first);
    assert!(first.values().all(|text| !text.contains("hush")) && mock.asked("secrets").is_empty());

    estate.lock().unwrap().objects.retain(|it| it["kind"] != "Owners");
    assert!(mock.run("snapshot --cluster snap").stdout.ends_with("0 added, 1 changed, 1 removed\n"));
    mock.sandbox.write("in.yaml", manifests(&newcomers()[..2]));
    let ran = mock.run("check in.yaml --snapshot snap");
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);

    mock.sandbox.write("snap/namespace.yard.yaml", "# mine\n");
    assert!(mock.run("snapshot --cluster snap").stderr.contains("namespace.yard.yaml was not saved by kratchet"));
    assert_eq!(files(&mock.sandbox)["mine.yaml"], "kind: [");
}

#[test]
fn a_kind_that_is_forbidden_or_was_never_saved_stays_open() {
    let (mock, estate) = estate::start(shop());
    estate.lock().unwrap().refused = vec![("priorityclasses", 403), ("storageclasses", 403)];
    mock.sandbox.write("in.yaml", manifests(&newcomers()[3..4]));
    for words in ["snapshot --cluster snap", "check in.yaml --cluster"] {
        let ran = mock.run(words);
        assert_eq!((ran.status, ran.stderr.matches("warning: cannot read all of").count()), (0, 1), "{}", ran.stderr);
    }
    assert_eq!(rulings(&mock.run("check in.yaml --snapshot snap -o jsonl")), ["classless:allowed"]);

    let [mut policy, binding] = replica_policy("limits");
    policy["spec"]["paramKind"] = json!({"apiVersion": "example.com/v1", "kind": "Widget"});
    mock.sandbox.write("in.yaml", manifests(&[workload("yard/a", 1, &json!({})), policy, binding]));
    assert_eq!(rulings(&mock.run("check in.yaml --snapshot snap -o jsonl"))[0], "a:unknown:ValidatingAdmissionPolicy");
    assert_eq!(rulings(&mock.run("check in.yaml --cluster -o jsonl"))[0], "a:denied:ValidatingAdmissionPolicy");

    let saved = files(&mock.sandbox);
    estate.lock().unwrap().refused = vec![("limitranges", 400)];
    assert_eq!((mock.run("snapshot --cluster snap").status, files(&mock.sandbox)), (2, saved));
}

#[test]
fn a_check_reads_only_the_namespaces_of_its_inputs() {
    let (mock, _) = estate::start(shop());
    mock.sandbox.write("in.yaml", manifests(&[workload("yard/a", 1, &json!({}))]));
    assert_eq!(mock.run("check in.yaml --cluster").status, 0);
    let mut elsewhere = mock.asked("/api/v1/");
    elsewhere.retain(|target| !target.starts_with("/api/v1/namespaces/yard"));
    assert_eq!(elsewhere, ["/api/v1/namespaces/vault/configmaps/limits"]);
}

#[test]
fn what_a_quota_may_count_already_is_not_counted_twice() {
    let (mock, _) = estate::start(shop());
    mock.run("snapshot --cluster snap");
    let inputs = [workload("shop/web", 2, &json!({})), object("Secret", "shop/key", json!({}))];
    mock.sandbox.write("in.yaml", manifests(&inputs));
    for source in ["--snapshot snap", "--cluster"] {
        let ran = mock.run(&format!("check in.yaml {source} -o jsonl"));
        assert_eq!(ran.status, 0, "{}", ran.stdout);
        assert!(ran.lines()[1]["warnings"].to_string().contains("may count this object already"), "{}", ran.stdout);
    }
    mock.sandbox.write("in.yaml", manifests(&[workload("shop/web", 2, &json!({"hostPID": true}))]));
    assert_eq!(rulings(&mock.run("check in.yaml --snapshot snap -o jsonl")), ["web:allowed:PodSecurity"]);
}

#[test]
fn a_saved_object_is_a_fair_old_object() {
    let (mock, _) = estate::start(shop());
    mock.run("snapshot --cluster snap");
    let class =
        |tier| object("StorageClass", "fast", json!({"provisioner": "example.com/disk", "parameters": {"tier": tier}}));
    let fine = [
        object("Service", "vault/door", json!({"spec": {"type": "NodePort", "ports": [{"name": "http", "port": 81}]}})),
        object("ResourceQuota", "shop/team", json!({"spec": {"hard": {"pods": "5"}}})),
        object("PriorityClass", "high", json!({"value": 9, "description": "More."})),
        object("Namespace", "shop", json!({})),
        class("a"),
        crd("Widget", 5),
    ];
    let mut renamed = crd("Widget", 9);
    renamed["spec"]["versions"][0]["name"] = "v2".into();
    let moved = object(
        "Service",
        "vault/door",
        json!({"spec": {"clusterIP": "10.96.0.8", "ports": [{"name": "http", "port": 80}]}}),
    );
    mock.sandbox.write("fine.yaml", manifests(&fine));
    mock.sandbox.write("refused.yaml", manifests(&[class("b"), renamed, moved]));
    for way in ["", "--server-side", "--client-side"] {
        let ran = mock.run(&format!("check fine.yaml --snapshot snap {way}"));
        assert!(ran.status == 0 && ran.stdout.contains("(6 updates)"), "{way}: {}{}", ran.stdout, ran.stderr);
        let ran = mock.run(&format!("check refused.yaml --snapshot snap {way}"));
        assert!(ran.stdout.contains("3 denied"), "{way}: {}{}", ran.stdout, ran.stderr);
    }
}

/// The folder is what `kratchet snapshot` wrote of `shop` in that format. Never edit it.
#[test]
fn format_1_keeps_opening_and_a_damaged_or_later_one_is_an_error() {
    let sandbox = Sandbox::with(&[("in.yaml", manifests(&newcomers()))]);
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/cluster/format-1")).unwrap() {
        let entry = entry.unwrap();
        sandbox.write(&format!("snap/{}", entry.file_name().display()), std::fs::read(entry.path()).unwrap());
    }
    let check = || sandbox.run("check in.yaml --snapshot snap -o jsonl");
    assert_eq!(rulings(&check()), RULINGS);

    std::fs::remove_file(sandbox.path().join("snap/namespace.yard.yaml")).unwrap();
    let ran = check();
    assert!(ran.status == 2 && ran.stderr.contains("lists namespace.yard.yaml, which is not"), "{}", ran.stderr);
    assert_eq!(rulings(&ran)[1..3], RULINGS[1..3]);

    for (index, message) in [
        ("\nsnapshotFormat: 2\nnew: key", "kratchet-snapshot.yaml:2: this snapshot has format 2"),
        ("snapshotFormat: 1\nlisted: 3", "kratchet-snapshot.yaml:1: "),
        ("files: []", "snapshotFormat must be 1"),
    ] {
        sandbox.write("snap/kratchet-snapshot.yaml", index);
        let ran = check();
        assert!(ran.status == 2 && ran.stderr.contains(message), "{}", ran.stderr);
    }
}
