//! Renders a chart as `helm install` would.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use anyhow::Context;
use kratchet_core::{Cluster, Release, Releases};
use kratchet_engine::{Definitions, Identity, served_built_ins};
use kratchet_syntax::{Value, read};
use serde::Deserialize;

use super::{Rendering, Template, Unit};
use crate::input::{self, Role, Source};
use crate::program;

/// One release of a chart.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Chart {
    pub chart: PathBuf,
    #[serde(default)]
    pub values: Vec<PathBuf>,
    pub release_name: Option<String>,
    pub namespace: Option<String>,
    #[serde(default)]
    pub args: Vec<String>,
}

/// What a chart can ask about the cluster.
pub struct Capabilities {
    release: Release,
    /// Both `GROUP/VERSION` and `GROUP/VERSION/KIND`.
    api_versions: BTreeSet<String>,
}

impl Capabilities {
    pub fn of(cluster: &Cluster, crds: &[&Definitions]) -> Self {
        let built_in =
            served_built_ins(cluster).flat_map(|it| [it.api_version.into(), format!("{}/{}", it.api_version, it.kind)]);
        let definitions =
            crds.iter().flat_map(|crds| crds.kinds().filter_map(|(group, kind)| crds.definition(group, kind)));
        let custom = definitions.flat_map(|definition| served_by(definition.source()));
        Self { release: cluster.release, api_versions: built_in.chain(custom).collect() }
    }
}

fn served_by(crd: &Value) -> Vec<String> {
    let spec = crd.get("spec");
    let served = spec.get("versions").items().iter().filter(|version| version.get("served").bool());
    let api_versions = served.map(|version| format!("{}/{}", spec.get("group").str(), version.get("name").str()));
    api_versions.flat_map(|it| [format!("{it}/{}", spec.get("names").get("kind").str()), it]).collect()
}

impl Chart {
    /// A source for each template, and for each group of releases on which the chart renders alike.
    pub fn render(&self, number: usize, clusters: &[Capabilities], namespace: &str) -> anyhow::Result<Vec<Source>> {
        let namespace = self.namespace.as_deref().unwrap_or(namespace);
        let mut outputs: Vec<(String, Releases)> = Vec::new();
        for cluster in clusters {
            let text = self.install(cluster, namespace).with_context(|| {
                let absence = if self.chart.exists() { "" } else { ", which is no folder here" };
                format!("cannot render {}{absence}", self.chart.display())
            })?;
            let release = Releases::from_iter([cluster.release]);
            match outputs.iter_mut().find(|(other, _)| *other == text) {
                Some((_, releases)) => *releases = releases.or(release),
                None => outputs.push((text, release)),
            }
        }
        let source = |(path, text): (&str, String), releases| {
            let file = self.chart.join(path);
            let name = file.to_string_lossy().into_owned();
            let templates =
                input::read_text(&file).map(|text| Template { name: name.clone(), text }).into_iter().collect();
            let namespace = Some(namespace.to_owned());
            let rendering = Rendering { unit: Unit::Chart(number), program: "helm", releases, namespace, templates };
            Source { name, text, role: Role::Rendered(Arc::new(rendering)) }
        };
        Ok(outputs
            .iter()
            .flat_map(|(text, releases)| by_template(text).into_iter().map(|it| source(it, *releases)))
            .collect())
    }

    /// An install creates the CRDs in `crds/` first, so the templates see them.
    fn install(&self, cluster: &Capabilities, namespace: &str) -> Result<String, program::Failure> {
        let text = self.template(cluster.release, cluster.api_versions.iter(), namespace)?;
        let parts = by_template(&text);
        let files = parts.iter().filter(|(path, _)| !path.contains("templates/"));
        let crds = files.flat_map(|(_, text)| read::documents(text)).filter_map(|document| document.parse().ok());
        let own = crds.filter(|it| Identity::of(&it.value, "").is_definition()).flat_map(|it| served_by(&it.value));
        let own: Vec<String> = own.filter(|it| !cluster.api_versions.contains(it)).collect();
        if own.is_empty() {
            Ok(text)
        } else {
            self.template(cluster.release, cluster.api_versions.iter().chain(&own), namespace)
        }
    }

    fn template<'a>(
        &self,
        release: Release,
        api_versions: impl Iterator<Item = &'a String>,
        namespace: &str,
    ) -> Result<String, program::Failure> {
        let mut helm = Command::new("helm");
        helm.args([
            "template",
            "--include-crds",
            &format!("--kube-version={release}.0"),
            &format!("--namespace={namespace}"),
        ]);
        helm.args(api_versions.map(|name| format!("--api-versions={name}")));
        for file in &self.values {
            helm.arg("--values").arg(file);
        }
        // A path that does not start with a dot could be taken for REPOSITORY/CHART.
        let chart = if self.chart.exists() { input::absolute(&self.chart) } else { self.chart.clone() };
        program::output(
            helm.args(&self.args).args(["--", self.release_name.as_deref().unwrap_or("release-name")]).arg(chart),
        )
    }
}

/// Helm's output by the path in the chart that each part came from.
fn by_template(output: &str) -> Vec<(&str, String)> {
    const MARK: &str = "---\n# Source: ";
    let starts = output
        .match_indices(MARK)
        .map(|(index, _)| index)
        .filter(|index| *index == 0 || output[..*index].ends_with('\n'));
    let bounds: Vec<usize> = [0].into_iter().chain(starts).chain([output.len()]).collect();
    let mut parts: Vec<(&str, String)> = Vec::new();
    for part in bounds.windows(2).map(|pair| &output[pair[0]..pair[1]]).filter(|part| !part.trim().is_empty()) {
        // A post-renderer may have dropped the marks.
        let (path, text) =
            part.strip_prefix(MARK).and_then(|part| part.split_once('\n')).unwrap_or(("/Chart.yaml", part));
        let path = path.split_once('/').map_or(path, |(_chart, path)| path).trim_end();
        match parts.iter_mut().find(|(other, _)| *other == path) {
            Some((_, earlier)) => earlier.extend(["---\n", text]),
            None => parts.push((path, text.to_owned())),
        }
    }
    parts
}
