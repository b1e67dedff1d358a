//! Holds `--client-side` against real kubectl, on lists whose items repeat or lack their key.

use std::process::Command;

use fastrand::Rng;
use kratchet_catalog::Resource;
use kratchet_core::apply::client_side;
use kratchet_testbed::{Programs, Server};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const CASES: usize = 150;

fn variable(rng: &mut Rng) -> Value {
    let name = ["A", "B", "C"][rng.usize(..3)];
    match rng.u8(..8) {
        0 => json!({"name": name}),
        1 => json!({"name": name, "valueFrom": {"secretKeyRef": {"name": "s", "key": rng.u8(..2).to_string()}}}),
        _ => json!({"name": name, "value": rng.u8(..3).to_string()}),
    }
}

fn pull_secret(rng: &mut Rng) -> Value {
    [json!({}), json!({"name": ""}), json!({"name": "a"}), json!({"name": "b"})][rng.usize(..4)].clone()
}

/// A list, and the same after up to three edits.
fn editions(rng: &mut Rng, item: fn(&mut Rng) -> Value) -> [Vec<Value>; 2] {
    let old: Vec<Value> = (0..rng.usize(..5)).map(|_| item(rng)).collect();
    let mut new = old.clone();
    for _ in 0..rng.usize(..4) {
        let place = rng.usize(..=new.len());
        let end = new.len().min(place + rng.usize(..2));
        new.splice(place..end, (0..rng.usize(..3)).map(|_| item(rng)));
    }
    [old, new]
}

fn pod_templates(rng: &mut Rng, number: usize) -> [Value; 2] {
    let is_about_secrets = number.is_multiple_of(8);
    editions(rng, if is_about_secrets { pull_secret } else { variable }).map(|list| {
        let (secrets, env) = if is_about_secrets { (list, Vec::new()) } else { (Vec::new(), list) };
        let spec = json!({"imagePullSecrets": secrets, "containers": [{"name": "a", "image": "a", "env": env}]});
        let metadata = json!({"name": format!("case-{number}")});
        json!({"apiVersion": "v1", "kind": "PodTemplate", "metadata": metadata, "template": {"spec": spec}})
    })
}

/// Each name's items in order. How the names interleave is not modelled.
fn variables(template: &Value) -> Vec<Value> {
    let mut env = template["template"]["spec"]["containers"][0]["env"].as_array().cloned().unwrap_or_default();
    env.sort_by_key(|item| item["name"].to_string());
    env
}

#[test]
#[ignore = "needs a real API server and kubectl"]
fn client_side_apply_gives_the_verdicts_and_the_lists_of_kubectl() {
    let server = Server::start(&Programs::of_release("1.34").unwrap(), &[]).unwrap();
    let files = Sandbox::with(&[("empty", "")]);
    let kubectl = |words: &str, file: &str, objects: Vec<&Value>| {
        files.write(file, json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string());
        let mut kubectl = Command::new("kubectl");
        kubectl.args(words.split(' ')).args(["-f", file]).current_dir(files.path());
        kubectl.env("KUBECONFIG", server.kubeconfig()).env("KUBECACHEDIR", files.path().join("cache"));
        String::from_utf8(kubectl.output().unwrap().stdout).unwrap()
    };
    let items = |text: String| serde_json::from_str::<Value>(&text).unwrap()["items"].as_array().unwrap().clone();
    let mut rng = Rng::with_seed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    let cases: Vec<_> = (0..CASES).map(|number| pod_templates(&mut rng, number)).collect();

    let stored = items(kubectl("apply -o json", "old.json", cases.iter().map(|[old, _]| old).collect()));
    files.write("dump.json", json!({"apiVersion": "v1", "kind": "List", "items": stored}).to_string());
    let answers = kubectl("apply --dry-run=server", "new.json", cases.iter().map(|[_, new]| new).collect());
    let allowed: Vec<usize> = (0..CASES).filter(|number| answers.contains(&format!("/case-{number} "))).collect();
    assert!((CASES / 2..CASES).contains(&allowed.len()), "{} are allowed", allowed.len());

    let mut faults = Vec::new();
    for old in ["old.json", "dump.json"] {
        let lines =
            files.run(&format!("check new.json --old {old} --client-side --kubernetes-version 1.34 -o jsonl")).lines();
        assert_eq!(lines.len(), CASES);
        let is_wrong = |number: &usize| (lines[*number]["verdict"] == "allowed") != allowed.contains(number);
        faults.extend((0..CASES).filter(is_wrong).map(|it| format!("{} {}", json!(cases[it]), lines[it]["causes"])));
    }
    // With any failure among its objects, kubectl would print none.
    let passing = allowed.iter().map(|number| &cases[*number][1]).collect();
    let layout = &Resource::find("v1", "PodTemplate").unwrap().root;
    for (&number, real) in allowed.iter().zip(items(kubectl("apply --dry-run=server -o json", "new.json", passing))) {
        let [old, new] = &cases[number];
        let merged = client_side::merge(Some(layout), &(&stored[number]).into(), &old.into(), &new.into()).to_json();
        let [ours, real] = [&merged, &real].map(variables);
        if ours != real {
            faults.push(format!("{} gives {} and not {}", json!([old, new].map(variables)), json!(real), json!(ours)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
