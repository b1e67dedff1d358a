//! What needs no kustomize. The rest is tested through the command.

use crate::memory::{Memory, deployment};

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
    let site = |name: &str| format!("apiVersion: example.com/v1\nkind: Site\nmetadata: {{name: {name}}}\nsize: 1");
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
        let release = format!(
            "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: shop, namespace: shop}}\n\
             spec: {{chart: {{spec: {{chart: chart, sourceRef: {{kind: GitRepository, name: flux-system}}}}}}, {more}}}\n---\n\
             apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: good, namespace: shop}}\ndata: {{values.yaml: 'label: a'}}"
        );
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
