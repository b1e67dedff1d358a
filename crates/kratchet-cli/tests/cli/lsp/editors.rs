//! Real editors.

use std::fs;
use std::process::{Command, Stdio};

use crate::sandbox::{PROJECT, Ran, Sandbox, path_with_kratchet};

/// It is set up as the manual says.
#[test]
#[ignore = "needs nvim"]
fn neovim_gets_a_finding_applies_its_fix_and_completes_a_field() {
    let manual = fs::read_to_string(format!("{PROJECT}/docs/editors.md")).unwrap();
    let blocks: Vec<_> = manual.split("```lua").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let init = format!("if vim.fn.has('nvim-0.11') == 1 then {} else {} end", blocks[0], blocks[1]);
    let text = "apiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {name: a}\r\ndata: {a: 😀é😀, port: 8080}\r\n";
    let sandbox = Sandbox::with(&[("init.lua", &*init), ("user.lua", include_str!("neovim.lua")), ("a.yaml", text)]);

    let mut neovim = Command::new("nvim");
    neovim.args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "a.yaml", "-c", "luafile user.lua"]);
    neovim
        .envs(["CONFIG_HOME", "CACHE_HOME", "STATE_HOME", "DATA_HOME"].map(|it| (format!("XDG_{it}"), sandbox.path())));
    neovim.env("PATH", path_with_kratchet()).current_dir(sandbox.path()).stdin(Stdio::null());
    let ran: Ran = neovim.output().unwrap().into();
    assert_eq!((ran.status, ran.stdout.as_str()), (0, "field-type at port: 8080"), "{}", ran.stderr);
    let saved = fs::read_to_string(sandbox.path().join("a.yaml")).unwrap();
    assert_eq!(saved, text.replace("8080", "\"8080\"") + "immutable: true\r\n");
}

#[test]
fn a_workspace_sets_nothing_of_the_extension_for_vs_code() {
    let text = fs::read_to_string(format!("{PROJECT}/integrations/vscode/package.json")).unwrap();
    let manifest: serde_json::Value = serde_json::from_str(&text).unwrap();
    let settings = manifest["contributes"]["configuration"]["properties"].as_object().unwrap();
    assert_eq!(Vec::from_iter(settings.values().map(|setting| &setting["scope"])), ["machine"; 2]);
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}
