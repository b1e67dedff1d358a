//! Files that a kustomization, Flux or Argo CD sends.

use super::assert_mends;
use crate::sandbox::{config_map, deployment};

const SLIP: &str = "data: {port: «80→\"80\"»}\n";

fn web(name: &str, variable: &str) -> String {
    let container = format!("{{name: web, image: nginx, env: [{{name: A, value: {variable}}}]}}");
    deployment(name, "web").replace("{name: web, image: nginx}", &container)
}

#[test]
#[ignore = "needs kubectl"]
fn a_file_that_is_only_listed_is_mended_as_kustomize_reads_it() {
    let map = config_map("a") + "data: {port: «80→\"80\"», country: NO}\n";
    let unsent = config_map("b") + "data: {port: 80}\n";
    assert_mends(&[("kustomization.yaml", "resources: [a.yaml]"), ("a.yaml", &map), ("b.yaml", &unsent)], ".", 0);
}

#[test]
#[ignore = "needs kubectl"]
fn a_fault_of_an_overlay_is_mended_where_it_is_written() {
    let base = web("web", "«1.10→\"1.10\"»").replace("spec:\n  selector", "spec:\n  «replcas→replicas»: 1\n  selector");
    let patch = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  «replcas→replicas»: 3
  template: {spec: {containers: [{name: side, image: a, imagePullPolicy: «always→Always»}]}}";
    let files = [
        ("base/kustomization.yaml", "resources: [web.yaml, other.yaml]"),
        ("base/web.yaml", &base),
        ("base/other.yaml", &web("other", "'1.10'")),
        ("live/kustomization.yaml", "{resources: [../base], namePrefix: live-, patches: [{path: patch.yaml}]}"),
        ("live/patch.yaml", patch),
    ];
    assert_mends(&files, "--kustomize live", 0);

    let files = [
        ("kustomization.yaml", "{resources: [a.yaml], patches: [{path: b.yaml, target: {kind: ConfigMap}}]}"),
        ("a.yaml", &config_map("a")),
        ("b.yaml", &(config_map("other") + SLIP)),
    ];
    assert_mends(&files, ".", 0);
}

#[test]
#[ignore = "needs kubectl"]
fn a_fix_that_would_break_a_build_or_not_reach_its_output_is_left_out() {
    let patched =
        |operation: &str| format!("resources: [../base]\npatches: [{{target: {{name: a}}, patch: '[{operation}]'}}]");
    let files = |base: &str, operation| {
        [
            ("base/kustomization.yaml", "resources: [a.yaml, b.yaml]".into()),
            ("base/a.yaml", config_map("a") + base),
            ("base/b.yaml", config_map("b") + "data: {other: «1→\"1\"»}"),
            ("one/kustomization.yaml", "{resources: [../base], namespace: one}".into()),
            ("two/kustomization.yaml", patched(operation)),
        ]
    };
    let told = assert_mends(&files("imutable: true", r#"{"op": "remove", "path": "/imutable"}"#), ".", 1);
    assert!(told.contains("a.yaml:5 is not mended"), "{told}");
    assert_mends(&files("data: {a: 1}", r#"{"op": "add", "path": "/data/a", "value": 1}"#), "--kustomize two", 1);
}

#[test]
#[ignore = "needs kubectl"]
fn what_flux_sends_is_mended() {
    let flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps, namespace: flux-system}
spec: {path: ./apps, targetNamespace: shop, prune: true, interval: 1m, sourceRef: {kind: GitRepository, name: flux-system},
  postBuild: {substitute: {NAME: a}}}";
    assert_mends(&[("flux.yaml", flux), ("apps/a.yaml", &(config_map("${NAME}") + SLIP))], "--ignore-unknown .", 0);
}

#[test]
fn what_argo_cd_sends_is_mended() {
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a, namespace: argocd}
spec: {source: {repoURL: 'https://git.example.com/a.git', path: apps}, destination: {name: a, namespace: shop}}";
    let settings = "repository-urls = ['https://git.example.com/a.git']";
    let files = [("app.yaml", application), ("kratchet.toml", settings), ("apps/a.yaml", &(config_map("a") + SLIP))];
    assert_mends(&files, "--ignore-unknown .", 0);
}

#[test]
#[ignore = "needs helm"]
fn what_helm_renders_stays() {
    let template = config_map("a") + "data: {port: 80}\n";
    assert_mends(
        &[("Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}"), ("templates/a.yaml", &template)],
        "--helm .",
        1,
    );
}
