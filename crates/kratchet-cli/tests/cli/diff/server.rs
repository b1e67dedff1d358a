//! Holds witnesses and blocked operations against a real API server.

use std::path::Path;
use std::time::Duration;

use kratchet_testbed::{Client, Programs, Response, Server};
use serde_json::{Value, json};

use super::{blocked, editions, unrelated};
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
    /// Edits of other fields that the old CRD accepts.
    edits: Vec<Value>,
}

impl<'a> Case<'a> {
    fn new(client: &'a Client, crd: &'a Value, line: &'a Value, number: usize) -> Self {
        let (spec, api_version) = (&crd["spec"], line["witness"]["apiVersion"].as_str().unwrap());
        let scope = if spec["scope"] == "Namespaced" { "/namespaces/default" } else { "" };
        let collection = format!("/apis/{api_version}{scope}/{}", spec["names"]["plural"].as_str().unwrap());
        let mut versions = spec["versions"].as_array().unwrap().iter();
        let version = versions.find(|it| it["name"] == api_version.split_once('/').unwrap().1).unwrap();
        Self { client, line, name: format!("case{number}"), collection, version, edits: Vec::new() }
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
    fn store(&mut self) -> anyhow::Result<()> {
        let key = if self.line["stored"].is_null() { "witness" } else { "stored" };
        for suffix in ["", "-fresh"] {
            self.client.post(&format!("{}?{STRICT}", self.collection), &self.named(key, suffix))?.success()?;
        }
        if self.has_status() && self.line[key].get("status").is_some() {
            self.put(key, "", "/status", STRICT).success()?;
        }
        let stored = self.client.get(&self.url("", ""))?.body;
        let levels =
            unrelated::edits(&self.version["schema"]["openAPIV3Schema"], &stored, self.line["field"].as_str().unwrap());
        let is_accepted = |patch: &Value| self.client.patch(&self.url("", DRY), patch).unwrap().is_success();
        let mut accepted =
            levels.into_iter().map(|level| level.into_iter().filter(is_accepted).take(8).collect::<Vec<_>>());
        self.edits = accepted.find(|level| !level.is_empty()).unwrap_or_default();
        Ok(())
    }

    /// Whether a field is gone after the witness has passed through the other version.
    fn loses_field(&self, crd: &Value) -> bool {
        let url = self.url("", STRICT);
        self.client.apply(&url, &self.named("witness", "")).unwrap();
        if self.has_status() && self.line["witness"].get("status").is_some() {
            self.put("witness", "", "/status", STRICT);
        }
        let (own, served) = (self.version["name"].as_str().unwrap(), self.line["version"].as_str().unwrap());
        let other = url.replace(
            &format!("{}/{own}/", crd["spec"]["group"].as_str().unwrap()),
            &format!("{}/{served}/", crd["spec"]["group"].as_str().unwrap()),
        );
        let answer = self.client.get(&other).unwrap();
        if !answer.is_success() {
            return false;
        }
        let mut read = answer.body;
        read["metadata"]["labels"] = json!({"a": "b"});
        let is_written = self.client.put(&other, &read).unwrap().is_success();
        let steps = self.line["field"].as_str().unwrap().replace("[*]", ".*");
        let has_field = |object: &Value| {
            let below = |value: &Value, name: &str| {
                if name == "*" { value.get(0).or(value.get("undeclared")).cloned() } else { value.get(name).cloned() }
            };
            steps.split('.').try_fold(object.clone(), |value, name| below(&value, name)).is_some()
        };
        is_written && has_field(&self.line["witness"]) && !has_field(&self.client.get(&url).unwrap().body)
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
        if !self.edits.is_empty() {
            answers.push(("spec", self.edits.iter().all(|edit| patch("", edit.clone()))));
        }
        answers
    }

    fn disagreement(&self) -> Option<String> {
        let answers = self.answers();
        // Another change may block more, but only if it refuses this witness too.
        let is_as_predicted = answers.iter().all(|(name, is_refused)| match blocked(self.line).contains(name) {
            true => *is_refused,
            false => !is_refused || self.line["alone"] == false,
        });
        (!is_as_predicted).then(|| format!("{}\nrefused: {answers:?}\n", self.line))
    }
}

/// Whether discovery has the resource, and no longer the name that the line's message gives.
fn is_unserved(client: &Client, crd: &Value, line: &Value) -> bool {
    let (spec, name) = (&crd["spec"], line["message"].as_str().unwrap().rsplit(' ').nth(2).unwrap());
    let url = format!("/apis/{}/{}", spec["group"].as_str().unwrap(), spec["versions"][0]["name"].as_str().unwrap());
    let listed = client.get(&url).unwrap().body;
    let own = listed["resources"].as_array().into_iter().flatten().find(|it| it["name"] == spec["names"]["plural"]);
    own.is_some_and(|it| !it.to_string().contains(&format!("{name:?}")))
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
    let (lines, others): (Vec<_>, Vec<_>) = lines.into_iter().partition(|line| !blocked(line).is_empty());
    for crd in crds_in(old).iter().filter(|crd| lines.iter().any(|line| line["crd"] == crd["metadata"]["name"])) {
        let name = &crd["metadata"]["name"];
        let own = lines.iter().filter(|line| line["crd"] == *name).enumerate();
        let mut cases: Vec<_> = own.map(|(number, line)| Case::new(client, crd, line, number)).collect();
        client.post(CRDS, crd).unwrap().success().unwrap();
        assert!(eventually(|| client.get(&cases[0].collection).unwrap().is_success()), "{name}");
        for case in &mut cases {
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
    for (number, line) in others.iter().enumerate() {
        let crd = new_crds.iter().find(|crd| crd["metadata"]["name"] == line["crd"]).unwrap();
        client.post(CRDS, crd).unwrap();
        let is_confirmed = eventually(|| match line["change"].as_str() {
            Some("field-lost") => Case::new(client, crd, line, count + number).loses_field(crd),
            _ => is_unserved(client, crd, line),
        });
        disagreements.extend((!is_confirmed).then(|| format!("{line}\n")));
    }
    assert!(disagreements.is_empty(), "{disagreements}");
    assert_eq!(count, lines.len());
    count + others.len()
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
