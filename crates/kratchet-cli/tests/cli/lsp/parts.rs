//! Files that are no manifests, or no whole ones.

use super::{WIDGETS, editor, findings, widget};
use crate::sandbox::{Sandbox, config_map, deployment};

const PATCH: &str = "apiVersion: apps/v1
kind: Deployment
metadata: {name: ANY}
spec:
  selector:
    matchLabels: {app: other}
  template:
    spec:
      containers:
      - {name: old, $patch: delete}
      - name: web
        volumeMounts: [{name: of-the-base, mountPath: /data}]
";
const CHART: &str = "apiVersion: v2\nname: web\nversion: 1.0.0\n";

#[test]
fn other_files_get_no_findings() {
    let encrypted = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\ndata:\n  a: ENC[AES256_GCM,data:x,type:str]\n\
                     sops:\n  mac: x\n  version: 3.8.1\n";
    let files = [
        ("compose.yaml", "services:\n  web: [\n".to_owned()),
        ("ci.yml", "steps:\n- run: |\n    apiVersion: v1\n    kind: Pod\n- [\n".into()),
        ("package.json", "{\"kind\": \"module\",".into()),
        ("skaffold.yaml", "apiVersion: skaffold/v4beta1\nkind: Config\nbuild: [\n".into()),
        ("chart/Chart.yaml", CHART.into()),
        ("chart/values.yaml", "kind: Deployment\nreplicas: x\n".into()),
        ("chart/prod.yaml", "kind: Deployment\nreplicas: x\n".into()),
        ("chart/templates/a.yaml", config_map("{{ .Release.Name }}")),
        ("chart/templates/deep/b.yaml", config_map("a-{{ .Release.Name }}")),
        ("jinja.yaml", config_map("{{ name }}") + "{% if x %}\n"),
        ("ytt.yaml", config_map("#@ data.values.name")),
        ("flux.yaml", deployment("${NAME}", "${APP}") + "  replicas: ${COUNT}\n"),
        ("flux-list.yaml", config_map("a") + "  finalizers: [${FINALIZER}]\n"),
        ("secret.yaml", encrypted.into()),
        ("overlay/kustomization.yaml", "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nx: [".into()),
    ];
    for sandbox in [Sandbox::with(&files), Sandbox::with(&[("chart/Chart.yaml", CHART)])] {
        let mut editor = editor(&sandbox);
        for (name, text) in &files {
            assert_eq!(findings(&mut editor, name, text), [""; 0], "{name}");
        }
    }
}

#[test]
fn what_kustomize_changes_gets_only_warnings_about_what_it_says() {
    let lacks_image = deployment("web", "old").replace(", image: nginx", "");
    let sandbox = Sandbox::with(&[
        ("base/kustomization.yaml", "resources: [web.yaml, whole.yaml]"),
        ("base/whole.yaml", &deployment("whole", "old")),
        ("base/web.yaml", &lacks_image),
        ("prod/kustomization.yaml", "resources: [../base]\npatches: [{path: ../patches/web.yaml}]"),
        ("patches/web.yaml", PATCH),
        ("prod/patches/idle.yaml", PATCH),
    ])
    .on_a_branch();
    let mut editor = editor(&sandbox);
    assert_eq!(findings(&mut editor, "base/web.yaml", &lacks_image), [""; 0]);
    assert_eq!(findings(&mut editor, "base/web.yaml", &deployment("web", "old")), [""; 0]);
    let changed = findings(&mut editor, "base/whole.yaml", &deployment("whole", "new"));
    assert_eq!(changed, ["warning:workload-selector-immutable:app: new"]);

    let without_directive = PATCH.replace("      - {name: old, $patch: delete}\n", "");
    for (name, text) in [
        ("patches/web.yaml", PATCH),
        ("patches/web.yaml", &without_directive),
        ("prod/new.yaml", PATCH),
        ("prod/patches/idle.yaml", PATCH),
    ] {
        let found = findings(&mut editor, name, text);
        assert!(found.iter().all(|it| it.starts_with("warning:file-not-sent")), "{name}: {found:?}");
    }
    let misspelled = findings(&mut editor, "patches/web.yaml", &format!("{PATCH}  replica: 2\n"));
    assert_eq!(misspelled, ["warning:unknown-field:replica: 2"]);
}

#[test]
fn a_kustomization_that_only_lists_leaves_files_whole() {
    let sandbox = Sandbox::with(&[("kustomization.yaml", "resources: [a.yaml]"), ("a.yaml", &config_map("a"))]);
    let mut editor = editor(&sandbox);
    assert_eq!(findings(&mut editor, "a.yaml", &config_map("A")), ["error:metadata-name:name: A"]);
    let read_otherwise = findings(&mut editor, "a.yaml", &format!("---\n{}data: {{a: NO, b: 1}}\n", config_map("a")));
    assert_eq!(read_otherwise, ["warning:field-type:b: 1"]);
}

#[test]
fn the_crds_of_what_is_not_rendered_count() {
    let in_overlay = [("crd/kustomization.yaml", "resources: [w.yaml]\nnamePrefix: a-"), ("crd/w.yaml", WIDGETS)];
    let in_chart = [
        ("kratchet.toml", "[[helm]]\nchart = 'chart'"),
        ("chart/Chart.yaml", CHART),
        ("chart/templates/a.yaml", ""),
        ("chart/crds/w.yaml", WIDGETS),
    ];
    for files in [&in_overlay[..], &in_chart] {
        let found = findings(&mut editor(&Sandbox::with(files)), "samples/w.yaml", &widget("size: 0"));
        assert!(matches!(&found[..], [only] if only.starts_with("error:") && only.ends_with("size: 0")), "{found:?}");
    }
}
