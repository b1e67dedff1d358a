//! CRDs grow, or become many.

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::Work;
use super::manifests::{crd, entries, widget};
use super::tree::Tree;

pub(super) const WORK: &[Work] = &[
    Work {
        name: "CRDs, each with an object",
        usual_size: 100,
        write: many_groups,
        command: "check all.json",
        sign: " 0 denied",
    },
    Work {
        name: "`diff`: fields with a new bound",
        usual_size: 200,
        write: bounds,
        command: "diff old.json new.json",
        sign: " 0 unproven",
    },
    Work {
        name: "`diff`: fields with a new rule",
        usual_size: 200,
        write: rules,
        command: "diff old.json new.json",
        sign: " 0 unproven",
    },
    Work {
        name: "`diff`: renamed fields",
        usual_size: 200,
        write: renamed,
        command: "diff old.json new.json",
        sign: " 0 unproven",
    },
    Work {
        name: "`diff`: newly required fields",
        usual_size: 200,
        write: required,
        command: "diff old.json new.json",
        sign: " 0 unproven",
    },
];

fn many_groups(tree: &Tree, size: usize) -> Result<()> {
    let with_object = |group: String| [crd(&group, json!({"type": "string"})), widget(&group, "one", "x".into())];
    tree.file("all.json", (0..size).map(|it| format!("g{it}.example.com")).flat_map(with_object))
}

fn fields(size: usize, prefix: &str, mut keywords: Json) -> Json {
    keywords["type"] = "integer".into();
    json!({"type": "object", "properties": entries(size, |number| format!("{prefix}{number}"), keywords)})
}

fn write_change(tree: &Tree, size: usize, spec: Json) -> Result<()> {
    tree.file("old.json", [crd("example.com", fields(size, "field", json!({})))])?;
    tree.file("new.json", [crd("example.com", spec)])
}

fn bounds(tree: &Tree, size: usize) -> Result<()> {
    write_change(tree, size, fields(size, "field", json!({"maximum": 5})))
}

fn rules(tree: &Tree, size: usize) -> Result<()> {
    write_change(tree, size, fields(size, "field", json!({"x-kubernetes-validations": [{"rule": "self < 5"}]})))
}

fn renamed(tree: &Tree, size: usize) -> Result<()> {
    write_change(tree, size, fields(size, "other", json!({})))
}

fn required(tree: &Tree, size: usize) -> Result<()> {
    let mut spec = fields(size, "field", json!({}));
    spec["required"] = (0..size).map(|number| format!("field{number}")).collect();
    write_change(tree, size, spec)
}
