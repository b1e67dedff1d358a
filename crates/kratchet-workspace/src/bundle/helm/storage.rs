//! Helm keeps each release in a Secret, and reads the last one back at an upgrade.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use ignore::gitignore::GitignoreBuilder;
use kratchet_catalog::Resource;
use kratchet_core::{Finding, Outcome, Reason};
use kratchet_syntax::{Path, Position, read};
use serde_json::{Value as Json, json};

use super::capabilities::Capabilities;
use super::chart::Chart;
use super::output::{Output, is_crd_file};
use super::run::Run;
use crate::outside::{ChartFile, Values};

kratchet_core::rules! {
    /// A Helm release, with its chart, values and manifest, fits compressed in a Secret of 1 MiB.
    SIZE = "helm-release-size";
    /// Helm cannot upgrade a release whose last manifest has an API version that the cluster no longer serves.
    REMOVED = "helm-removed-api".warning();
}

const MOST_BYTES: usize = 1 << 20;
/// Helm's compressor is another, so a size this near to the limit is only warned of.
const MARGIN: usize = MOST_BYTES / 25;

pub(super) fn review(
    run: &Run<'_>,
    chart: &Chart,
    cluster: &Capabilities,
    output: &Output,
    position: Position,
) -> Outcome {
    let mut outcome = Outcome::default();
    if let Some(size) = stored_size(&record(run, chart, output)).filter(|size| *size > MOST_BYTES - MARGIN) {
        let message = format!(
            "takes about {} KiB in Helm's Secret, which holds 1024; list files that it does not need in .helmignore, \
             or split the release",
            size >> 10
        );
        let finding = Finding::new(&SIZE, Reason::TooLong, Path::default(), position, message);
        if size > MOST_BYTES + MARGIN { &mut outcome.causes } else { &mut outcome.warnings }.push(finding);
    }
    for (identity, object) in run.occasion.last_release().into_iter().flat_map(|last| &last.by_install) {
        let api_version = object.value.get("apiVersion").str();
        if object.is_managed()
            && Resource::find(api_version, &identity.kind).is_some()
            && !cluster.serves(&object.value)
        {
            let message = format!(
                "had {} {} as {api_version} in its last release, which {} does not serve; mend the stored release \
                 first, as `helm mapkubeapis` does",
                identity.kind, identity.name, cluster.cluster.release
            );
            outcome.warnings.push(Finding::new(&REMOVED, Reason::NotSupported, Path::default(), position, message));
        }
    }
    outcome
}

/// The large parts of what Helm stores. Subcharts are not among them.
fn record(run: &Run<'_>, chart: &Chart, output: &Output) -> Json {
    let given = run.release.values.iter().filter_map(|values| match values {
        Values::File(file) => read::parse(&run.tree.read(file).ok()?).ok(),
        Values::Text(text) => read::parse(text).ok(),
    });
    let files =
        own_files(chart).into_iter().map(|file| json!({"name": file.name, "data": STANDARD.encode(&file.bytes)}));
    let manifest = output.parts.iter().filter(|(path, _)| !is_crd_file(path));
    json!([
        Vec::from_iter(files),
        chart.parsed("values.yaml").to_json(),
        Vec::from_iter(given.map(|values| values.to_json())),
        Vec::from_iter(manifest),
    ])
}

fn own_files(chart: &Chart) -> Vec<&ChartFile> {
    let rules = chart.files.iter().find(|file| file.name == ".helmignore");
    let rules = rules.map(|file| String::from_utf8_lossy(&file.bytes)).unwrap_or_default();
    let mut builder = GitignoreBuilder::new("");
    rules.lines().for_each(|rule| _ = builder.add_line(None, rule.trim()));
    // To Helm, `!` drops all that does not match.
    let ignored = builder.build().ok().filter(|it| it.num_whitelists() == 0);
    let is_stored = |name: &str| match &ignored {
        _ if name.starts_with("charts/") || name == "values.yaml" => false,
        Some(ignored) => !ignored.matched_path_or_any_parents(name.trim_start_matches('/'), false).is_ignore(),
        None => name.starts_with("templates/"),
    };
    chart.files.iter().filter(|file| is_stored(&file.name)).collect()
}

/// As gzip in base64. `None` if it is too short to come near the limit.
fn stored_size(record: &Json) -> Option<usize> {
    let text = Some(record.to_string()).filter(|text| text.len() / 3 * 4 > MOST_BYTES - MARGIN)?;
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    gzip.write_all(text.as_bytes()).ok()?;
    base64::encoded_len(gzip.finish().ok()?.len(), true)
}
