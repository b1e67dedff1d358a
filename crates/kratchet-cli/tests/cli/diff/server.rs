//! Holds witnesses and blocked operations against a real API server.

use std::path::Path;
use std::time::Duration;

use kratchet_testbed::{Client, Programs, Response, Server};
use serde_json::{Value, json};

use super::{blocked, editions};
use crate::sandbox::run_in;

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const STRICT: &str = "fieldValidation=Strict&fieldManager=test";
const DRY: &str = "fieldValidation=Strict&fieldManager=test&dryRun=All";

/// A breaking finding, whose objects get a name of their own.
struct Case<'a> {
    client: &'a Client,
    line: &'a Value,
    name: String,
    collection: String,
    /// The witness's version in the old CRD.
    version: &'a Value,
}

impl<'a> Case<'a> {
    fn new(client: &'a Client, crd: &'a Value, line: &'a Value, number: usize) -> Self {
        let (spec, api_version) = (&crd["spec"], line["witness"]["apiVersion"].as_str().unwrap());
        let scope = if spec["scope"] == "Namespaced" { "/namespaces/default" } else { "" };
        let collection = format!("/apis/{api_version}{scope}/{}", spec["names"]["plural"].as_str().unwrap());
        let mut versions = spec["versions"].as_array().unwrap().iter();
        let version = versions.find(|it| it["name"] == api_version.split_once('/').unwrap().1).unwrap();
        Self { client, line, name: format!("case{number}"), collection, version }
    }

    fn url(&self, suffix: &str, query: &str) -> String {
        format!("{}/{}{suffix}?{query}", self.collection, self.name)
    }

    fn named(&self, key: &str, suffix: &str) -> Value {
        let mut object = self.line[key].clone();
        object["metadata"]["name"] = format!("{}{suffix}", self.name).into();
        object
    }

    fn has_status(&self) -> bool {
        self.version["subresources"]["status"].is_object()
    }

    /// A PUT of the line's object over the stored one whose name has this suffix.
    fn put(&self, key: &str, suffix: &str, subresource: &str, query: &str) -> Response {
        let mut object = self.named(key, suffix);
        object["metadata"] = self.client.get(&self.url(suffix, "")).unwrap().body["metadata"].clone();
        self.client.put(&self.url(&format!("{suffix}{subresource}"), query), &object).unwrap()
    }

    /// Stores the object with its status, and a copy without.
    fn store(&self) -> anyhow::Result<()> {
        let key = if self.line["stored"].is_null() { "witness" } else { "stored" };
        for suffix in ["", "-fresh"] {
            self.client.post(&format!("{}?{STRICT}", self.collection), &self.named(key, suffix))?.success()?;
        }
        if self.has_status() && self.line[key].get("status").is_some() {
            self.put(key, "", "/status", STRICT).success()?;
        }
        Ok(())
    }

    fn refuses_update(&self) -> bool {
        !self.put("witness", "", if blocked(self.line) == ["status"] { "/status" } else { "" }, DRY).is_success()
    }

    /// Each operation that can be tried, and whether the server refuses it.
    fn answers(&self) -> Vec<(&'static str, bool)> {
        if !self.line["stored"].is_null() {
            return vec![(if blocked(self.line) == ["status"] { "status" } else { "spec" }, self.refuses_update())];
        }
        let refused = |answer: anyhow::Result<Response>| !answer.unwrap().is_success();
        let mut manifest = self.named("witness", "");
        let status = self.has_status().then(|| manifest.as_object_mut().unwrap().remove("status")).flatten();
        let create = self.client.post(&format!("{}?{DRY}", self.collection), &self.named("witness", "-copy"));
        let apply = self.client.apply(&self.url("", &format!("{DRY}&force=true")), &manifest);
        let mut answers = vec![("create", refused(create)), ("apply", refused(apply))];
        // The object lives on in the other versions, if at all.
        if self.line["change"].as_str().is_some_and(|it| it == "version-removed" || it == "crd-removed") {
            return answers;
        }
        let patch = |suffix, patch: Value| refused(self.client.patch(&self.url(suffix, DRY), &patch));
        answers.push(("metadata", patch("", json!({"metadata": {"labels": {"a": "b"}}}))));
        if self.has_status() {
            let refuses_first = status.is_some() && !self.put("witness", "-fresh", "/status", DRY).is_success();
            answers.push(("status", refuses_first || patch("/status", json!({}))));
        }
        // Only this field is known to be unrelated.
        if self.version["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"]["note"].is_object() {
            answers.push(("spec", patch("", json!({"spec": {"note": "edited"}}))));
        }
        answers
    }

    fn disagreement(&self) -> Option<String> {
        let answers = self.answers();
        let is_as_predicted = answers.iter().all(|(name, is_refused)| blocked(self.line).contains(name) == *is_refused);
        (!is_as_predicted).then(|| format!("{}\nrefused: {answers:?}\n", self.line))
    }
}

/// The server takes a moment to put a CRD in force.
fn eventually(mut is_done: impl FnMut() -> bool) -> bool {
    (0..40).any(|_| {
        std::thread::sleep(Duration::from_millis(250));
        is_done()
    })
}

fn crds_in(path: &Path) -> Vec<Value> {
    let mut kubectl = std::process::Command::new("kubectl");
    kubectl.args(["label", "--local", "-o", "json", "a=b", "-f"]).arg(path).env("KUBECONFIG", "/dev/null");
    let text = kubectl.output().unwrap().stdout;
    let objects = serde_json::Deserializer::from_slice(&text).into_iter::<Value>().map(Result::unwrap);
    objects.filter(|object| object["kind"] == "CustomResourceDefinition").collect()
}

/// A cluster's owner would first migrate the objects out of a stored version that goes away.
fn upgrade(client: &Client, url: &str, new: &Value) {
    let put = |mut crd: Value| {
        let is_put = eventually(|| {
            crd["metadata"]["resourceVersion"] = client.get(url).unwrap().body["metadata"]["resourceVersion"].clone();
            client.put(url, &crd).unwrap().is_success()
        });
        assert!(is_put, "{url}: {}", client.put(url, &crd).unwrap().message());
    };
    let versions = |crd: &Value| crd["spec"]["versions"].as_array().unwrap().clone();
    let storage = |crd: &Value| versions(crd).into_iter().find(|it| it["storage"] == true).unwrap();
    let mut leaving = storage(&client.get(url).unwrap().body);
    if versions(new).iter().all(|it| it["name"] != leaving["name"]) {
        leaving["storage"] = false.into();
        let mut both = new.clone();
        both["spec"]["versions"].as_array_mut().unwrap().push(leaving);
        put(both);
        let migrated = json!({"status": {"storedVersions": [storage(new)["name"]]}});
        client.patch(&format!("{url}/status"), &migrated).unwrap().success().unwrap();
    }
    put(new.clone());
}

/// Stores each witness under the old CRD, installs the new one, and tries the operations. Returns their number.
fn confirm(release: &str, old: &Path, new: &Path) -> usize {
    let server = Server::start(&Programs::of_release(release).unwrap(), &[]).unwrap();
    let (client, new_crds) = (server.client(), crds_in(new));
    let words = format!("diff {} {} --kubernetes-version {release} -o jsonl", old.display(), new.display());
    let mut lines = run_in(".", &words, "").lines();
    lines.retain(|line| line["severity"] == "breaking");
    let (mut count, mut disagreements) = (0, String::new());
    for crd in crds_in(old).iter().filter(|crd| lines.iter().any(|line| line["crd"] == crd["metadata"]["name"])) {
        let name = &crd["metadata"]["name"];
        let own = lines.iter().filter(|line| line["crd"] == *name).enumerate();
        let cases: Vec<_> = own.map(|(number, line)| Case::new(client, crd, line, number)).collect();
        client.post(CRDS, crd).unwrap().success().unwrap();
        assert!(eventually(|| client.get(&cases[0].collection).unwrap().is_success()), "{name}");
        for case in &cases {
            case.store().unwrap_or_else(|error| panic!("{}: {error}", case.line));
            assert!(case.line["stored"].is_null() || !case.refuses_update(), "{}", case.line);
        }
        let url = format!("{CRDS}/{}", name.as_str().unwrap());
        match new_crds.iter().find(|new| new["metadata"]["name"] == *name) {
            Some(new) => upgrade(client, &url, new),
            None => drop(client.delete(&url).unwrap().success().unwrap()),
        }
        if !eventually(|| cases.iter().all(|case| case.disagreement().is_none())) {
            disagreements.extend(cases.iter().filter_map(Case::disagreement));
        }
        count += cases.len();
    }
    assert!(disagreements.is_empty(), "{disagreements}");
    assert_eq!(count, lines.len());
    count
}

/// `DIFF_OLD` and `DIFF_NEW` name other CRDs to confirm than the test's own.
#[test]
#[ignore = "needs a real API server and kubectl"]
fn a_server_confirms_every_witness() {
    if let [Some(old), Some(new)] = ["DIFF_OLD", "DIFF_NEW"].map(std::env::var_os) {
        return println!("{} witnesses confirmed", confirm("1.34", old.as_ref(), new.as_ref()));
    }
    let files = editions();
    for release in ["1.34", "1.29"] {
        assert_eq!(confirm(release, &files.path().join("old.yaml"), &files.path().join("new.yaml")), 13);
    }
}
