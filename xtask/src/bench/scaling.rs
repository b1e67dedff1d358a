//! Shows that cost is linear: each kind of work at a usual size, and at ten times that.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value as Json, json};

use super::timing::{self, Job};

#[derive(clap::Args)]
pub struct Options {
    /// The binary to time [default: a release build of this checkout]
    #[arg(long, value_name = "FILE")]
    kratchet: Option<PathBuf>,
}

const USUAL: usize = 1000;
/// Linear cost gives at most 10 and quadratic cost 100; the rest is room for caches and noise.
const MOST: f64 = 20.0;
/// So many objects are in each input that starting the process counts for little.
const COPIES: usize = 20;

/// The words of a command, and the objects of the files `new.json`, `old.json` and `crd.json` that it may name.
type Work = (&'static str, fn(usize) -> [Json; 3]);

const WORK: [(&str, Work); 7] = [
    ("a long list", ("check new.json", |size| [deployment(size, 0), json!({}), json!({})])),
    ("many keys", ("check new.json", |size| [config_map(size), json!({}), json!({})])),
    ("list-map matching", ("check new.json --old old.json --crd crd.json --replace", widgets)),
    ("client-side apply", ("check new.json --old old.json --client-side", deployments)),
    ("server-side apply", ("check new.json --old old.json --server-side", deployments)),
    ("apply to a list map", ("check new.json --old old.json --crd crd.json", widgets)),
    (
        "the witness search",
        ("diff crd.json new.json", |size| [wide_crd(size / 10, 5), json!({}), wide_crd(size / 10, 9)]),
    ),
];

pub fn run(options: &Options) -> Result<()> {
    let program = options.kratchet.clone().map_or_else(super::build_release, Ok)?;
    println!("| work | usual size | ten times that | ratio |\n| --- | --- | --- | --- |");
    let mut worst: f64 = 0.0;
    for (name, work) in WORK {
        let folder = tempfile::tempdir()?;
        let (small, large) =
            (job(&program, folder.path(), work, USUAL)?, job(&program, folder.path(), work, 10 * USUAL)?);
        let [small, large] = timing::in_turns([&small, &large], 5)?.map(|timing| timing.seconds * 1e3);
        println!("| {name} | {small:.0} ms | {large:.0} ms | {:.1} |", large / small);
        worst = worst.max(large / small);
    }
    ensure!(worst <= MOST, "ten times the size took more than {MOST} times as long");
    Ok(())
}

fn job(program: &Path, folder: &Path, (words, objects): Work, size: usize) -> Result<Job> {
    let path = |name: &str| folder.join(format!("{size}-{name}"));
    for (name, object) in ["new.json", "old.json", "crd.json"].into_iter().zip(objects(size)) {
        let copies = if object["kind"] == "CustomResourceDefinition" { 1 } else { COPIES };
        let text = object.to_string();
        std::fs::write(
            path(name),
            (0..copies).map(|copy| text.replace("NAME", &format!("n{copy}"))).collect::<String>(),
        )?;
    }
    let arguments = words.split(' ').map(|word| if word.ends_with(".json") { path(word) } else { word.into() });
    Ok(Job::new(program).args(arguments).may_find_faults())
}

/// Items that come in the other order with each shift.
fn named_items(size: usize, shift: usize) -> Vec<Json> {
    let number = |index| if shift == 0 { index } else { size - index };
    (0..size).map(|index| json!({"name": format!("v{}", number(index)), "value": "x"})).collect()
}

fn deployment(size: usize, shift: usize) -> Json {
    let pod = json!({"containers": [{"name": "web", "image": "nginx", "env": named_items(size, shift)}]});
    let labels = json!({"app": "web"});
    let spec = json!({"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "NAME"}, "spec": spec})
}

fn deployments(size: usize) -> [Json; 3] {
    [deployment(size, 1), deployment(size, 0), json!({})]
}

fn config_map(size: usize) -> Json {
    let data: Json = (0..size).map(|number| (format!("key{number}"), "x")).collect();
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "NAME"}, "data": data})
}

fn crd(spec: Json) -> Json {
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "widgets.example.com"},
        "spec": {
            "group": "example.com", "scope": "Cluster", "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    })
}

fn widgets(size: usize) -> [Json; 3] {
    let widget = |shift| json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "NAME"}, "spec": named_items(size, shift)});
    let value = json!({"type": "string", "x-kubernetes-validations": [{"rule": "self == oldSelf"}]});
    let item =
        json!({"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}, "value": value}});
    let list = json!({"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], "items": item});
    [widget(1), widget(0), crd(list)]
}

fn wide_crd(fields: usize, maximum: u8) -> Json {
    let properties: Json =
        (0..fields).map(|it| (format!("field{it}"), json!({"type": "integer", "maximum": maximum}))).collect();
    crd(json!({"type": "object", "properties": properties}))
}
