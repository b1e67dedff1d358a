use serde_json::json;

use super::{faulty, sound, workload};
use crate::sandbox::{Sandbox, deployment, run_in};

#[test]
fn an_entry_survives_moved_lines_items_and_files() {
    let sandbox = Sandbox::with(&[("apps/a.yaml", faulty("web") + &sound("other"))]);
    let first = sandbox.accept("check .");
    let ran = sandbox.with_baseline("check .");
    assert!(ran.stdout.contains("1 allowed, 0 denied, 1 in the baseline; accepted 1 finding"), "{}", ran.stdout);
    let line = &sandbox.with_baseline("check apps -o jsonl").lines()[0];
    assert_eq!(
        (&line["verdict"], &line["causes"], &line["accepted"][0]["line"]),
        (&json!("denied"), &json!([]), &json!(10))
    );

    let shifted = workload("web", "{name: first, image: a}, {imagePullPolicy: Sometimes, name: a, image: newer}");
    sandbox.write("apps/a.yaml", sound("other") + &shifted);
    assert_eq!(sandbox.accept("check ."), first);
    sandbox.write("apps/a.yaml", sound("other"));
    sandbox.write("apps/b.yaml", &shifted);
    assert_eq!([sandbox.against_baseline("check ."), sandbox.against_baseline("check apps/b.yaml")], [(0, 0); 2]);
    sandbox.rename("apps", "deploy/shop");
    assert_eq!(sandbox.against_baseline("check ."), (0, 0));
    assert_eq!(sandbox.accept("check ."), first.replace("apps/a.yaml", "deploy/shop/b.yaml"));
}

#[test]
fn no_new_finding_is_hidden() {
    let ports = |list: &str| format!("{{name: a, image: a, ports: [{list}]}}");
    let bad = "{containerPort: 70000}";
    for (what, before, after) in [
        ("another value", ports(bad), ports("{containerPort: 70001}")),
        ("a second instance", ports(bad), ports(&format!("{bad}, {bad}"))),
        ("another item", "{name: a}, {name: b, image: a}".into(), "{name: a, image: a}, {name: b}".into()),
        ("a later stage", "{name: a, image: a, odd: 1}".into(), "{name: a, odd: 1}".into()),
        ("a later stage", "{name: a, image: a, tty: 1}".into(), "{name: a, tty: 1}".into()),
    ] {
        let sandbox = Sandbox::with(&[("a.yaml", workload("web", &before))]);
        sandbox.accept("check a.yaml");
        assert_eq!(sandbox.against_baseline("check a.yaml"), (0, 0), "{what}");
        sandbox.write("a.yaml", workload("web", &after));
        let ran = sandbox.with_baseline("check a.yaml -o jsonl");
        assert_eq!((ran.status, ran.lines()[0]["causes"].as_array().unwrap().len()), (1, 1), "{what}: {}", ran.stdout);
        sandbox.accept("check a.yaml");
        assert_eq!(sandbox.against_baseline("check a.yaml"), (0, 0), "{what}");
    }
}

#[test]
fn a_copy_is_a_new_finding() {
    let listing = "resources: [a.yaml]\n";
    for (copy, has_kustomizations) in [("stage", false), ("a-first", false), ("stage", true)] {
        let sandbox = Sandbox::with(&[("prod/a.yaml", faulty("web"))]);
        for folder in ["prod", copy].iter().filter(|_| has_kustomizations) {
            sandbox.write(&format!("{folder}/kustomization.yaml"), listing);
        }
        let run = |words: &str| sandbox.run_alone(&format!("check {words} --baseline b.json -o jsonl"));
        assert_eq!(run("prod --update-baseline").status, 0);
        sandbox.write(&format!("{copy}/a.yaml"), faulty("web"));
        let denied = run(".").lines().into_iter().filter(|line| line["causes"] != json!([]));
        assert_eq!(denied.map(|line| line["file"].as_str().unwrap().contains(copy)).collect::<Vec<_>>(), [true]);
        assert_eq!(run(copy).status, 1);
        std::fs::remove_dir_all(sandbox.path().join("prod")).unwrap();
        assert_eq!(run(".").status, 0, "now it has moved");
    }
    let sandbox = Sandbox::with(&[("a.yaml", faulty("web"))]);
    sandbox.accept("check a.yaml");
    assert_eq!(sandbox.against_baseline("check a.yaml --namespace other"), (1, 0));
    sandbox.write("a.yaml", faulty("web").repeat(2));
    assert_eq!(sandbox.against_baseline("check a.yaml"), (1, 0));
}

#[test]
fn an_entry_is_stale_once_its_fault_or_its_object_is_gone() {
    let sandbox =
        Sandbox::with(&[("a/a.yaml", faulty("mended") + &faulty("removed")), ("b/b.yaml", faulty("deleted"))]);
    sandbox.accept("check .");
    let below = run_in(sandbox.path().join("a"), "check . --baseline ../b.json", "");
    assert_eq!((below.status, below.stderr.as_str()), (0, ""));
    sandbox.write("a/a.yaml", sound("mended"));
    std::fs::remove_file(sandbox.path().join("b/b.yaml")).unwrap();
    assert_eq!([sandbox.against_baseline("check a"), sandbox.against_baseline("check .")], [(0, 1), (0, 3)]);
    let told = "entry for Deployment.apps default/mended in a/a.yaml no longer applies";
    assert!(sandbox.with_baseline("check a").stderr.contains(told));
    assert!(!sandbox.accept("check .").contains("name"));
}

#[test]
fn a_run_that_sees_less_leaves_the_other_entries_alone() {
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: baseline}}}";
    let privileged = workload("stalls", "{name: a, image: a, securityContext: {privileged: true}}");
    let pack = "packFormat: 1\nname: mine\nkinds: [{apiVersion: apps/v1, kind: Deployment, rules: [
        {id: mine, path: metadata.name, cel: self != 'ruled'}]}]";
    let sandbox = Sandbox::with(&[
        ("in/a.yaml", faulty("a") + &privileged + &sound("ruled")),
        ("in/b.yaml", faulty("b")),
        ("in/c.yaml", deployment("changes", "old")),
        ("in/namespace.yaml", namespace.into()),
        ("pack.yaml", pack.into()),
    ]);
    let sandbox = sandbox.on_a_branch();
    sandbox.write("in/c.yaml", deployment("changes", "new"));
    // An update that leaves its pods alone does not stall.
    sandbox.accept("check in --kubernetes-version 1.33");
    let whole = sandbox.accept("check in --base main --pack pack.yaml --kubernetes-version 1.33,1.34");
    assert_eq!(whole.matches("fingerprint").count(), 5, "{whole}");
    for less in [
        "in/a.yaml",
        "in/b.yaml in/c.yaml --base main",
        "in",
        "in --base main --changed --pack pack.yaml",
        "in --exclude b.yaml --exclude namespace.yaml",
        "in --skip-kinds Deployment",
        "in --disable-admission-plugins PodSecurity",
        "in --kubernetes-version 1.30",
    ] {
        assert_eq!(sandbox.against_baseline(&format!("check {less}")), (0, 0), "{less}");
        assert_eq!(sandbox.accept(&format!("check {less}")), whole, "{less}");
    }
    let below = run_in(sandbox.path().join("in"), "check . --baseline ../b.json --update-baseline", "");
    assert_eq!((below.status, sandbox.baseline()), (0, whole.clone()));

    sandbox.write("in/b.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata: [\n");
    assert_eq!(sandbox.against_baseline("check in"), (1, 0));
    assert_eq!(sandbox.with_baseline("check in/a.yaml missing.yaml --update-baseline").status, 2);
    assert_eq!(sandbox.baseline(), whole);
}

#[test]
fn nothing_in_it_hangs_on_a_secret() {
    let baseline_with = |secret: &str| {
        let env =
            format!("{{name: DB_PASSWORD, value: {secret}, valueFrom: {{}}}}, {{name: TOKEN, value: [{secret}]}}");
        let objects = workload("web", &format!("{{name: a, image: a, pasword: {secret}, env: [{env}]}}"))
            + &format!("---\n{{apiVersion: v1, kind: Secret, metadata: {{name: a}}, data: {{key: {secret}!}}}}\n")
            + &format!("---\n{{apiVersion: v1, kind: Secret, metadata: {{name: b}}, stringData: [{secret}]}}\n")
            + &format!("---\napiVersion: v1\nkind: Secret\nstringData:\n  key: *{secret}\n");
        Sandbox::with(&[("a.yaml", objects)]).accept("check a.yaml")
    };
    let baseline = baseline_with("hunter");
    assert!(baseline.matches("fingerprint").count() >= 5 && !baseline.contains("hunter"), "{baseline}");
    assert_eq!(baseline, baseline_with("swordfish"));
}

#[test]
fn what_cannot_be_judged_can_be_accepted_and_stays_unknown() {
    let widget =
        |size| format!("{{apiVersion: example.com/v1, kind: Widget, metadata: {{name: a}}, spec: {{size: {size}}}}}");
    let sandbox = Sandbox::with(&[("a.yaml", format!("---\n{}", widget(1)))]);
    assert!(!sandbox.accept("check a.yaml --ignore-unknown").contains("Widget"));
    sandbox.accept("check a.yaml");
    sandbox.write("a.yaml", format!("---\n{}", widget(2)));
    let ran = sandbox.with_baseline("check a.yaml -o jsonl");
    assert_eq!((ran.status, ran.rulings()), (0, vec!["a:unknown".to_owned()]));
}
