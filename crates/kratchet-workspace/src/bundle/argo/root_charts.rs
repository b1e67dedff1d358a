//! An app of apps that is a chart, where the Application for it was made by hand.

use std::path::PathBuf;

use path_clean::PathClean;

use super::IN_CLUSTER;
use crate::bundle::delivery::{Repositories, files_under};
use crate::bundle::helm::{ChartSource, Declaration, Manner, Release};
use crate::bundle::{Bundle, Gathering};

/// The charts of the walk whose own files declare Applications of this repository.
pub fn among(gathering: &Gathering<'_>) -> Vec<PathBuf> {
    let tree = gathering.tree;
    let with_applications = gathering.walk.charts.iter().filter_map(|chart| {
        let templates = files_under(tree, &chart.join("templates"), |_| true);
        let mut text: String = templates.iter().filter_map(|file| tree.read(file).ok()).collect();
        text.contains("kind: Application").then_some(())?;
        text += &tree.read(&chart.join("values.yaml")).unwrap_or_default();
        Some((chart.clean(), text))
    });
    let mut repositories = None;
    let names_this_repository = |(chart, text): &(PathBuf, String)| {
        let repository = repositories.get_or_insert_with(|| Repositories::of(tree, gathering.selection)).around(chart);
        let mut words = text.split(|it: char| it.is_whitespace() || "\"',{}".contains(it));
        words.any(|word| word.contains(':') && repository.has_url(word) == Some(true))
    };
    let is_unasked = |chart: &PathBuf| gathering.selection.charts.iter().all(|it| it.chart.chart.clean() != *chart);
    with_applications.filter(names_this_repository).map(|(chart, _)| chart).filter(is_unasked).collect()
}

/// With its default values.
pub fn release(gathering: &Gathering<'_>, chart: PathBuf) -> Release {
    let guess = Some("no Application tells its values".into());
    Release {
        bundle: Bundle { cluster: Some(IN_CLUSTER.into()), guess, ..Bundle::at("chart", &chart) },
        name: "apps".into(),
        declaration: Declaration::of_chart(gathering.tree, &chart),
        chart: ChartSource::Path(chart),
        values: Vec::new(),
        arguments: Vec::new(),
        post_renderers: Vec::new(),
        manner: Manner::Argo { skips_crds: false },
    }
}
