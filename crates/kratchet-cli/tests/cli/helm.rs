//! What kratchet says of Helm releases beyond whether Helm gets through.

use std::process::Command;

use crate::sandbox::{Sandbox, config_map, deployment};

pub const CHART: &str = "shop";

fn about(name: &str) -> String {
    format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n")
}

pub fn chart(files: &[(&str, String)]) -> Sandbox {
    let sandbox = Sandbox::with(&[("shop/Chart.yaml", about(CHART))]);
    files.iter().for_each(|(name, text)| sandbox.write(&format!("{CHART}/{name}"), text));
    sandbox
}

/// It runs as the account `runner`.
pub fn job(name: &str, image: &str, annotations: &str) -> String {
    format!(
        "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: {name}\n  annotations: {{ {annotations} }}\nspec:\n  template:\n    \
         spec: {{restartPolicy: Never, serviceAccountName: runner, containers: [{{name: a, image: {image} }}]}}\n"
    )
}

pub fn secret(value: &str) -> String {
    format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: key}}\nimmutable: true\ndata:\n  key: {value}\n")
}

pub fn crd(group: &str, most: u8) -> String {
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: baskets.{group}.example.com}}
spec:
  group: {group}.example.com
  scope: Namespaced
  names: {{kind: Basket, plural: baskets}}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          size: {{type: integer, maximum: {most}}}
"
    )
}

pub fn basket(group: &str, size: u8) -> String {
    format!("apiVersion: {group}.example.com/v1\nkind: Basket\nmetadata: {{name: main}}\nsize: {size}\n")
}

/// `NAME LIST RULE` for each finding.
#[track_caller]
fn findings(sandbox: &Sandbox, words: &str) -> Vec<String> {
    let (ran, mut found) = (sandbox.run(&format!("check {words} -o jsonl")), Vec::new());
    assert!(ran.status < 2, "{}", ran.stderr);
    for line in ran.lines() {
        for list in ["causes", "stalls", "warnings"] {
            let rules = line[list].as_array().into_iter().flatten().map(|finding| &finding["rule"]);
            found.extend(rules.map(|rule| format!("{} {list} {rule}", line["name"]).replace('"', "")));
        }
    }
    found
}

const NONE: [&str; 0] = [];

#[test]
#[ignore = "needs helm"]
fn a_hook_before_its_account_stalls_only_where_that_is_sure() {
    let account = |annotations: &str| {
        format!("apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: runner\n  annotations: {{ {annotations} }}\n")
    };
    let hook = job("migrate", "a", "helm.sh/hook: 'pre-install,pre-upgrade'");
    let sandbox = chart(&[("templates/job.yaml", hook), ("templates/account.yaml", account(""))]).on_a_branch();
    assert_eq!(findings(&sandbox, "--helm shop"), ["migrate stalls hook-too-early"]);
    assert_eq!(findings(&sandbox, "."), ["migrate warnings hook-too-early"]);
    assert_eq!(findings(&sandbox, ". --base main"), NONE);

    // Of equal weights the name decides.
    sandbox.write("shop/templates/account.yaml", account("helm.sh/hook: pre-install"));
    assert_eq!(findings(&sandbox, "--helm shop"), ["migrate stalls hook-too-early"]);
    sandbox.write("shop/templates/account.yaml", account("helm.sh/hook: pre-install, helm.sh/hook-weight: '-1'"));
    assert_eq!(findings(&sandbox, "--helm shop"), NONE);
}

#[test]
#[ignore = "needs helm"]
fn a_change_is_not_denied_on_a_guess_of_what_the_last_release_was() {
    let by_occasion = deployment("web", "{{ .Release.IsUpgrade | ternary \"later\" \"first\" }} ");
    let sandbox = chart(&[("templates/web.yaml", by_occasion)]).on_a_branch();
    assert_eq!(findings(&sandbox, "--helm shop --base main"), ["web warnings workload-selector-immutable"]);
    sandbox.write("shop/templates/web.yaml", deployment("web", "other"));
    assert_eq!(findings(&sandbox, "--helm shop --base main"), ["web causes workload-selector-immutable"]);
}

#[test]
#[ignore = "needs helm"]
fn a_random_value_in_an_immutable_field_is_told_of_at_the_install() {
    let sandbox = chart(&[("templates/key.yaml", secret("{{ randAlphaNum 20 | b64enc }}"))]);
    assert_eq!(findings(&sandbox, "--helm shop"), ["key warnings changes-at-every-upgrade"]);
}

#[test]
#[ignore = "needs helm"]
fn lookup_and_the_revision_reach_into_archives() {
    let kept = "{{ $old := lookup \"v1\" \"Secret\" .Release.Namespace \"key\" }}\
                {{ dig \"data\" \"key\" (randAlphaNum 20 | b64enc) $old }}";
    let sandbox = chart(&[
        ("charts/db/Chart.yaml", about("db")),
        ("charts/db/templates/key.yaml", secret(kept)),
        ("charts/db/templates/map.yaml", config_map("at-{{ .Release.Revision }}")),
    ]);
    for words in ["package shop/charts/db --destination shop/charts", "package shop"] {
        assert!(
            Command::new("helm").args(words.split(' ')).current_dir(sandbox.path()).output().unwrap().status.success()
        );
        let _ = std::fs::remove_dir_all(sandbox.path().join("shop/charts/db"));
    }
    let sandbox = sandbox.on_a_branch();
    for chart in ["shop", "shop-1.0.0.tgz"] {
        let rulings = sandbox.run(&format!("check --helm {chart} --base main -o jsonl")).rulings();
        assert!(
            ["key:allowed", "at-2:allowed"].iter().all(|it| rulings.contains(&(*it).into())),
            "{chart}: {rulings:?}"
        );
    }
}

#[test]
#[ignore = "needs helm"]
fn a_changed_crd_is_not_applied() {
    let sandbox = chart(&[("crds/a.yaml", crd("a", 5))]).on_a_branch();
    assert_eq!(findings(&sandbox, ". --base main"), NONE);
    sandbox.write("shop/crds/a.yaml", crd("a", 9));
    assert_eq!(findings(&sandbox, ". --base main"), ["baskets.a.example.com warnings crd-not-upgraded"]);

    sandbox.write("samples/basket.yaml", basket("a", 9));
    assert_eq!(sandbox.run("check . --base main").status, 0);
    assert_eq!(sandbox.run("check samples --helm shop --base main").status, 1);
    sandbox.write("shop/templates/basket.yaml", basket("a", 9));
    assert_eq!(sandbox.run("check . --base main").status, 1);
}

#[test]
#[ignore = "needs helm"]
fn a_chart_sees_the_patch_version() {
    let name = "{{ .Capabilities.KubeVersion.GitVersion }}-{{ .Capabilities.APIVersions.Has \"batch/v1beta1\" }}";
    let ran =
        chart(&[("templates/a.yaml", config_map(name))]).run("check . --kubernetes-version v1.34.3-eks-1 -o jsonl");
    assert_eq!(ran.rulings(), ["v1.34.3-false:allowed"]);
}

#[test]
#[ignore = "needs helm"]
fn a_walk_renders_each_chart_with_its_ci_values_and_no_subchart_alone() {
    let sandbox = chart(&[
        ("templates/a.yaml", config_map("{{ required \"give a name\" .Values.name }}")),
        ("charts/db/Chart.yaml", about("db")),
        ("charts/db/templates/a.yaml", config_map("{{ .Release.Name }}-db")),
    ]);
    sandbox.write("common/Chart.yaml", about("common") + "type: library");
    sandbox.write("common/templates/_a.tpl", "");
    let ran = sandbox.run("check . -o jsonl");
    assert_eq!(ran.rulings(), ["shop:unknown:chart-not-rendered"]);
    assert!(ran.status == 1 && ran.stdout.contains("shop/ci/test-values.yaml"), "{}", ran.stdout);

    sandbox.write("shop/ci/a-values.yaml", "name: one");
    sandbox.write("shop/ci/b-values.yaml", "name: two");
    let rulings = sandbox.run("check . -o jsonl").rulings();
    assert_eq!(rulings, ["shop-db:allowed", "one:allowed", "shop-db:allowed", "two:allowed"]);
    sandbox.write("shop/templates/a.yaml", "{{ if }}");
    assert_eq!(findings(&sandbox, "."), ["shop causes chart-renders"; 2]);
}

#[test]
#[ignore = "needs helm"]
fn a_misspelled_key_is_shown_without_its_value() {
    let sandbox = chart(&[
        ("values.yaml", "auth: {password: a}\nlabels: {tier1: a}\npersistence: {size: 1}".into()),
        ("templates/a.yaml", config_map("{{ .Values.auth.password }}{{ .Values.persistence.size }}")),
    ]);
    sandbox.write("prod.yaml", "labels: {tier2: b}\npersistance: {size: 2}\nauth:\n  pasword: hunter2\nunrelated: 1\n");
    assert_eq!(findings(&sandbox, "--helm shop --values prod.yaml"), ["shop warnings values-key-misspelled"; 2]);
    let shown = sandbox.run("check --helm shop --values prod.yaml").stdout;
    assert!(shown.contains("prod.yaml:4:3") && shown.contains("\"password\"") && !shown.contains("hunter2"), "{shown}");
}

#[test]
#[ignore = "needs helm"]
fn an_unknown_field_is_a_warning_and_hides_no_fault() {
    let sandbox = chart(&[("templates/a.yaml", config_map("a") + "date: {}")]);
    assert_eq!(findings(&sandbox, "."), ["a warnings unknown-field"]);
    assert_eq!(findings(&sandbox, ". --server-side"), ["a causes unknown-field"]);
    sandbox.write("shop/templates/a.yaml", config_map("A_") + "date: {}");
    assert_eq!(sandbox.run("check .").status, 1);
}

#[test]
#[ignore = "needs helm"]
fn a_chart_cannot_complain_with_the_secret_that_it_has_looked_up() {
    let fails = "{{ if .Release.IsUpgrade }}{{ fail (print \"has \" (lookup \"v1\" \"Secret\" \"default\" \"key\").data.key) }}{{ end }}";
    let sandbox =
        chart(&[("templates/a.yaml", secret("{{ b64enc .Values.key }}")), ("values.yaml", "key: hunter".into())]);
    let sandbox = sandbox.on_a_branch();
    sandbox.write("shop/templates/b.yaml", fails);
    let ran = sandbox.run("check --helm shop --base main");
    assert!(ran.status == 2 && ran.stderr.contains("has …") && !ran.stderr.contains("aHVudGVy"), "{}", ran.stderr);
}

#[test]
#[ignore = "needs helm"]
fn a_release_sees_the_crds_of_another() {
    let asking = config_map("{{ .Capabilities.APIVersions.Has \"a.example.com/v1\" | ternary \"seen\" \"unseen\" }}");
    let sandbox = chart(&[("templates/a.yaml", asking)]);
    sandbox.write("operator/Chart.yaml", about("operator"));
    sandbox.write("operator/templates/crd.yaml", crd("a", 5));
    assert_eq!(sandbox.run("check --helm shop --helm operator -o jsonl").rulings()[0], "seen:allowed");
    assert_eq!(sandbox.run("check . -o jsonl").rulings()[1], "unseen:allowed");
}

#[test]
#[ignore = "needs helm"]
fn a_hook_is_not_stalled_by_a_quota_that_comes_after_it() {
    let quota = "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: a}\nspec: {hard: {limits.memory: 1Gi}}";
    for (event, status) in [("pre-install", 0), ("post-install", 1)] {
        let hook = job("migrate", "a", &format!("helm.sh/hook: {event}"));
        let ran =
            chart(&[("templates/job.yaml", hook), ("templates/quota.yaml", quota.into())]).run("check --helm shop");
        assert_eq!(ran.status, status, "{event}: {}", ran.stdout);
    }
}
