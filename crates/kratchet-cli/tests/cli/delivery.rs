//! Flux and Argo CD, with the real Kustomize.

use crate::helm::{chart, crd, secret};
use crate::sandbox::{Sandbox, config_map, deployment, own_cache};

fn kustomization(name: &str, more: &str) -> String {
    format!(
        "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}, namespace: flux-system}}\n\
         spec:\n  path: ./{name}\n  targetNamespace: flux-system\n  sourceRef: {{kind: GitRepository, name: flux-system}}\n  {more}\n"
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
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: shop}}\nspec:\n  destination: {{name: a, namespace: a}}\n  \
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

fn release(more: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: shop, namespace: shop}}\nspec:\n  \
         chart: {{spec: {{chart: shop, sourceRef: {{kind: GitRepository, name: flux-system}}}}}}\n  {more}\n"
    )
}

#[test]
#[ignore = "needs kubectl"]
fn a_variable_without_a_value_is_denied_only_where_flux_is_seen_to_refuse_it() {
    let with = |controller: &str, value: &str| {
        let image = format!("image: 'ghcr.io/fluxcd/kustomize-controller:{controller}'");
        let sandbox = Sandbox::with(&[
            (
                "cluster/all.yaml",
                kustomization("cluster", "") + &kustomization("shop", "postBuild: {substitute: {A: a}}"),
            ),
            ("cluster/flux.yaml", deployment("flux", "a").replace("image: nginx", &image)),
            ("shop/web.yaml", config_map("web") + &format!("data: {{a: 'is {value}.'}}")),
        ]);
        let lines = sandbox.run("check . -o jsonl").lines();
        let ruling = lines.iter().find(|it| it["operation"] == "render");
        ruling.map(|it| format!("{} {}", it["causes"][0]["rule"], it["warnings"][0]["rule"]).replace('"', ""))
    };
    assert_eq!(with("v1.8.0", "${B}").unwrap(), "null variable-not-set");
    assert_eq!(with("v1.9.0", "${B}").unwrap(), "build-fails null");
    assert_eq!(
        with("v1.9.0', args: ['--feature-gates=StrictPostBuildSubstitutions=false'], workingDir: '/", "${B}").unwrap(),
        "null variable-not-set"
    );
    assert_eq!(with("v1.9.0", "${A} ${B:=b} $${C}"), None);
}

#[test]
#[ignore = "needs helm"]
fn argo_cd_draws_a_random_value_anew() {
    let sandbox = chart(&[("templates/key.yaml", secret("{{ randAlpha 8 | b64enc }}"))]);
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: shop}\n\
                       spec: {destination: {name: a, namespace: a}, source: {path: shop}}";
    sandbox.write("app.yaml", application);
    assert!(sandbox.run("check .").stdout.contains("changes-at-every-upgrade"));
    let sandbox = sandbox.on_a_branch();
    assert!(sandbox.run("check . --base main -o jsonl").rulings().iter().any(|it| it.starts_with("key:denied")));
    assert_eq!(sandbox.run("check . --base main --changed").status, 0);
}

#[test]
#[ignore = "needs helm"]
fn an_untouched_release_is_kept_without_its_secrets() {
    let sandbox = chart(&[("templates/key.yaml", secret("{{ .Values.key | b64enc }}"))]);
    sandbox.write("release.yaml", release("values: {key: a}"));
    let sandbox = sandbox.on_a_branch();
    let run = || sandbox.run("check . --base main --changed --ignore-unknown -o jsonl").rulings();
    assert!(run().is_empty());
    assert_eq!(std::fs::read_dir(own_cache().join("kratchet/v1/renders")).unwrap().count(), 1);
    sandbox.write("release.yaml", release("values: {key: b}"));
    assert!(run().iter().any(|it| it.starts_with("key:denied")));
}

#[test]
#[ignore = "needs helm and kubectl"]
fn a_chart_sees_only_the_crds_of_its_own_cluster() {
    let name = r#"{{ .Capabilities.APIVersions.Has "a.example.com/v1" | ternary "sees" "misses" }}"#;
    let sandbox = chart(&[("templates/a.yaml", config_map(name))]);
    for cluster in ["a", "b"] {
        sandbox.write(&format!("clusters/{cluster}/apps.yaml"), kustomization(cluster, ""));
        sandbox.write(&format!("{cluster}/release.yaml"), release(""));
        sandbox.write(&format!("{cluster}/crd.yaml"), crd(cluster, 1));
    }
    assert_eq!([rulings_of(&sandbox, "sees"), rulings_of(&sandbox, "misses")], [["sees:allowed"], ["misses:allowed"]]);
}

#[test]
#[ignore = "needs helm and kubectl"]
fn a_post_renderer_reaches_hooks_unless_it_is_told_not_to() {
    let hook =
        deployment("web", "a").replace("  name: web\n", "  name: web\n  annotations: {helm.sh/hook: pre-install}\n");
    let sandbox = chart(&[("templates/web.yaml", hook + "  replicas: -1\n"), ("templates/a.yaml", config_map("a"))]);
    let patch = r#"{target: {kind: Deployment}, patch: '[{"op": "remove", "path": "/spec/replicas"}]'}"#;
    for (strategy, verdict) in [("combined", "web:allowed"), ("nohooks", "web:denied")] {
        let more = format!("postRenderStrategy: {strategy}\n  postRenderers: [{{kustomize: {{patches: [{patch}]}}}}]");
        sandbox.write("release.yaml", release(&more));
        assert!(rulings_of(&sandbox, "web")[0].starts_with(verdict), "{strategy}");
    }
}

#[test]
#[ignore = "needs kubectl"]
fn an_old_failure_blocks_only_a_change_in_its_folder() {
    let files = [("old/kustomization.yaml", "resources: [gone.yaml]\n".into()), ("web.yaml", config_map("web"))];
    let sandbox = Sandbox::with(&files).on_a_branch();
    let ran = sandbox.run("check . --base main --changed");
    assert!(ran.status == 0 && ran.stdout.contains("Not judged or refused:\n  kustomization:old\n"), "{}", ran.stdout);
    assert_eq!(sandbox.run("check --kustomize old --base main --changed").status, 2);
    sandbox.write("old/kustomization.yaml", "resources: [gone.yaml]\nnamespace: a\n");
    assert_eq!(sandbox.run("check . --base main --changed").status, 2);
}

#[test]
#[ignore = "needs kubectl"]
fn a_refusal_and_a_deletion_stand_where_they_were_written() {
    let listing = "namespace: a\nresources:\n- web.yaml\n";
    let sandbox = Sandbox::with(&[
        ("cluster/all.yaml", kustomization("shop", "")),
        ("shop/kustomization.yaml", format!("{listing}- more.yaml\n")),
        ("shop/web.yaml", deployment("web", "a")),
        ("shop/more.yaml", config_map("more")),
    ]);
    let sandbox = sandbox.on_a_branch();
    let told_after = |kustomization: &str| {
        sandbox.write("shop/kustomization.yaml", kustomization);
        sandbox.run("check . --base main --changed --ignore-unknown").stdout
    };
    assert!(told_after(listing).contains("ConfigMap flux-system/more\n --> shop/more.yaml:2:"));
    assert!(told_after(&format!("{listing}- mroe.yaml\n")).contains("shop/kustomization.yaml:4"));
}

#[test]
#[ignore = "needs kubectl"]
fn a_variable_that_lost_its_quotes_leads_to_its_line_and_the_way_to_keep_them() {
    let with = |value: &str| {
        let variables = kustomization("shop", "postBuild: {substitute: {PORT: '80', quote: '\"'}}");
        let web = format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: web}}\ndata:\n  port: {value}\n");
        let files = [("cluster/all.yaml", kustomization("cluster", "") + &variables), ("shop/web.yaml", web)];
        Sandbox::with(&files).run("check . --ignore-unknown")
    };
    let report = with("'${PORT}'").stdout;
    assert!(report.contains("from shop/web.yaml:5") && report.contains("${quote}${NAME}${quote}"), "{report}");
    assert_eq!(with("${quote}${PORT}${quote}").status, 0);
}
