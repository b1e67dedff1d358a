//! Which files are written, and how.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use super::{assert_mends, mended, slip, text};
use crate::sandbox::{Sandbox, config_map, run_in};

#[test]
fn templates_and_encrypted_files_stay() {
    let files = [
        ("chart/Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}".to_owned()),
        ("chart/templates/a.yaml", slip()),
        ("a.tmpl.yaml", slip()),
        ("b.yaml", slip() + "  hostname: '{{ .Release.Name }}'"),
        ("c.yaml", format!("#@ load(\"@ytt:data\", \"data\")\n{}", slip())),
        ("d.yaml", format!("{}---\n{}sops: {{mac: 'ENC[AES256_GCM,data:a]'}}", slip(), config_map("a"))),
        ("alert.yaml", config_map("b") + "data: {a: «1→\"1\"», b: '{{ $labels.pod }}'}"),
    ];
    assert_mends(&files, "chart/templates/a.yaml a.tmpl.yaml b.yaml c.yaml d.yaml alert.yaml", 1);
}

#[test]
fn a_variable_stays_and_the_rest_of_its_file_is_mended() {
    let map = config_map("${NAME}") + "data:\n  a: ${PORT}\n  b: «1→\"1\"»\n";
    assert_mends(&[("a.yaml", map)], "--var PORT=80 --var NAME=longer-than-its-variable .", 1);
}

#[test]
fn a_file_keeps_its_mode_and_its_links() {
    let sandbox = Sandbox::with(&[("a/real.yaml", slip()), ("a/locked.yaml", slip()), ("a/twin.yaml", slip())]);
    let path = |name| sandbox.path().join(name);
    fs::set_permissions(path("a/real.yaml"), Permissions::from_mode(0o750)).unwrap();
    fs::set_permissions(path("a/locked.yaml"), Permissions::from_mode(0o444)).unwrap();
    symlink("real.yaml", path("a/link.yaml")).unwrap();
    fs::hard_link(path("a/twin.yaml"), path("twin")).unwrap();

    let is_root = fs::File::options().write(true).open(path("a/locked.yaml")).is_ok();
    let ran = sandbox.run("check --fix a");
    assert_eq!(
        ["a/real.yaml", "a/locked.yaml", "a/twin.yaml"].map(|it| text(&sandbox, it)),
        [mended(), if is_root { mended() } else { slip() }, slip()]
    );
    assert_eq!(path("a/real.yaml").metadata().unwrap().permissions().mode() & 0o7777, 0o750);
    assert!(path("a/link.yaml").is_symlink());
    assert_eq!(ran.stderr.contains("locked.yaml is not mended, since you may not write"), !is_root, "{}", ran.stderr);
    assert!(ran.stderr.contains("twin.yaml is not mended, since it has another hard link"), "{}", ran.stderr);
    assert_eq!((ran.status, path("a").read_dir().unwrap().count()), (1, 4));
}

#[test]
fn nothing_outside_the_tree_is_written() {
    let sandbox = Sandbox::with(&[("outside/a.yaml", slip()), ("tree/b.yaml", config_map("b"))]);
    symlink("../outside/a.yaml", sandbox.path().join("tree/a.yaml")).unwrap();
    symlink("../outside", sandbox.path().join("tree/folder")).unwrap();
    for paths in [".", "a.yaml", "folder"] {
        let ran = run_in(sandbox.path().join("tree"), &format!("check --fix {paths}"), "");
        assert_eq!(text(&sandbox, "outside/a.yaml"), slip(), "{paths}");
        assert!(ran.stderr.contains(" out of the "), "{}", ran.stderr);
    }
    let piped = run_in(sandbox.path(), "check --fix -", "");
    assert_eq!((piped.status, piped.stderr.contains("not standard input")), (2, true));
}

/// Past the limit on a file's size a write fails as on a full disk, or the signal kills the writer in its midst.
#[test]
fn a_full_disk_or_a_kill_leaves_each_file_whole() {
    let large = |text: String| format!("{text}#{}\n", "x".repeat(100_000)).replace("name: a}", "name: b}");
    for (trap, status) in [("trap '' XFSZ;", Some(2)), ("", None)] {
        let sandbox = Sandbox::with(&[("a.yaml", slip()), ("b.yaml", large(slip()))]);
        let script = format!("{trap} ulimit -c 0; ulimit -f 16; exec \"$0\" check --fix .");
        let mut shell = Command::new("sh");
        let ran =
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_kratchet")]).current_dir(sandbox.path()).output().unwrap();
        assert_eq!(ran.status.code(), status);
        assert!(text(&sandbox, "a.yaml") == mended() && text(&sandbox, "b.yaml") == large(slip()));
        if status.is_some() {
            assert!(String::from_utf8_lossy(&ran.stderr).contains("cannot mend ./b.yaml: File too large"));
            assert_eq!(sandbox.path().read_dir().unwrap().count(), 2);
        }
        assert_eq!(sandbox.run("check --fix .").status, 0);
        assert!(text(&sandbox, "b.yaml") == large(mended()));
    }
}
