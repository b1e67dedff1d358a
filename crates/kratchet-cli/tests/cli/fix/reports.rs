//! What is shown of fixes.

use serde_json::{Value, json};

use super::{mended, pod, slip, text};
use crate::sandbox::{Sandbox, config_map};

#[test]
fn people_are_told_only_of_fixes_that_hold() {
    let ran = Sandbox::with(&[("a.yaml", pod("hostname: NO\n  priorty: 1"))]).run("check .");
    let offers: Vec<_> = ran.stdout.lines().filter(|line| line.contains("--fix")).map(str::trim).collect();
    assert_eq!(offers, ["= --fix can rename it to \"priority\"", "--fix can mend 1 finding; --diff shows how"]);
}

#[test]
fn sarif_carries_the_edits_and_no_value() {
    let quote = |column| {
        let region = json!({"startLine": 11, "startColumn": column, "endLine": 11, "endColumn": column});
        json!({"deletedRegion": region, "insertedContent": {"text": "\""}})
    };
    let change = json!({"artifactLocation": {"uri": "a.yaml"}, "replacements": [quote(21), quote(23)]});
    let ran =
        Sandbox::with(&[("a.yaml", config_map("a") + "---\n" + &pod("nodeSelector: {e: NO}"))]).run("check -o sarif .");
    let log: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(
        log["runs"][0]["results"][0]["fixes"],
        json!([{"description": {"text": "put it in quotes"}, "artifactChanges": [change]}])
    );
}

#[test]
fn a_diff_writes_nothing_and_git_applies_it() {
    let saved = |text: String| {
        format!("{text}{}# \t\n---\n{text}", "#\n".repeat(9)).replace('\n', "\r\n").trim_end().to_owned()
    };
    let sandbox = Sandbox::with(&[("a b/a.yaml", saved(slip())), ("b.yaml", slip())]);
    let ran = sandbox.run("check --fix --diff .");
    assert_eq!((ran.status, text(&sandbox, "b.yaml")), (1, slip()));
    assert!(ran.stderr.contains("--fix would mend 3 faults in 2 files"), "{}", ran.stderr);
    sandbox.write("patch", ran.stdout);
    sandbox.git("apply patch");
    assert_eq!([text(&sandbox, "a b/a.yaml"), text(&sandbox, "b.yaml")], [saved(mended()), mended()]);
    let again = sandbox.run("check --diff .");
    assert_eq!((again.status, again.stdout.as_str()), (0, ""));
}

#[test]
fn no_report_of_a_fix_shows_a_secret() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n# was 7654321\nimmutable: 'true'\nstringData:\n  pin: 1234567\n";
    let variable =
        pod("hostname: 1\n  initContainers: [{name: b, image: b, env: [{name: PASSWORD, value: a1234567}]}]");
    let sandbox = Sandbox::with(&[("a.yaml", secret), ("b.yaml", &variable)]);
    for flags in ["", "-o sarif", "--diff", "--fix"] {
        let ran = sandbox.run(&format!("check {flags} ."));
        let all = ran.stdout + &ran.stderr;
        assert!(!all.contains("1234567") && !all.contains("7654321"), "{all}");
        assert_eq!(all.contains("+immutable: true") && all.contains("a.yaml:7 would change too"), flags == "--diff");
    }
    assert!(text(&sandbox, "a.yaml").contains("pin: \"1234567\""));
}
