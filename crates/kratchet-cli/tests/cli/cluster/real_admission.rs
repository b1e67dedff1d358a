use std::time::{Duration, Instant};

use kratchet_testbed::{Programs, Server};
use serde_json::{Value, json};

use super::estate::{collection, newcomers, object, shop};
use super::manifests;
use super::snapshots::files;
use crate::sandbox::Sandbox;

#[test]
#[ignore = "needs a real API server"]
fn a_snapshot_and_the_cluster_agree_with_a_real_servers_dry_run() {
    let server = Server::start_admitting(&Programs::of_release("1.33").unwrap(), &[]).unwrap();
    let client = server.client();
    let apply = |object: &Value, query: &str| {
        let name = object["metadata"]["name"].as_str().unwrap();
        client.apply(&format!("{}/{name}?force=true&fieldManager=test{query}", collection(object)), object).unwrap()
    };
    // No controller runs, so the accounts and the quota's status are written here.
    let accounts = ["shop/default", "yard/default"].map(|place| object("ServiceAccount", place, json!({})));
    let (quotas, others): (Vec<_>, Vec<_>) = shop().into_iter().partition(|it| it["kind"] == "ResourceQuota");
    others.iter().chain(&accounts).chain(&quotas).for_each(|it| drop(apply(it, "").success().unwrap()));
    let status = format!("{}/team/status", collection(&quotas[0]));
    client.patch(&status, &json!({"status": quotas[0]["status"]})).unwrap().success().unwrap();

    // A dry run does not ask whether a node port is taken.
    let inputs: Vec<_> = newcomers().into_iter().filter(|it| it["kind"] != "Service").collect();
    let dry_run = || Vec::from_iter(inputs.iter().map(|it| apply(it, "&dryRun=All").is_success()));
    let (expected, deadline) =
        ([true, true, false, false, false, false, false], Instant::now() + Duration::from_secs(60));
    while dry_run() != expected {
        assert!(Instant::now() < deadline, "the server answers {:?}", dry_run());
        std::thread::sleep(Duration::from_millis(200));
    }

    let sandbox = Sandbox::with(&[("in.yaml", manifests(&inputs))]);
    let cluster = format!("--cluster --kubeconfig {}", server.kubeconfig().display());
    let saved = sandbox.run(&format!("snapshot snap {cluster}"));
    assert_eq!((saved.status, saved.stderr.as_str()), (0, ""));
    let first = files(&sandbox);
    sandbox.run(&format!("snapshot snap {cluster}"));
    assert_eq!(files(&sandbox), first);
    for source in ["--snapshot snap", &cluster] {
        let ran = sandbox.run(&format!("check . --server-side {source} -o jsonl"));
        let verdicts: Vec<_> = ran.lines().iter().map(|line| line["verdict"].clone()).collect();
        assert_eq!(verdicts, expected.map(|it| if it { "allowed" } else { "denied" }), "{}{}", ran.stdout, ran.stderr);
        assert!(ran.status == 1 && ran.stderr.contains("on Kubernetes 1.33"), "{}", ran.stderr);
    }
    let audited = sandbox.run(&format!("audit {cluster}"));
    assert_eq!(audited.status, 0, "{}{}", audited.stdout, audited.stderr);
}
