use serde_json::{Value, json};

use super::mock::{Mock, list, ok, refusal};
use super::{CRDS, crd, manifests, stored, typed, widget};

fn input(kind: &str, name: &str) -> Value {
    typed("v1", kind, json!({"metadata": {"name": name}, "immutable": true, "data": {"key": "bmV3"}}))
}

fn frozen(name: &str) -> Value {
    stored(name, json!({"immutable": true, "data": {"key": "aHVzaA=="}}))
}

#[test]
fn only_what_the_inputs_need_is_read() {
    let mock = Mock::start(|target, _| match target.rsplit_once('/')? {
        ("/api/v1/namespaces/shop/configmaps", "held") => ok(typed("v1", "ConfigMap", frozen("held"))),
        (_, "shrinks") => ok(typed("example.com/v1", "Widget", stored("shrinks", json!({"spec": {"size": 5}})))),
        (CRDS, _) => ok(crd("Widget", 9)),
        _ => None,
    });
    let namespace = typed("v1", "Namespace", json!({"metadata": {"name": "yard"}}));
    let maps = ["held", "new", "../secrets/a"].map(|name| input("ConfigMap", name));
    let others = [namespace, widget("shrinks", 4), widget("large", 10), widget("small", 4), input("Secret", "left")];
    mock.sandbox.write("in.yaml", manifests(&maps) + &manifests(&others));
    let verdicts = |flags: &str| {
        let lines = mock.run(&format!("check in.yaml --cluster --skip-kinds Secret -o jsonl {flags}")).lines();
        lines.iter().map(|line| line["verdict"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(verdicts(""), "denied allowed denied allowed denied denied allowed");
    let mut asked: Vec<_> = mock.asked("v1/").iter().map(|it| it.split_once("v1/").unwrap().1.to_owned()).collect();
    asked.sort();
    asked.dedup();
    assert_eq!(asked.remove(1), "namespaces/shop");
    let in_shop = ["configmaps/held", "configmaps/new", "widgets/large", "widgets/shrinks", "widgets/small"];
    assert_eq!(asked[0], "customresourcedefinitions/widgets.example.com");
    assert_eq!(asked[1..6], in_shop.map(|it| format!("namespaces/shop/{it}")));
    assert_eq!(asked[6..], ["namespaces/yard"]);

    mock.sandbox.write("next.json", crd("Widget", 10).to_string());
    assert_eq!(verdicts("--crd next.json"), "denied allowed denied allowed denied allowed allowed");
    assert_eq!(mock.asked(CRDS).len(), 1);
}

#[test]
fn many_names_take_a_list_or_else_a_request_each() {
    let mock = Mock::start(|target, earlier| match (target.rsplit_once('/')?.1, earlier) {
        ("configmaps?limit=500", 0) => list("ConfigMap", &[frozen("map7"), frozen("other")], ""),
        ("configmaps?limit=500", _) => refusal(403, "Forbidden"),
        ("map7", _) => ok(typed("v1", "ConfigMap", frozen("map7"))),
        _ => None,
    });
    let inputs: Vec<_> = (0..70).map(|number| input("ConfigMap", &format!("map{number}"))).collect();
    mock.sandbox.write("in.yaml", manifests(&inputs));
    for requests in [1, 72] {
        let ran = mock.run("check in.yaml --cluster");
        assert!(ran.stdout.ends_with("70 objects (1 update) on Kubernetes 1.31: 69 allowed, 1 denied\n"));
        assert_eq!((ran.status, mock.asked("configmaps").len()), (1, requests));
    }
}

#[test]
fn an_old_object_that_cannot_be_read_is_never_taken_for_absent() {
    let mock = Mock::start(|target, _| match target.rsplit_once('/')? {
        (_, "forbidden") | ("/apis/example.com", "v1") => refusal(403, "Forbidden"),
        (_, "proxied") => refusal(404, "").map(|answer| super::mock::Answer { body: json!("no page"), ..answer }),
        (_, "garbled") => ok(json!({})),
        _ => None,
    });
    let maps = ["forbidden", "proxied", "garbled", "absent"].map(|name| input("ConfigMap", name));
    mock.sandbox.write("in.yaml", manifests(&maps) + &manifests(&[widget("undiscovered", 1)]));
    mock.sandbox.write("crd.json", crd("Widget", 9).to_string());
    let ran = mock.run("check in.yaml --cluster --crd crd.json --ignore-unknown -o jsonl");
    let unknown = ran.lines().into_iter().filter(|line| line["verdict"] == "unknown").map(|line| line["name"].clone());
    assert_eq!(Vec::from_iter(unknown), ["forbidden", "proxied", "garbled", "undiscovered"]);
    assert!(ran.status == 2 && ran.stderr.contains("cannot read 3 old objects of kind ConfigMap"), "{}", ran.stderr);
}

#[test]
fn a_secret_is_read_only_when_asked_for() {
    let mock = Mock::start(|target, _| ok(typed("v1", "Secret", frozen("key"))).filter(|_| target.ends_with("/key")));
    mock.sandbox.write("in.yaml", manifests(&[input("Secret", "key")]));
    let ran = mock.run("check in.yaml --cluster -o jsonl");
    assert_eq!((ran.status, &ran.lines()[0]["warnings"][0]["rule"]), (0, &json!("old-secret-not-read")));
    assert!(mock.asked("secrets").is_empty());
    let ran = mock.run("check in.yaml --cluster --secrets");
    assert!(ran.status == 1 && !ran.stdout.contains("aHVzaA") && !ran.stdout.contains("hush"), "{}", ran.stdout);
}

#[test]
fn what_is_accepted_for_one_cluster_is_not_for_another() {
    let cluster = || {
        let mock =
            Mock::start(|target, _| target.ends_with("/held").then(|| ok(typed("v1", "ConfigMap", frozen("held"))))?);
        mock.sandbox.write("in.yaml", manifests(&[input("ConfigMap", "held")]));
        mock
    };
    let (first, second, words) = (cluster(), cluster(), "check in.yaml --cluster --baseline b.json");
    assert_eq!([first.run(&format!("{words} --update-baseline")).status, first.run(words).status], [0, 0]);
    second.sandbox.write("b.json", std::fs::read(first.sandbox.path().join("b.json")).unwrap());
    let ran = second.run(words);
    assert!(ran.status == 1 && !ran.stderr.contains("no longer applies"), "{}", ran.stderr);
}
