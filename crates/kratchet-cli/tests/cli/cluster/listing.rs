use std::time::{Duration, Instant};

use serde_json::json;

use super::mock::{Answer, Mock, list, ok, refusal};
use super::{CRDS, crd, stored, typed};
use crate::sandbox::Ran;

const CONFIG_MAPS: &str = "/api/v1/configmaps?limit=500";

/// ConfigMaps with a key that no server takes, so that each is a finding.
fn page(names: &str, token: &str) -> Option<Answer> {
    let items: Vec<_> = names.split(' ').map(|name| stored(name, json!({"data": {"a b": ""}}))).collect();
    list("ConfigMap", &items, token)
}

fn names(ran: &Ran) -> String {
    assert!(!ran.stderr.contains("repeated"), "{}", ran.stderr);
    ran.lines().iter().map(|line| line["name"].as_str().unwrap()).collect()
}

#[test]
fn each_stored_kind_is_listed_once_and_in_pages() {
    let mock = Mock::start(|target, _| match target.strip_prefix(CONFIG_MAPS)? {
        "" => page("a b", "x+/="),
        "&continue=x%2B%2F%3D" => list("ConfigMap", &[], "y"),
        _ => page("c", ""),
    });
    let ran = mock.run("audit --cluster -o jsonl");
    assert_eq!((ran.status, names(&ran)), (1, "abc".into()));
    assert!(ran.stderr.contains("3 objects on Kubernetes 1.31") && ran.stderr.contains("--secrets"), "{}", ran.stderr);
    assert_eq!(mock.asked("/events?"), ["/api/v1/events?limit=500"]);
    assert!(["secrets", "bindings", "status", "metrics"].iter().all(|word| mock.asked(word).is_empty()));
}

#[test]
fn flags_choose_what_is_listed() {
    let mock = Mock::start(|_, _| None);
    mock.run("audit --cluster -n depot --secrets --skip-kinds Widget,Event,apps/Deployment");
    let mut asked = mock.asked("?");
    asked.sort();
    assert_eq!(asked, ["configmaps", "secrets"].map(|it| format!("/api/v1/namespaces/depot/{it}?limit=500")));
}

#[test]
fn an_expired_token_loses_and_repeats_nothing() {
    let with_fresh_token = Mock::start(|target, _| match target.strip_prefix(CONFIG_MAPS)? {
        "" => page("a b", "old"),
        "&continue=old" => {
            Some(Answer { code: 410, headers: "", body: json!({"kind": "Status", "metadata": {"continue": "new"}}) })
        }
        _ => page("c d", ""),
    });
    let without = Mock::start(|target, earlier| match (target.strip_prefix(CONFIG_MAPS)?, earlier) {
        ("", 0) => page("a b", "old"),
        ("", _) => page("a b c", "new"),
        ("&continue=old", _) => refusal(410, "Expired"),
        _ => page("d", ""),
    });
    for (mock, requests) in [(with_fresh_token, 3), (without, 4)] {
        let ran = mock.run("audit --cluster -o jsonl");
        assert_eq!((ran.status, names(&ran), mock.asked("configmaps").len()), (1, "abcd".into(), requests));
    }
}

#[test]
fn a_list_that_never_ends_is_given_up() {
    let always_expires = Mock::start(|target, _| match target.strip_prefix(CONFIG_MAPS)? {
        "" => page("a", "old"),
        _ => refusal(410, "Expired"),
    });
    let stands_still = Mock::start(|target, _| target.strip_prefix(CONFIG_MAPS).and(page("a", "same")));
    for mock in [always_expires, stands_still] {
        let ran = mock.run("audit --cluster -o jsonl");
        assert_eq!((ran.status, names(&ran)), (2, "a".into()));
        assert!(ran.stderr.contains("cannot list configmaps"), "{}", ran.stderr);
    }
}

#[test]
fn throttling_is_waited_out_but_not_forever() {
    let throttled = |headers| refusal(429, "TooManyRequests").map(|answer| Answer { headers, ..answer });
    let mock = Mock::start(move |target, earlier| match (target, earlier) {
        (CONFIG_MAPS, 0) => throttled("retry-after: 1\r\n"),
        (CONFIG_MAPS, 1) => refusal(503, "ServiceUnavailable"),
        (CONFIG_MAPS, 2) => page("a", ""),
        (CONFIG_MAPS, _) => throttled("retry-after: 0\r\n"),
        _ => None,
    });
    let (start, ran) = (Instant::now(), mock.run("audit --cluster -o jsonl"));
    assert!(start.elapsed() >= Duration::from_secs(1));
    assert_eq!((ran.status, names(&ran)), (1, "a".into()));
    let ran = mock.run("audit --cluster");
    assert!(ran.status == 2 && ran.stderr.contains("cannot list configmaps: 429"), "{}", ran.stderr);
}

#[test]
fn what_stays_hidden_is_reported_and_the_run_is_not_clean() {
    for (hidden, message) in [
        ("", ""),
        ("/apis/apps/v1/deployments?", "cannot list deployments.apps: 403 Forbidden: the mock says Forbidden"),
        ("/apis/apps/v1", "cannot ask which kinds apps/v1 has: 403"),
        (CRDS, "cannot list the cluster's CRDs: 403"),
    ] {
        let mock = Mock::start(move |target, _| match target {
            CONFIG_MAPS => list("ConfigMap", &[stored("fine", json!({}))], ""),
            _ => refusal(403, "Forbidden").filter(|_| !hidden.is_empty() && target.starts_with(hidden)),
        });
        let ran = mock.run("audit --cluster --fail-on none --ignore-unknown");
        assert_eq!(ran.status, if hidden.is_empty() { 0 } else { 2 });
        assert!(ran.stderr.contains(message) && ran.stdout.contains("1 object"), "{}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn the_crds_are_the_clusters_unless_given() {
    let mock = Mock::start(|target, _| match target.split('?').next()? {
        CRDS => ok(
            json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinitionList", "items": [crd("Widget", 9)]}),
        ),
        "/apis/example.com/v1/namespaces/shop/widgets" => {
            let item = typed("example.com/v1", "Widget", stored("w", json!({"spec": {"size": 7}})));
            ok(json!({"apiVersion": "example.com/v1", "kind": "WidgetCollection", "items": [item]}))
        }
        _ => None,
    });
    mock.sandbox.write("next.json", crd("Widget", 5).to_string());
    assert_eq!(mock.run("audit --cluster -n shop").status, 0);
    let ran = mock.run("audit --cluster -n shop --crd next.json -o jsonl");
    assert_eq!((ran.status, names(&ran)), (1, "w".into()));
}

#[test]
fn a_patch_goes_to_the_cluster_that_was_audited() {
    let mock = Mock::start(|target, _| page("a", "").filter(|_| target == CONFIG_MAPS));
    let lines = mock.run("audit --cluster --kubeconfig kubeconfig --context mock -o jsonl").lines();
    let command = lines[0]["commands"][0].as_str().unwrap();
    assert!(command.starts_with("kubectl --kubeconfig=kubeconfig --context=mock patch "), "{command}");
}
