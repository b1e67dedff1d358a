//! What comes with the binary: the kubectl plugin, completions, man pages and the GitHub Action.

use std::process::Command;

use crate::sandbox::{PROJECT, Ran, Sandbox, config_map, deployment, own_cache, path_with_kratchet};

#[test]
fn the_kubectl_plugin_passes_on_arguments_and_status() {
    let mut plugin = Command::new(env!("CARGO_BIN_EXE_kubectl-kratchet"));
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
