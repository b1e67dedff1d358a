//! What a reviewer gets with `--base`: deletions, `--changed`, the edited line, and markdown.

use crate::sandbox::{Sandbox, config_map, deployment};

fn claim(name: &str, rest: &str) -> String {
    format!(
        "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {{name: {name}, {rest}}}\n\
         spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}}}\n---\n"
    )
}

/// `NAME OPERATION VERDICT`, and the rule of the first warning.
fn lines(sandbox: &Sandbox, words: &str) -> Vec<String> {
    let brief = |it: &serde_json::Value| {
        let parts = [&it["name"], &it["operation"], &it["verdict"], &it["warnings"][0]["rule"]];
        parts.iter().filter_map(|part| part.as_str()).collect::<Vec<_>>().join(" ")
    };
    sandbox.run(&format!("check {words} --base main -o jsonl")).lines().iter().map(brief).collect()
}

#[test]
fn deletions_are_listed_and_warned_of_where_they_lose_data() {
    let old = claim("data", "") + &claim("kept", "annotations: {helm.sh/resource-policy: keep}") + &config_map("gone");
    let sandbox = Sandbox::with(&[("a.yaml", old), ("b/moved.yaml", config_map("moved"))]).on_a_branch();
    sandbox.git("rm b/moved.yaml").write("a.yaml", config_map("moved"));
    let expected = [
        "moved update allowed",
        "data delete allowed deletion-loses-data",
        "kept delete allowed",
        "gone delete allowed",
    ];
    assert_eq!(lines(&sandbox, "."), expected);
    let ran = sandbox.run("check . --base main");
    assert!(ran.status == 0 && ran.stdout.contains("ConfigMap default/gone\n --> ./a.yaml:11:1"), "{}", ran.stdout);
    sandbox.write("kratchet.toml", "fail-on-data-loss = true");
    assert_eq!(sandbox.run("check . --base main").status, 1);
}

#[test]
fn what_was_not_read_is_not_deleted() {
    let sandbox = Sandbox::with(&[("a.yaml", claim("a", "")), ("b.yaml", claim("b", "")), ("c.yaml", config_map("c"))]);
    let sandbox = sandbox.on_a_branch();
    sandbox.write("a.yaml", claim("[a", ""));
    sandbox.write("kratchet.toml", "exclude = ['b.yaml']\nskip-kinds = ['ConfigMap']");
    assert_eq!(lines(&sandbox, "."), [" create denied"]);
}

#[test]
fn an_ignored_file_is_not_its_own_old_edition() {
    let sandbox = Sandbox::with(&[(".gitignore", "out".to_owned()), ("out/a.yaml", config_map("a"))]).on_a_branch();
    assert_eq!([lines(&sandbox, "out"), lines(&sandbox, "out/a.yaml")], [["a create allowed"]; 2]);
}

#[test]
fn an_old_fault_does_not_block_an_unrelated_change() {
    let both = |label| config_map("Bad") + "---\n" + &deployment("web", label);
    let sandbox = Sandbox::with(&[("a.yaml", both("a")), ("b.yaml", config_map("[b"))]).on_a_branch();
    let ran = sandbox.run("check . --base main --changed");
    assert!(ran.status == 0 && ran.stdout.contains("3 objects that the change does not affect"), "{}", ran.stdout);
    sandbox.write("a.yaml", both("b"));
    assert_eq!(lines(&sandbox, ". --changed"), ["web update denied"]);
}

#[test]
fn a_change_of_context_or_settings_affects_unchanged_objects() {
    let namespace = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: default\n";
    let files = [("web.yaml", deployment("web", "a")), ("map.yaml", config_map("Bad")), ("a.yaml", namespace.into())];
    let sandbox = Sandbox::with(&files).on_a_branch();
    sandbox.write("a.yaml", format!("{namespace}  labels: {{pod-security.kubernetes.io/enforce: restricted}}"));
    let ran = sandbox.run("check . --base main --changed -o jsonl");
    assert_eq!(ran.rulings(), ["default:allowed", "web:allowed"]);
    assert_eq!(ran.lines()[1]["warnings"][0]["plugin"], "PodSecurity");
    sandbox.write("kratchet.toml", "kubernetes-version = '1.34'");
    assert_eq!(lines(&sandbox, ". --changed").len(), 3);
}

#[test]
fn only_the_named_groups_may_be_unknown() {
    let object = |group| format!("apiVersion: {group}/v1\nkind: Thing\nmetadata: {{name: a}}\nspec: {{}}\n---\n");
    let sandbox = Sandbox::with(&[("a.yaml", object("a.example.com") + &object("b.example.com"))]);
    let ran = sandbox.run("check . --ignore-unknown=a.example.com");
    assert!(ran.status == 1 && ran.stdout.contains("2 unknown (1 let pass)") && !ran.stdout.contains("of a.example"));
    assert_eq!(sandbox.run("check --ignore-unknown=a.example.com,b.example.com .").status, 0);
    assert_eq!(sandbox.run("check --ignore-unknown .").status, 0);
}

#[test]
fn markdown_shows_changes_as_text_and_without_secrets() {
    let objects = |text: &str| {
        let secret = config_map("login").replace("ConfigMap", "Secret");
        format!(
            "{}data: {{note: \"{text}\"}}\n---\n{secret}stringData: {{word: hunter{}}}\n",
            config_map("a"),
            text.len()
        )
    };
    let sandbox = Sandbox::with(&[("a.yaml", objects("plain")), ("b.yaml", claim("data", ""))]).on_a_branch();
    sandbox.git("rm b.yaml").write("a.yaml", objects("``` </details> @all"));
    sandbox.write("c.yaml", config_map("'`<b>'"));
    let ran = sandbox.run("check . --base main --kubernetes-version 1.34 -o markdown");
    assert_eq!(ran.status, 1);
    assert!(!ran.stdout.contains("hunter"));
    insta::assert_snapshot!(ran.stdout);
}

#[test]
fn markdown_keeps_to_githubs_limit_and_says_so() {
    let text: String = (0..2000).map(|number| config_map(&format!("Bad{number}")) + "---\n").collect();
    let ran = Sandbox::with(&[("a.yaml", text)]).run("check . -o markdown");
    assert!(ran.stdout.len() < 65_536 && ran.stdout.contains("more did not fit"), "{}", ran.stdout.len());
}

#[test]
#[ignore = "needs helm"]
fn a_finding_stands_once_at_the_edited_value() {
    let service = |name: &str| {
        format!(
            "apiVersion: v1\nkind: Service\nmetadata:\n  name: {name}\nspec:\n  ports:\n  - port: {{{{ .Values.listen }}}}\n"
        )
    };
    let sandbox = Sandbox::with(&[
        ("shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0".into()),
        ("shop/values.yaml", "other: 1\nmore: 1\nlisten: 80".into()),
        ("shop/templates/a.yaml", service("a")),
        ("shop/templates/b.yaml", service("b")),
    ]);
    let sandbox = sandbox.on_a_branch();
    sandbox.write("shop/values.yaml", "other: 1\nmore: 2\nlisten: 80800");
    let cause = &sandbox.run("check --helm shop --base main -o jsonl").lines()[0]["causes"][0];
    assert_eq!(
        (&cause["edited"], &cause["template"]),
        (&"shop/values.yaml:3".into(), &"shop/templates/a.yaml:7".into())
    );
    let ran = sandbox.run("check --helm shop --base main");
    assert!(!ran.stdout.contains("]: Service b") && ran.stdout.contains("1 more object: Service b"), "{}", ran.stdout);
}
