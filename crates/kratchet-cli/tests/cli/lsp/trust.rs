//! Opening a file is all that a stranger's repository needs to be read, and it may have come with its `.git`.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};

use kratchet_testbed::Editor;

use super::{WIDGETS, editor, findings, widget};
use crate::sandbox::{Sandbox, command, config_map, deployment};

/// Programs that leave the file `ran` beside them.
fn tripwires() -> Sandbox {
    let programs = Sandbox::with(&[("README", "")]);
    for name in ["helm", "kustomize", "kubectl", "other"] {
        programs.write(name, format!("#!/bin/sh\necho {name} \"$@\" >> {}/ran\n", programs.path().display()));
        fs::set_permissions(programs.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    programs
}

fn assert_none_ran(programs: &Sandbox) {
    assert_eq!(fs::read_to_string(programs.path().join("ran")).ok(), None);
}

#[test]
fn renders_and_downloads_nothing_even_if_trusted() {
    let (programs, server) = (tripwires(), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("http://{}", server.local_addr().unwrap());
    let settings = format!("allow-remote = true\nschema-locations = ['{url}/{{{{.ResourceKind}}}}.json']");
    let sandbox = Sandbox::with(&[
        ("kratchet.toml", settings),
        ("chart/Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n".into()),
        ("chart/templates/a.yaml", config_map("a")),
        ("overlay/kustomization.yaml", format!("namePrefix: a-\nresources: ['{url}/a.yaml']")),
    ])
    .on_a_branch();
    let path = format!("{}:{}", programs.path().display(), std::env::var("PATH").unwrap());
    for words in ["lsp", "lsp --trust"] {
        let mut editor = Editor::start(command("/", words).env("PATH", &path), sandbox.path()).unwrap();
        let found = findings(&mut editor, "w.yaml", &widget("size: 1"));
        assert!(matches!(&found[..], [only] if only.starts_with("unknown:")), "{found:?}");
    }
    assert_none_ran(&programs);
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err());
}

#[test]
fn the_settings_of_git_run_nothing() {
    let programs = tripwires();
    let files = [("a.yaml", deployment("web", "old")), ("b.yaml", config_map("b")), ("lost.yaml", config_map("lost"))];
    let sandbox = Sandbox::with(&files).on_a_branch();
    sandbox.git("mv b.yaml moved.yaml").write("moved.yaml", config_map("b") + "data: {}\n");
    sandbox.write(".gitattributes", "*.yaml filter=a=b diff=a\n");
    let mut git = std::process::Command::new("git");
    let id = git.args(["rev-parse", "HEAD:lost.yaml"]).current_dir(sandbox.path()).output().unwrap().stdout;
    let id = str::from_utf8(&id).unwrap().trim();
    fs::remove_file(sandbox.path().join(".git/objects").join(&id[..2]).join(&id[2..])).unwrap();

    let program = programs.path().join("other");
    for key in
        ["core.fsmonitor", "filter.a=b.clean", "filter.a=b.smudge", "diff.a.textconv", "remote.origin.uploadpack"]
    {
        sandbox.git(&format!("config {key} {}", program.display()));
    }
    sandbox.git("config remote.origin.url .").git("config remote.origin.promisor true");
    let found = findings(&mut editor(&sandbox), "a.yaml", &deployment("web", "new"));
    assert_eq!(found, ["error:workload-selector-immutable:app: new"]);
    assert_none_ran(&programs);
}

#[test]
fn reads_nothing_outside_the_repository() {
    let outside = Sandbox::with(&[("crd.yaml", WIDGETS)]);
    let sandbox = Sandbox::with(&[("kratchet.toml", format!("crds = ['{}']", outside.path().display()))]);
    symlink(outside.path().join("crd.yaml"), sandbox.path().join("link.yaml")).unwrap();
    let sandbox = sandbox.on_a_branch();
    let mut editor = editor(&sandbox);
    assert_eq!(findings(&mut editor, "w.yaml", &widget("size: 1")), ["unknown:missing-crd:kind: Widget"]);
}

#[test]
fn what_git_ignores_is_not_searched_unless_it_is_named() {
    for (settings, expected) in [("", 1), ("crds = ['build']", 0)] {
        let files = [(".gitignore", "build"), ("build/crds/w.yaml", WIDGETS), ("kratchet.toml", settings)];
        let sandbox = Sandbox::with(&files).on_a_branch();
        assert_eq!(findings(&mut editor(&sandbox), "w.yaml", &widget("size: 1")).len(), expected);
    }
}
