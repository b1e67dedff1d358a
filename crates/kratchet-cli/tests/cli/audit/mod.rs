mod objects;
mod page;
mod server;

use objects::{LOOSE, TIGHT, bad_spread, blocked, list, object, widget, widgets, workload};
use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, run_in};

/// Audits the objects with the tight CRD, on 1.34.
fn audit(objects: impl IntoIterator<Item = Value>, flags: &str) -> Ran {
    let sandbox = Sandbox::with(&[("dump.json", list(objects).as_str()), ("tight.yaml", TIGHT)]);
    sandbox.run(&format!("audit dump.json --crd tight.yaml --kubernetes-version 1.34 {flags}"))
}

fn all_widgets() -> impl Iterator<Item = Value> {
    widgets().into_iter().map(|(widget, _)| widget)
}

fn only_line(object: Value) -> Value {
    let [line] = audit([object], "-o jsonl").lines().try_into().unwrap();
    line
}

#[test]
fn each_change_of_a_crd_blocks_its_own_operations() {
    let lines = audit(all_widgets(), "-o jsonl").lines();
    let expected = widgets().into_iter().filter(|(_, blocked)| !blocked.is_empty());
    let expected: Vec<_> = expected.map(|(it, blocked)| (it["metadata"]["name"].clone(), blocked.to_owned())).collect();
    assert_eq!(lines.iter().map(|line| (line["name"].clone(), blocked(line))).collect::<Vec<_>>(), expected);
}

#[test]
fn the_report_groups_by_rule_with_the_worst_first() {
    let workloads = ["Deployment", "Pod"].map(|kind| workload(kind, "web", bad_spread()));
    let ran = audit(all_widgets().chain(workloads), "");
    assert_eq!(ran.status, 1);
    insta::assert_snapshot!(ran.stdout);
}

#[test]
fn manifests_of_healthy_objects_give_no_finding() {
    let ran = audit(objects::healthy(), "");
    assert_eq!((ran.status, ran.stdout.as_str()), (0, "9 objects on Kubernetes 1.34: 0 trapped\n"));
}

#[test]
fn what_a_dump_holds_besides_manifests_gives_no_finding() {
    let mut debugged = workload("Pod", "debugged", json!({"ephemeralContainers": [{"name": "shell", "image": "a"}]}));
    debugged["metadata"]["uid"] = "1".into();
    debugged["metadata"]["annotations"] = json!({"container.apparmor.security.beta.kubernetes.io/shell": "unconfined"});
    let empty = json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingAdmissionPolicyList"});
    let ran = audit([debugged, empty, object("metrics.k8s.io/v1beta1", "PodMetrics", "web", json!({}))], "");
    assert_eq!(ran.stdout, "1 object on Kubernetes 1.34: 0 trapped, 1 skipped\n");
}

#[test]
fn a_fault_of_a_template_is_placed_in_the_workload() {
    let line = only_line(workload("CronJob", "nightly", bad_spread()));
    let [cause] = line["causes"].as_array().unwrap().as_slice() else { panic!("{line}") };
    assert!(cause["path"].as_str().unwrap().starts_with("spec.jobTemplate.spec.template.spec.topology"), "{cause}");
    assert_eq!(blocked(cause), "create pods");
    assert_eq!(line["patch"][0]["value"], "my-app");
}

#[test]
fn a_stateful_set_whose_pods_would_have_too_long_a_name_is_found() {
    let line = only_line(workload("StatefulSet", &"a".repeat(62), json!({})));
    assert_eq!((blocked(&line).as_str(), &line["patch"]), ("pods", &Value::Null));
    assert!(line["advice"][0].as_str().unwrap().contains("A name cannot be changed"), "{line}");
}

#[test]
fn an_immutable_fault_of_an_owned_pod_points_to_its_owner() {
    let mut pod = workload("Pod", "web-1", bad_spread());
    let owner = json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web", "uid": "1", "controller": true});
    pod["metadata"]["ownerReferences"] = json!([owner]);
    let line = only_line(pod);
    assert_eq!((blocked(&line).as_str(), &line["patch"]), ("create", &Value::Null));
    assert!(line["advice"][0].as_str().unwrap().contains("Correct ReplicaSet web"), "{line}");
}

#[test]
fn a_patch_mends_every_fault_and_writes_the_status_on_its_own() {
    let mut object = widget("many", json!({"owner": null, "low": 5, "high": 2, "size": 99, "tags": ["a", "a", "a"]}));
    object["status"] = json!({"phase": "Ready"});
    let line = only_line(object);
    assert_eq!(blocked(&line), "create spec status apply");
    assert_eq!(line["patch"].as_array().unwrap().len(), 6, "{line}");
    let on_status = |command: &Value| command.as_str().unwrap().contains("--subresource=status");
    assert_eq!(line["commands"].as_array().unwrap().iter().map(on_status).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn a_removed_version_is_converted_or_unknown() {
    let target =
        json!({"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}, "maxReplicas": 3});
    let objects = [
        object("autoscaling/v2beta2", "HorizontalPodAutoscaler", "converted", target),
        object("policy/v1beta1", "PodSecurityPolicy", "gone", json!({})),
        object("other.example.com/v1", "Gadget", "foreign", json!({})),
    ];
    let ran = audit(objects.clone(), "-o jsonl");
    assert_eq!(ran.rulings(), ["gone:unknown:unserved-api-version", "foreign:unknown:missing-crd"]);
    assert_eq!((ran.status, audit(objects, "--ignore-unknown").status), (1, 0));
}

#[test]
fn the_stored_crd_counts_and_so_does_its_update() {
    let stored = format!("{LOOSE}status: {{storedVersions: [v1]}}\n");
    let dump = format!("{}\n---\n{stored}", widget("bound", json!({"size": 11})));
    let sandbox = Sandbox::with(&[("dump.yaml", dump), ("v2.yaml", TIGHT.replace("name: v1", "name: v2"))]);
    assert_eq!(sandbox.run("audit dump.yaml").status, 0);
    let ran = sandbox.run("audit dump.yaml --crd v2.yaml -o jsonl");
    assert_eq!(ran.rulings(), ["bound:denied:schema-number", "widgets.example.com:denied:crd-stored-versions"]);
    assert!(ran.lines()[0]["commands"][0].as_str().unwrap().contains("widgets.v2.example.com"));
}

#[test]
fn an_object_that_a_velero_backup_holds_twice_counts_once() {
    let mut pod = workload("Pod", "web", bad_spread());
    pod["metadata"]["uid"] = "1".into();
    let sandbox = Sandbox::with(&[
        ("backup/metadata/version", "1.1.0"),
        ("backup/resources/pods/namespaces/default/web.json", &pod.to_string()),
        ("backup/resources/pods/v1-preferredversion/namespaces/default/web.json", &pod.to_string()),
    ]);
    let ran = sandbox.run("audit backup -o jsonl");
    assert_eq!(ran.lines().len(), 1);
    assert!(ran.stderr.starts_with("1 object ") && ran.stderr.contains("1 repeated"), "{}", ran.stderr);
}

#[test]
fn fail_on_picks_the_operations_that_fail_the_run() {
    let status = |flags| audit([widget("required", json!({"owner": null}))], flags).status;
    let flags = ["", "--fail-on spec", "--fail-on metadata,status", "--fail-on none", "--fail-on typo"];
    assert_eq!(flags.map(status), [1, 1, 0, 0, 2]);
}

#[test]
fn each_release_gets_its_own_answer() {
    let dump = workload("Pod", "web", bad_spread()).to_string();
    let lines = run_in(".", "audit - --kubernetes-version 1.26,1.27,1.28 -o jsonl", &dump).lines();
    assert_eq!(lines.iter().map(|line| line["kubernetesVersion"].clone()).collect::<Vec<_>>(), ["1.27", "1.28"]);
}

#[test]
fn no_format_shows_the_data_of_a_secret() {
    let data = json!({"bad key": "aHVudGVyMg==", ".dockerconfigjson": "aHVudGVyMg=="});
    let secret = |name: &str, kind: &str| {
        let metadata = json!({"name": name, "namespace": "default", "uid": name});
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "type": kind, "data": data})
    };
    for format in ["human", "jsonl", "sarif", "junit", "github", "html"] {
        let ran =
            audit([secret("a", "Opaque"), secret("b", "kubernetes.io/dockerconfigjson")], &format!("-o {format}"));
        assert!(ran.status == 1 && ran.stdout.contains("/data/bad key"), "{format}: {}", ran.stdout);
        assert!(!ran.stdout.contains("aHVudGVy") && !ran.stdout.contains("hunter"), "{format}: {}", ran.stdout);
    }
}

#[test]
#[cfg(unix)]
fn a_shell_passes_on_the_words_of_a_command_as_they_are() {
    let name = "-it's $(a) `b` \"c\"";
    let metadata = json!({"name": name, "labels": {"a/b": "it's $x\u{85}"}});
    let line =
        only_line(json!({"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": metadata}));
    let script = format!("kubectl() {{ printf '%s\\n' \"$@\"; }}; {}", line["commands"][0].as_str().unwrap());
    let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
    let words: Vec<_> = std::str::from_utf8(&output.stdout).unwrap().lines().collect();
    assert_eq!(
        words[..4],
        ["patch", &format!("clusterroles.v1.rbac.authorization.k8s.io/{name}"), "--type=json", "-p"]
    );
    assert_eq!(serde_json::from_str::<Value>(words[4]).unwrap(), line["patch"]);
    assert_eq!(line["patch"][0]["path"], "/metadata/labels/a~1b");
}

#[test]
fn the_report_stays_short_however_many_findings_there_are() {
    let ran = audit((0..1000).map(|number| widget(&format!("w{number}"), json!({"size": 11}))), "");
    assert!(ran.stdout.lines().count() < 30 && ran.stdout.contains("and 997 more"), "{}", ran.stdout);
}

#[test]
fn an_unreadable_input_hides_no_other_and_fails_the_run() {
    let pod = workload("Pod", "web", bad_spread()).to_string();
    let sandbox =
        Sandbox::with(&[("pod.json", pod.as_str()), ("cut.yaml", "kind: List\nitems: [{"), ("empty.yaml", "")]);
    let ran = sandbox.run("audit cut.yaml missing.yaml pod.json -o jsonl --fail-on none");
    assert_eq!((ran.status, ran.lines().len()), (2, 1));
    assert!(ran.stderr.contains("cannot read cut.yaml:") && ran.stderr.contains("missing.yaml"), "{}", ran.stderr);
    assert_eq!(sandbox.run("audit empty.yaml").stderr, "error: found no object to audit\n");
}

#[test]
fn a_pack_finds_what_its_webhook_traps() {
    let crd = LOOSE[..LOOSE.find("          properties:").unwrap()].replace("example.com", "networking.karmada.io");
    let crd = crd.replace("widgets", "multiclusteringresses").replace("Widget", "MultiClusterIngress");
    let crd = crd.replace("name: v1", "name: v1alpha1") + "          x-kubernetes-preserve-unknown-fields: true\n";
    let spec = json!({"defaultBackend": {"service": {"name": "web", "port": {"number": 80}}}});
    let mut ingress = object("networking.karmada.io/v1alpha1", "MultiClusterIngress", "web", spec);
    ingress["status"] = json!({"loadBalancer": {"ingress": [{"ip": "10.0.0.1"}, {"ip": "pending"}]}});
    let sandbox = Sandbox::with(&[("crd.yaml", crd), ("dump.json", ingress.to_string())]);
    assert_eq!(sandbox.run("audit dump.json --crd crd.yaml --pack karmada@fixed").status, 0);
    let lines = sandbox.run("audit dump.json --crd crd.yaml --pack karmada -o jsonl").lines();
    assert_eq!(blocked(&lines[0]), "spec apply metadata");
    assert!(lines[0]["commands"][0].as_str().unwrap().contains("--subresource=status"), "{}", lines[0]);
}

#[test]
fn each_of_many_like_faults_gets_its_own_mildest_edit() {
    let ranges =
        |host| (0..60).map(move |it| if it == 17 { "nonsense".into() } else { format!("10.0.{it}.{host}/24") });
    let peers: Value = ranges(1).map(|cidr| json!({"ipBlock": {"cidr": cidr}})).collect();
    let spec = json!({"podSelector": {}, "ingress": [{"from": peers}]});
    let mut policy = object("networking.k8s.io/v1", "NetworkPolicy", "web", json!({}));
    policy["spec"] = spec;
    let sandbox = Sandbox::with(&[("dump.json", list([policy]).as_str())]);
    let lines = sandbox.run("audit dump.json --feature-gates StrictIPCIDRValidation=true -o jsonl").lines();
    let edit = |(index, cidr): (usize, String)| match index {
        17 => json!({"op": "remove", "path": "/spec/ingress/0/from/17"}),
        _ => json!({"op": "replace", "path": format!("/spec/ingress/0/from/{index}/ipBlock/cidr"), "value": cidr}),
    };
    let expected: Value = Vec::from_iter(ranges(0)).into_iter().enumerate().rev().map(edit).collect();
    assert_eq!(lines[0]["patch"], expected);
}

#[test]
fn a_stored_object_that_could_be_created_is_still_tried_for_its_status_and_its_types() {
    let stored = |name: &str, replicas: i32| {
        let mut deployment = workload("Deployment", name, json!({}));
        (deployment["metadata"]["resourceVersion"], deployment["status"]) = ("1".into(), json!({"replicas": replicas}));
        deployment
    };
    let mut mistyped = stored("mistyped", 1);
    mistyped["metadata"]["uid"] = 7.into();
    let lines = audit([stored("healthy", 1), stored("negative", -1), mistyped], "-o jsonl").lines();
    assert_eq!(lines.iter().map(|line| &line["name"]).collect::<Vec<_>>(), ["negative", "mistyped"]);
    assert_eq!(blocked(&lines[0]), "status");
}
