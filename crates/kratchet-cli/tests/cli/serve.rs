use std::io::Read;
use std::net::TcpStream;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use kratchet_testbed::webhook::reviews::{control_plane, ingress, review};
use kratchet_testbed::webhook::{Authority, Connection, Webhook};
use serde_json::{Value as Json, json};

use crate::sandbox::{PROJECT, Sandbox};

pub fn start(flags: &[&str]) -> Webhook {
    Webhook::start(env!("CARGO_BIN_EXE_kratchet").as_ref(), flags).unwrap()
}

fn ask(webhook: &Webhook, path: &str, review: &Json) -> Json {
    webhook.connect().unwrap().review(path, review).unwrap()
}

/// The stored address `stale` stays, and `fresh` is added.
fn stale_and_fresh() -> Json {
    review(Some(&ingress("shop", &["stale"])), &ingress("shop", &["stale", "fresh"]))
}

fn valid_request() -> String {
    Connection::request("POST", "/validate", &review(None, &ingress("shop", &[])).to_string())
}

#[test]
fn a_denial_has_causes_and_names_their_fields() {
    let mut webhook = start(&["--pack", "karmada"]);
    assert!(webhook.address.ip().is_loopback());
    insta::assert_snapshot!(format!("{:#}", ask(&webhook, "/validate", &stale_and_fresh())));

    let metrics = webhook.connect().unwrap().get("/metrics").unwrap().body;
    for line in [
        r#"kratchet_reviews_total{endpoint="validate",result="denied"} 1"#,
        r#"kratchet_findings_total{rule="karmada-status-ip",type="cause"} 1"#,
        r#"kratchet_findings_total{rule="karmada-status-ip",type="forgiven"} 1"#,
        r#"kratchet_review_duration_seconds_count{endpoint="validate"} 1"#,
    ] {
        assert!(metrics.lines().any(|it| it == line), "{line} in\n{metrics}");
    }
    let line = webhook.await_log("review", 1).unwrap();
    assert_eq!([&line["name"], &line["result"], &line["causes"]], ["shop", "denied", "karmada-status-ip"]);
    let log = webhook.log().unwrap();
    assert!(!log.contains("fresh") && !log.contains("stale") && !log.contains("example.com"), "{log}");
}

#[test]
fn a_trial_run_warns_of_what_it_would_deny() {
    let response = ask(&start(&["--warn-only"]), "/validate", &stale_and_fresh());
    assert_eq!((&response["allowed"], &response["status"]), (&json!(true), &Json::Null));
    let warning = response["warnings"][0].as_str().unwrap();
    assert!(warning.starts_with("would be denied: status.loadBalancer.ingress[1].ip: "), "{warning}");
}

#[test]
fn deletes_and_other_kinds_pass_and_other_versions_do_not() {
    let webhook = start(&[]);
    let mut delete = stale_and_fresh();
    (delete["request"]["operation"], delete["request"]["object"]) = (json!("DELETE"), Json::Null);
    let other = review(None, &json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "No Name"}}));
    for (path, review) in [("/validate", &delete), ("/mutate", &delete), ("/validate", &other), ("/mutate", &other)] {
        assert_eq!(ask(&webhook, path, review), json!({"uid": review["request"]["uid"], "allowed": true}));
    }
    let mut later = ingress("shop", &[]);
    later["apiVersion"] = json!("networking.karmada.io/v9");
    assert_eq!(ask(&webhook, "/validate", &review(None, &later))["allowed"], false);

    let mut untyped = stale_and_fresh();
    untyped["request"]["object"].as_object_mut().unwrap().remove("kind");
    assert_eq!(ask(&webhook, "/validate", &untyped)["allowed"], false);
}

#[test]
fn defaults_come_as_a_json_patch() {
    let response = ask(&start(&["--pack", "cluster-api"]), "/mutate", &review(None, &control_plane("main")));
    assert_eq!(response["patchType"], "JSONPatch");
    let patch = BASE64_STANDARD.decode(response["patch"].as_str().unwrap()).unwrap();
    let patch: Vec<Json> = serde_json::from_slice(&patch).unwrap();
    assert!(patch.contains(&json!({"op": "replace", "path": "/spec/version", "value": "v1.34.1"})), "{patch:?}");
    assert!(patch.iter().all(|it| it["path"].as_str().unwrap().starts_with("/spec/")), "{patch:?}");
}

#[test]
fn the_defaults_of_a_packs_file_come_as_a_patch_for_their_operation() {
    let webhook = start(&["--pack", &format!("{PROJECT}/examples/pack/jobset.yaml")]);
    let spec =
        json!({"network": {"enableDNSHostnames": false}, "failurePolicy": {"rules": [{"action": "FailJobSet"}]}});
    let sent =
        json!({"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet", "metadata": {"name": "a"}, "spec": spec});
    let response = ask(&webhook, "/mutate", &review(None, &sent));
    let patch = BASE64_STANDARD.decode(response["patch"].as_str().unwrap()).unwrap();
    let patch: Vec<Json> = serde_json::from_slice(&patch).unwrap();
    let mut values: Vec<_> = patch.iter().map(|it| (it["path"].as_str().unwrap(), it["value"].clone())).collect();
    values.sort_by_key(|(path, _)| *path);
    let expected = [
        ("/spec/failurePolicy/rules", json!([{"action": "FailJobSet", "name": "failurePolicyRule0"}])),
        ("/spec/network/publishNotReadyAddresses", json!(true)),
        ("/spec/startupPolicy", json!({"startupPolicyOrder": "AnyOrder"})),
        ("/spec/successPolicy", json!({"operator": "All"})),
    ];
    assert_eq!(values, expected);
    assert_eq!(ask(&webhook, "/mutate", &review(Some(&sent), &sent))["patch"], Json::Null);
}

#[test]
fn a_large_review_gets_an_answer_of_bounded_size() {
    let addresses: Vec<String> = (0..5000).map(|number| format!("address-{number}")).collect();
    let new = ingress("shop", &addresses.iter().map(String::as_str).collect::<Vec<_>>());
    let status = &ask(&start(&[]), "/validate", &review(Some(&ingress("shop", &[])), &new))["status"];
    assert_eq!(status["details"]["causes"].as_array().unwrap().len(), 100);
    assert!(status["message"].as_str().unwrap().ends_with("; and 4900 more"));
}

#[test]
fn a_bad_request_gets_a_clear_error() {
    let webhook = start(&[]);
    let post = |body: &str| Connection::request("POST", "/validate", body);
    let without = |name: &str| {
        let mut review = stale_and_fresh();
        review["request"][name] = Json::Null;
        post(&review.to_string())
    };
    let chunk = " ".repeat(8 << 20);
    let chunked = post("").replace("Content-Length: 0", "Transfer-Encoding: chunked");
    for (request, status, words) in [
        (post("{\"apiVersion\": }"), 400, "invalid JSON"),
        (post(""), 400, "invalid JSON"),
        (post(&"[".repeat(10_000)), 400, "nest deeper"),
        (post("{}"), 400, "no AdmissionReview"),
        (without("uid"), 400, "request.uid"),
        (without("operation"), 400, "request.operation"),
        (without("object"), 400, "request.object"),
        (without("oldObject"), 400, "request.oldObject"),
        (post(&chunk), 413, "7 MiB"),
        (format!("{chunked}{:x}\r\n{chunk}\r\n0\r\n\r\n", chunk.len()), 413, "7 MiB"),
        (post("{}").replace("application/json", "text/yaml"), 415, "application/json"),
        (Connection::request("GET", "/validate", ""), 405, "POST"),
        (Connection::request("GET", "/", ""), 404, "/validate"),
        ("no http\r\n\r\n".into(), 400, ""),
    ] {
        let reply = webhook.connect().unwrap().exchange(&request).unwrap();
        assert!(reply.status == status && reply.body.contains(words), "{status} {words}: {reply:?}");
    }
    assert_eq!(webhook.connect().unwrap().exchange(&valid_request()).unwrap().response().unwrap()["allowed"], true);
}

#[test]
fn stalled_clients_time_out_and_hold_up_nobody() {
    let (webhook, request) = (start(&["--timeout", "3"]), valid_request());
    let stalled = |length: usize| {
        let mut connection = webhook.connect().unwrap();
        connection.send(&request[..length]).unwrap();
        connection
    };
    let mut silent = TcpStream::connect(webhook.address).unwrap();
    silent.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    let (mut in_head, in_body) = (stalled(20), [(); 10].map(|()| stalled(request.len() - 1)));

    let mut prompt = webhook.connect().unwrap();
    assert_eq!(prompt.exchange(&request).unwrap().status, 200);
    assert!(!prompt.get("/metrics").unwrap().body.contains("408"));
    in_body.into_iter().for_each(|mut it| assert_eq!(it.receive().unwrap().status, 408));
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
    assert!(in_head.receive().is_err());
    assert_eq!(prompt.exchange(&request).unwrap().status, 200);
}

#[test]
fn the_certificate_follows_a_swapped_symlink_and_outlasts_half_a_pair() {
    let mut webhook = start(&[]);
    let served = |webhook: &Webhook| webhook.connect().unwrap().certificate().unwrap().clone();
    let mut earlier = webhook.connect().unwrap();
    assert_eq!(earlier.get("/readyz").unwrap().status, 200);
    let [second, third] = [(); 2].map(|()| webhook.authority.issue().unwrap());

    second.mount(&webhook.folder()).unwrap();
    webhook.await_log("certificate reloaded", 1).unwrap();
    assert_eq!(served(&webhook), second.der);

    let halves = [
        ("tls.crt", &third.certificate[..200], "holds no whole certificate"),
        ("tls.crt", &third.certificate, "is not the key of"),
        ("tls.key", &third.key[..100], "holds no whole, unencrypted private key"),
    ];
    for (number, (file, text, words)) in halves.into_iter().enumerate() {
        std::fs::write(webhook.folder().join(file), text).unwrap();
        let line = webhook.await_log("certificate kept", number + 1).unwrap();
        assert!(line["error"].as_str().unwrap().contains(words), "{line}");
        assert_eq!(served(&webhook), second.der);
    }
    std::fs::write(webhook.folder().join("tls.key"), &third.key).unwrap();
    webhook.await_log("certificate reloaded", 2).unwrap();
    assert_eq!(served(&webhook), third.der);
    assert_eq!(earlier.get("/readyz").unwrap().status, 200);
}

#[test]
fn sigterm_drains() {
    let (mut webhook, request) = (start(&["--drain-delay", "2"]), valid_request());
    let (mut idle, mut busy) = (webhook.connect().unwrap(), webhook.connect().unwrap());
    assert_eq!(idle.get("/readyz").unwrap().status, 200);
    let (begun, rest) = request.split_at(request.len() - 10);
    busy.send(begun).unwrap();

    webhook.terminate().unwrap();
    webhook.await_log("draining", 1).unwrap();
    assert_eq!(webhook.connect().unwrap().get("/readyz").unwrap().status, 503);
    assert_eq!(webhook.connect().unwrap().get("/healthz").unwrap().status, 200);
    let late = webhook.connect().unwrap().exchange(&request).unwrap();
    assert_eq!((late.status, late.is_last), (200, true));

    assert!(idle.receive().is_err());
    assert!(webhook.connect().is_err());
    assert_eq!(busy.exchange(rest).unwrap().response().unwrap()["allowed"], true);
    assert_eq!(webhook.wait().unwrap().code(), Some(0));
}

#[test]
fn it_does_not_start_with_bad_settings() {
    let [pair, other] = [(); 2].map(|()| Authority::new().unwrap().issue().unwrap());
    let sandbox = Sandbox::with(&[("a.crt", &pair.certificate), ("a.key", &pair.key), ("b.key", &other.key)]);
    for (flags, words) in [
        ("--listen 0 --tls-key c.key", "cannot read c.key"),
        ("--listen 0 --tls-key b.key", "b.key is not the key of the certificate in a.crt"),
        ("--listen 0 --tls-key a.key --pack karmda", "karmada"),
        ("--listen 0 --tls-key a.key --kubernetes-version 1.33,1.34", "one release"),
        ("--listen :8443 --tls-key a.key", "127.0.0.1:8443 for loopback"),
    ] {
        let ran = sandbox.run(&format!("serve --tls-cert a.crt {flags}"));
        assert!(ran.status == 2 && ran.stderr.contains(words), "{flags}: {}", ran.stderr);
    }
}
