//! A chart with its values, rendered as `helm install` would.

mod release;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;
use kratchet_core::{Cluster, Finding, Outcome, Reason, Releases};
use kratchet_engine::{Definitions, Identity, served_built_ins};
use kratchet_syntax::{Value, read};
use path_clean::PathClean;
use rayon::prelude::*;
pub use release::{ChartSource, CrdPolicy, Declaration, FluxManner, Manner, Release};

use super::{Bundle, BundleId, Gathering};
use crate::definitions;
use crate::input::{Rendering, Role, Source, Template};
use crate::outside::{HelmJob, RenderError, Tree, Values};
use crate::selection::SelectedChart;

kratchet_core::rules! {
    /// What a Helm release sends can only be judged once its chart is rendered.
    UNRENDERED = "chart-not-rendered";
}

/// What a chart can ask about the cluster.
#[derive(Clone)]
pub(crate) struct Capabilities {
    release: kratchet_core::Release,
    /// Both `GROUP/VERSION` and `GROUP/VERSION/KIND`.
    api_versions: BTreeSet<String>,
}

impl Capabilities {
    pub fn of(cluster: &Cluster, crds: &Definitions) -> Self {
        let built_in =
            served_built_ins(cluster).flat_map(|it| [it.api_version.into(), format!("{}/{}", it.api_version, it.kind)]);
        let definitions = crds.kinds().filter_map(|(group, kind)| crds.definition(group, kind));
        let custom = definitions.flat_map(|definition| served_by(definition.source()));
        Self { release: cluster.release, api_versions: built_in.chain(custom).collect() }
    }

    fn with(&self, more: &[String]) -> Self {
        Self { api_versions: self.api_versions.iter().chain(more).cloned().collect(), ..*self }
    }
}

fn served_by(crd: &Value) -> Vec<String> {
    let spec = crd.get("spec");
    let served = spec.get("versions").items().iter().filter(|version| version.get("served").bool());
    let api_versions = served.map(|version| format!("{}/{}", spec.get("group").str(), version.get("name").str()));
    api_versions.flat_map(|it| [format!("{it}/{}", spec.get("names").get("kind").str()), it]).collect()
}

/// What the CRDs in a text serve.
fn served_in(text: &str) -> Vec<String> {
    let documents = read::documents(text).filter(|document| definitions::is_mentioned_in(document.text));
    let mut served = Vec::new();
    for (document, parsed) in documents.filter_map(|document| Some((document, document.parse().ok()?))) {
        kratchet_engine::lists::flatten(parsed.value, document, &mut |object, _| {
            served.extend(Identity::of(&object, "").is_definition().then(|| served_by(&object)).unwrap_or_default());
        });
    }
    served
}

pub(super) fn gather(gathering: &mut Gathering<'_>) {
    let selection = gathering.selection;
    render(gathering, selection.charts.iter().map(|chart| named(chart, &selection.namespace)).collect());
}

/// Adds what these releases send to the end of `gathering.sources`, and a ruling for each that cannot be rendered.
/// Their local charts are claimed from the walk.
pub(crate) fn render(gathering: &mut Gathering<'_>, releases: Vec<Release>) {
    if releases.is_empty() {
        return;
    }
    let tree = gathering.tree;
    gathering.claim_charts(&Vec::from_iter(releases.iter().filter_map(|it| it.chart.path().map(Path::to_owned))));
    let brought = served_by_other_bundles(gathering);
    let clusters: Vec<_> = (gathering.capabilities)().iter().map(|cluster| cluster.with(&brought)).collect();
    let results: Vec<_> =
        releases.par_iter().map(|release| HelmRelease::new(tree, release)?.render(&clusters)).collect();
    for (release, result) in releases.into_iter().zip(results) {
        match (result, &release.declaration) {
            (Ok(sources), _) => gathering.sources.extend(sources),
            (Err(error), Some(declaration)) => {
                let message = format!("was not rendered: {error}");
                let doubt =
                    Finding::new(&UNRENDERED, Reason::Internal, Default::default(), declaration.position(), message);
                gathering.rulings.push(declaration.ruling(Arc::new(release.bundle), Outcome::unknown(doubt)));
            }
            (Err(error), None) => {
                let folder = release.chart.path().unwrap_or(&release.bundle.place);
                let absence = if tree.kind(folder).is_ok() { "" } else { ", which is no folder here" };
                let subject = if matches!(error, RenderError::Failed(_)) { "" } else { "it " };
                let error = anyhow!("cannot render {}{absence}: {subject}{error}", folder.display());
                gathering.failures.push((release.bundle.id, error));
            }
        }
    }
}

fn named(SelectedChart { chart, guess }: &SelectedChart, default_namespace: &str) -> Release {
    let name = chart.release_name.as_deref().unwrap_or("release-name");
    let namespace = chart.namespace.as_deref().unwrap_or(default_namespace);
    let id = BundleId {
        kind: "helm",
        name: format!("{name}@{}", chart.chart.clean().display()),
        variant: format!("{namespace} {:?} {:?}", chart.values, chart.args),
    };
    let place = chart.values.last().unwrap_or(&chart.chart).clean();
    Release {
        bundle: Bundle {
            id,
            place,
            cluster: None,
            namespace: Some(namespace.into()),
            tool: None,
            guess: guess.clone(),
        },
        name: name.into(),
        chart: ChartSource::Path(chart.chart.clone()),
        values: chart.values.iter().cloned().map(Values::File).collect(),
        arguments: chart.args.clone(),
        post_renderers: Vec::new(),
        manner: Manner::Helm,
        declaration: None,
    }
}

fn served_by_other_bundles(gathering: &Gathering<'_>) -> Vec<String> {
    let files = gathering.walk.files.par_iter().filter_map(|file| gathering.tree.open(&file.path).ok());
    let in_files = files.filter_map(|text| std::io::read_to_string(text).ok()).flat_map_iter(|text| served_in(&text));
    let built = gathering.sources.par_iter().filter(|source| source.role.is_sent());
    in_files.chain(built.flat_map_iter(|source| served_in(&source.text))).collect()
}

struct HelmRelease<'a> {
    tree: &'a dyn Tree,
    release: &'a Release,
    folder: PathBuf,
    bundle: Arc<Bundle>,
}

impl<'a> HelmRelease<'a> {
    fn new(tree: &'a dyn Tree, release: &'a Release) -> Result<Self, RenderError> {
        let folder = match &release.chart {
            ChartSource::Path(path) => path.clone(),
            ChartSource::Remote(chart) => tree.fetch_chart(chart)?,
        };
        Ok(Self { tree, release, folder, bundle: Arc::new(release.bundle.clone()) })
    }

    /// A source for each template, and for each group of releases on which the chart renders alike.
    fn render(&self, clusters: &[Capabilities]) -> Result<Vec<Source>, RenderError> {
        let mut outputs: Vec<(String, Releases)> = Vec::new();
        for cluster in clusters {
            let mut text = self.install(cluster)?;
            for kustomization in &self.release.post_renderers {
                text = self.tree.post_render(&text, kustomization)?;
            }
            let release = Releases::from_iter([cluster.release]);
            match outputs.iter_mut().find(|(other, _)| *other == text) {
                Some((_, releases)) => *releases = releases.or(release),
                None => outputs.push((text, release)),
            }
        }
        let parts = outputs.iter().flat_map(|(text, releases)| by_template(text).into_iter().map(|it| (it, *releases)));
        Ok(parts.map(|((path, text), releases)| self.source(path, text, releases)).collect())
    }

    fn source(&self, path: &str, text: String, releases: Releases) -> Source {
        let file = self.folder.join(path);
        let name = file.to_string_lossy().into_owned();
        let templates = self.tree.read(&file).map(|text| Template { name: name.clone(), text }).into_iter().collect();
        let rendering = Rendering { program: "helm", releases, templates };
        Source::new(name, text, Role::Rendered(Arc::new(rendering)), self.bundle.clone())
    }

    /// An install creates the CRDs in `crds/` first, so the templates see them.
    fn install(&self, cluster: &Capabilities) -> Result<String, RenderError> {
        let text = self.template(cluster)?;
        let files = by_template(&text).into_iter().filter(|(path, _)| !path.contains("templates/"));
        let own: Vec<_> = files.flat_map(|(_, text)| served_in(&text)).collect();
        if own.iter().all(|it| cluster.api_versions.contains(it)) {
            Ok(text)
        } else {
            self.template(&cluster.with(&own))
        }
    }

    fn template(&self, cluster: &Capabilities) -> Result<String, RenderError> {
        self.tree.helm(&HelmJob {
            chart: &self.folder,
            release_name: &self.release.name,
            namespace: self.bundle.namespace.as_deref().unwrap_or("default"),
            values: &self.release.values,
            arguments: &self.release.arguments,
            release: cluster.release,
            api_versions: &Vec::from_iter(cluster.api_versions.iter().cloned()),
        })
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
    let mut parts = indexmap::IndexMap::<&str, String>::new();
    for part in bounds.windows(2).map(|pair| &output[pair[0]..pair[1]]).filter(|part| !part.trim().is_empty()) {
        // A post-renderer may have dropped the marks.
        let (path, text) =
            part.strip_prefix(MARK).and_then(|part| part.split_once('\n')).unwrap_or(("/Chart.yaml", part));
        let path = path.split_once('/').map_or(path, |(_chart, path)| path).trim_end();
        parts.entry(path).and_modify(|earlier| earlier.extend(["---\n", text])).or_insert_with(|| text.to_owned());
    }
    parts.into_iter().collect()
}
