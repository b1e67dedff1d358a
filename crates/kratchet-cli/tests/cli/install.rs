//! What comes with the binary: the kubectl plugin, completions, man pages and the GitHub Action.

use std::process::Command;

use crate::sandbox::{PROJECT, Ran, Sandbox, config_map, deployment, own_cache, path_with_kratchet};

#[test]
fn the_kubectl_plugin_passes_on_arguments_and_status() {
    let mut plugin =
        Command::new(std::path::Path::new(env!("CARGO_BIN_EXE_kratchet")).with_file_name("kubectl-kratchet"));
    plugin.env("XDG_CACHE_HOME", own_cache());
    let ran: Ran = plugin.args(["check", "examples/shop-change"]).current_dir(PROJECT).output().unwrap().into();
    assert!(ran.status == 1 && ran.stdout.contains("denied[field-type]"), "{}", ran.stderr);
}

#[test]
#[ignore = "needs kubectl"]
fn kubectl_finds_the_plugin() {
    let mut kubectl = Command::new("kubectl");
    kubectl.args(["kratchet", "check", "examples/shop"]).env("PATH", path_with_kratchet()).current_dir(PROJECT);
    let ran: Ran = kubectl.env("XDG_CACHE_HOME", own_cache()).output().unwrap().into();
    assert!(ran.status == 0 && ran.stdout.contains("3 allowed"), "{}", ran.stderr);
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    let sandbox = Sandbox::with(&[("file", "")]);
    for shell in ["bash", "zsh", "fish"] {
        assert!(sandbox.run(&format!("completions {shell}")).stdout.contains("schema-location"), "{shell}");
    }
    assert_eq!((sandbox.run("man pages").status, sandbox.run("man file").status), (0, 2));
    let page = std::fs::read_to_string(sandbox.path().join("pages/kratchet-check.1")).unwrap();
    assert!(page.contains(r"\-\-base"));
}

#[test]
#[ignore = "needs bash and xargs"]
fn the_action_takes_its_inputs_as_text() {
    let files = [("my apps/web.yaml", deployment("web", "a")), ("$(touch ran).yaml", config_map("odd"))];
    let sandbox = Sandbox::with(&files).on_a_branch();
    sandbox.write("my apps/web.yaml", deployment("web", "b"));
    let run = |inputs: &[(&str, &str)]| -> Ran {
        let mut step = Command::new(format!("{PROJECT}/integrations/action-check"));
        step.env("PATH", path_with_kratchet()).envs(inputs.iter().copied()).current_dir(sandbox.path());
        step.env("XDG_CACHE_HOME", own_cache()).output().unwrap().into()
    };
    let ran = run(&[("INPUT_PATHS", "'my apps'\n\"$(touch ran).yaml\""), ("INPUT_BASE", "main")]);
    assert!(ran.status == 1 && ran.stdout.starts_with("::error file=my apps/web.yaml"), "{}", ran.stderr);
    assert!(ran.stdout.contains("2 objects") && !sandbox.path().join("ran").exists());

    let ran = run(&[("INPUT_ARGS", "-n shop ."), ("INPUT_OUTPUT", "sarif"), ("INPUT_OUTPUT_FILE", "out.sarif")]);
    assert_eq!((ran.status, ran.stdout.as_str()), (0, ""));
    assert!(std::fs::read_to_string(sandbox.path().join("out.sarif")).unwrap().contains("2.1.0"));
    assert_eq!(run(&[("INPUT_PATHS", "'unclosed")]).status, 2);
}

/// Makes a repository at the tag of a release, whose archives hold a script that tells its arguments.
const RELEASE: &str = r#"
mkdir -p kratchet/bin site/releases/download/v1.2.3 && cp -R "$PROJECT/integrations" site
printf '#!/bin/sh\necho "released $*"' >kratchet/bin/kratchet && chmod +x kratchet/bin/kratchet
printf '#!/bin/sh\necho "built"; exit 1' >cargo && chmod +x cargo
echo 'version = "1.2.3"' >site/Cargo.toml
git() { command git -c user.name=test -c user.email=test@example.com "$@"; }
(cd site && git init -q && git add . && git commit -qm first && git tag -am release v1.2.3 && git commit -qm later --allow-empty)
for target in {x86_64,aarch64}-{unknown-linux-musl,apple-darwin}; do
  tar -czf "site/releases/download/v1.2.3/kratchet-$target.tar.gz" kratchet
  (cd site/releases/download/v1.2.3 && sha256sum "kratchet-$target.tar.gz" >"kratchet-$target.tar.gz.sha256")
done
for rev in v1.2.3 HEAD; do
  git init -q "$rev" && git -C "$rev" remote add origin "file://$PWD/site"
  git -C "$rev" fetch -q --depth 1 origin "$rev" && git -C "$rev" checkout -q FETCH_HEAD
done
"#;

#[test]
#[ignore = "needs bash, curl, tar and sha256sum"]
fn the_action_and_the_hook_download_only_their_own_release_and_only_whole() {
    let sandbox = Sandbox::with(&[("path", "")]);
    let run = |script: &str| -> Ran {
        let mut shell = Command::new("bash");
        shell.args(["-ec", &format!("PATH=$PWD:$PATH; {script}")]).current_dir(sandbox.path());
        shell.env("PROJECT", PROJECT).env("GIT_CONFIG_GLOBAL", "/dev/null").output().unwrap().into()
    };
    let made = run(RELEASE);
    assert_eq!(made.status, 0, "{}", made.stderr);
    assert_eq!(run("GIT_DIR=elsewhere v1.2.3/integrations/pre-commit check .").stdout, "released check .\n");
    assert!(run("HEAD/integrations/pre-commit check .").stderr.ends_with("built\n"));

    let action = |folder: &str| {
        let place = format!("RUNNER_TEMP=$PWD/{folder} GITHUB_PATH=path GITHUB_SERVER_URL=file://$PWD");
        run(&format!(
            "{place} ACTION_REPOSITORY=site ACTION_REF=v1.2.3 site/integrations/action-install; $(cat path)/kratchet a"
        ))
    };
    assert!(action("first").stdout.ends_with("released a\n"));
    run("for archive in site/releases/download/*/*.gz; do echo >>$archive; done");
    assert_eq!(action("second").status, 1);
}
