use crate::sandbox::{Sandbox, config_map, deployment, run_in};

/// Has every key of the format. It must keep loading as it stands.
const FULL: &str = r#"
kubernetes-version = ["1.33", "1.34"]
feature-gates = { ImageVolume = true }
crds = []
namespace = "shop"
paths = ["deploy"]
exclude = ["drafts/", "*.sample.yaml"]
skip-kinds = ["Secret"]
ignore-unknown = true
kustomize = []
kustomize-args = ["--load-restrictor=LoadRestrictionsNone"]
allow-remote = false
helm = []

[vars]
NAME = "a"

[[override]]
paths = ["deploy/legacy"]
write = "server-side"
ignore-rules = ["unknown-field"]
"#;

#[test]
fn is_found_upward_and_counts_what_it_leaves_out() {
    let sandbox = Sandbox::with(&[
        ("kratchet.toml", FULL.into()),
        ("deploy/a.yaml", config_map("${NAME}")),
        ("deploy/a.sample.yaml", config_map("Bad")),
        ("deploy/drafts/b.yaml", config_map("Bad")),
        ("deploy/legacy/c.yaml", config_map("c") + "stray: 1\n"),
        ("deploy/secret.yaml", config_map("Bad").replace("ConfigMap", "Secret")),
    ]);
    let summary = "2 objects on Kubernetes 1.33, 1.34: 2 allowed, 0 denied; ignored 1 finding; \
                   skipped 1 object by kind, 2 excluded paths\n";
    assert_eq!(run_in(sandbox.path().join("deploy/legacy"), "check", "").stdout, summary);
    assert!(sandbox.run("check --kubernetes-version 1.32").stdout.contains("on Kubernetes 1.32:"));
    assert_eq!(sandbox.run("check deploy --no-config").status, 1);
}

#[test]
fn an_ignored_rule_hides_no_later_stage() {
    let sandbox =
        Sandbox::with(&[("kratchet.toml", FULL.into()), ("deploy/legacy/c.yaml", config_map("Bad") + "stray: 1\n")]);
    assert_eq!(sandbox.run("check").status, 1);
}

#[test]
fn a_path_has_its_own_way_of_writing_unless_a_flag_says_otherwise() {
    let config = "[[override]]\npaths = ['new/*.yaml']\nwrite = 'create'".to_owned();
    let files = [("kratchet.toml", config), ("old/a.yaml", deployment("a", "x")), ("new/a.yaml", deployment("a", "z"))];
    assert_eq!(Sandbox::with(&files).run("check new --old old").status, 0);
    assert_eq!(Sandbox::with(&files).run("check new --old old --replace").status, 1);
}

#[test]
fn faults_name_the_file_and_the_cause() {
    for (text, cause) in [
        ("\ncrd = []", "kratchet.toml:2: unknown field `crd`"),
        ("kubernetes-version = 1.30", "in quotes"),
        ("kubernetes-version = '1.12'", "1.25 to 1.37"),
        ("[[override]]\npaths = []\nignore-rules = ['unknown-feld']", "did you mean"),
    ] {
        let ran = Sandbox::with(&[("kratchet.toml", text)]).run("check .");
        assert!(
            ran.status == 2 && ran.stderr.contains(cause) && ran.stderr.contains("kratchet.toml"),
            "{}",
            ran.stderr
        );
    }
}
