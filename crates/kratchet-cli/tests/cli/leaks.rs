//! No format shows a secret or passes on a control character.

use crate::sandbox::{Sandbox, config_map};

const FORMATS: [&str; 5] = ["human", "jsonl", "sarif", "junit", "github"];

/// Every secret here has the first, which the second is the base64 of.
const SECRETS: [&str; 3] = ["hunter2", "aHVudGVy", "31337"];

/// Standard output and standard error in each format, of a run that has something to report.
fn outputs(sandbox: &Sandbox, words: &str) -> Vec<String> {
    let output = |format| {
        let ran = sandbox.run(&format!("{words} -o {format}"));
        let output = ran.stdout + &ran.stderr;
        assert!(ran.status != 0 && !output.contains("Usage:"), "{words} -o {format}: {output}");
        output
    };
    FORMATS.map(output).into()
}

#[track_caller]
fn assert_no_secret(sandbox: &Sandbox, words: &str) {
    for output in outputs(sandbox, words) {
        assert!(!SECRETS.iter().any(|secret| output.contains(secret)), "{output}");
    }
}

#[track_caller]
fn assert_hidden(manifest: &str) {
    assert_no_secret(&Sandbox::with(&[("a.yaml", manifest)]), "check a.yaml");
}

fn secret(rest: &str) -> String {
    format!("apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n{rest}\n")
}

fn pod(container: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec:\n  containers:\n  - name: a\n    image: a\n{container}\n"
    )
}

#[test]
fn a_key_that_lost_its_indentation() {
    let start = "stringData:\n  tls.key: |\n";
    assert_hidden(&secret(&format!("{start}-----BEGIN KEY-----\nhunter2\nhunter2==\n-----END KEY-----")));
    assert_hidden(&secret(&format!("{start}    -----BEGIN KEY-----\nhunter2\nhunter2==\n    -----END KEY-----")));
    assert_hidden(&secret(&format!("{start}-----BEGIN KEY-----hunter2-----END KEY-----")));
}

#[test]
fn a_value_whose_name_stands_at_the_end_of_the_document() {
    assert_hidden("value: hunter2\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {}\nname: PASSWORD\n");
}

#[test]
fn a_separator_inside_a_value() {
    for stray in ["password: hunter2", "hunter2", "- hunter2", "hunter2: a\nhunter2: b", "a: [hunter2", "a: *hunter2"] {
        assert_hidden(&secret(&format!("stringData:\n  settings: |\n    a: b\n---\n{stray}")));
    }
}

#[test]
fn a_secret_whose_kind_is_misspelled_or_missing() {
    for kind in ["kind: Secert", "kind: secret", "knd: Secret"] {
        assert_hidden(&format!("apiVersion: v1\nstringData: {{a: hunter2}}\n{kind}\nb: 1\nb: hunter2\n"));
        assert_hidden(&format!("{{apiVersion: v1, data: {{a: hunter2}}, {kind}}}"));
    }
}

#[test]
fn a_broken_file() {
    for rest in ["a: hunter2\n   b: c", "a: \"hunter2", "a: !!int hunter2", "a: hunter2: b", "a: !hunter2! b"] {
        assert_hidden(&format!("apiVersion: v1\nkind: secret\nstringData:\n  {rest}\n"));
    }
}

#[test]
fn a_misplaced_value_of_a_secret() {
    for rest in ["stringData:\npw: hunter2", "  pw: hunter2", "stringdata: {pw: hunter2}", "stringData: {pw: 31337}"] {
        assert_hidden(&secret(rest));
    }
    assert_hidden("{apiVersion: v1, kind: SecretList, items: [{metadata: {name: a}, pw: hunter2}]}");
}

#[test]
fn the_neighbours_of_a_fault() {
    assert_hidden(&pod(
        "    env:\n    - name: DB_PASSWORD\n      value: hunter2\n    imagePullPolicy: Often # hunter2",
    ));
    assert_hidden(&pod("    env: [{name: A, value: hunter2}, {name: ''}, {name: B, value: hunter2}]"));
    assert_hidden(&pod("    env:\n    - value: hunter2"));
    let spec = r#"{"containers":[{"name":"a","args":["hunter2"],"command":["hunter2"]}]}"#;
    assert_hidden(&format!(r#"{{"apiVersion":"v1","kind":"Pod","metadata":{{"name":"a"}},"spec":{spec}}}"#));
}

#[test]
fn a_faulty_variable() {
    for variable in [
        "{name: DB_PASSWORD, value: 31337}",
        "{name: DB_PASSWORD, valeu: hunter2}",
        "{name: DB_PASSWORD, value: hunter2, valueFrom: {fieldRef: {fieldPath: metadata.name}}}",
        "{DB_PASSWORD: hunter2}",
        "DB_PASSWORD=hunter2",
    ] {
        assert_hidden(&pod(&format!("    env:\n    - {variable}")));
    }
}

#[test]
fn a_variable_that_may_not_change() {
    let with = |value: &str| pod(&format!("    env: [{{name: API_TOKEN, value: {value}}}]"));
    let sandbox = Sandbox::with(&[("none.yaml", pod("")), ("a.yaml", with("hunter2a")), ("b.yaml", with("hunter2b"))]);
    for words in ["check a.yaml --old b.yaml", "check a.yaml --old none.yaml", "check none.yaml --old a.yaml"] {
        assert_no_secret(&sandbox, words);
    }
}

#[test]
fn a_secret_inside_a_custom_resource() {
    let crd =
        "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: boxes.example.com},
  spec: {group: example.com, scope: Namespaced, names: {kind: Box, plural: boxes}, versions: [{name: v1, served: true,
    storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
      kind: {type: string}, stringData: {type: object, additionalProperties: {type: string, pattern: '^x'}}}}}}}}]}}";
    let object = "{apiVersion: example.com/v1, kind: Box, metadata: {name: a},
  spec: {kind: Secret, stringData: {a: hunter2, b: 31337}, dta: hunter2}}";
    let sandbox = Sandbox::with(&[("crd.yaml", crd), ("a.yaml", object)]);
    assert_no_secret(&sandbox, "check a.yaml --crd crd.yaml");
    sandbox.write("a.yaml", object.replace(", dta: hunter2", ""));
    assert_no_secret(&sandbox, "check a.yaml --crd crd.yaml");
    assert_no_secret(&sandbox, "audit a.yaml --crd crd.yaml");
}

#[test]
#[ignore = "needs kustomize"]
fn a_mistyped_literal_of_a_secret_generator() {
    for literals in ["[user=hunter2, password hunter2]", "[user=hunter2, user=hunter2]", "[{password: hunter2}]"] {
        let text = format!("secretGenerator:\n- name: a\n  literals: {literals}\n");
        let sandbox = Sandbox::with(&[("kustomization.yaml", text)]);
        assert!(sandbox.run_alone("check .").stderr != sandbox.run("check .").stderr, "kustomize did not run");
        assert_no_secret(&sandbox, "check .");
    }
}

#[test]
fn a_harmless_fault_is_shown() {
    let sandbox = Sandbox::with(&[("a.yaml", pod("    imagePullPolicy: Often"))]);
    let output = sandbox.run("check a.yaml").stdout;
    assert!(output.contains("8 |     imagePullPolicy: Often\n") && output.contains(r#"(got "Often")"#), "{output}");
}

#[test]
#[cfg(unix)]
fn no_text_steers_a_terminal_or_a_runner() {
    let hostile = r"\e\x7f\x9b\u202e\u2066\r\n::stop-commands::a ##[error]b";
    let raw = "\u{9b}\u{202e}##[error]";
    let objects = [
        config_map(&format!("\"{hostile}\"")),
        config_map(raw),
        format!("apiVersion: a.b/v1\nkind: \"::{hostile}\"\n"),
    ];
    let text = format!("{}---\n", objects.join("---\n")).repeat(5);
    let sandbox = Sandbox::with(&[(format!("::stop-commands::{raw}").as_str(), text)]);
    for command in ["check", "audit"] {
        for output in outputs(&sandbox, &format!("{command} ::stop-commands::{raw} gone{raw}")) {
            let is_raw = |it: char| (it.is_control() && it != '\n') || matches!(it, '\u{202e}' | '\u{2066}');
            assert!(!output.contains(is_raw) && !output.contains("##["), "{output:?}");
            assert!(!output.lines().any(|line| line.trim_start().starts_with("::stop")), "{output}");
        }
    }
    let lines = sandbox.run(&format!("check ::stop-commands::{raw} -o jsonl")).lines();
    assert_eq!(lines[0]["name"], "\u{1b}\u{7f}\u{9b}\u{202e}\u{2066}\r\n::stop-commands::a ##[error]b");
}
