//! A real kube-apiserver calls `kratchet serve`, and takes the manifests in `deploy/`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use kratchet_syntax::read;
use kratchet_testbed::webhook::reviews::{control_plane, ingress};
use kratchet_testbed::webhook::{Authority, Webhook};
use kratchet_testbed::{Client, Programs, Server};
use serde_json::{Value as Json, json};

use crate::sandbox::{PROJECT, run_in};

const INGRESSES: &str = "/apis/networking.karmada.io/v1alpha1/namespaces/default/multiclusteringresses";
const CONTROL_PLANES: &str = "/apis/controlplane.cluster.x-k8s.io/v1beta2/namespaces/default/kubeadmcontrolplanes";
const CERT_MANAGER: &str = "crates/kratchet-cli/tests/cli/cert-manager.yaml";

fn objects(file: &str) -> Vec<Json> {
    let text = std::fs::read_to_string(format!("{PROJECT}/{file}")).unwrap();
    read::documents(&text).map(|it| it.parse().unwrap().value.to_json()).filter(Json::is_object).collect()
}

fn collection(object: &Json) -> String {
    let [api_version, kind] = ["apiVersion", "kind"].map(|name| object[name].as_str().unwrap());
    let root = if api_version == "v1" { "api" } else { "apis" };
    let scope = object["metadata"]["namespace"].as_str().map(|it| format!("namespaces/{it}/")).unwrap_or_default();
    format!("/{root}/{api_version}/{scope}{}s", kind.to_lowercase())
}

fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

fn install(client: &Client, crd: &Json) {
    client.post(&collection(crd), crd).unwrap().success().unwrap();
    let spec = &crd["spec"];
    let path = format!("/apis/{}/{}/{}", spec["group"], spec["versions"][0]["name"], spec["names"]["plural"]);
    eventually("the CRD is served", || client.get(&path.replace('"', "")).unwrap().is_success());
}

/// A CRD that takes anything, so that every refusal is the webhook's.
fn open_crd(object: &Json, collection: &str, subresources: Json) -> Json {
    let (group, version) = object["apiVersion"].as_str().unwrap().split_once('/').unwrap();
    let plural = collection.rsplit('/').next().unwrap();
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let version =
        json!({"name": version, "served": true, "storage": true, "schema": schema, "subresources": subresources});
    let names = json!({"kind": object["kind"], "plural": plural});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}")},
        "spec": {"group": group, "scope": "Namespaced", "names": names, "versions": [version]},
    })
}

/// Applies the registrations of `deploy/`, with a URL in place of the Service and with `/scale`.
fn register(client: &Client, webhook: &Webhook, trusted: &Authority) {
    for mut configuration in objects("deploy/registration.yaml") {
        for entry in configuration["webhooks"].as_array_mut().unwrap() {
            let url =
                format!("https://{}{}", webhook.address, entry["clientConfig"]["service"]["path"].as_str().unwrap());
            entry["clientConfig"] = json!({"url": url, "caBundle": BASE64_STANDARD.encode(trusted.pem())});
            entry["timeoutSeconds"] = json!(30);
            let resources = entry["rules"][0]["resources"].as_array_mut().unwrap();
            if resources.contains(&json!("kubeadmcontrolplanes")) {
                resources.push(json!("kubeadmcontrolplanes/scale"));
            }
        }
        let path = format!("{}/kratchet?fieldManager=test", collection(&configuration));
        client.apply(&path, &configuration).unwrap().success().unwrap();
    }
}

fn flags_of_deployment() -> Vec<String> {
    let deployment = objects("deploy/server.yaml").into_iter().find(|it| it["kind"] == "Deployment").unwrap();
    let flags: Vec<String> =
        serde_json::from_value(deployment["spec"]["template"]["spec"]["containers"][0]["args"].clone()).unwrap();
    flags.into_iter().skip(1).filter(|flag| !flag.starts_with("--listen=") && !flag.starts_with("--tls-")).collect()
}

#[test]
fn the_manifests_pass_check() {
    let ran = run_in(PROJECT, &format!("check deploy --no-config --crd {CERT_MANAGER} --output jsonl"), "");
    assert_eq!((ran.status, ran.lines().len()), (0, 10), "{}{}", ran.stdout, ran.stderr);
    assert!(ran.lines().iter().all(|line| line["warnings"] == json!([])), "{}", ran.stdout);
}

#[test]
#[ignore = "needs kube-apiserver and etcd"]
fn a_real_server_calls_the_webhook() {
    let server = Server::start(&Programs::of_release("1.34").unwrap(), &[]).unwrap();
    let client = server.client();
    the_manifests_pass_a_dry_run(client);

    let scale = json!({"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"});
    install(client, &open_crd(&ingress("shop", &[]), INGRESSES, json!({"status": {}})));
    install(client, &open_crd(&control_plane("main"), CONTROL_PLANES, json!({"status": {}, "scale": scale})));
    client.post(INGRESSES, &ingress("shop", &[])).unwrap().success().unwrap();
    client.patch(&format!("{INGRESSES}/shop/status"), &ingress("shop", &["stale"])).unwrap().success().unwrap();

    let mut webhook = crate::serve::start(&flags_of_deployment().iter().map(String::as_str).collect::<Vec<_>>());
    register(client, &webhook, &webhook.authority);
    let dry_run = format!("{CONTROL_PLANES}?dryRun=All");
    eventually("defaults come", || {
        client.post(&dry_run, &control_plane("main")).unwrap().body["spec"]["replicas"] == 1
    });
    eventually("rules run", || !client.patch(&format!("{INGRESSES}/shop"), &json!({})).unwrap().warnings.is_empty());

    only_a_fresh_bad_address_is_refused(client);
    a_control_plane_gets_its_defaults(client);
    rotation_loses_no_request(client, &mut webhook);
}

fn the_manifests_pass_a_dry_run(client: &Client) {
    objects(CERT_MANAGER).iter().for_each(|crd| install(client, crd));
    for object in ["server", "certificate", "registration"].iter().flat_map(|it| objects(&format!("deploy/{it}.yaml")))
    {
        let answer =
            client.post(&format!("{}?dryRun=All&fieldValidation=Strict", collection(&object)), &object).unwrap();
        assert!(answer.is_success() && answer.warnings.is_empty(), "{answer:?}");
    }
}

fn only_a_fresh_bad_address_is_refused(client: &Client) {
    let finalizer = json!({"metadata": {"finalizers": ["example.com/cleanup"]}});
    let answer = client.patch(&format!("{INGRESSES}/shop"), &finalizer).unwrap();
    assert!(answer.warnings.concat().contains("forgiven, since it is not new: status.loadBalancer.ingress[0].ip"));
    assert_eq!(answer.success().unwrap()["metadata"]["finalizers"][0], "example.com/cleanup");

    let answer = client.patch(&format!("{INGRESSES}/shop/status"), &ingress("shop", &["stale", "fresh"])).unwrap();
    let causes = answer.body["details"]["causes"].as_array().unwrap();
    assert_eq!((answer.status, causes.len()), (422, 1), "{answer:?}");
    assert_eq!(causes[0]["field"], "status.loadBalancer.ingress[1].ip");
    assert!(answer.message().contains("status.loadBalancer.ingress[1].ip"));
}

fn a_control_plane_gets_its_defaults(client: &Client) {
    let spec = &client.post(CONTROL_PLANES, &control_plane("main")).unwrap().success().unwrap()["spec"];
    assert_eq!((&spec["replicas"], &spec["version"]), (&json!(1), &json!("v1.34.1")));
    assert_eq!(spec["rollout"]["strategy"]["type"], "RollingUpdate");
    let scale = |count: u8| {
        client.patch(&format!("{CONTROL_PLANES}/main/scale"), &json!({"spec": {"replicas": count}})).unwrap().status
    };
    assert_eq!([scale(0), scale(3)], [422, 200]);
}

/// Writes go on while the certificate changes. In the end the server trusts only a new authority, so it has to have
/// met the new certificate.
fn rotation_loses_no_request(client: &Client, webhook: &mut Webhook) {
    let (is_done, path) = (AtomicBool::new(false), format!("{INGRESSES}/shop"));
    let write = |number: usize| client.patch(&path, &json!({"metadata": {"labels": {"write": number.to_string()}}}));
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| {
            let numbers = (0..10_000).take_while(|_| !is_done.load(Ordering::Relaxed));
            numbers
                .map(|number| write(number).unwrap())
                .inspect(|it| assert_eq!(it.warnings.len(), 1, "{it:?}"))
                .count()
        });
        for round in 1..=3 {
            webhook.authority.issue().unwrap().mount(&webhook.folder()).unwrap();
            webhook.await_log("certificate reloaded", round).unwrap();
        }
        is_done.store(true, Ordering::Relaxed);
        assert!(writer.join().unwrap() > 0);
    });

    let successor = Authority::new().unwrap();
    register(client, webhook, &successor);
    eventually("the old certificate is distrusted", || write(0).unwrap().message().contains("x509"));
    successor.issue().unwrap().mount(&webhook.folder()).unwrap();
    webhook.await_log("certificate reloaded", 4).unwrap();
    write(1).unwrap().success().unwrap();
}
