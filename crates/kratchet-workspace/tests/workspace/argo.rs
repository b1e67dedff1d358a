use kratchet_workspace::Inputs;
use kratchet_workspace::check::Options;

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
         template:\n    metadata: {{name: '{path}'}}\n    spec: {{destination: {{name: a, namespace: a}}, source: {{{HERE}, path: '{path}'}}}}\n  {more}"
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
    let lists = "{list: {elements: [{app: a, stage: dev}]}}, {list: {elements: [{app: a, stage: prod}, {app: b}]}}";
    let merged = format!("{{merge: {{mergeKeys: [app], generators: [{lists}]}}}}");
    assert_eq!(with(&merged, "apps/{{app}}/{{stage}}", ""), ["web create allowed"]);
    assert_eq!(with("{clusters: {}}", "apps", ""), ["set render unknown bundle-not-expanded", "web create allowed"]);
}

#[test]
fn a_chart_gets_the_values_of_another_source() {
    let application = format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: shop}}\nspec:\n  destination: {{name: a, namespace: a}}\n  \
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

#[test]
fn only_an_object_can_ask_to_be_forced() {
    let verdict = |of_application: &str, of_object: &str| {
        let policy = format!("spec: {{syncPolicy: {{syncOptions: [{of_application}]}}, ");
        let annotated = format!("  name: web\n  annotations: {{argocd.argoproj.io/sync-options: '{of_object}'}}\n");
        let [base, tree] = ["a", "b"].map(|label| {
            Memory::of(&[
                ("app.yaml", &application("shop", "path: shop").replace("spec: {", &policy)),
                ("shop/web.yaml", &deployment(label).replace("  name: web\n", &annotated)),
            ])
        });
        told(&tree, Some(&base))[0].split(' ').nth(2).unwrap().to_owned()
    };
    assert_eq!(verdict("Force=true, Replace=true", ""), "denied");
    assert_eq!(verdict("", "Force=true"), "allowed");
    assert_eq!(verdict("ServerSideApply=true", "Force=true"), "denied");
    assert_eq!(verdict("ServerSideApply=true, Replace=true", "Force=true"), "allowed");
}

#[test]
fn an_object_needs_a_namespace_of_its_own_or_of_the_destination() {
    let application = application("shop", "path: shop").replace(", namespace: shop", "");
    let tree = Memory::of(&[("app.yaml", &application), ("shop/web.yaml", &deployment("a"))]);
    assert_eq!(told(&tree, None), ["web create denied namespace-not-given"]);
}

#[test]
fn what_a_project_does_not_permit_is_a_warning() {
    let with = |name: &str, spec: &str| {
        let project =
            format!("apiVersion: argoproj.io/v1alpha1\nkind: AppProject\nmetadata: {{name: {name}}}\nspec: {{{spec}}}");
        let tree = Memory::of(&[
            ("app.yaml", &application("shop", "path: shop").replace("spec: {", "spec: {project: team, ")),
            ("project.yaml", &project),
            ("shop/namespace.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}"),
            ("shop/web.yaml", &deployment("a")),
        ]);
        told(&tree, None).iter().map(|line| line.ends_with("allowed not-permitted-by-project")).collect::<Vec<_>>()
    };
    let namespaces = "clusterResourceWhitelist: [{group: '', kind: Namespace}]";
    assert_eq!(with("team", &format!("destinations: [{{namespace: 'sh*'}}], {namespaces}")), [false, false]);
    assert_eq!(with("team", &format!("destinations: [{{namespace: '!shop'}}], {namespaces}")), [false, true]);
    assert_eq!(with("team", "destinations: [{namespace: shop}]"), [true, false]);
    assert_eq!(with("other", ""), [true, true]);
}

#[test]
fn only_changed_shows_what_is_sent_elsewhere_or_otherwise() {
    let with = |namespace: &str, options: &str| {
        let spec = format!("spec: {{syncPolicy: {{syncOptions: [{options}]}}, ");
        let application = application("shop", "path: shop")
            .replace("spec: {", &spec)
            .replace("shop}, source", &format!("{namespace}}}, source"));
        Memory::of(&[("app.yaml", &application), ("shop/web.yaml", &(deployment("a") + "replcas: 1"))])
    };
    let base = with("shop", "Validate=false");
    let web = |tree: Memory| {
        let inputs = Inputs { paths: vec![".".into()], ..Inputs::default() };
        let told = tree.check_with(Options { inputs, base: Some(&base), only_changed: true, ..Options::default() });
        told.objects.into_iter().filter(|line| line.starts_with("web")).collect::<Vec<_>>()
    };
    assert!(web(with("shop", "Validate=false, PruneLast=true")).is_empty());
    assert_eq!(web(with("shop", "")), ["web update denied unknown-field"]);
    assert_eq!(web(with("other", "Validate=false")), ["web create allowed", "web delete allowed"]);
}
