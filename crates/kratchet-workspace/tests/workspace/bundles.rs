use kratchet_workspace::Inputs;
use kratchet_workspace::check::Options;
use kratchet_workspace::settings::Chart;

use crate::memory::{Memory, deployment};

const CHANGED: &str = "web update denied workload-selector-immutable";

const CRD: &str = "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          shards: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}";

fn settings(values: &str) -> String {
    format!("paths = ['crds']\n[[helm]]\nchart = 'shop'\nnamespace = 'shop'\nvalues = ['{values}']")
}

fn shop() -> Memory {
    Memory::of(&[
        ("kratchet.toml", &settings("prod.yaml")),
        ("crds/queue.yaml", CRD),
        ("shop/Chart.yaml", "name: shop"),
        ("shop/values.yaml", "{shards: 1, label: a}"),
        (
            "shop/templates/queue.yaml",
            "apiVersion: example.com/v1\nkind: Queue\nmetadata: {name: orders}\nshards: {{ .Values.shards }}",
        ),
        ("shop/templates/web.yaml", &deployment("{{ .Values.label }}")),
        ("prod.yaml", "shards: 8"),
        ("small.yaml", "shards: 2"),
    ])
}

#[test]
fn a_chart_and_a_crd_are_checked_against_a_base() {
    let told = shop().with("prod.yaml", "{shards: 4, label: b}").check(&[], Some(&shop()));
    assert_eq!(told.objects, ["queues.example.com update allowed", "orders update denied cel-transition", CHANGED]);
}

#[test]
fn the_base_is_read_with_its_own_settings() {
    let moved = shop().without("prod.yaml").with("env/prod.yaml", "shards: 8");
    let told = moved.with("kratchet.toml", &settings("env/prod.yaml")).check(&[], Some(&shop()));
    assert_eq!(told.objects[1..], ["orders update allowed", "web update allowed"]);
    let switched = shop().with("kratchet.toml", &settings("small.yaml"));
    assert_eq!(switched.check(&[], Some(&shop())).objects[1], "orders update denied cel-transition");
}

#[test]
fn a_base_without_settings_is_read_with_todays() {
    let told = shop().with("prod.yaml", "shards: 4").check(&[], Some(&shop().without("kratchet.toml")));
    assert_eq!(told.objects[1], "orders update denied cel-transition");
}

#[test]
fn what_is_wrong_at_the_base_does_not_block_its_repair() {
    let refused = shop().with("kratchet.toml", &format!("schema-cache = '/var'\n{}", settings("prod.yaml")));
    let told = shop().check(&[], Some(&refused));
    assert_eq!(told.notices.warnings, ["at main: schema-cache needs --trust"]);
    assert_eq!(told.objects[1], "orders update allowed");

    let told = shop().check(&[], Some(&shop().with("shop/values.yaml", "shards: 1")));
    assert!(told.notices.errors.is_empty());
    assert_eq!(told.objects[2], "web create allowed base-not-rendered");
}

#[test]
fn a_second_release_of_a_chart_is_no_update_of_the_first() {
    let both = settings("prod.yaml") + "\n[[helm]]\nchart = 'shop'\nnamespace = 'shop'\nvalues = ['small.yaml']";
    let told = shop().with("kratchet.toml", &both).check(&[], Some(&shop()));
    assert_eq!(told.objects[3..], ["orders create allowed", "web create allowed"]);
}

#[test]
fn values_that_the_base_lacks_are_no_ground_for_a_denial() {
    let charts = vec![Chart { chart: "shop".into(), values: vec!["dev.yaml".into()], ..Chart::default() }];
    let (base, inputs) = (shop(), Inputs { charts, ..Inputs::default() });
    let told =
        shop().with("dev.yaml", "label: b").check_with(Options { inputs, base: Some(&base), ..Options::default() });
    assert_eq!(told.objects[1], "web update allowed workload-selector-immutable");
}

#[test]
fn an_object_pairs_across_bundles_only_where_it_has_left() {
    let base = Memory::of(&[("prod/web.yaml", &deployment("a"))]);
    for copy in ["dev/web.yaml", "prod/dev.yaml"] {
        let told = base.clone().with(copy, &deployment("b")).check(&["."], Some(&base));
        assert_eq!(told.objects, ["web create allowed", "web update allowed same-identity"], "{copy}");
    }
    let moved = Memory::of(&[("production/web.yaml", &deployment("b"))]);
    assert_eq!(moved.check(&["."], Some(&base)).objects, [CHANGED]);

    let split = Memory::of(&[("dev/web.yaml", &deployment("b")), ("production/web.yaml", &deployment("a"))]);
    assert_eq!(split.check(&["."], Some(&base)).objects, ["web create allowed", "web update allowed same-identity"]);
    let told = split.with("production/web.yaml", &deployment("c")).check(&["."], Some(&base));
    assert_eq!(told.objects[0], "web update allowed workload-selector-immutable");
}

#[test]
fn a_folder_of_old_objects_stands_for_the_folder_of_inputs() {
    let tree = Memory::of(&[
        ("old/prod/web.yaml", &deployment("a")),
        ("new/prod/web.yaml", &deployment("b")),
        ("new/trial/web.yaml", &deployment("c")),
    ]);
    let inputs = Inputs { paths: vec!["new".into()], ..Inputs::default() };
    let told = tree.check_with(Options { inputs, old: vec!["old".into()], ..Options::default() });
    assert_eq!(told.objects, [CHANGED, "web create allowed same-identity"]);
}

#[test]
fn old_manifests_are_in_the_default_namespace_too() {
    let tree = Memory::of(&[("kratchet.toml", "namespace = 'shop'"), ("web.yaml", &deployment("a"))]);
    assert_eq!(tree.check(&["."], Some(&tree)).objects, ["web update allowed"]);
}

#[test]
fn a_file_beside_a_kustomization_is_not_sent_unless_it_is_used_or_named() {
    let tree = Memory::of(&[
        ("kustomization.yaml", "Resources: [web.yaml]\n# - more/off.yaml"),
        ("web.yaml", &deployment("a")),
        ("stray.yaml", &deployment("_")),
        ("more/off.yaml", &deployment("_")),
    ]);
    let unsent = "web none allowed file-not-sent";
    assert_eq!(tree.check(&["."], None).objects, [unsent, unsent, "web create allowed"]);
    let told = tree.check(&["kustomization.yaml", "more/off.yaml"], None);
    assert!(told.objects[0].starts_with("web create denied"), "{:?}", told.objects);
}

#[test]
fn without_kustomize_what_it_would_read_otherwise_is_unknown() {
    let map =
        |name: &str, rest: &str| format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n{rest}\n---\n");
    let objects = [
        map("country", "data: {norway: NO}"),
        map("flag", "immutable: yes"),
        map("note", "  annotations: {a: true}"),
        map("local", "  annotations: {config.kubernetes.io/local-config: 'true'}\ndata: {a: 1}"),
        map("plain", "immutable: true\ndata: {a: 1}"),
    ];
    let told =
        Memory::of(&[("kustomization.yaml", "resources: [a.yaml]"), ("a.yaml", &objects.concat())]).check(&["."], None);
    let unknown = ["country", "flag", "note"].map(|name| format!("{name} create unknown kustomization-not-built"));
    assert_eq!(told.objects[..3], unknown);
    assert_eq!(told.objects[3..], ["plain create denied field-type"]);
}

#[test]
fn flux_forces_only_what_it_reads_from_this_repository() {
    let verdict = |url: &str, path: &str| {
        let flux = format!(
            "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {{name: a}}\nspec: {{url: '{url}'}}\n---\n\
             apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: a}}\n\
             spec: {{force: true, path: {path}, sourceRef: {{kind: GitRepository, name: a}}}}"
        );
        let web = |label| deployment(label).replace("  name: web\n", "  name: web\n  namespace: shop\n");
        let base = Memory::of(&[("apps/web/web.yaml", &web("a")), ("flux.yaml", &flux), ("web/README.md", "")]);
        let told = base.clone().with("apps/web/web.yaml", &web("b")).check(&["."], Some(&base));
        told.objects.into_iter().find(|line| line.starts_with("web")).unwrap()
    };
    assert_eq!(verdict("https://git.example.com/shop/deploy", "./apps"), "web create allowed");
    assert_eq!(verdict("https://git.example.com/other/addons", "./"), CHANGED);
    assert_eq!(verdict("https://git.example.com/shop/deploy", "./web"), CHANGED);
}

#[test]
fn an_unchanged_file_pairs_with_itself_wherever_its_names_stand() {
    let (kind, name, data) = ("apiVersion: v1\nkind: ConfigMap\n", "metadata: {name: a}\n", "data: {b: c}\n");
    let quoted = "data: {b: \"c\nkind: Secret\nd: e\"}\n";
    let layouts = [[kind, name, data], [data, name, kind], [kind, data, name], [kind, name, quoted]];
    for text in layouts.map(|parts| parts.concat()) {
        let tree = Memory::of(&[("a.yaml", &text)]);
        assert_eq!(tree.check(&["."], Some(&tree)).objects, ["a update allowed"], "{text}");
    }
}

#[test]
fn a_fault_of_syntax_in_an_unchanged_file_is_told_once() {
    let names = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
    for text in [format!("{names}data: [\n"), format!("data: [\n{names}")] {
        let tree = Memory::of(&[("new/a.yaml", &text), ("old/a.yaml", &text)]);
        let inputs = Inputs { paths: vec!["new".into()], ..Inputs::default() };
        let told = tree.check_with(Options { inputs, old: vec!["old".into()], ..Options::default() });
        assert!(matches!(&told.objects[..], [only] if only.ends_with("denied syntax")), "{:?}", told.objects);
        assert!(told.notices.errors.is_empty(), "{text}");
    }
}
