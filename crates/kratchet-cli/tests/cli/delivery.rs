//! Flux and Argo CD, with the real Kustomize.

use crate::sandbox::{Sandbox, deployment};

fn kustomization(name: &str, more: &str) -> String {
    format!(
        "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}, namespace: flux-system}}\n\
         spec:\n  path: ./{name}\n  sourceRef: {{kind: GitRepository, name: flux-system}}\n  {more}\n"
    )
}

fn rulings_of(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let ran = sandbox.run("check . -o jsonl");
    assert!(!ran.stdout.contains("hunter2") && !ran.stderr.contains("hunter2"));
    ran.rulings().into_iter().filter(|it| it.starts_with(name)).collect()
}

#[test]
#[ignore = "needs kubectl"]
fn a_parent_patches_variables_into_its_child() {
    let patch = "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: any}, \
                 spec: {postBuild: {substituteFrom: [{kind: KIND, name: settings}]}}}";
    let with = |kind: &str, holder: &str| {
        let patches =
            format!("patches: [{{target: {{kind: Kustomization}}, patch: '{}'}}]", patch.replace("KIND", kind));
        let sandbox = Sandbox::with(&[
            ("cluster/all.yaml", kustomization("apps", &patches) + &kustomization("settings", "")),
            ("apps/shop.yaml", kustomization("shop", "")),
            ("settings/a.yaml", format!("apiVersion: v1\nkind: {kind}\nmetadata: {{namespace: flux-system, {holder}")),
            ("shop/web.yaml", deployment("web", "a") + "  replicas: '${COUNT:=none}'\n"),
        ]);
        rulings_of(&sandbox, "web")
    };
    assert_eq!(with("ConfigMap", "name: settings}\ndata: {COUNT: '2'}"), ["web:allowed"]);
    assert_eq!(with("ConfigMap", "name: settings}\ndata: {OTHER: '2'}"), ["web:denied:field-type"]);
    assert_eq!(with("ConfigMap", "name: other}"), ["web:unknown:unresolved-variable"]);
    assert_eq!(with("Secret", "name: settings}\nstringData: {COUNT: hunter2}"), ["web:unknown:unresolved-variable"]);
}

#[test]
#[ignore = "needs kubectl"]
fn a_failing_build_is_denied_and_the_rest_is_judged() {
    let sandbox = Sandbox::with(&[
        ("cluster/all.yaml", kustomization("broken", "") + &kustomization("shop", "")),
        ("broken/kustomization.yaml", "resources: [gone.yaml]".into()),
        ("shop/kustomization.yaml", "resources: [../shared/web.yaml]".into()),
        ("shared/web.yaml", deployment("web", "a")),
    ]);
    assert!(rulings_of(&sandbox, "broken").contains(&"broken:denied:build-fails".into()));
    assert_eq!(rulings_of(&sandbox, "web"), ["web:allowed"]);
}

#[test]
#[ignore = "needs kubectl"]
fn an_application_edits_its_kustomization() {
    let with = |count: i32| {
        let application = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: shop}}\nspec:\n  destination: {{name: a}}\n  \
             source: {{path: shop, kustomize: {{nameSuffix: -a, images: ['nginx=a:1'], replicas: [{{name: web, count: {count}}}]}}}}"
        );
        let sandbox = Sandbox::with(&[
            ("app.yaml", application),
            ("shop/kustomization.yaml", "resources: [web.yaml]".into()),
            ("shop/web.yaml", deployment("web", "a")),
        ]);
        rulings_of(&sandbox, "web").concat()
    };
    assert_eq!(with(2), "web-a:allowed");
    assert!(with(-2).starts_with("web-a:denied"));
}

#[test]
#[ignore = "needs kubectl"]
fn a_remote_part_hides_no_local_object_that_it_cannot_change() {
    let with = |remote: &str| {
        let patches = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: NAME}\nspec: {replicas: -1}\n";
        let sandbox = Sandbox::with(&[
            (
                "kustomization.yaml",
                format!("namespace: shop\npatches: [{{path: patch.yaml}}]\nresources: [web.yaml]\n{remote}"),
            ),
            ("patch.yaml", ["web", "remote"].map(|name| patches.replace("NAME", name)).join("---\n")),
            ("web.yaml", deployment("web", "a")),
        ]);
        rulings_of(&sandbox, "web").concat()
    };
    assert!(with("helmCharts: [{name: a, repo: 'https://charts.example.invalid'}]").starts_with("web:denied"));
    assert!(with("bases: ['https://git.example.invalid/a/b']").starts_with("web:denied"));
    assert!(!with("components: ['https://git.example.invalid/a/b']").contains("denied"));
}
