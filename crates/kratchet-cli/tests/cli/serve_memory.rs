//! Reviews that take far more memory than their size.

use std::thread;

use kratchet_testbed::webhook::reviews::{ingress, review};
use kratchet_testbed::webhook::{Connection, Reply, Webhook};
use serde_json::{Value as Json, json};

use crate::serve::start;

const PACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/pack/pack.yaml");

/// A Worker, whose template the pack checks, with a list in the place of `"LIST"`.
fn request(is_update: bool, template: &Json, item: &str, count: usize) -> String {
    let worker =
        json!({"apiVersion": "example.com/v1", "kind": "Worker", "metadata": {}, "spec": {"template": template}});
    let body = review(is_update.then_some(&worker), &worker).to_string();
    Connection::request("POST", "/validate", &body.replace("\"LIST\"", &format!("[{}]", vec![item; count].join(","))))
}

fn of_empty_containers(count: usize) -> String {
    request(false, &json!({"spec": {"containers": "LIST"}}), "{}", count)
}

fn send(webhook: &Webhook, request: &str) -> Reply {
    webhook.connect().unwrap().exchange(request).unwrap()
}

#[test]
fn a_million_empty_containers_are_denied_within_the_memory_limit() {
    let (webhook, request) = (start(&["--pack", PACK]), of_empty_containers(1_000_000));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let response = send(&webhook, &request).response().unwrap();
                assert!(response["status"]["message"].as_str().unwrap().ends_with("[review-too-heavy]"), "{response}");
            });
        }
    });
    if cfg!(target_os = "linux") {
        assert!(webhook.peak_bytes().unwrap() < 320 << 20);
    }
}

#[test]
fn what_is_too_heavy_passes_in_a_trial_and_for_a_kind_without_rules() {
    let request = of_empty_containers(600_000);
    let trial = send(&start(&["--pack", PACK, "--warn-only"]), &request).response().unwrap();
    assert!(trial["allowed"] == true && trial["warnings"][0].as_str().unwrap().contains("review-too-heavy"), "{trial}");
    let uncovered = send(&start(&[]), &request).response().unwrap();
    assert!(uncovered["allowed"] == true && uncovered["warnings"].is_null(), "{uncovered}");
}

#[test]
fn a_tree_that_would_not_fit_is_never_built() {
    let reply = send(&start(&[]), &request(false, &json!("LIST"), "[[[[[[[[0]]]]]]]]", 380_000));
    assert!(reply.status == 413 && reply.body.contains("too many values"), "{reply:?}");
}

#[test]
fn an_update_of_a_dense_object_as_large_as_etcd_stores_is_judged() {
    let template = json!({"spec": {"containers": [{"name": "a", "image": "a", "args": "LIST"}]}});
    let reply = send(&start(&["--pack", PACK]), &request(true, &template, "\"a\"", (3 << 19) / 4));
    assert_eq!(reply.response().unwrap()["allowed"], true);
}

#[test]
fn large_bodies_share_a_budget_that_ordinary_ones_do_not_need() {
    let (webhook, large) =
        (start(&["--timeout", "60"]), Connection::request("POST", "/validate", &" ".repeat(6 << 20)));
    let mut stalled = [(); 6].map(|()| webhook.connect().unwrap());
    stalled.iter_mut().for_each(|connection| connection.send(&large[..large.len() - 1]).unwrap());
    let mut webhook = webhook;
    assert_eq!(webhook.await_log("request refused", 1).unwrap()["code"], 429);

    let ordinary = review(None, &ingress("shop", &["10.0.0.1"; 1500]));
    assert_eq!(webhook.connect().unwrap().review("/validate", &ordinary).unwrap()["allowed"], true);
}
