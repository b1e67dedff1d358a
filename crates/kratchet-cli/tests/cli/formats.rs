use crate::sandbox::{Sandbox, config_map};

/// One allowed object, and one whose name and file have the syntax of every format in them.
fn run(format: &str) -> String {
    let hostile = config_map("\"<a>&]]> [x](y) {0} 100%\\n::error::\\e[0m\"");
    let sandbox = Sandbox::with(&[("a b,c:d.yaml", format!("{}---\n{hostile}", config_map("fine")))]);
    let ran = sandbox.run(&format!("check . --kubernetes-version 1.34 -o {format}"));
    assert_eq!(ran.status, 1);
    ran.stdout
}

#[test]
fn sarif() {
    insta::assert_snapshot!(run("sarif").replace(env!("CARGO_PKG_VERSION"), "VERSION"));
}

#[test]
fn junit() {
    insta::assert_snapshot!(run("junit"));
}

#[test]
fn github() {
    insta::assert_snapshot!(run("github"));
}

#[test]
fn documents_record_what_could_not_be_read() {
    let sandbox = Sandbox::with(&[("a.yaml", config_map("a"))]);
    assert!(sandbox.run("check a.yaml gone.yaml -o junit").stdout.contains("<error message=\"cannot read gone.yaml"));
    assert!(sandbox.run("check a.yaml gone.yaml -o sarif").stdout.contains("\"executionSuccessful\": false"));
}
