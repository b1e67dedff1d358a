mod gates;
mod server;
mod unrelated;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, config_map, run_in};

const OLD: &str = include_str!("old.crd.yaml");
const NEW: &str = include_str!("new.crd.yaml");

fn editions() -> Sandbox {
    Sandbox::with(&[("old.yaml", OLD), ("new.yaml", NEW)])
}

/// The old edition, and a new one that differs in one place.
fn edited(from: &str, to: &str) -> Sandbox {
    assert!(OLD.contains(from));
    Sandbox::with(&[("old.yaml", OLD), ("new.yaml", &OLD.replace(from, to))])
}

fn blocked(line: &Value) -> Vec<&str> {
    line["blocked"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect()
}

/// `field change severity blocked…` for each line.
fn briefs(lines: &[Value]) -> Vec<String> {
    let brief = |line: &Value| {
        let words = ["field", "change", "severity"].map(|key| line[key].as_str().unwrap());
        [&words[..], &blocked(line)].concat().join(" ").trim().to_owned()
    };
    lines.iter().map(brief).collect()
}

#[test]
fn each_kind_of_change_has_its_severity_and_blocked_operations() {
    let ran = editions().run("diff old.yaml new.yaml --kubernetes-version 1.34 -o jsonl");
    let expected = [
        "version-removed breaking create apply",
        "spec.size maximum breaking create",
        "spec.colour enum breaking create",
        "spec.code pattern breaking create",
        "spec.word pattern safe",
        "spec.port type breaking create apply",
        "spec.mode default notice",
        "spec.hosts[*] maxLength breaking create",
        "spec.tags list-type breaking create apply",
        "spec.owner.name required breaking create",
        "spec.class rule-added breaking spec",
        "spec.epoch rule-refuses-unchanged breaking spec status apply metadata",
        "spec.extra field-added safe",
        "spec.legacy field-removed breaking create apply",
        "spec rule-added breaking create spec",
        "status.phase enum breaking status",
    ];
    assert_eq!((ran.status, briefs(&ran.lines())), (1, expected.map(String::from).into()));
    let metadata = json!({"name": "example", "namespace": "default"});
    let size = json!({
        "crd": "widgets.example.com", "version": "v1", "field": "spec.size", "change": "maximum",
        "severity": "breaking", "blocked": ["create"], "stored": null, "alone": true, "effect": null, "ratchet": null,
        "witness": {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": metadata, "spec": {"size": 11}},
        "message": "maximum changed from 20 to 10", "file": "new.yaml", "line": 23, "releases": ["1.34"],
    });
    assert_eq!(ran.lines()[1], size);
}

#[test]
fn the_report_shows_each_witness_at_its_line() {
    insta::assert_snapshot!(editions().run("diff old.yaml new.yaml --kubernetes-version 1.34").stdout);
}

#[test]
fn documents_for_programs_carry_the_witness() {
    let files = edited("maximum: 20", "maximum: 10");
    let run = |format| files.run(&format!("diff old.yaml new.yaml -o {format}"));
    let sarif: Value = serde_json::from_str(&run("sarif").stdout).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(result["ruleId"], "maximum");
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startLine"], 25);
    assert!(result["message"]["text"].as_str().unwrap().contains(r#""size":11"#));
    let (junit, github) = (run("junit"), run("github"));
    assert!(junit.stdout.contains(r#"failures="1""#) && junit.stdout.contains("blocks: create"), "{}", junit.stdout);
    assert!(github.stdout.starts_with("::error file=new.yaml,line=25,"), "{}", github.stdout);
    assert_eq!((junit.status, github.status), (1, 1));
}

#[test]
fn the_exit_status_follows_fail_on() {
    let statuses = |files: Sandbox| {
        ["", "--fail-on breaking"].map(|flag| files.run(&format!("diff old.yaml new.yaml {flag}")).status)
    };
    assert_eq!(statuses(edited("maximum: 20", "maximum: 30")), [0, 0]);
    assert_eq!(statuses(edited("default: fast", "default: slow")), [0, 0]);
    assert_eq!(statuses(edited("owner: {", "owner: {x-kubernetes-map-type: atomic, ")), [1, 0]);
    assert_eq!(statuses(edited("maximum: 20", "maximum: 10")), [1, 1]);
    assert_eq!(statuses(edited("default: fast", "default: 1")), [1, 1]);
}

#[test]
fn safe_changes_are_shown_on_request() {
    let files = edited("maximum: 20", "maximum: 30");
    let summary = "1 CRD compared for Kubernetes 1.34: 0 breaking, 0 unproven, 1 safe\n";
    assert_eq!(files.run("diff old.yaml new.yaml --kubernetes-version 1.34").stdout, summary);
    assert!(files.run("diff old.yaml new.yaml --show-safe").stdout.contains("maximum changed from 20 to 30"));
}

#[test]
fn a_release_without_ratcheting_blocks_more() {
    let ran =
        edited("maximum: 20", "maximum: 10").run("diff old.yaml new.yaml --kubernetes-version 1.29,1.34 -o jsonl");
    let lines = ran.lines();
    assert_eq!(
        (blocked(&lines[0]), &lines[0]["releases"]),
        (vec!["create", "spec", "apply", "metadata"], &json!(["1.29"]))
    );
    assert_eq!((blocked(&lines[1]), &lines[1]["releases"]), (vec!["create"], &json!(["1.34"])));
}

#[test]
fn the_users_objects_prove_what_the_search_cannot() {
    let rule = "x-kubernetes-validations: [{rule: self * 7 % 9973 != 3999}]";
    let files = edited("epoch: {type: integer}", &format!("epoch: {{type: integer, {rule}}}"));
    let spec = json!({"epoch": 1_996 + 9_973, "note": "not needed"});
    let object = json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}, "spec": spec});
    files.write("dump.yaml", format!("{}---\n{object}\n", config_map("other")));
    assert_eq!(briefs(&files.run("diff old.yaml new.yaml -o jsonl").lines()), ["spec.epoch rule-added unproven"]);
    let lines = files.run("diff old.yaml new.yaml --objects dump.yaml -o jsonl").lines();
    assert_eq!(briefs(&lines), ["spec.epoch rule-added breaking create"]);
    assert_eq!(lines[0]["witness"]["spec"], json!({"epoch": 11_969}));
}

#[test]
fn folders_pair_their_crds_by_name() {
    let named = |kind: &str| OLD.replace("Widget", kind).replace("widgets", &format!("{}s", kind.to_lowercase()));
    let files = Sandbox::with(&[
        ("old/all.yaml", format!("{OLD}---\n{}", named("Gadget"))),
        ("new/a.yaml", named("Gizmo")),
        ("new/b/widgets.yaml", format!("{}---\n{OLD}", config_map("other"))),
    ]);
    let mut lines = files.run("diff old new -o jsonl").lines();
    lines.retain(|line| line["version"].is_null());
    assert_eq!(briefs(&lines), ["crd-removed breaking create apply", "crd-added safe"]);
    assert_eq!([&lines[0]["file"], &lines[1]["file"]], ["old/all.yaml", "new/a.yaml"]);
}

#[test]
fn the_old_side_can_be_a_git_ref_or_standard_input() {
    let files = Sandbox::with(&[("crds/widgets.yaml", OLD)]).on_a_branch();
    assert_eq!(files.run("diff --base main crds").status, 0);
    files.git("mv crds/widgets.yaml crds/moved.yaml");
    files.write("crds/moved.yaml", OLD.replace("maximum: 20", "maximum: 10"));
    for ran in [files.run("diff --base main crds -o jsonl"), run_in(files.path(), "diff - crds -o jsonl", OLD)] {
        assert_eq!(briefs(&ran.lines()), ["spec.size maximum breaking create"], "{}", ran.stderr);
    }
    files.git("rm -rf crds");
    assert_eq!(briefs(&files.run("diff --base main crds -o jsonl").lines()), ["crd-removed breaking create apply"]);
}

#[test]
fn bad_input_is_named_with_its_cause() {
    let files = editions();
    files.write("broken.yaml", "kind: CustomResourceDefinition\nspec: [\n");
    files.write("other.yaml", config_map("other"));
    files.write("both.yaml", format!("{OLD}---\n{NEW}"));
    for (words, expected) in [
        ("old.yaml", "diff takes two paths"),
        ("old.yaml missing.yaml", "missing.yaml"),
        ("old.yaml broken.yaml", "cannot read broken.yaml:"),
        ("other.yaml new.yaml", "found no CustomResourceDefinition in other.yaml"),
        ("old.yaml both.yaml", "are two different CRDs for widgets.example.com"),
        ("old.yaml new.yaml --objects missing", "missing"),
    ] {
        let ran = files.run(&format!("diff {words}"));
        assert!(ran.status == 2 && ran.stderr.contains(expected), "{words}: {}", ran.stderr);
    }
}
