//! The charts that a walk meets and that no release uses.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kratchet_syntax::Value;
use path_clean::PathClean;
use rustc_hash::FxHashSet;

use super::{ChartSource, Declaration, KIND, Manner, Release};
use crate::bundle::{Bundle, BundleId, Gathering};
use crate::input::Role;
use crate::outside::{Files, Values};

const LONGEST_RELEASE_NAME: usize = 53;

/// One for each of a chart's `ci/*-values.yaml`, or else one with its defaults.
pub fn releases(gathering: &Gathering<'_>) -> Vec<Release> {
    let Gathering { tree, selection, .. } = *gathering;
    let own_files =
        gathering.walk.files.iter().filter(|it| matches!(it.role, Role::Found) && it.path.ends_with("Chart.yaml"));
    let folders = own_files.map(|file| file.path.with_file_name("")).chain(gathering.walk.charts.iter().cloned());
    let folders: BTreeMap<_, _> = folders.map(|folder| (tree.resolve(&folder), folder.clean())).collect();
    let charts: Vec<_> =
        folders.iter().filter_map(|(real, it)| Some((real, it, Declaration::of_chart(tree, it)?))).collect();
    let dependencies =
        charts.iter().flat_map(|(real, _, it)| local_dependencies(it.value()).map(move |path| real.join(path)));
    let dependencies: FxHashSet<_> = dependencies.map(|path| tree.resolve(&path.clean())).collect();
    let is_subchart = |real: &Path| {
        let holder = real.parent().filter(|it| it.ends_with("charts")).and_then(Path::parent);
        dependencies.contains(real) || holder.is_some_and(|holder| folders.contains_key(holder))
    };

    let mut releases = Vec::new();
    for (real, folder, declaration) in &charts {
        let (chart, is_excluded) = (declaration.value(), selection.exclude.matches(&folder.join("templates"), true));
        let has_content = ["templates", "charts", "crds"].iter().any(|it| tree.is_folder(&folder.join(it)));
        let is_chart = has_content || chart.has("dependencies");
        if is_chart && !is_excluded && !is_subchart(real) && chart.get("type").str() != "library" {
            let mut files = ci_values(tree, folder);
            files.retain(|file| !selection.exclude.matches(file, false));
            let choices: Vec<_> = if files.is_empty() { vec![None] } else { files.into_iter().map(Some).collect() };
            releases.extend(choices.into_iter().map(|file| release(folder, declaration, file, &selection.namespace)));
        }
    }
    releases
}

fn local_dependencies(chart: &Value) -> impl Iterator<Item = &str> {
    chart.get("dependencies").items().iter().filter_map(|it| it.get("repository").str().strip_prefix("file://"))
}

fn ci_values(files: &dyn Files, chart: &Path) -> Vec<PathBuf> {
    let entries = files.list(&chart.join("ci")).unwrap_or_default().into_iter().map(|entry| entry.path);
    let mut values: Vec<_> = entries.filter(|path| path.to_string_lossy().ends_with("-values.yaml")).collect();
    values.sort();
    values
}

/// It is named after its chart, since most charts then make their shortest names.
fn release(folder: &Path, declaration: &Declaration, values: Option<PathBuf>, namespace: &str) -> Release {
    let is_fit = |name: &&str| {
        let is_plain = name.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || it == b'-');
        is_plain && name.len() <= LONGEST_RELEASE_NAME && name.starts_with(char::is_alphabetic) && !name.ends_with('-')
    };
    let name = Some(declaration.value().get("name").str()).filter(is_fit).unwrap_or("release-name");
    let file = values.as_deref().and_then(Path::file_name).map(|file| file.to_string_lossy().into_owned());
    let with = file.as_ref().map(|file| format!(" with ci/{file}")).unwrap_or_default();
    let id = BundleId {
        kind: KIND,
        name: format!("{name}@{}{with}", folder.display()),
        variant: file.unwrap_or_default().into(),
    };
    Release {
        bundle: Bundle {
            // Nothing says that two of them meet, so each has a cluster to itself.
            cluster: Some(id.to_string().into()),
            id,
            place: values.as_deref().unwrap_or(folder).clean(),
            namespace: Some(namespace.into()),
            tool: None,
            guess: None,
        },
        name: name.into(),
        chart: ChartSource::Path(folder.to_owned()),
        values: values.into_iter().map(Values::File).collect(),
        arguments: Vec::new(),
        post_renderers: Vec::new(),
        manner: Manner::Helm,
        declaration: Some(declaration.clone()),
    }
}
