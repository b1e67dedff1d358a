use std::time::{Duration, Instant};

use kratchet_testbed::{Programs, Server};
use serde_json::json;

use super::saving::files;
use super::{CRDS, crd, manifests, typed, widget};
use crate::sandbox::Sandbox;

#[test]
#[ignore = "needs a real API server"]
fn all_three_commands_read_a_real_server() {
    let server = Server::start(&Programs::of_release("1.33").unwrap(), &[]).unwrap();
    let client = server.client();
    let create = |path: &str, object| client.post(path, &object).unwrap().success();
    create(CRDS, crd("Widget", 9)).unwrap();
    let (widgets, deadline) =
        ("/apis/example.com/v1/namespaces/default/widgets", Instant::now() + Duration::from_secs(30));
    while !client.get("/apis/example.com/v1").unwrap().is_success() || create(widgets, widget("large", 7)).is_err() {
        assert!(Instant::now() < deadline, "the CRD is not served");
        std::thread::sleep(Duration::from_millis(100));
    }
    // More than a page.
    (0..510).for_each(|number| drop(create(widgets, widget(&format!("w{number}"), 2)).unwrap()));
    let event = json!({"metadata": {"name": "once"}, "involvedObject": {"namespace": "default"}});
    create("/api/v1/namespaces/default/events", typed("v1", "Event", event)).unwrap();

    let inputs = [widget("large", 6), widget("w1", 6), widget("new", 10)];
    let sandbox = Sandbox::with(&[("in.yaml", manifests(&inputs)), ("next.json", crd("Widget", 5).to_string())]);
    let run = |words: &str| sandbox.run(&format!("{words} --cluster --kubeconfig {}", server.kubeconfig().display()));
    let healthy = run("audit --secrets");
    assert!(
        healthy.status == 0 && healthy.stdout.contains("on Kubernetes 1.33"),
        "{}{}",
        healthy.stdout,
        healthy.stderr
    );
    let tightened = run("audit -n default --crd next.json --skip-kinds Service,ServiceAccount,ConfigMap -o jsonl");
    assert_eq!(tightened.verdicts(), ["large:1:denied"]);
    assert!(tightened.stderr.contains("512 objects"), "{}", tightened.stderr);

    for (line, input) in run("check in.yaml --server-side -o jsonl").lines().iter().zip(&inputs) {
        let path = format!("{widgets}/{}?dryRun=All&force=true&fieldManager=test", line["name"].as_str().unwrap());
        assert_eq!(line["verdict"] == "allowed", client.apply(&path, input).unwrap().is_success(), "{line}");
    }
    assert!(run("check in.yaml").stdout.ends_with("(2 updates) on Kubernetes 1.33: 1 allowed, 2 denied\n"));

    assert_eq!(run("crds crds").status, 0);
    let saved = &files(&sandbox)["widgets.example.com.yaml"];
    let path = format!("{CRDS}/widgets.example.com?dryRun=All&force=true&fieldManager=test");
    client.send("PATCH", &path, "application/apply-patch+yaml", saved.clone().into()).unwrap().success().unwrap();
}
