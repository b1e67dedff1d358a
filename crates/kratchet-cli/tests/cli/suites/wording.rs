//! Holds `serverMessage` equal to the text of a real API server.

use std::time::{Duration, Instant};

use kratchet_syntax::read;
use kratchet_testbed::{Client, Programs, Response, Server};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const CRD: &str = include_str!("probes.crd.yaml");
const POLICY: &str = include_str!("probes.policy.yaml");
const PROBES: &str = "/apis/example.com/v1/namespaces/default/probes";

/// A write, with the object that is stored before it.
struct Probe {
    new: Value,
    old: Option<Value>,
}

fn probes() -> Vec<Probe> {
    let whole = |mut object: Value, number: usize| {
        (object["apiVersion"], object["kind"]) = (json!("example.com/v1"), json!("Probe"));
        if object["metadata"]["name"].is_null() {
            object["metadata"]["name"] = json!(format!("probe{number}"));
        }
        object
    };
    let probe = |(number, written): (usize, &kratchet_syntax::Value)| {
        let mut new = written.to_json();
        let old = new.as_object_mut().unwrap().remove("old").map(|old| whole(old, number));
        Probe { new: whole(new, number), old }
    };
    read::parse(include_str!("probes.yaml")).unwrap().items().iter().enumerate().map(probe).collect()
}

impl Probe {
    fn is_of_status(&self) -> bool {
        self.new.get("status").is_some()
    }

    fn send(&self, client: &Client) -> Response {
        let query = "?fieldValidation=Strict&dryRun=All";
        let Some(old) = &self.old else { return client.post(&format!("{PROBES}{query}"), &self.new).unwrap() };
        let (stored, mut new) = (client.post(PROBES, old).unwrap().success().unwrap(), self.new.clone());
        new["metadata"]["resourceVersion"] = stored["metadata"]["resourceVersion"].clone();
        let (name, part) =
            (new["metadata"]["name"].as_str().unwrap(), if self.is_of_status() { "/status" } else { "" });
        client.put(&format!("{PROBES}/{name}{part}{query}"), &new).unwrap()
    }

    /// Its line of `check --output jsonl`.
    fn check(&self, release: &str) -> Value {
        let policy = if has_policies(release) { POLICY } else { "" };
        let sandbox = Sandbox::with(&[("crd.yaml", CRD), ("policy.yaml", policy), ("new.json", &self.new.to_string())]);
        let mut words =
            format!("check new.json policy.yaml --crd crd.yaml --replace -o jsonl --kubernetes-version {release}");
        if let Some(old) = &self.old {
            sandbox.write("old.json", old.to_string());
            words += if self.is_of_status() { " --old old.json --subresource status" } else { " --old old.json" };
        }
        let ran = sandbox.run(&words);
        ran.lines().into_iter().find(|line| line["kind"] == "Probe").unwrap_or_else(|| panic!("{}", ran.stderr))
    }
}

fn has_policies(release: &str) -> bool {
    release >= "1.30"
}

fn install(client: &Client, release: &str) {
    let crd = read::parse(CRD).unwrap().to_json();
    client.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", &crd).unwrap().success().unwrap();
    for (document, plural) in
        read::documents(POLICY).zip(["policies", "policybindings"]).filter(|_| has_policies(release))
    {
        let path = format!("/apis/admissionregistration.k8s.io/v1/validatingadmission{plural}");
        client.post(&path, &document.parse().unwrap().value.to_json()).unwrap().success().unwrap();
    }
    let new = json!({"apiVersion": "example.com/v1", "kind": "Probe", "metadata": {"name": "banned"}});
    let (canary, wanted, start) =
        (Probe { new, old: None }, if has_policies(release) { 422 } else { 201 }, Instant::now());
    while canary.send(client).status != wanted {
        assert!(start.elapsed() < Duration::from_secs(90), "the CRD and the policy are not in force");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// `SERVER_RELEASES=1.29,1.33` asks other servers.
#[test]
#[ignore = "needs a real API server"]
fn the_text_is_the_servers() {
    for release in std::env::var("SERVER_RELEASES").unwrap_or("1.34".into()).split(',') {
        let server = Server::start(&Programs::of_release(release).unwrap(), &[]).unwrap();
        install(server.client(), release);
        let differences = probes().into_iter().filter_map(|probe| {
            let (answer, line) = (probe.send(server.client()), probe.check(release));
            let theirs = (!answer.is_success()).then(|| answer.message());
            let ours = line["serverMessage"].as_str();
            (ours != theirs).then(|| format!("{}\n  server:   {theirs:?}\n  kratchet: {ours:?}\n", probe.new))
        });
        let differences: String = differences.collect();
        assert!(differences.is_empty(), "on {release}:\n{differences}");
    }
}

/// The texts up to 1.34 are those of real servers.
#[test]
fn the_text_changes_with_the_release() {
    let skipped = "some validation rules were not checked because the object was invalid; correct the existing errors to \
                   complete validation";
    let long =
        |words: &str, null: &str| format!("[spec.text: Too long: {words}, <nil>: Invalid value: {null}: {skipped}]");
    let (text, word) = (json!({"text": "abcdefghi"}), json!({"word": "told"}));
    let keyed = json!({"keyed": [{"name": "a", "port": 1}, {"port": 1, "name": "a"}]});
    let table = [
        (&text, "1.31", long("may not be longer than 8", "\"null\"")),
        (&text, "1.32", long("may not be more than 8 bytes", "\"null\"")),
        (&text, "1.34", long("may not be more than 8 bytes", "null")),
        (&keyed, "1.33", r#"spec.keyed[1]: Duplicate value: map[string]interface {}{"name":"a", "port":1}"#.into()),
        (&keyed, "1.34", r#"spec.keyed[1]: Duplicate value: {"name":"a","port":1}"#.into()),
        (&word, "1.34", r#"spec.word: Invalid value: "string": is told"#.into()),
        (&word, "1.35", r#"spec.word: Invalid value: "told": is told"#.into()),
        (&json!({"nested": {"size": 3}}), "1.35", "spec.nested: Invalid value: is three".into()),
    ];
    for (spec, release, expected) in table {
        let new = json!({"apiVersion": "example.com/v1", "kind": "Probe", "metadata": {"name": "a"}, "spec": spec});
        let line = Probe { new, old: None }.check(release);
        assert_eq!(line["serverMessage"], format!("Probe.example.com \"a\" is invalid: {expected}"), "{release}");
        let of_causes = line["causes"].as_array().unwrap().iter().map(|it| it["serverMessage"].as_str().unwrap());
        of_causes.for_each(|part| assert!(expected.contains(part), "{part}"));
    }
}

#[test]
fn a_built_in_kind_gets_no_text() {
    let sandbox = Sandbox::with(&[("a.yaml", crate::sandbox::config_map("Upper"))]);
    let ran = sandbox.run("check a.yaml -o jsonl");
    assert!(ran.status == 1 && !ran.stdout.contains("serverMessage"), "{}", ran.stdout);
}
