use std::time::Duration;

use serde_json::json;

use super::mock::{Mock, kubeconfig, ok, refusal};
use crate::sandbox::config_map;

fn with_input(mock: Mock) -> Mock {
    mock.sandbox.write("in.yaml", config_map("a"));
    mock
}

#[test]
fn several_kubeconfigs_merge_and_flags_choose_among_them() {
    let mock = with_input(Mock::start(|_, _| None));
    let other = json!({
        "current-context": "",
        "users": [{"name": "mock", "user": {"token": "first"}}],
        "contexts": [{"name": "other", "context": {"cluster": "mock", "user": "mock", "namespace": "depot"}}],
    });
    mock.sandbox.write("other", other.to_string());
    for flags in ["", "--context other", "--context other -n yard", "--kubeconfig kubeconfig"] {
        let ran = mock.run_with("missing:other::kubeconfig", &format!("check in.yaml --cluster {flags}"));
        assert_eq!((ran.status, ran.stdout.as_str()), (0, "1 object on Kubernetes 1.31: 1 allowed, 0 denied\n"));
    }
    let asked = mock.requests().into_iter().filter(|it| it.target.contains("configmaps"));
    let asked: Vec<_> =
        asked.map(|it| format!("{} {}", it.target.split('/').nth(4).unwrap(), it.authorization)).collect();
    assert_eq!(asked, ["shop Bearer first", "depot Bearer first", "yard Bearer first", "shop Bearer plain"]);
}

#[test]
fn a_bad_kubeconfig_is_named_and_not_quoted() {
    let mock = with_input(Mock::start(|_, _| None));
    mock.sandbox.write("broken", "users:\n- name: a\n  user: {token: hush, exec: 7}\n");
    for (files, flags, message) in [
        ("missing", "", "there is no kubeconfig at missing"),
        ("kubeconfig", "--kubeconfig gone", "cannot read the kubeconfig gone"),
        ("kubeconfig", "--context prod", "there is no context \"prod\" (it has mock)"),
        ("broken", "", "broken:3 is not valid as a kubeconfig"),
    ] {
        let ran = mock.run_with(files, &format!("check in.yaml --cluster {flags}"));
        assert!(ran.status == 2 && ran.stderr.contains(message) && !ran.stderr.contains("hush"), "{}", ran.stderr);
    }
    for words in [
        "check in.yaml --old in.yaml --context mock",
        "check in.yaml --old in.yaml --cluster",
        "audit in.yaml --context mock",
        "audit in.yaml -n shop",
        "audit in.yaml --cluster",
        "crds a",
    ] {
        let ran = mock.run(words);
        assert!(ran.status == 2 && ran.stderr.contains("--cluster"), "{words}");
    }
    assert!(mock.requests().is_empty());
}

#[cfg(unix)]
#[test]
fn a_credential_plugin_runs_once_and_what_it_prints_is_not_shown() {
    let mock = with_input(Mock::start(|_, _| None));
    let run = |script: &str| {
        let exec = json!({
            "apiVersion": "client.authentication.k8s.io/v1",
            "command": "sh", "args": ["-c", script], "env": [{"name": "TOKEN", "value": "hush"}],
        });
        mock.sandbox.write("kubeconfig", kubeconfig(&mock.url, json!({"exec": exec})));
        mock.run("check in.yaml --cluster")
    };
    let credential = r#"printf '{"status": {"token": "%s", "expirationTimestamp": "2999-01-01T00:00:00Z"}}' $TOKEN"#;
    assert_eq!(run(&format!("echo >> runs; {credential}")).status, 0);
    assert!(mock.requests().iter().all(|request| request.authorization == "Bearer hush"));
    assert_eq!(std::fs::read_to_string(mock.sandbox.path().join("runs")).unwrap(), "\n");
    for (script, message) in [("echo $TOKEN; echo log in >&2; exit 1", "log in"), ("echo $TOKEN", "no ExecCredential")]
    {
        let ran = run(script);
        assert!(ran.status == 2 && ran.stderr.contains(message) && !ran.stderr.contains("hush"), "{}", ran.stderr);
    }
}

#[test]
fn the_release_is_the_one_that_the_server_acts_as_unless_given() {
    let mock = with_input(Mock::start(|target, earlier| match (target, earlier) {
        ("/version", 0) => ok(json!({"gitVersion": "v1.34.1", "emulationMajor": "1", "emulationMinor": "32"})),
        ("/version", _) => ok(json!({"gitVersion": "v1.99.0"})),
        _ => None,
    }));
    assert!(mock.run("check in.yaml --cluster").stdout.contains("on Kubernetes 1.32"));
    assert!(mock.run("check in.yaml --cluster").stderr.contains("choose one with --kubernetes-version"));
    assert!(mock.run("check in.yaml --cluster --kubernetes-version 1.30").stdout.contains("on Kubernetes 1.30"));
}

#[test]
fn a_server_that_is_of_no_use_ends_the_run() {
    let mock = with_input(Mock::start(|_, earlier| match earlier {
        0 => refusal(401, "Unauthorized"),
        1 => ok(json!("a login page")),
        _ => {
            std::thread::sleep(Duration::from_secs(60));
            None
        }
    }));
    for (timeout, message) in [("0", "credentials"), ("1m", "not what a Kubernetes API"), ("200ms", "within 200ms")] {
        let ran = mock.run(&format!("check in.yaml --cluster --request-timeout {timeout}"));
        assert!(ran.status == 2 && ran.stderr.contains(message), "{}", ran.stderr);
    }
}
