//! What needs no kustomize. The rest is tested through the command.

use kratchet_workspace::Inputs;
use kratchet_workspace::check::Options;

use crate::memory::{self, Memory};

fn deployment(label: &str) -> String {
    memory::deployment(label).replace("  name: web\n", "  name: web\n  namespace: shop\n")
}

fn release(chart: &str, more: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: shop, namespace: shop}}\n\
         spec: {{chart: {{spec: {{chart: {chart}, sourceRef: {{kind: GitRepository, name: flux-system}}}}}}, {more}}}\n"
    )
}

/// A bootstrapped cluster that sends the folder `apps`.
fn cluster(more: &str) -> Memory {
    let all = kustomization("flux-system", "./cluster", "") + &kustomization("apps", "./apps", more);
    Memory::of(&[("cluster/all.yaml", &all), ("apps/README.md", "")])
}

fn with_chart(tree: Memory, name: &str, template: &str) -> Memory {
    tree.with(&format!("{name}/Chart.yaml"), &format!("name: {name}"))
        .with(&format!("{name}/templates/all.yaml"), template)
}

fn kustomization(name: &str, path: &str, more: &str) -> String {
    format!(
        "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}, namespace: flux-system}}\n\
         spec: {{path: {path}, sourceRef: {{kind: GitRepository, name: flux-system}}, {more}}}\n"
    )
}

/// Without the objects whose kind has no CRD.
pub fn told(tree: &Memory, base: Option<&Memory>) -> Vec<String> {
    let mut objects = tree.check(&["."], base).objects;
    objects.retain(|line| !line.contains(" unknown ") || line.contains(" render ") || line.starts_with("web"));
    objects.sort();
    objects
}

#[test]
fn a_missing_path_and_cycles_hide_nothing() {
    let root = kustomization("lost", "./nowhere", "") + &kustomization("a", "./a", "dependsOn: [{name: b}]");
    let tree = Memory::of(&[
        ("cluster/all.yaml", &root),
        ("a/b.yaml", &kustomization("b", "./b", "dependsOn: [{name: a}]")),
        ("b/a.yaml", &kustomization("a", "./a", "")),
        ("b/web.yaml", &deployment("a")),
    ]);
    let expected = [
        "a render denied dependency-cycle",
        "b render allowed bundle-cycle",
        "lost render denied source-path-missing",
        "web create allowed",
    ];
    assert_eq!(told(&tree, None), expected);
}

#[test]
fn what_no_bootstrapped_cluster_reaches_is_not_denied() {
    let tree = Memory::of(&[
        ("clusters/prod/sync.yaml", &kustomization("flux-system", "./clusters/prod", "")),
        ("archive/old.yaml", &kustomization("old", "./nowhere", "")),
    ]);
    assert_eq!(told(&tree, None), ["old render unknown bundle-not-expanded"]);
}

#[test]
fn the_last_line_of_a_sourceignore_decides() {
    let tree =
        Memory::of(&[("cluster/a.yaml", &kustomization("a", "./apps", "")), ("apps/web/web.yaml", &deployment("a"))]);
    let with = |lines| told(&tree.clone().with(".sourceignore", lines), None);
    assert_eq!(with("/*\n!/apps/web/"), ["web create allowed"]);
    assert!(with("!web.yaml\n/apps/").is_empty());
}

#[test]
fn each_root_has_its_own_crds_and_old_objects() {
    let crd = |kind: &str| {
        format!(
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {{name: sites.example.com}}\n\
             spec: {{group: example.com, scope: Namespaced, names: {{kind: Site, plural: sites}}, versions: [{{name: v1, \
             served: true, storage: true, schema: {{openAPIV3Schema: {{type: object, properties: {{size: {{type: {kind}}}}}}}}}}}]}}"
        )
    };
    let site = |name: &str| {
        format!("apiVersion: example.com/v1\nkind: Site\nmetadata: {{name: {name}, namespace: a}}\nsize: 1")
    };
    let base = Memory::of(&[
        ("clusters/a/apps.yaml", &kustomization("apps", "./a", "")),
        ("clusters/b/apps.yaml", &kustomization("apps", "./b", "")),
        ("a/crd.yaml", &crd("integer")),
        ("a/site.yaml", &site("in-a")),
        ("a/web.yaml", &deployment("a")),
        ("b/crd.yaml", &crd("string")),
    ]);
    let tree =
        base.clone().without("a/web.yaml").with("b/web.yaml", &deployment("b")).with("b/site.yaml", &site("in-b"));
    let told = told(&tree, Some(&base));
    for start in ["in-a update allowed", "in-b create denied", "web create allowed"] {
        assert!(told.iter().any(|line| line.starts_with(start)), "{start} is not in {told:?}");
    }
}

#[test]
fn a_release_is_never_denied_for_values_that_are_not_known() {
    let verdict = |more: &str| {
        let release = release("chart", more)
            + "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: good, namespace: shop}\ndata: {values.yaml: 'label: a'}";
        let tree = Memory::of(&[
            ("apps/shop.yaml", &release),
            ("chart/Chart.yaml", "name: shop"),
            ("chart/values.yaml", "label: not a label"),
            ("chart/templates/web.yaml", &deployment("{{ .Values.label }}")),
        ]);
        let line = told(&tree, None).into_iter().find(|line| line.starts_with("web")).unwrap();
        line.split(' ').nth(2).unwrap().to_owned()
    };
    assert_eq!(verdict(""), "denied");
    assert_eq!(verdict("values: {label: a}"), "allowed");
    assert_eq!(verdict("valuesFrom: [{kind: ConfigMap, name: good}]"), "allowed");
    assert_eq!(verdict("valuesFrom: [{kind: Secret, name: good}]"), "unknown");
}

#[test]
fn what_a_resource_set_makes_is_unknown() {
    let set =
        "apiVersion: fluxcd.controlplane.io/v1\nkind: ResourceSet\nmetadata: {name: tenants}\nspec: {resources: []}";
    let by_hand = Memory::of(&[("apps/set.yaml", set)]);
    let by_flux = by_hand.clone().with("cluster/a.yaml", &kustomization("a", "./apps", ""));
    for tree in [by_hand, by_flux] {
        assert_eq!(told(&tree, None), ["tenants render unknown bundle-not-expanded"]);
    }
}

#[test]
fn a_change_to_a_file_that_nothing_sends_is_not_denied() {
    let verdict = |around: Memory| {
        let [base, tree] = ["a", "b"].map(|label| around.clone().with("talos/web.yaml", &deployment(label)));
        let lines = told(&tree, Some(&base));
        lines.iter().find_map(|line| Some(line.strip_prefix("web update ")?.split(' ').next()?.to_owned())).unwrap()
    };
    assert_eq!(verdict(cluster("")), "allowed");
    assert_eq!(verdict(Memory::default()), "denied");
    let settings = "[[override]]\npaths = ['talos']\nwrite = 'apply'";
    assert_eq!(verdict(cluster("").with("kratchet.toml", settings)), "denied");
    let from_a_variable =
        kustomization("more", "'./talos${STAGE}'", "") + &kustomization("most", "'./talos/${STAGE}'", "");
    assert_eq!(verdict(cluster("").with("cluster/more.yaml", &from_a_variable)), "denied");
    let invalid = cluster("").with("talos/web.yaml", &deployment("not a label"));
    assert!(told(&invalid, Some(&invalid))[0].starts_with("web update denied"));
}

#[test]
fn an_object_needs_a_namespace_if_its_kind_is_known_to_have_one() {
    let with = |object: &str| cluster("").with("apps/a.yaml", object).check(&["."], None).objects.join(",");
    assert!(with(&memory::deployment("a")).contains("web create denied namespace-not-given"));
    for object in ["apiVersion: v1\nkind: Namespace", "apiVersion: example.com/v1\nkind: Site"] {
        assert!(!with(&format!("{object}\nmetadata: {{name: a}}")).contains("denied"));
    }
}

#[test]
fn flux_drops_an_unknown_field_of_most_built_in_kinds() {
    let with = |object: &str| told(&cluster("").with("apps/a.yaml", &format!("{object}\nreplcas: 1")), None);
    assert_eq!(with(&deployment("a")), ["web create allowed unknown-field"]);
    let role = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: a}";
    assert_eq!(with(role), ["a create denied unknown-field"]);
}

#[test]
fn what_keeps_a_kustomization_from_being_applied_is_told() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: key, namespace: a}\nsops: {version: '3'}";
    let with = |more: &str| {
        let lines = told(&cluster(more).with("apps/key.yaml", secret), None);
        lines.into_iter().filter(|line| line.starts_with("apps")).collect::<Vec<_>>().concat()
    };
    assert_eq!(with(""), "apps render denied build-fails");
    assert_eq!(with("decryption: {provider: sops}"), "");
    let with = |more: &str| with(&format!("decryption: {{provider: sops}}, {more}"));
    assert_eq!(with("postBuild: {substitute: {my-name: a}}"), "apps render denied build-fails");
    assert_eq!(with("postBuild: {substitute: {my_name: a}}"), "");
    assert_eq!(with("dependsOn: [{name: flux-sytem}]"), "apps render allowed dependency-missing");
    assert_eq!(with("dependsOn: [{name: flux-system}]"), "");
}

#[test]
fn a_field_that_is_ignored_and_a_mark_on_the_old_object_count() {
    let with = |more: &str, old: &str| {
        told(&cluster(more).with("apps/web.yaml", &deployment("b")), Some(&cluster(more).with("apps/web.yaml", old)))
            .concat()
    };
    let ignoring = |kind: &str| format!("ignore: [{{paths: [/spec/selector], target: {{kind: {kind}}}}}]");
    assert!(with(&ignoring("Service"), &deployment("a")).starts_with("web update denied"));
    assert_eq!(with(&ignoring("Deployment"), &deployment("a")), "web update unknown ignored-difference");
    let marked = deployment("a")
        .replace("  name: web\n", "  name: web\n  labels: {kustomize.toolkit.fluxcd.io/force: enabled}\n");
    assert_eq!(with("", &marked), "web update allowed");
}

#[test]
fn a_release_with_another_chart_is_installed_anew() {
    let with = |chart: &str, more: &str| {
        let charts = with_chart(with_chart(cluster(""), "old", &deployment("a")), "new", &deployment("b"));
        charts.with("apps/shop.yaml", &release(chart, more)).with("kratchet.toml", "exclude = ['/old', '/new']")
    };
    let base = with("old", "");
    assert_eq!(told(&with("new", ""), Some(&base)), ["shop render allowed helm-reinstall", "web create allowed"]);
    let in_place = with("new", "upgrade: {chartNameChangeStrategy: InPlaceUpdate}");
    assert!(told(&in_place, Some(&base))[0].starts_with("web update denied"));
}

#[test]
fn flux_refuses_what_a_release_has_twice() {
    let twice = [deployment("a"), deployment("a")].join("---\n");
    let by_flux = |template: &str| {
        told(&with_chart(cluster(""), "chart", template).with("apps/a.yaml", &release("chart", "")), None)
    };
    assert_eq!(by_flux(&twice)[0], "web create denied helm-object-twice");
    assert_eq!(by_flux(&(deployment("a") + "kind: Deployment")), ["web create denied helm-key-twice repeated-key"]);
    let by_helm = with_chart(Memory::default(), "chart", &twice);
    assert_eq!(told(&by_helm, None)[0], "web create allowed helm-object-twice");
    assert_eq!(told(&by_helm, Some(&by_helm))[0], "web update allowed");
}

#[test]
fn values_from_a_key_that_is_not_there_are_denied() {
    let values = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: values, namespace: shop}\ndata: {values.yml: ''}";
    let with = |more: &str| {
        let release = release("chart", &format!("valuesFrom: [{{kind: ConfigMap, name: values, {more}}}]"));
        let tree = with_chart(cluster(""), "chart", "").with("apps/a.yaml", &release).with("apps/b.yaml", values);
        told(&tree, None).contains(&"shop render denied source-path-missing".into())
    };
    assert_eq!(["", "optional: true", "valuesKey: values.yml"].map(with), [true, false, false]);
}

#[test]
fn a_declaration_from_a_chart_is_never_passed_in_silence() {
    let chart = with_chart(Memory::default(), "chart", &kustomization("more", "./more", ""));
    assert_eq!(told(&chart, None), ["more render allowed bundle-not-followed"]);
    assert_eq!(told(&chart.with("a.yaml", &release("chart", "")), None), ["more render unknown bundle-not-expanded"]);
    let piped = Memory::of(&[("-", &kustomization("more", "./more", ""))]).check(&["-"], None).objects;
    assert!(piped.contains(&"more render allowed bundle-not-followed".into()), "{piped:?}");
}

#[test]
fn only_changed_still_judges_an_untouched_release_by_a_changed_namespace() {
    let namespace = |level: &str| {
        format!(
            "apiVersion: v1\nkind: Namespace\nmetadata: {{name: shop, labels: {{pod-security.kubernetes.io/enforce: {level}}}}}"
        )
    };
    let base = with_chart(cluster(""), "chart", &deployment("{{ .Values.label }}"))
        .with("apps/shop.yaml", &release("chart", "values: {label: a}"))
        .with("apps/namespace.yaml", &namespace("baseline"));
    let web = |tree: &Memory| {
        let inputs = Inputs { paths: vec![".".into()], ..Inputs::default() };
        let told = tree.check_with(Options { inputs, base: Some(&base), only_changed: true, ..Options::default() });
        told.objects.into_iter().filter(|line| line.starts_with("web")).collect::<Vec<_>>().concat()
    };
    assert_eq!(web(&base), "");
    assert!(web(&base.clone().with("apps/namespace.yaml", &namespace("restricted"))).contains("pod-security"));
    assert!(
        web(&base.clone().with("apps/shop.yaml", &release("chart", "values: {label: b}"))).contains("update denied")
    );
    assert!(web(&base.clone().with("chart/templates/all.yaml", &deployment("b"))).contains("update denied"));
}

#[test]
fn data_is_at_risk_while_it_moves_between_kustomizations_that_prune() {
    let with = |prune: bool| {
        let [base, tree] = ["old", "new"].map(|name| {
            Memory::of(&[
                ("cluster/all.yaml", &kustomization(name, "./apps", &format!("prune: {prune}"))),
                ("apps/a.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}"),
            ])
        });
        told(&tree, Some(&base)).into_iter().find(|line| line.starts_with("shop")).unwrap()
    };
    assert_eq!([true, false].map(with), ["shop update allowed move-may-lose-data", "shop update allowed"]);
}
