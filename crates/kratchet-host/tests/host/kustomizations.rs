use kratchet_host::Trust;
use kratchet_workspace::settings::Remote;

use crate::server::Server;
use crate::yard::{SECRET, Yard, assert_fails, assert_renders, build, config_map, has_kustomize, words};

const UNRESTRICTED: &str = "--load-restrictor=LoadRestrictionsNone";
const PATCHER: &str = "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: 'URL/a'}";
const INFLATOR: &str =
    "{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: a}, name: a, repo: 'URL'}";

#[test]
#[ignore = "needs helm and kubectl"]
fn no_field_reaches_the_network() {
    let hidden = "resources: [a.yaml]\ncommonAnnotations: {config.kubernetes.io/local-config: 'true'}\n\
                  patches: [{target: {name: a}, patch: '- {op: replace, path: /path, value: \"URL/a\"}'}]";
    for text in [
        "resources: ['URL/a.yaml']",
        "Resources: ['URL/a.yaml']",
        "reſources: ['URL/a.yaml']",
        "<<: {bases: ['URL/a.yaml']}",
        "resources: ['URL/local.yaml']",
        "resources: [inner]",
        "components: ['git::URL/a/b']",
        "transformers: ['URL/a.yaml']",
        "generators: ['URL/a.yaml']",
        "validators: ['URL/a.yaml']",
        "crds: ['URL/a']",
        "configurations: ['URL/a']",
        "openapi: {path: 'URL/a'}",
        "patches: [{Path: 'URL/a'}]",
        "patchesStrategicMerge: ['URL/a']",
        "patchesJson6902: [{target: {name: a}, path: 'URL/a'}]",
        "replacements: [{path: 'URL/a'}]",
        "configMapGenerator: [{name: a, files: ['key=URL/a']}]",
        "secretGenerator: [{name: a, envs: ['URL/a']}]",
        "secretGenerator: [{name: a, env: 'URL/a'}]",
        "helmCharts: [{name: a, Repo: 'URL'}]",
        "helmCharts: [{name: shop, valuesFile: 'URL/a'}]",
        "helmCharts: [{name: shop, additionalValuesFiles: ['URL/a']}]",
        "helmCharts: [{name: shop, releaseName: '--values=URL/a', nameTemplate: a}]",
        "helmChartInflationGenerator: [{chartName: a, chartRepoUrl: 'URL'}]",
        "transformers: [patcher.yaml]",
        "transformers: [patched]",
        &format!("transformers: [\"{PATCHER}\"]"),
        &format!("generators: [\"{INFLATOR}\"]"),
    ] {
        let yard = Yard::with(&[("patched/a.yaml", &PATCHER.replace("URL", "."))]);
        let server = Server::of(yard.path("../www"));
        let files = [("kustomization.yaml", text), ("patcher.yaml", PATCHER), ("patched/kustomization.yaml", hidden)];
        for (name, text) in files.into_iter().chain([("inner/Kustomization", "resources: ['URL/a']")]) {
            yard.write(name, &text.replace("URL", &server.url()));
        }
        yard.write(&format!("http:/{}/local.yaml", server.host), &config_map("a"));
        yard.chart("charts/shop");

        // With plugins the kernel holds nothing back, as on a system that cannot.
        for arguments in ["", "--enable-alpha-plugins"] {
            let host = yard.host_with(Trust { kustomize_arguments: words(arguments), ..Trust::default() });
            let failure = build(&host, &yard.path("."), "").unwrap_err().to_string();
            assert!(failure.contains(&server.host) && !server.was_asked(), "{text}: {failure}");
        }
        yard.bare_build(".");
        assert!(server.was_asked() || text.contains("releaseName"), "{text} is no route");
    }
}

#[test]
#[ignore = "needs helm and kubectl"]
fn a_plugin_in_the_trees_helm_home_does_not_run() {
    let text = "helmGlobals: {configHome: home}\nhelmCharts: [{name: other, Repo: 'own://charts'}]";
    let plugin = "name: own\nversion: 1.0.0\ndownloaders: [{command: run, protocols: [own]}]";
    let yard = Yard::with(&[("kustomization.yaml", text), ("home/.data/plugins/own/plugin.yaml", plugin)]);
    yard.script("home/.data/plugins/own/run", "");
    for remote in [false, true] {
        let host = yard.host_with(Trust { remote: Remote::Anywhere(remote), ..Trust::default() });
        assert_fails(build(&host, &yard.path("."), ""), "own://charts is not fetched");
    }
    assert!(!yard.is_marked());
    yard.bare_build(".");
    assert!(yard.is_marked());
}

#[test]
#[ignore = "needs helm and kubectl"]
fn a_field_passes_no_flag_to_helm_and_writes_nowhere() {
    for (chart, cause) in [
        ("name: shop, nameTemplate: a, releaseName: '--post-renderer=$YARD/repo/run'", "--post-renderer"),
        ("name: shop, nameTemplate: a, releaseName: '--output-dir=$YARD/marker'", "--output-dir"),
        ("name: shop, nameTemplate: a, releaseName: '--set-file=name=$YARD/token'", "--set-file"),
        ("name: shop, nameTemplate: a, releaseName: '-f$YARD/token'", "outside the repository"),
        ("name: shop, nameTemplate: '{{ env \"HOME\" }}'", "--name-template"),
        ("name: ../../../../../..$YARD/repo/charts/shop", "leads out"),
    ] {
        let yard = Yard::with(&[("kustomization.yaml", &format!("helmCharts: [{{{chart}}}]"))]);
        yard.chart("charts/shop");
        yard.script("run", "cat");
        assert_fails(build(&yard.host(), &yard.path("."), ""), cause);
        assert!(!yard.is_marked(), "{chart}");
    }
}

#[test]
#[ignore = "needs kubectl"]
fn a_function_runs_only_if_the_command_line_asks() {
    let function = "apiVersion: a/v1\nkind: A\nmetadata:\n  name: a\n  annotations:\n    \
                    config.kubernetes.io/function: 'exec: {path: ./run}'";
    let yard =
        Yard::with(&[("kustomization.yaml", "resources: [a.yaml]\ntransformers: [f.yaml]"), ("f.yaml", function)]);
    yard.write("a.yaml", &config_map("a"));
    yard.script("run", "cat");
    let flags = "--enable-alpha-plugins --enable-exec";
    assert_fails(build(&yard.host(), &yard.path("."), ""), "external plugins disabled");
    assert_fails(build(&yard.host(), &yard.path("."), flags), "--enable-alpha-plugins needs --trust");
    assert!(!yard.is_marked());

    // kubectl has no `--enable-exec`.
    if has_kustomize() {
        let host = yard.commit().host_with(Trust { kustomize_arguments: words(flags), ..Trust::default() });
        assert_renders(build(&host, &yard.path("."), ""), "a");
        assert_renders(build(&host.base("main", &yard.path(".")).unwrap(), &yard.path("."), ""), "a");
        assert!(yard.is_marked());
    }
}

#[test]
#[ignore = "needs helm and kubectl"]
fn no_path_leads_out_of_the_repository() {
    for text in [
        "resources: [../outside]",
        "resources: [linked]",
        "resources: ['$YARD/outside/a.yaml']",
        "configMapGenerator: [{name: a, files: [../token]}]",
        "configMapGenerator: [{name: a, files: [a=.git/token]}]",
        "configMapGenerator: [{name: a, files: [linked/a.yaml]}]",
        "helmGlobals: {chartHome: ../outside}\nhelmCharts: [{name: shop, releaseName: a}]",
        "helmCharts: [{name: shop, releaseName: a}]",
    ] {
        let yard = Yard::with(&[("kustomization.yaml", text), ("../outside/shop/token", SECRET)]);
        yard.link("linked", "../outside");
        yard.chart("../outside/shop");
        yard.chart("charts/shop");
        yard.link("charts/shop/token", "../../../token");
        assert_fails(build(&yard.host(), &yard.path("."), UNRESTRICTED), "cannot read");
        let bare = yard.bare_build(&format!("{UNRESTRICTED} ."));
        assert!(String::from_utf8_lossy(&bare.stdout).contains(SECRET), "{text} is no route");
    }
}

#[test]
#[ignore = "needs helm and kubectl"]
fn an_ordinary_build_gives_what_kustomize_gives() {
    let overlay = "resources: [../base, ../shared.yaml, '$YARD/repo/whole.yaml']\ncomponents: [../part]\n\
                   buildMetadata: [originAnnotations]\ntransformers: [../plugins]\n\
                   configMapGenerator: [{name: g, files: [k=data, link], envs: [.env], literals: ['u=http://a.invalid']}]\n\
                   patchesStrategicMerge: [\"apiVersion: v1\\nkind: ConfigMap\\nmetadata: {name: a, labels: {u: 'a/../..'}}\"]\n\
                   helmGlobals: {chartHome: ../charts}\n\
                   helmCharts: [{name: shop, repo: 'https://a.invalid', version: 1.0.0, releaseName: r, namespace: ns,\n  \
                   valuesInline: {name: inline}, additionalValuesFiles: [more.yaml], includeCRDs: true, apiVersions: [a/v1]}]";
    let yard = Yard::with(&[
        ("prod/kustomization.yaml", overlay),
        ("prod/data", "a"),
        ("prod/.env", "A=b"),
        ("prod/more.yaml", "other: 1"),
        ("prod/patch.yaml", &(config_map("a") + "data: {patched: x}")),
        ("base/kustomization.yml", "%YAML 1.1\n--- !!map\nresources: [a.yaml]"),
        ("base/a.yaml", &config_map("a")),
        ("shared.yaml", &config_map("shared")),
        ("whole.yaml", &config_map("whole")),
        ("part/kustomization.yaml", "kind: Component\ncommonAnnotations: {a: 'https://a.invalid'}"),
        ("plugins/kustomization.yaml", "resources: [a.yaml]"),
        ("plugins/a.yaml", &PATCHER.replace("URL/a", "patch.yaml")),
    ]);
    yard.link("prod/link", "data");
    yard.chart("charts/shop-1.0.0/shop");
    let bare = yard.bare_build(&format!("{UNRESTRICTED} prod"));
    let built = build(&yard.host(), &yard.path("prod"), UNRESTRICTED);
    assert_renders(built.clone(), "inline");
    assert_eq!(built.unwrap(), String::from_utf8_lossy(&bare.stdout));
    assert_fails(build(&yard.host(), &yard.path("prod"), ""), "is not in or below");
}

#[test]
#[ignore = "needs kubectl"]
fn a_stand_in_is_built_with_the_same_checks() {
    use kratchet_workspace::outside::{KustomizeJob, Renderer};

    let yard = Yard::with(&[("kustomization.yml", "resources: [gone.yaml]"), ("a.yaml", &config_map("a"))]);
    let server = Server::of(yard.path("../www"));
    let build = |text: &str| {
        let (folder, arguments) = (&yard.path("."), &words(UNRESTRICTED));
        yard.host().kustomize(&KustomizeJob { folder, stand_ins: &[(folder.clone(), text.into())], arguments })
    };
    assert!(build("{resources: [a.yaml], namePrefix: my-}").unwrap().contains("name: my-a"));
    assert!(!yard.path("kustomization.yaml").exists());
    assert!(build("resources: [../outside/a.yaml]").is_err());
    assert!(build(&format!("resources: ['{}/a.yaml']", server.url())).is_err() && !server.was_asked());
}
