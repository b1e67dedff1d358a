//! What Helm, Kustomize, Flux and Argo CD send grows. After the first run the cache has what was rendered.

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::Work;
use super::manifests::{account, config_map, crd, deployment, object, pod, widget};
use super::tree::{Tree, repeated};

pub(super) const WORK: &[Work] = &[
    Work {
        name: "findings in one template",
        usual_size: 200,
        write: one_template,
        command: "check --helm . --output jsonl",
        sign: "templates/all.yaml:",
    },
    Work {
        name: "findings in one rendered object",
        usual_size: 100,
        write: one_rendered_object,
        command: "check --helm . --output jsonl",
        sign: "templates/all.yaml:",
    },
    Work {
        name: "findings in edited templates",
        usual_size: 100,
        write: edited_templates,
        command: "check --helm . --base HEAD --output jsonl",
        sign: "\"edited\":",
    },
    Work {
        name: "hooks in one chart",
        usual_size: 200,
        write: hooks,
        command: "check --helm .",
        sign: "hook-too-early",
    },
    Work {
        name: "findings in the files of a kustomization",
        usual_size: 50,
        write: kustomization,
        command: "check . --output jsonl",
        sign: "\"template\":\"7.yaml:",
    },
    Work { name: "releases of one chart", usual_size: 10, write: releases, command: "check .", sign: "0 denied" },
    Work {
        name: "Flux Kustomizations in one folder",
        usual_size: 100,
        write: flux_folder,
        command: "check .",
        sign: "source-path-missing",
    },
    Work {
        name: "Flux clusters",
        usual_size: 100,
        write: flux_clusters,
        command: "check .",
        sign: "source-path-missing",
    },
    Work {
        name: "ConfigMaps of one name beside a Flux Kustomization",
        usual_size: 1000,
        write: flux_namesakes,
        command: "check .",
        sign: "source-path-missing",
    },
    Work {
        name: "Applications in one file",
        usual_size: 300,
        write: missing_applications,
        command: "check .",
        sign: "source-path-missing",
    },
    Work {
        name: "Applications, each for its own cluster",
        usual_size: 100,
        write: clusters,
        command: "check .",
        sign: " 0 denied",
    },
    Work {
        name: "elements of an ApplicationSet",
        usual_size: 300,
        write: application_set,
        command: "check .",
        sign: " 0 denied",
    },
];

fn write_chart(tree: &Tree, template: &str) -> Result<()> {
    tree.text("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n")?;
    tree.text("templates/all.yaml", template)
}

/// A key with a space is a fault.
fn config_map_with(number: usize, key: &str) -> String {
    format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: n{number}\ndata:\n  {key}{number}: x{number}\n")
}

fn one_template(tree: &Tree, size: usize) -> Result<()> {
    write_chart(tree, &repeated(size, |it| config_map_with(it, "key ")))
}

fn one_rendered_object(tree: &Tree, size: usize) -> Result<()> {
    write_chart(tree, &(config_map_with(0, "key") + &repeated(size, |it| format!("  key {it}: x\n"))))
}

fn edited_templates(tree: &Tree, size: usize) -> Result<()> {
    let write =
        |key| (0..size).try_for_each(|it| tree.text(&format!("templates/{it}.yaml"), &config_map_with(it, key)));
    write_chart(tree, "")?;
    write("key")?;
    tree.commit()?;
    write("key ")
}

fn hooks(tree: &Tree, size: usize) -> Result<()> {
    let with_hook = |number| {
        let (name, mut hook) = (format!("n{number}"), pod(&format!("n{number}")));
        hook["metadata"]["annotations"] = json!({"helm.sh/hook": "pre-install"});
        hook["spec"]["serviceAccountName"] = name.as_str().into();
        format!("---\n{hook}\n---\n{}\n", account(&name))
    };
    write_chart(tree, &repeated(size, with_hook))
}

fn kustomization(tree: &Tree, size: usize) -> Result<()> {
    (0..size).try_for_each(|it| tree.text(&format!("{it}.yaml"), &config_map_with(it, "key ")))?;
    let resources = repeated(size, |it| format!("- {it}.yaml\n"));
    tree.text("kustomization.yaml", &format!("namePrefix: a-\nresources:\n{resources}"))
}

fn releases(tree: &Tree, size: usize) -> Result<()> {
    write_chart(tree, &format!("---\n{}\n", account("{{ .Release.Name }}")))?;
    tree.text("kratchet.toml", &repeated(size, |it| format!("[[helm]]\nchart = '.'\nrelease-name = 'n{it}'\n")))
}

/// Where its path is missing, no program runs for it.
fn flux_kustomization(name: &str) -> Json {
    let source = json!({"kind": "GitRepository", "name": "flux-system"});
    let spec = json!({"path": format!("./apps/{name}"), "sourceRef": source});
    object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", &format!("flux-system/{name}"), json!({"spec": spec}))
}

fn flux_folder(tree: &Tree, size: usize) -> Result<()> {
    (0..size).try_for_each(|it| tree.file(&format!("clusters/prod/{it}.yaml"), [flux_kustomization(&format!("n{it}"))]))
}

fn flux_clusters(tree: &Tree, size: usize) -> Result<()> {
    (0..size).try_for_each(|it| tree.file(&format!("clusters/n{it}/all.yaml"), [flux_kustomization("web")]))
}

fn flux_namesakes(tree: &Tree, size: usize) -> Result<()> {
    let settings = (0..size).map(|it| config_map(&format!("n{it}/settings"), json!({})));
    tree.file("clusters/prod/all.yaml", settings.chain([flux_kustomization("web")]))
}

const REPOSITORY: &str = "https://example.com/shop.git";

fn application(name: &str, cluster: &str) -> Json {
    let source = json!({"repoURL": REPOSITORY, "path": format!("apps/{name}")});
    let spec = json!({"source": source, "destination": {"name": cluster, "namespace": name}});
    object("argoproj.io/v1alpha1", "Application", name, json!({"spec": spec}))
}

fn write_root(tree: &Tree, objects: impl IntoIterator<Item = Json>) -> Result<()> {
    tree.text("kratchet.toml", &format!("repository-urls = ['{REPOSITORY}']\n"))?;
    tree.file("argo/all.yaml", objects)
}

fn missing_applications(tree: &Tree, size: usize) -> Result<()> {
    write_root(tree, (0..size).map(|it| application(&format!("n{it}"), "in-cluster")))
}

fn clusters(tree: &Tree, size: usize) -> Result<()> {
    let objects =
        [crd("example.com", json!({"type": "string"})), widget("example.com", "one", "x".into()), account("web")];
    (0..size).try_for_each(|it| tree.file(&format!("apps/n{it}/all.yaml"), objects.clone()))?;
    write_root(tree, (0..size).map(|it| application(&format!("n{it}"), &format!("n{it}"))))
}

fn application_set(tree: &Tree, size: usize) -> Result<()> {
    (0..size).try_for_each(|it| tree.file(&format!("apps/n{it}/all.yaml"), [account("web"), deployment("web")]))?;
    let elements: Json = (0..size).map(|it| json!({"name": format!("n{it}")})).collect();
    let spec =
        json!({"generators": [{"list": {"elements": elements}}], "template": application("{{name}}", "in-cluster")});
    write_root(tree, [object("argoproj.io/v1alpha1", "ApplicationSet", "all", json!({"spec": spec}))])
}
