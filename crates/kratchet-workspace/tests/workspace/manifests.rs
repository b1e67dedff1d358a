use crate::memory::Memory;

const MAP: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}";

#[test]
fn what_is_meant_as_a_manifest_is_denied_however_faulty() {
    for (name, text) in [
        ("a.yaml", format!("apiVersion: v1\nkind: List\nItems: [{MAP}]")),
        ("a.yaml", format!("apiVersion: v1\nkind: List\nitem: [{MAP}]")),
        ("a.yaml", format!("apiVersion: v1\nkind: List\nmetadata:\n  items: [{MAP}]")),
        ("a.yaml", "apiVersion: v1\nkind: List\nitems:".into()),
        ("a.yaml", "apiVersion: v1\nkind: List".into()),
        ("a.yaml", format!("kind: List\nitems: [{MAP}]")),
        ("a.yaml", format!("items: [{MAP}]")),
        ("a.yaml", format!("- {MAP}")),
        ("a.json", r#"[{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}]"#.into()),
        ("a.yaml", "ApiVersion: v1\nKind: ConfigMap\nMetadata: {name: a}".into()),
        ("a.yaml", "apiVersion: example.com/v1\nkind: Queue\nmetdata: {name: a}".into()),
        ("a.yaml", "apiVersion: example.com/v1\nkind: Queue\nmetdata: {name: a}\nspec: {}".into()),
        ("a.yaml", "apiVersion: argoproj/v1alpha1\nkind: Application\nmetadata: {name: a}\nspec: {}".into()),
        ("a.yaml", "apiVersion: app/v1\nkind: Deployment".into()),
        ("a.yaml", "apiVersion: v1\nkind: Secert".into()),
        ("default-values.yaml", "apiversion: v1\nkind: ConfigMap\nmetadata: {name: a}".into()),
    ] {
        let told = Memory::of(&[(name, &text)]).check(&["."], None);
        assert!(told.objects.first().is_some_and(|it| it.contains("denied")), "{text}: {:?}", told.objects);
    }
}

#[test]
fn the_files_of_other_tools_are_skipped_unless_they_are_named() {
    for (name, text) in [
        ("skaffold.yaml", "apiVersion: skaffold/v4beta6\nkind: Config\nmetadata: {name: a}\nbuild: {}"),
        ("catalog-info.yaml", "apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata: {name: a}\nspec: {}"),
        ("cluster.yaml", "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: a}"),
        ("k3d.yaml", "apiVersion: k3d.io/v1alpha5\nkind: Simple\nmetadata: {name: a}"),
        ("kubeconfig.yaml", "apiVersion: v1\nkind: Config\nclusters: []"),
        ("kubelet.yaml", "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration"),
        ("audit.yaml", "apiVersion: audit.k8s.io/v1\nkind: Policy\nmetadata: {name: a}\nrules: []"),
        ("labels.yaml", "apiVersion: builtin\nkind: LabelTransformer\nmetadata: {name: a}"),
        ("talos.yaml", "version: v1alpha1\nmachine: {}\n---\napiVersion: v1alpha1\nkind: HostnameConfig"),
        ("datasources.yaml", "apiVersion: 1\ndatasources: []"),
        ("index.yaml", "apiVersion: v1\nentries: {}"),
        (".drone.yml", "kind: pipeline\nname: default\nsteps: []"),
        ("change.yaml", "kind: Added\nbody: a flag"),
        ("zarf.yaml", "kind: ZarfPackageConfig\nmetadata: {name: a}"),
        ("values.yaml", "apiVersion: apps/v1\nkind: Deployment\nreplicas: 2"),
    ] {
        let tree = Memory::of(&[(name, text)]);
        let told = tree.check(&["."], None);
        assert!(told.objects.is_empty() && told.skipped.contains(&name.into()), "{name}: {:?}", told.objects);
        assert!(tree.check(&[name], None).skipped.is_empty(), "{name}");
    }
}

#[test]
fn an_empty_list_is_nothing() {
    let told =
        Memory::of(&[("a.yaml", &format!("apiVersion: v1\nkind: List\nitems: []\n---\n{MAP}"))]).check(&["."], None);
    assert_eq!(told.objects, ["a create allowed"]);
}
