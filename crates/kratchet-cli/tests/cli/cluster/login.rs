//! The ways to prove a user.

use std::sync::{Arc, OnceLock};

use kratchet_testbed::webhook::Authority;
use kratchet_testbed::{Programs, Server};
use serde_json::{Value, json};

use super::mock::{Mock, kubeconfig};
use super::{proxies, typed};
use crate::sandbox::{Ran, Sandbox, config_map};

fn check_as(mock: &Mock, user: Value) -> Ran {
    mock.sandbox.write("in.yaml", config_map("a"));
    mock.sandbox.write("home/config", kubeconfig(&mock.url, user));
    mock.run_with("home/config", "check in.yaml --cluster")
}

/// Each in the order of its first use.
fn authorizations(mock: &Mock) -> Vec<String> {
    let mut all: Vec<_> = mock.requests().into_iter().map(|request| request.authorization).collect();
    all.dedup();
    all
}

fn plugin(script: &str) -> Value {
    json!({"apiVersion": "client.authentication.k8s.io/v1", "command": "sh", "args": ["-c", script]})
}

#[test]
fn a_token_file_may_end_in_a_newline_and_is_followed() {
    let file = Arc::new(OnceLock::<std::path::PathBuf>::new());
    let rotated = file.clone();
    let mock = Mock::start(move |target, _| {
        match target {
            "/version" => std::fs::write(rotated.get()?, "second\r\n").unwrap(),
            "/apis" => std::fs::write(rotated.get()?, "").unwrap(),
            _ => {}
        }
        None
    });
    file.set(mock.sandbox.path().join("home/token")).unwrap();
    mock.sandbox.write("home/token", "first\n");
    assert_eq!(check_as(&mock, json!({"tokenFile": "token", "token": "stale"})).status, 0);
    assert_eq!(authorizations(&mock), ["Bearer first", "Bearer second"]);
}

#[test]
fn each_kind_of_user_has_its_header() {
    for (user, expected) in [
        (json!({"username": "a", "password": "b"}), "Basic YTpi"),
        (json!({"auth-provider": {"name": "oidc", "config": {"id-token": "id"}}}), "Bearer id"),
        (json!({"token": "kept", "tokenFile": "gone", "exec": plugin("exit 1")}), "Bearer kept"),
        (json!(null), ""),
    ] {
        let mock = Mock::start(|_, _| None);
        assert_eq!(check_as(&mock, user).status, 0);
        assert_eq!(authorizations(&mock), [expected]);
    }
}

#[test]
fn a_user_that_is_of_no_use_is_explained_and_not_quoted() {
    let (mock, pair) = (Mock::start(|_, _| None), Authority::new().unwrap().issue().unwrap());
    mock.sandbox.write("home/a.crt", &pair.certificate);
    mock.sandbox.write("home/b.key", Authority::new().unwrap().issue().unwrap().key);
    mock.sandbox.write("home/hush", "-----BEGIN PRIVATE KEY-----\nhush\nhush");
    for (user, message) in [
        (json!({"tokenFile": "gone"}), "cannot read the tokenFile"),
        (json!({"token": "hush\nhush"}), "control character"),
        (json!({"client-certificate": "a.crt"}), "without a key"),
        (json!({"client-certificate": "a.crt", "client-key": "b.key"}), "cannot be used with its key"),
        (json!({"client-certificate": "a.crt", "client-key": "hush"}), "no whole, unencrypted private key"),
        (json!({"client-key-data": "hush!"}), "home/config:1 is not valid"),
        (json!({"auth-provider": {"name": "gcp"}}), "exec credential plugin"),
        (json!({"exec": {"command": "./gone", "installHint": "get it"}}), "get it"),
    ] {
        let ran = check_as(&mock, user);
        assert!(ran.status == 2 && ran.stderr.contains(message) && !ran.stderr.contains("hush"), "{}", ran.stderr);
    }
    assert!(mock.requests().is_empty());
}

#[test]
fn a_plugin_learns_of_its_cluster_and_runs_again_when_its_token_ends() {
    let mock = Mock::start(|_, _| None);
    let mut exec = plugin(
        r#"if [ -e info ]; then set new 2999; else set old 2001; fi; echo "$KUBERNETES_EXEC_INFO" >> info
        printf '{"status": {"token": "%s", "expirationTimestamp": "%s-01-01T00:00:00Z"}}' $1 $2"#,
    );
    exec["provideClusterInfo"] = json!(true);
    assert_eq!(check_as(&mock, json!({"exec": exec})).status, 0);
    assert_eq!(authorizations(&mock), ["Bearer new"]);
    let told = std::fs::read_to_string(mock.sandbox.path().join("info")).unwrap();
    let told: Vec<Value> = told.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(told.len() == 2 && told[0]["spec"]["interactive"] == false, "{told:?}");
    assert_eq!(told[0]["spec"]["cluster"]["server"], mock.url);
}

#[test]
#[ignore = "needs a real API server"]
fn a_real_server_knows_each_user_on_each_route() {
    let (authority, sandbox) = (Authority::new().unwrap(), Sandbox::with(&[("in.yaml", config_map("large"))]));
    let pair = authority.issue().unwrap();
    let credential = json!({"status": {"clientCertificateData": pair.certificate, "clientKeyData": pair.key}});
    for (file, text) in [("ca", authority.pem()), ("crt", pair.certificate), ("key", pair.key)] {
        sandbox.write(file, text);
    }
    sandbox.write("credential", credential.to_string());
    let flag = format!("--client-ca-file={}/ca", sandbox.path().display());
    let server = Server::start(&Programs::of_release("1.33").unwrap(), &[&flag]).unwrap();
    // The server compresses an answer from 128 KiB on.
    let large = typed("v1", "ConfigMap", json!({"metadata": {"name": "large"}, "data": {"a": "a".repeat(200_000)}}));
    server.client().post("/api/v1/namespaces/default/configmaps", &large).unwrap().success().unwrap();

    let admin: Value = serde_json::from_slice(&std::fs::read(server.kubeconfig()).unwrap()).unwrap();
    let (token, url) = (&admin["users"][0]["user"], admin["clusters"][0]["cluster"]["server"].as_str().unwrap());
    let proxy = |scheme: &str| format!("{scheme}://{}", proxies::start(url).address);
    let read = "(1 update)";
    for (cluster, user, expected) in [
        (json!({}), json!({}), "401"),
        (json!({}), json!({"client-certificate": "crt", "client-key": "key"}), read),
        (json!({}), json!({"exec": plugin("cat credential")}), read),
        (json!({}), json!({"token": token["token"], "as-groups": ["a"]}), "cannot"),
        (
            json!({}),
            json!({"token": token["token"], "as": "a", "as-groups": ["b"], "as-user-extra": {"c/d": ["e"]}}),
            read,
        ),
        (json!({"tls-server-name": "kubernetes.default"}), token.clone(), read),
        (json!({"tls-server-name": "other"}), token.clone(), "not valid for name"),
        (json!({"certificate-authority": "ca"}), token.clone(), "UnknownIssuer"),
        (json!({"certificate-authority": "", "insecure-skip-tls-verify": true}), token.clone(), read),
        (json!({"proxy-url": proxy("http")}), token.clone(), read),
        (json!({"proxy-url": proxy("socks5"), "disable-compression": true}), token.clone(), read),
    ] {
        let mut config = admin.clone();
        config["clusters"][0]["cluster"].as_object_mut().unwrap().extend(cluster.as_object().unwrap().clone());
        config["users"][0]["user"] = user;
        sandbox.write("config", config.to_string());
        let ran = sandbox.run("check in.yaml --cluster --kubeconfig config");
        let said = ran.stdout + &ran.stderr;
        assert!(said.contains(expected), "{cluster}: {expected} in {said}");
    }
}
