use crate::sandbox::{Sandbox, config_map, deployment};

fn chart() -> Sandbox {
    let budget = "apiVersion: policy/{{ .Capabilities.APIVersions.Has \"policy/v1/PodDisruptionBudget\" | ternary \"v1\" \"v1beta1\" }}
kind: PodDisruptionBudget
metadata: {name: {{ .Release.Name }}-{{ .Capabilities.KubeVersion.Minor }}}
spec: {minAvailable: 1}
";
    Sandbox::with(&[
        ("shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0".into()),
        ("shop/values.yaml", "label: a".into()),
        ("shop/templates/budget.yaml", budget.into()),
        ("shop/templates/web.yaml", deployment("web", "{{ .Values.label }}")),
        ("other.yaml", "label: b".to_owned()),
    ])
}

fn overlays() -> Sandbox {
    let overlay = |name: &str| {
        format!("resources: [../../base]\nnameSuffix: -{name}\npatches:\n- path: patch.yaml\n# - path: off.yaml")
    };
    let patch = |replicas: i8| {
        format!("apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: {replicas}\n")
    };
    Sandbox::with(&[
        ("base/kustomization.yaml", "resources: [web.yaml]".into()),
        ("base/web.yaml", deployment("web", "a")),
        ("overlays/prod/kustomization.yaml", overlay("prod")),
        ("overlays/prod/patch.yaml", patch(3)),
        ("overlays/prod/off.yaml", patch(4)),
        ("overlays/test/kustomization.yaml", overlay("test")),
        ("overlays/test/patch.yaml", patch(-1)),
    ])
}

#[test]
#[ignore = "needs helm"]
fn a_changed_selector_in_a_chart_is_denied_at_its_template() {
    let sandbox = chart().on_a_branch();
    assert_eq!(sandbox.run("check --helm shop --base main").status, 0);
    sandbox.write("shop/values.yaml", "label: b");
    let ran = sandbox.run("check --helm shop --base main --kubernetes-version 1.34");
    assert_eq!(ran.status, 1);
    insta::assert_snapshot!(ran.stdout);
}

#[test]
#[ignore = "needs helm"]
fn a_chart_is_rendered_for_each_release_and_each_entry_of_the_config() {
    let sandbox = chart();
    let config = "[[helm]]\nchart = 'shop'\nrelease-name = 'one'\nnamespace = 'a'\n\
                  [[helm]]\nchart = 'shop'\nvalues = ['other.yaml']\nargs = ['--set=label=a_']";
    sandbox.write("kratchet.toml", config);
    let verdicts = sandbox.run("check --kubernetes-version 1.33,1.34 -o jsonl").verdicts();
    assert_eq!(verdicts[..4], ["one-33:1:allowed", "web:1:allowed", "one-34:1:allowed", "web:1:allowed"]);
    assert_eq!(verdicts[4..6], ["release-name-33:1:allowed", "web:1:denied"]);
}

#[test]
#[ignore = "needs helm"]
fn a_failed_render_is_trouble_and_hides_no_other_input() {
    let sandbox = chart();
    sandbox.write("shop/templates/bad.yaml", "{{ fail \"no such luck\" }}");
    sandbox.write("plain.yaml", config_map("a"));
    let ran = sandbox.run("check plain.yaml --helm shop -o jsonl");
    assert!(ran.status == 2 && ran.stderr.contains("no such luck"), "{}", ran.stderr);
    assert_eq!(ran.rulings(), ["a:allowed"]);
}

#[test]
#[ignore = "needs kubectl"]
fn a_walk_builds_the_root_kustomizations_now_and_at_the_base() {
    let sandbox = overlays().on_a_branch();
    assert_eq!(
        sandbox.run("check . -o jsonl").verdicts(),
        ["web:1:allowed", "web-prod:1:allowed", "web-test:1:denied"]
    );
    assert!(sandbox.run("check .").stdout.starts_with("warning[file-not-sent]: Deployment web"));
    assert!(sandbox.run("check .").stdout.contains("from overlays/test/patch.yaml:6"));
    sandbox.write("base/web.yaml", deployment("web", "b"));
    assert_eq!(sandbox.run("check --kustomize overlays/prod").status, 0);
    assert_eq!(sandbox.run("check --kustomize overlays/prod --base main").status, 1);
}

#[test]
#[ignore = "needs kubectl"]
fn listed_files_are_judged_as_kustomize_sends_them_at_their_own_lines() {
    let local = "  annotations: {config.kubernetes.io/local-config: 'true'}\ndata: {a: 1}";
    let sandbox = Sandbox::with(&[
        ("kustomization.yaml", "resources: [a.yaml, b.yaml]".into()),
        (
            "a.yaml",
            config_map("country")
                + "  annotations: {a: true}\ndata: {norway: NO}\n---\n"
                + &config_map("local")
                + local,
        ),
        ("b.yaml", config_map("flag") + "\nimmutable: no"),
    ]);
    let ran = sandbox.run("check . -o jsonl");
    assert_eq!(ran.rulings(), ["country:allowed", "flag:denied:field-type"]);
    let denied = &ran.lines()[1];
    assert_eq!((&denied["file"], &denied["causes"][0]["line"]), (&"b.yaml".into(), &6.into()));
}

#[test]
fn without_the_programs_templates_and_patches_are_not_judged_raw() {
    let ran = overlays().run_alone("check . -o jsonl");
    let sent: Vec<_> = ran.lines().into_iter().filter(|line| line["operation"] != "none").collect();
    let is_unbuilt = |line: &serde_json::Value| line["causes"][0]["rule"] == "kustomization-not-built";
    assert!(ran.status == 1 && sent.len() == 5 && sent.iter().all(is_unbuilt), "{}", ran.stdout);
    assert_eq!(overlays().run_alone("check base -o jsonl").rulings(), ["web:allowed"]);
    assert_eq!(overlays().run_alone("check --kustomize overlays/prod").status, 2);
    let ran = chart().run_alone("check . -o jsonl");
    assert_eq!((ran.status, ran.rulings()), (1, vec!["shop:unknown:chart-not-rendered".into()]), "{}", ran.stderr);
}

#[test]
fn a_remote_base_is_not_fetched_unless_allowed() {
    for entry in [
        "resources: ['https://127.0.0.1/a.yaml']",
        "bases: ['git@127.0.0.1:a/b']",
        "patches: [{path: 'http://127.0.0.1/a'}]",
    ] {
        let ran = Sandbox::with(&[("kustomization.yaml", entry)]).run("check .");
        assert!(ran.status == 1 && ran.stdout.contains("--allow-remote"), "{entry}: {}", ran.stdout);
    }
}
