use std::path::Path;

use super::{NEW, OLD};
use crate::sandbox::{Sandbox, run_in};

/// `CRD_CHANGES` names other pairs than the test's own. Its `expected.tsv` has a heading, and then a folder with
/// `old.yaml` and `new.yaml` and the word `passes` or `fails` in each row. A folder with `types.go` has a deadlock.
#[test]
fn every_pair_gates_as_its_row_says() {
    let own = Sandbox::with(&[
        ("expected.tsv", "case\tgate\nwider\tpasses\ntighter\tfails\n"),
        ("wider/old.yaml", OLD),
        ("wider/new.yaml", &OLD.replace("maximum: 20", "maximum: 30")),
        ("tighter/old.yaml", OLD),
        ("tighter/new.yaml", NEW),
    ]);
    let given = std::env::var_os("CRD_CHANGES");
    let top = given.as_ref().map_or(own.path(), Path::new);
    let table = std::fs::read_to_string(top.join("expected.tsv")).unwrap();
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let ran = run_in(top.join(cells[0]), "diff old.yaml new.yaml", "");
        assert_eq!(["passes", "fails", "error"][ran.status as usize], cells[1], "{row}\n{}{}", ran.stdout, ran.stderr);
    }
    for folder in top.read_dir().unwrap().map(|it| it.unwrap().path()).filter(|it| it.join("types.go").exists()) {
        let ran = run_in(&folder, "roundtrip --types . --crd crd.yaml -o jsonl", "");
        assert!(ran.status == 1 && ran.lines().iter().any(|it| it["effect"] == "deadlock"), "{}", folder.display());
    }
}
