//! The old side of a change grows.

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::Work;
use super::manifests::{config_map, deployment, labelled, namespace, stored};
use super::tree::Tree;

pub(super) const WORK: &[Work] = &[
    Work {
        name: "old objects of one name",
        usual_size: 300,
        write: namesakes,
        command: "check new --old old",
        sign: "updates",
    },
    Work {
        name: "old objects of one name, laid out otherwise",
        usual_size: 300,
        write: moved_namesakes,
        command: "check new --old old",
        sign: "updates",
    },
    Work {
        name: "one Namespace in many folders, and stored",
        usual_size: 300,
        write: one_namespace,
        command: "check new --old old --snapshot stored.json",
        sign: "updates",
    },
    Work {
        name: "edited files, with `--changed`",
        usual_size: 300,
        write: edited_files,
        command: "check . --base HEAD --changed --output markdown",
        sign: "does not affect",
    },
    Work {
        name: "deletions",
        usual_size: 300,
        write: deletions,
        command: "check . --base HEAD",
        sign: "deletion-loses-data",
    },
];

fn write_tenants(tree: &Tree, size: usize, file: &str, object: impl Fn(usize) -> Json) -> Result<()> {
    (0..size).try_for_each(|it| tree.file(&file.replace('#', &it.to_string()), [object(it)]))
}

fn web_of(tenant: usize) -> Json {
    labelled(deployment("web"), "tenant", &format!("t{tenant}"))
}

fn namesakes(tree: &Tree, size: usize) -> Result<()> {
    write_tenants(tree, size, "old/t#/web.yaml", web_of)?;
    write_tenants(tree, size, "new/t#/web.yaml", web_of)
}

fn moved_namesakes(tree: &Tree, size: usize) -> Result<()> {
    write_tenants(tree, size, "old/t#/base/web.yaml", web_of)?;
    write_tenants(tree, size, "new/tenants/t#/web.yaml", web_of)
}

fn one_namespace(tree: &Tree, size: usize) -> Result<()> {
    tree.file("stored.json", [stored(namespace("shop"))])?;
    write_tenants(tree, size, "old/t#/shop.yaml", |_| namespace("shop"))?;
    write_tenants(tree, size, "new/t#/shop.yaml", |_| namespace("shop"))
}

fn edited_files(tree: &Tree, size: usize) -> Result<()> {
    let numbered = |number| deployment(&format!("n{number}"));
    write_tenants(tree, size, "#.yaml", numbered)?;
    tree.commit()?;
    write_tenants(tree, size / 2, "#.yaml", |it| labelled(numbered(it), "edited", "edited"))
}

fn deletions(tree: &Tree, size: usize) -> Result<()> {
    let with_web = |it: usize| [namespace(&format!("n{it}")), config_map(&format!("n{it}/web"), json!({}))];
    tree.file("all.yaml", (0..size).flat_map(with_web))?;
    tree.commit()?;
    tree.file("all.yaml", [deployment("web")])
}
