//! One object grows.

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::Work;
use super::manifests::{config_map, crd, deployment, entries, object, stored, widget};
use super::tree::Tree;

pub(super) const WORK: &[Work] = &[
    Work { name: "a long list", usual_size: 1000, write: long_lists, command: "check new.json", sign: "20 allowed" },
    Work { name: "many keys", usual_size: 1000, write: many_keys, command: "check new.json", sign: "20 allowed" },
    Work {
        name: "list-map matching",
        usual_size: 1000,
        write: list_maps,
        command: "check new.json --old old.json --crd crd.json --replace",
        sign: "20 allowed",
    },
    Work {
        name: "client-side apply",
        usual_size: 1000,
        write: long_lists,
        command: "check new.json --old old.json --client-side",
        // The larger lists are merged, and then denied for the size of the annotation.
        sign: "20 updates",
    },
    Work {
        name: "server-side apply",
        usual_size: 1000,
        write: long_lists,
        command: "check new.json --old old.json --server-side",
        sign: "20 allowed",
    },
    Work {
        name: "apply to a list map",
        usual_size: 1000,
        write: list_maps,
        command: "check new.json --old old.json --crd crd.json",
        sign: "20 allowed",
    },
    Work {
        name: "many changed keys, as markdown",
        usual_size: 1000,
        write: many_keys,
        command: "check new.json --old old.json --output markdown",
        sign: "Changes after rendering",
    },
    Work {
        name: "faults that the old list has",
        usual_size: 1000,
        write: kept_faults,
        command: "check new.json --old old.json --replace",
        sign: "with forgiven faults",
    },
    Work {
        name: "faults in one object",
        usual_size: 300,
        write: faulty_keys,
        command: "check new.json",
        sign: "20 denied",
    },
];

/// So many objects are in each file that starting the process counts for little.
const COPIES: usize = 20;

fn write_copies(tree: &Tree, file: &str, object: impl Fn(&str) -> Json) -> Result<()> {
    tree.file(file, (0..COPIES).map(|copy| object(&format!("n{copy}"))))
}

/// The old file has the items in the other order.
fn write_both(tree: &Tree, mut items: Vec<Json>, object: impl Fn(&str, &[Json]) -> Json) -> Result<()> {
    write_copies(tree, "new.json", |name| object(name, &items))?;
    items.reverse();
    write_copies(tree, "old.json", |name| object(name, &items))
}

fn named_items(size: usize) -> Vec<Json> {
    (0..size).map(|number| json!({"name": format!("v{number}"), "value": "x"})).collect()
}

fn long_lists(tree: &Tree, size: usize) -> Result<()> {
    write_both(tree, named_items(size), |name, items| {
        let mut object = deployment(name);
        object["spec"]["template"]["spec"]["containers"][0]["env"] = items.into();
        object
    })
}

fn list_maps(tree: &Tree, size: usize) -> Result<()> {
    let value = json!({"type": "string", "x-kubernetes-validations": [{"rule": "self == oldSelf"}]});
    let item =
        json!({"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}, "value": value}});
    let list = json!({"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], "items": item});
    tree.file("crd.json", [crd("example.com", list)])?;
    write_both(tree, named_items(size), |name, items| widget("example.com", name, items.into()))
}

fn many_keys(tree: &Tree, size: usize) -> Result<()> {
    let data = |value: &str| entries(size, |number| format!("key{number}"), value.into());
    write_copies(tree, "new.json", |name| config_map(name, data("x")))?;
    write_copies(tree, "old.json", |name| config_map(name, data("y")))
}

fn faulty_keys(tree: &Tree, size: usize) -> Result<()> {
    write_copies(tree, "new.json", |name| config_map(name, entries(size, |number| format!("key {number}"), "x".into())))
}

fn kept_faults(tree: &Tree, size: usize) -> Result<()> {
    let addresses = (0..size).map(|number| format!("010.1.{}.{}", number / 256, number % 256).into()).collect();
    write_both(tree, addresses, |name, addresses| {
        stored(object("v1", "Service", name, json!({"spec": {"ports": [{"port": 80}], "externalIPs": addresses}})))
    })
}
