//! Where the chart of a HelmRelease comes from.

use kratchet_syntax::Value;

use super::checkout::Sources;
use super::objects::shown;
use crate::bundle::delivery::{Declared, Remark, Unknowns, split_oci, text};
use crate::bundle::helm::ChartSource;
use crate::outside::{RemoteChart, Values};

/// With the values files that its source names. `find_near` looks in the release's own bundle and cluster.
pub fn of<'d>(
    declared: &Declared,
    sources: Sources<'_>,
    find_near: impl Fn(&Value, &str) -> Option<&'d Declared>,
    unknowns: &mut Unknowns,
) -> Result<(ChartSource, Vec<Values>), Remark> {
    let spec = declared.spec();
    let find = |reference: &Value, namespace: &str| {
        let absence = || unrendered(format!("{} is not in the repository", shown(reference)));
        find_near(reference, namespace)
            .cloned()
            .or_else(|| sources.find(reference, namespace).cloned())
            .ok_or_else(absence)
    };
    let (chart, values) = match spec.get("chartRef").if_set().map(|it| find(it, declared.namespace())).transpose()? {
        Some(source) if source.kind() == "OCIRepository" => {
            (ChartSource::Remote(in_registry(source.spec())), Vec::new())
        }
        Some(source) if source.kind() == "HelmChart" => {
            chart_of(source.spec(), source.namespace(), sources, find, unknowns)?
        }
        Some(_) => return Err(unrendered(format!("{} is put together in the cluster", shown(spec.get("chartRef"))))),
        None => chart_of(spec.get("chart").get("spec"), declared.namespace(), sources, find, unknowns)?,
    };
    if let ChartSource::Remote(chart) = &chart
        && [&chart.repository, &chart.name].into_iter().chain(&chart.version).any(|it| it.contains("${"))
    {
        return Err(unrendered("the address or version of its chart has a variable".into()));
    }
    Ok((chart, values))
}

fn unrendered(why: String) -> Remark {
    Remark::Unknown(format!("was not rendered, since {why}"))
}

fn in_registry(source: &Value) -> RemoteChart {
    let ((repository, name), pin) = (split_oci(source.get("url").str()), source.get("ref"));
    let version = text(pin, "semver").or(text(pin, "tag")).map(str::to_owned);
    RemoteChart { repository, name, version, digest: text(pin, "digest").map(str::to_owned), is_in_git: false }
}

/// `spec` is that of a HelmChart. Gives its `valuesFiles` too.
fn chart_of(
    spec: &Value,
    namespace: &str,
    sources: Sources<'_>,
    find: impl Fn(&Value, &str) -> Result<Declared, Remark>,
    unknowns: &mut Unknowns,
) -> Result<(ChartSource, Vec<Values>), Remark> {
    let (reference, name, repository) = (spec.get("sourceRef"), spec.get("chart").str(), sources.repository);
    let (kind, files) = (reference.get("kind").str(), spec.get("valuesFiles").items());
    if let Some(checkout) =
        (kind == "GitRepository").then(|| sources.checkout(reference, namespace, name).ok()).flatten()
    {
        let existing = |name: &str| {
            let path = checkout.path(repository, name);
            let absence = Remark::missing(name, format!("needs {name}, which is not in the repository"));
            repository
                .tree
                .kind(&path)
                .map(|_| path)
                .map_err(|_| absence.denying_only_if(checkout.is_exact && !name.contains("${")))
        };
        let is_wanted = |file: &Result<_, _>| file.is_ok() || !spec.get("ignoreMissingValuesFiles").bool();
        let values = files.iter().map(|file| existing(file.str()).map(Values::File)).filter(is_wanted);
        return Ok((ChartSource::Path(existing(name)?), values.collect::<Result<_, _>>()?));
    }
    let source = find(reference, namespace)?;
    let version = match kind {
        "HelmRepository" => text(spec, "version"),
        "GitRepository" => {
            ["commit", "name", "semver", "tag", "branch"].iter().find_map(|it| text(source.spec().get("ref"), it))
        }
        _ => return Err(unrendered(format!("its chart is in {}", shown(reference)))),
    };
    if files.iter().any(|file| file.str().trim_start_matches("./") != "values.yaml") {
        unknowns.values = Some("its valuesFiles".into());
    }
    let (repository, version) = (source.spec().get("url").str().into(), version.map(str::to_owned));
    let chart =
        RemoteChart { repository, name: name.into(), version, digest: None, is_in_git: kind == "GitRepository" };
    Ok((ChartSource::Remote(chart), Vec::new()))
}
