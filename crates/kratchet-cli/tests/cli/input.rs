use crate::sandbox::{PROJECT, Sandbox, config_map, run_in};

#[test]
fn what_windows_saves_reads_like_a_clean_file() {
    let text = format!("{}---\n{}", config_map("a"), config_map("B")).replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.into_bytes(), marked.into_bytes(), little, big] {
        assert_eq!(
            Sandbox::with(&[("a.yaml", bytes)]).run("check . -o jsonl").verdicts(),
            ["a:1:allowed", "B:6:denied"]
        );
    }
}

#[test]
fn a_walk_skips_what_is_no_manifest_and_counts_it() {
    let files = [
        ("Chart.yaml", "apiVersion: v2\nname: a"),
        ("kustomization.yaml", "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization"),
        ("package.json", "{\"name\": \"a\"}"),
        ("tsconfig.json", "{ // remark: [\n"),
        ("values.yaml", "kind: DaemonSet\nreplicas: 2"),
        ("README.md", "# hello"),
    ];
    let ran = Sandbox::with(&files).run("check .");
    assert_eq!((ran.status, ran.stderr.as_str()), (2, "error: found no object to check; skipped 5 other documents\n"));
    assert_eq!(Sandbox::with(&files).run("check package.json").status, 1);
}

#[test]
fn what_is_skipped_can_be_listed_with_its_reason() {
    let sandbox = Sandbox::with(&[
        ("a.yaml", config_map("a") + "---\n" + &config_map("b").replace("ConfigMap", "Secret")),
        ("drafts/b.yaml", config_map("b")),
        ("c.yaml.bak", config_map("c")),
        ("package.json", "{}".into()),
    ]);
    let ran = sandbox.run("check . --exclude drafts --skip-kinds Secret --show-skipped");
    let expected = [
        "skipped: ./c.yaml.bak: its name does not end in .yaml, .yml or .json",
        "skipped: ./drafts: it matches an exclusion",
        "skipped: ./a.yaml:6: its kind is skipped",
        "skipped: ./package.json:1: it has too little of apiVersion, kind and metadata to be meant as a manifest",
    ];
    assert_eq!(ran.stderr.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn half_a_manifest_is_denied_in_a_walk_too() {
    let stray = format!("{}---\ndata: {{}}", config_map("a"));
    let ran = Sandbox::with(&[("a.yaml", "kind: Pod"), ("b.yaml", &stray)]).run("check . -o jsonl");
    assert_eq!(ran.verdicts(), [":1:denied", "a:1:allowed", ":6:denied"]);
}

#[test]
fn a_broken_document_or_file_hides_no_other() {
    let sandbox =
        Sandbox::with(&[("a.yaml", format!("{}---\na: b: c\n---\n\n---\n{}", config_map("a"), config_map("b")))]);
    let ran = sandbox.run("check gone.yaml a.yaml -o jsonl");
    assert_eq!(ran.verdicts(), ["a:1:allowed", ":6:denied", "b:10:allowed"]);
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.starts_with("error: cannot read gone.yaml: "), "{}", ran.stderr);
}

#[test]
fn lists_are_unpacked_and_typed_lists_give_their_type() {
    let text = "apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: ConfigMapList\n  items:\n  - metadata: {name: a}\n";
    assert_eq!(run_in(PROJECT, "check - -o jsonl", text).verdicts(), ["a:7:allowed"]);
}

#[test]
fn a_large_list_keeps_order_lines_and_aliases() {
    const COUNT: usize = 5000;
    let item = |number| format!("- apiVersion: v1\n  kind: ConfigMap\n  metadata: {{name: o{number}}}\n");
    let aliased = "- {apiVersion: v1, kind: &kind Secret, metadata: {name: a}}\n- {apiVersion: v1, kind: *kind, metadata: {name: b}}";
    let text = format!("apiVersion: v1\nkind: List\nitems:\n{}{aliased}", (0..COUNT).map(item).collect::<String>());
    let mut expected: Vec<String> = (0..COUNT).map(|number| format!("o{number}:{}:allowed", 4 + 3 * number)).collect();
    expected.extend([format!("a:{}:allowed", 4 + 3 * COUNT), format!("b:{}:allowed", 5 + 3 * COUNT)]);
    assert_eq!(Sandbox::with(&[("dump.yaml", text)]).run("check . -o jsonl").verdicts(), expected);
}

#[test]
fn objects_pair_by_identity_with_the_default_namespace() {
    let old = config_map("a") + "  namespace: shop\nimmutable: true\n";
    let sandbox = Sandbox::with(&[("old.yaml", old), ("new.yaml", config_map("a"))]);
    assert_eq!(sandbox.run("check new.yaml --old old.yaml").status, 0);
    assert_eq!(sandbox.run("check new.yaml --old old.yaml --namespace shop").status, 1);
}

#[test]
fn bad_flags_say_what_would_be_right() {
    for (flags, hint) in [
        ("--kubernetes-version 1.24", "1.25 to 1.37"),
        ("--feature-gates SidecarContainer=true", "SidecarContainers"),
        ("--feature-gates SidecarContainers=false", "1.28 to 1.32"),
    ] {
        let ran = run_in(PROJECT, &format!("check examples/shop {flags}"), "");
        assert!(ran.status == 2 && ran.stderr.contains(hint), "{flags}: {}", ran.stderr);
    }
}

#[test]
fn a_walk_skips_the_settings_of_a_tool_but_not_an_object_without_metadata() {
    let sandbox = Sandbox::with(&[
        ("kind.yaml", "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nnodes: []"),
        ("widget.yaml", "apiVersion: example.com/v1\nkind: Widget\nspec: {size: 1}"),
    ]);
    assert_eq!(sandbox.run("check . -o jsonl").rulings(), [":unknown:missing-crd"]);
    assert_eq!(sandbox.run("check kind.yaml").status, 1);
}
