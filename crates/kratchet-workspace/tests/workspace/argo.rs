use crate::flux::told;
use crate::memory::{Memory, deployment};

const HERE: &str = "repoURL: 'https://git.example.com/shop/deploy'";

fn application(name: &str, source: &str) -> String {
    format!(
        "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}}}\n\
         spec: {{destination: {{name: in-cluster, namespace: shop}}, source: {{{HERE}, {source}}}}}\n"
    )
}

fn set(generator: &str, path: &str, more: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: set}}\nspec:\n  generators: [{generator}]\n  \
         template:\n    metadata: {{name: '{path}'}}\n    spec: {{destination: {{name: a}}, source: {{{HERE}, path: '{path}'}}}}\n  {more}"
    )
}

#[test]
fn an_app_of_apps_is_followed_past_what_cannot_be() {
    let children = [
        application("root", "path: apps"),
        application("shop", "path: shop"),
        application("lost", "path: nowhere"),
        application("branch", "path: nowhere, targetRevision: next"),
        application("pinned", "path: shop, targetRevision: v1.2.0"),
        application("plugin", "path: shop, plugin: {name: tanka}"),
    ];
    let tree = Memory::of(&[("apps/all.yaml", &children.concat()), ("shop/web.yaml", &deployment("a"))]);
    let expected = [
        "branch render unknown bundle-not-expanded",
        "lost render denied source-path-missing",
        "pinned render unknown bundle-not-expanded",
        "plugin render unknown bundle-not-expanded",
        "web create allowed",
    ];
    assert_eq!(told(&tree, None), expected);
}

#[test]
fn applications_that_send_each_other_are_followed_once() {
    let (a, b) = (application("a", "path: b"), application("b", "path: a"));
    let tree = Memory::of(&[("a/a.yaml", &a), ("b/b.yaml", &b), ("b/web.yaml", &deployment("a"))]);
    assert_eq!(told(&tree, None), ["b render allowed bundle-cycle", "web create allowed"]);
}

#[test]
fn a_directory_sends_what_its_options_say() {
    let count = |options: &str| {
        let application = application("shop", &format!("path: shop, directory: {{{options}}}"));
        let tree = Memory::of(&[
            ("app.yaml", &application),
            ("shop/a.yaml", &deployment("a")),
            ("shop/more/b.yaml", &deployment("a")),
        ]);
        told(&tree, None).len()
    };
    let options = ["", "recurse: true", "recurse: true, exclude: 'more/*'", "recurse: true, include: '{c,d}.yaml'"];
    assert_eq!(options.map(count), [1, 2, 1, 0]);
}

#[test]
fn generators_are_expanded_or_named() {
    let tree =
        Memory::of(&[("apps/a/prod/web.yaml", &deployment("a")), ("apps/a/config.json", r#"{"stage": "prod"}"#)]);
    let with = |generator: &str, path, more| told(&tree.clone().with("set.yaml", &set(generator, path, more)), None);
    let folders = format!("{{git: {{{HERE}, directories: [{{path: apps/*}}]}}}}");
    let matrix =
        format!("{{matrix: {{generators: [{folders}, {{list: {{elements: [{{stage: prod}}, {{stage: dev}}]}}}}]}}}}");
    let one_missing = ["apps/a/dev render denied source-path-missing", "web create allowed"];
    assert_eq!(with(&matrix, "{{path}}/{{stage}}", ""), one_missing);
    assert_eq!(with(&matrix, "{{.path.path}}/{{.stage}}", "goTemplate: true"), one_missing);
    let files = format!("{{git: {{{HERE}, files: [{{path: 'apps/**/config.json'}}]}}}}");
    assert_eq!(with(&files, "{{path}}/{{stage}}2", "")[0], "apps/a/prod2 render denied source-path-missing");
    assert_eq!(with("{clusters: {}}", "apps", ""), ["set render unknown bundle-not-expanded", "web create allowed"]);
}

#[test]
fn a_chart_gets_the_values_of_another_source() {
    let application = format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: shop}}\nspec:\n  destination: {{name: a}}\n  \
         sources: [{{{HERE}, path: chart, helm: {{valueFiles: [$own/prod.yaml]}}}}, {{{HERE}, ref: own}}]"
    );
    let base = Memory::of(&[
        ("app.yaml", &application),
        ("prod.yaml", "label: a"),
        ("chart/Chart.yaml", "name: shop"),
        ("chart/templates/web.yaml", &deployment("{{ .Values.label }}")),
    ]);
    assert_eq!(told(&base, Some(&base)), ["web update allowed"]);
    assert!(told(&base.clone().with("prod.yaml", "label: b"), Some(&base))[0].starts_with("web update denied"));
    assert_eq!(told(&base.without("prod.yaml"), None)[0], "shop render denied source-path-missing");
}
