//! Files grow, or become many.

use anyhow::Result;
use serde_json::json;

use super::Work;
use super::manifests::{account, deployment, pod};
use super::tree::{Tree, repeated};

pub(super) const WORK: &[Work] = &[
    Work { name: "files in one folder", usual_size: 1000, write: many_files, command: "check .", sign: " 0 denied" },
    Work { name: "folders", usual_size: 500, write: many_folders, command: "check .", sign: " 0 denied" },
    Work {
        name: "foreign documents in one file",
        usual_size: 3000,
        write: foreign_lines,
        command: "check .",
        sign: "other documents",
    },
    Work {
        name: "items of a `List` that use an alias",
        usual_size: 300,
        write: aliases,
        command: "check list.yaml --output jsonl",
        sign: "\"verdict\":\"denied",
    },
    Work {
        name: "findings in one file",
        usual_size: 1000,
        write: faulty_file,
        command: "check all.yaml",
        sign: " 0 allowed",
    },
    Work {
        name: "findings, as markdown",
        usual_size: 1000,
        write: faulty_file,
        command: "check all.yaml --output markdown",
        sign: " 0 allowed",
    },
    Work {
        name: "findings, as SARIF",
        usual_size: 1000,
        write: faulty_file,
        command: "check all.yaml --output sarif",
        sign: " 0 allowed",
    },
    Work {
        name: "findings, as JUnit",
        usual_size: 1000,
        write: faulty_file,
        command: "check all.yaml --output junit",
        sign: " 0 allowed",
    },
    Work {
        name: "copies of one object",
        usual_size: 1000,
        write: twins,
        command: "check all.yaml",
        sign: "same-identity",
    },
    Work { name: "variables", usual_size: 1000, write: variables, command: "check all.yaml", sign: " 0 denied" },
];

fn many_files(tree: &Tree, size: usize) -> Result<()> {
    (0..size).try_for_each(|it| tree.file(&format!("{it}.yaml"), [deployment(&format!("n{it}"))]))
}

fn many_folders(tree: &Tree, size: usize) -> Result<()> {
    (0..size)
        .try_for_each(|it| tree.file(&format!("{it}/all.yaml"), [account(&format!("n{it}")), pod(&format!("n{it}"))]))
}

fn foreign_lines(tree: &Tree, size: usize) -> Result<()> {
    tree.file("web.yaml", [deployment("web")])?;
    tree.file("log.json", (0..size).map(|it| json!({"time": it, "level": "info", "message": "a request was served"})))
}

/// Even the smaller list is large enough to be cut into its items.
fn aliases(tree: &Tree, size: usize) -> Result<()> {
    let item = |number| {
        let (labels, padding) = (if number == 0 { "&labels {app: web}" } else { "*labels" }, "x".repeat(1000));
        let metadata = json!({"name": format!("N{number}")}).to_string().replace('}', &format!(", labels: {labels}}}"));
        format!("- apiVersion: v1\n  kind: ConfigMap\n  metadata: {metadata}\n  data: {{text: {padding}}}\n")
    };
    tree.text("list.yaml", &format!("apiVersion: v1\nkind: List\nitems:\n{}", repeated(size, item)))
}

fn faulty_file(tree: &Tree, size: usize) -> Result<()> {
    tree.file("all.yaml", (0..size).map(|it| deployment(&format!("N{it}"))))
}

fn twins(tree: &Tree, size: usize) -> Result<()> {
    tree.file("all.yaml", (0..size).map(|_| deployment("web")))
}

fn variables(tree: &Tree, size: usize) -> Result<()> {
    tree.text("kratchet.toml", &format!("[vars]\n{}", repeated(size, |it| format!("V{it} = 'n{it}'\n"))))?;
    tree.file("all.yaml", (0..size).map(|it| deployment(&format!("${{V{it}}}"))))
}
