//! Holds the audit's predictions and patches against a real API server.

use std::process::Command;
use std::time::Duration;

use kratchet_testbed::{Programs, Response, Server};
use serde_json::{Value, json};

use super::objects::{self, LOOSE, TIGHT, bad_affinity, bad_spread, blocked, list, widget, widgets, workload};
use crate::sandbox::Sandbox;

struct Cluster {
    server: Server,
    files: Sandbox,
}

fn collection(object: &Value) -> String {
    let (version, kind) = (object["apiVersion"].as_str().unwrap(), object["kind"].as_str().unwrap().to_lowercase());
    format!("/{}/{version}/namespaces/default/{kind}s", if version == "v1" { "api" } else { "apis" })
}

fn url(object: &Value) -> String {
    format!("{}/{}", collection(object), object["metadata"]["name"].as_str().unwrap())
}

impl Cluster {
    fn start(release: &str) -> Self {
        let server = Server::start(&Programs::of_release(release).unwrap(), &[]).unwrap();
        Self { server, files: Sandbox::with(&[("loose.yaml", LOOSE), ("tight.yaml", TIGHT)]) }
    }

    fn shell(&self, line: &str) {
        let mut shell = Command::new("sh");
        shell.args(["-ec", line]).current_dir(self.files.path()).env("KUBECONFIG", self.server.kubeconfig());
        let output = shell.env("KUBECACHEDIR", self.files.path().join("cache")).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    }

    fn store(&self, objects: &[Value]) {
        self.files.write("objects.json", list(objects.to_vec()));
        self.shell("kubectl create --validate=false -f objects.json");
        for object in objects.iter().filter(|object| object.get("status").is_some()) {
            let status = json!({"status": object["status"]});
            self.server.client().patch(&format!("{}/status", url(object)), &status).unwrap().success().unwrap();
        }
    }

    /// Applies a CRD, and waits until the server answers this create as the new schema does.
    fn define(&self, file: &str, allows_large: bool) {
        self.shell(&format!("kubectl apply -f {file}"));
        let large = widget("large", json!({"size": 11}));
        let is_in_force = |_| {
            std::thread::sleep(Duration::from_millis(100));
            let status =
                self.server.client().post(&format!("{}?dryRun=All", collection(&large)), &large).unwrap().status;
            status == if allows_large { 201 } else { 422 }
        };
        assert!((0..300).any(is_in_force));
    }

    /// Dumps the whole cluster as the manual says.
    fn audit(&self, flags: &str) -> Vec<Value> {
        self.shell(
            "kubectl get -A -o yaml $(kubectl api-resources --verbs=list,update -o name | paste -sd, -) > dump.yaml",
        );
        let ran = self.files.run(&format!("audit dump.yaml -o jsonl {flags}"));
        assert!(ran.status < 2, "{}", ran.stderr);
        ran.lines()
    }

    /// The operations that the server refuses, each tried as a client would do it.
    fn refused(&self, manifest: &Value) -> String {
        let (client, url) = (self.server.client(), url(manifest));
        let dry = |path: &str| format!("{path}?dryRun=All&fieldManager=test");
        let mut stored = client.get(&url).unwrap().success().unwrap();
        stored.as_object_mut().unwrap().remove("status");
        stored["metadata"] = manifest["metadata"].clone();
        let create = |mut object: Value| {
            object["metadata"]["name"] = "copy".into();
            client.post(&dry(&collection(&object)), &object)
        };
        let (edit, status) = match manifest["kind"].as_str().unwrap() {
            "Widget" => (json!({"note": "b"}), json!({"phase": "Busy"})),
            "Pod" => (json!({"activeDeadlineSeconds": 9}), json!({"message": "a"})),
            _ => (json!({"minReadySeconds": 9}), json!({"collisionCount": 1})),
        };
        let has_status = client.get(&url).unwrap().body.get("status").is_some();
        let status = if has_status { status } else { json!({"phase": "Busy", "reason": "a"}) };
        let template = &stored["spec"]["template"];
        let mut pod =
            json!({"apiVersion": "v1", "kind": "Pod", "metadata": template["metadata"], "spec": template["spec"]});
        // Its controller puts the name of a node in the place of the required terms.
        if manifest["kind"] == "DaemonSet" {
            let term = json!({"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["node"]}]});
            pod["spec"]["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"] =
                json!({"nodeSelectorTerms": [term]});
        }
        let answers: [(_, Option<anyhow::Result<Response>>); 6] = [
            ("create", Some(create(stored.clone()))),
            ("pods", template.is_object().then(|| create(pod))),
            ("spec", Some(client.patch(&dry(&url), &json!({"spec": edit})))),
            ("status", Some(client.patch(&dry(&format!("{url}/status")), &json!({"status": status})))),
            ("apply", Some(client.apply(&(dry(&url) + "&force=true"), &stored))),
            (
                "metadata",
                Some(client.patch(&dry(&url), &json!({"metadata": {"finalizers": null, "labels": {"a": "b"}}}))),
            ),
        ];
        let refused = answers.into_iter().filter_map(|(name, answer)| (!answer?.unwrap().is_success()).then_some(name));
        refused.collect::<Vec<_>>().join(" ")
    }

    /// Exactly the predicted operations fail, nothing else in the cluster has a finding, and each patch frees its
    /// object. Returns the names of those without a patch.
    fn confirm(&self, lines: &[Value], objects: &[(Value, &str)]) -> Vec<String> {
        assert_eq!(lines.len(), objects.iter().filter(|(_, expected)| !expected.is_empty()).count(), "{lines:#?}");
        let mut unpatched = Vec::new();
        for (object, expected) in objects {
            let line = lines.iter().find(|it| it["name"] == object["metadata"]["name"] && it["kind"] == object["kind"]);
            assert_eq!(line.map(blocked).unwrap_or_default(), *expected, "predicted for {}", url(object));
            assert_eq!(self.refused(object), *expected, "answered for {}", url(object));
            let Some(line) = line else { continue };
            if line["patch"].is_null() {
                unpatched.push(line["name"].as_str().unwrap().to_owned());
            } else {
                line["commands"].as_array().unwrap().iter().for_each(|command| self.shell(command.as_str().unwrap()));
                assert_eq!(self.refused(object), "", "after {}", line["commands"]);
            }
        }
        unpatched
    }
}

#[test]
#[ignore = "needs a real API server and kubectl"]
fn a_tightened_crd_refuses_what_was_predicted() {
    let (cluster, widgets) = (Cluster::start("1.34"), widgets());
    cluster.define("loose.yaml", true);
    cluster.store(&widgets.iter().map(|(widget, _)| widget.clone()).chain(objects::healthy()).collect::<Vec<_>>());
    assert_eq!(cluster.audit("--kubernetes-version 1.34"), [] as [Value; 0]);
    let lines = cluster.audit("--kubernetes-version 1.34 --crd tight.yaml");

    cluster.define("tight.yaml", false);
    let atomic = lines.iter().find(|line| line["name"] == "atomic").unwrap();
    assert_eq!(atomic["frozenLists"], json!(["spec.hosts"]));
    let longer = json!({"spec": {"hosts": ["a.b", "It's.c", "d"]}});
    assert_eq!(cluster.server.client().patch(&url(&widget("atomic", json!({}))), &longer).unwrap().status, 422);
    assert_eq!(cluster.confirm(&lines, &widgets), ["immutable"]);
}

fn across_an_upgrade(from: &str, to: &str, fault: Value, of_daemon_set: &str) {
    let objects = [
        (workload("Deployment", "trapped", fault.clone()), "create pods"),
        (workload("DaemonSet", "trapped", fault.clone()), of_daemon_set),
        (workload("Pod", "immutable", fault), "create"),
        (workload("Deployment", "sound", json!({})), ""),
    ];
    let mut cluster = Cluster::start(from);
    cluster.store(&objects.iter().map(|(object, _)| object.clone()).chain(objects::healthy()).collect::<Vec<_>>());
    assert_eq!(cluster.audit(&format!("--kubernetes-version {from}")), [] as [Value; 0]);
    let lines = cluster.audit(&format!("--kubernetes-version {to}"));
    cluster.server.restart(&Programs::of_release(to).unwrap()).unwrap();
    assert_eq!(cluster.confirm(&lines, &objects), ["immutable"]);
}

#[test]
#[ignore = "needs a real API server and kubectl"]
fn an_upgrade_from_1_25_to_1_29_refuses_what_was_predicted() {
    across_an_upgrade("1.25", "1.29", bad_spread(), "create pods");
}

#[test]
#[ignore = "needs a real API server and kubectl"]
fn an_upgrade_from_1_32_to_1_33_refuses_what_was_predicted() {
    across_an_upgrade("1.32", "1.33", bad_affinity(), "create");
}
