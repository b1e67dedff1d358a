use crate::sandbox::{PROJECT, Sandbox, command, config_map, run_in};

const SPREAD: &str = "apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers: [{name: web, image: nginx}]
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: zone
      whenUnsatisfiable: DoNotSchedule
      labelSelector:
        matchLabels: {app: not valid}
";

#[test]
fn the_readme_shows_what_the_example_prints() {
    let ran = run_in(PROJECT, "check examples/shop-change/web.yaml examples/shop-worker --old examples/shop", "");
    assert_eq!(ran.status, 1);
    assert!(std::fs::read_to_string(format!("{PROJECT}/README.md")).unwrap().contains(&ran.stdout), "{}", ran.stdout);
    assert_eq!(run_in(PROJECT, "check examples/shop --old examples/shop", "").status, 0);
}

#[test]
fn faults_of_reading_and_decoding() {
    let text = "apiVersion: apps/v1\nkind: Deploymnet\n---\napiVersion: batch/v1beta1\nkind: CronJob\n---\n\
                apiVersion: v1\nkind: Pod\nmetadata: {name: a, lables: {}}\ncontainers: []\n---\na: [\n---\n\
                apiVersion: example.com/v1\nkind: Widget\n---\napiVersion: example.com/v1\nkind: Widget\n";
    insta::assert_snapshot!(run_in(PROJECT, "check -", text).stdout);
}

#[test]
fn several_releases_report_each_cause_once() {
    let words = "check - --kubernetes-version 1.26,1.27,1.34";
    insta::assert_snapshot!(run_in(PROJECT, words, SPREAD).stdout);
    let lines = run_in(PROJECT, &format!("{words} -o jsonl"), SPREAD);
    assert_eq!(lines.verdicts(), ["web:1:allowed", "web:1:denied", "web:1:denied"]);
}

#[test]
fn a_forgiven_fault_is_shown_and_passes() {
    let stored = SPREAD.replace("name: web\n", "name: web\n  resourceVersion: '7'\n");
    let ran =
        Sandbox::with(&[("old.yaml", stored.as_str()), ("new.yaml", SPREAD)]).run("check new.yaml --old old.yaml");
    assert_eq!(ran.status, 0);
    insta::assert_snapshot!(ran.stdout);
}

#[test]
fn jsonl_has_the_documented_keys() {
    insta::assert_snapshot!(run_in(PROJECT, "check - -o jsonl", &format!("{SPREAD}---\n{SPREAD}")).stdout);
}

#[test]
fn no_output_shows_a_secrets_data() {
    let secret = |rest: &str| format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\n{rest}\n");
    let old = secret("immutable: true\nstringData: {key: hunter2old}");
    for rest in
        ["data: {key: hunter2!}", "stringData: {key: hunter2, 'a b': x}", "stringData: {key: [hunter2", "data: hunter2"]
    {
        let sandbox = Sandbox::with(&[("old.yaml", old.clone()), ("new.yaml", secret(rest))]);
        for format in ["human", "jsonl"] {
            let ran = sandbox.run(&format!("check new.yaml --old old.yaml -o {format}"));
            assert!(
                ran.status == 1 && !ran.stdout.contains("hunter2") && !ran.stdout.contains("aHVudGVy"),
                "{}",
                ran.stdout
            );
        }
    }
}

#[test]
fn a_manifest_cannot_steer_the_terminal() {
    let ran = run_in(PROJECT, "check -", &(config_map("\"a\\e[31m\"") + "\"\\e]0;title\\a\": 1\n"));
    assert!(ran.status == 1 && !ran.stdout.contains(['\u{1b}', '\u{7}']), "{:?}", ran.stdout);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::with(&[("a.yaml", format!("{}---\n", config_map("a")).repeat(3000))]);
    let mut child = command(sandbox.path(), "check . -o jsonl").spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap(), "");
}
