//! Helm releases: rendered as the install or the upgrade that they are, and sent as Helm sends them.

mod capabilities;
mod chart;
mod crds;
mod failure;
mod history;
mod hooks;
mod keys;
mod lookup;
mod met;
mod output;
mod reinstall;
mod release;
mod run;
mod storage;
mod together;
mod tool;
mod twice;
mod untouched;
mod variants;

use std::path::{Path, PathBuf};

use capabilities::Around;
pub(crate) use capabilities::Capabilities;
use chart::Shelf;
use history::Occasion;
pub(crate) use history::{History, Record};
use path_clean::PathClean;
pub use release::{ChartSource, CrdPolicy, Declaration, FluxManner, Manner, Release};
use run::Run;
pub(crate) use untouched::Fingerprint;

use super::{Bundle, BundleId, Gathering, Side};
use crate::outside::Values;
use crate::selection::SelectedChart;

pub(crate) const KIND: &str = "helm";

/// Who asks for a release.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Asker {
    CommandLine,
    /// The settings, Flux or Argo CD.
    Repository,
    /// Nobody: a walk has met the chart.
    Walk,
}

pub(super) fn gather(gathering: &mut Gathering<'_>) {
    let selection = gathering.selection;
    let asked = |it: &SelectedChart| {
        (named(it, &selection.namespace), if it.is_given { Asker::CommandLine } else { Asker::Repository })
    };
    render_asked(gathering, selection.charts.iter().map(asked).collect());
    let met = met::releases(gathering);
    render_asked(gathering, met.into_iter().map(|release| (release, Asker::Walk)).collect());
}

/// Adds what these releases send to the end of `gathering.sources`, and a ruling for each that cannot be rendered.
/// Their local charts are claimed from the walk.
pub(crate) fn render(gathering: &mut Gathering<'_>, releases: Vec<Release>) {
    render_asked(gathering, releases.into_iter().map(|release| (release, Asker::Repository)).collect());
}

fn render_asked(gathering: &mut Gathering<'_>, mut releases: Vec<(Release, Asker)>) {
    let folders = |is_met: bool| -> Vec<PathBuf> {
        let releases = releases.iter().filter(|(_, asker)| (*asker == Asker::Walk) == is_met);
        releases.filter_map(|(release, _)| release.chart.path().map(Path::to_owned)).collect()
    };
    let (asked_for, met) = (folders(false), folders(true));
    let Gathering { tree, selection, .. } = *gathering;
    let shelf = Shelf::of(tree);
    gathering.claim_charts(&asked_for);
    if matches!(gathering.side, Side::Survey) {
        let records = releases.iter().map(|(it, asker)| Record::of(it, *asker, Fingerprint::of(it, tree, &shelf)));
        gathering.releases.extend(records);
        releases.retain(|(it, _)| it.chart.path().is_some_and(|chart| shelf.chart(chart).may_declare_releases()));
    }
    let Some(around) = (!releases.is_empty()).then(|| Around::of(gathering, &met)).flatten() else { return };
    let run = |((release, asker), occasion)| Run { tree, shelf: &shelf, release, asker, occasion, selection };
    let occasions = Occasion::of_each(gathering, &releases, &shelf);
    let runs: Vec<_> = releases.iter().map(|(release, asker)| (release, *asker)).zip(occasions).map(run).collect();
    let mut rendered = Vec::new();
    for (Run { release, asker, occasion, .. }, result) in runs.iter().zip(together::render(&runs, &around)) {
        let mut record = Record::of(release, *asker, occasion.fingerprint());
        match result {
            Ok(done) => {
                gathering.sources.extend(done.sources);
                gathering.rulings.extend(done.rulings);
                record.sent = done.sent;
                rendered.extend(release.chart.path().filter(|_| *asker == Asker::Walk).map(Path::to_owned));
            }
            Err(failure) => failure.tell(gathering, release, *asker),
        }
        gathering.releases.push(record);
    }
    // Other manifests beside a chart that nobody has named may be sent in some other way.
    gathering.claim_output_of(&rendered);
    gathering.claim_charts(&Vec::from_iter(rendered.iter().flat_map(|it| ["files", "ci"].map(|part| it.join(part)))));
}

fn named(SelectedChart { chart, guess, .. }: &SelectedChart, default_namespace: &str) -> Release {
    let name = chart.release_name.as_deref().unwrap_or("release-name");
    let namespace = chart.namespace.as_deref().unwrap_or(default_namespace);
    let id = BundleId {
        kind: KIND,
        name: format!("{name}@{}", chart.chart.clean().display()),
        variant: format!("{namespace} {:?} {:?}", chart.values, chart.args).into(),
    };
    let (place, namespace) = (chart.values.last().unwrap_or(&chart.chart).clean(), Some(namespace.into()));
    Release {
        bundle: Bundle { id, place, cluster: None, namespace, tool: None, guess: guess.clone() },
        name: name.into(),
        chart: ChartSource::Path(chart.chart.clone()),
        values: chart.values.iter().cloned().map(Values::File).collect(),
        arguments: chart.args.clone(),
        post_renderers: Vec::new(),
        manner: Manner::Helm,
        declaration: None,
    }
}
