//! A source with a chart.

use std::path::{Path, PathBuf};

use kratchet_syntax::Value;
use path_clean::PathClean;

use super::source::{Application, Yield, check_origin};
use super::sources_of;
use crate::bundle::Bundle;
use crate::bundle::delivery::{Remark, Unknowns, split_oci, text};
use crate::bundle::helm::{ChartSource, Manner, Release};
use crate::gitops::CIPHERTEXT;
use crate::outside::{RemoteChart, Values};

/// Where a file that an Application names lies.
enum Place {
    Here(PathBuf),
    /// In a remote chart, with this text.
    Fetched(String),
    Missing {
        is_sure: bool,
    },
    /// In another repository, or behind a plugin of Helm.
    Elsewhere,
}

impl Application<'_> {
    /// `folder` is that of a chart in this repository.
    pub fn add_chart(&self, source: &Value, folder: Option<&Path>, made: &mut Yield) -> Result<(), Remark> {
        let (helm, tree, mut unknowns) = (source.get("helm"), self.repository.tree, Unknowns::default());
        let chart = folder.map_or_else(|| ChartSource::Remote(remote_chart(source)), |it| ChartSource::Path(it.into()));
        let (mut values, mut arguments) = (Vec::new(), Vec::new());
        for name in helm.get("valueFiles").items().iter().map(|it| self.with_environment(it.str(), source)) {
            match self.find(&name, &chart) {
                Place::Here(file) if !tree.read(&file).is_ok_and(|text| text.contains(CIPHERTEXT)) => {
                    made.read.push(file.clone());
                    values.push(Values::File(file));
                }
                Place::Fetched(text) => values.push(Values::Text(text)),
                Place::Missing { .. } if helm.get("ignoreMissingValueFiles").bool() => {}
                Place::Missing { is_sure } => {
                    return Err(Remark::missing(&name, format!("names the values file {name}, which does not exist"))
                        .denying_only_if(is_sure));
                }
                Place::Here(_) | Place::Elsewhere => {
                    unknowns.values =
                        Some(name.rsplit('/').next().and_then(|it| it.split('?').next()).unwrap_or_default().into())
                }
            }
        }
        let inline = helm.get("valuesObject").as_map().map(|_| helm.get("valuesObject").to_string());
        values.extend(inline.or(text(helm, "values").map(str::to_owned)).map(Values::Text));
        for parameter in helm.get("parameters").items() {
            let (value, flag) =
                (parameter.get("value"), if parameter.get("forceString").bool() { "--set-string" } else { "--set" });
            let value = self.with_environment(
                &value.as_str().map_or_else(|| value.if_set().map(Value::to_string).unwrap_or_default(), str::to_owned),
                source,
            );
            let is_list = value.starts_with('{') && value.ends_with('}');
            let value = if is_list { value } else { value.replace("\\,", ",").replace(',', "\\,") };
            arguments.push(format!("{flag}={}={value}", parameter.get("name").str()));
        }
        for parameter in helm.get("fileParameters").items() {
            let (name, path) = (parameter.get("name").str(), parameter.get("path").str());
            let content = match self.find(path, &chart) {
                Place::Here(file) => tree.read(&file).ok(),
                Place::Fetched(text) => Some(text),
                Place::Missing { .. } | Place::Elsewhere => None,
            };
            match content {
                Some(content) => arguments.push(format!("--set-literal={name}={content}")),
                None => unknowns.values = Some(format!("the file of {name}")),
            }
        }
        arguments.extend(helm.get("skipSchemaValidation").bool().then(|| "--skip-schema-validation".into()));
        arguments.extend(text(helm, "kubeVersion").map(|version| format!("--kube-version={version}")));
        arguments.extend(helm.get("apiVersions").items().iter().map(|it| format!("--api-versions={}", it.str())));

        // Each chart of an Application is a bundle of its own.
        let (mut bundle, name) =
            (Bundle::clone(self.bundle), text(helm, "releaseName").unwrap_or(self.declared.name()));
        if sources_of(self.declared.spec()).len() > 1 {
            let label = text(source, "chart").unwrap_or(source.get("path").str());
            bundle.id.name += &format!("#{name}@{label}");
        }
        bundle.namespace = text(helm, "namespace").map(str::to_owned).or(bundle.namespace);
        let (manner, declaration) =
            (Manner::Argo { skips_crds: helm.get("skipCrds").bool() }, Some(self.declared.declaration()));
        let remark = unknowns.values.as_ref().map(|what| Remark::Unknown(format!("was rendered without {what}")));
        let release = Release {
            bundle,
            name: name.into(),
            chart,
            values,
            arguments,
            post_renderers: Vec::new(),
            manner,
            declaration,
        };
        made.releases.push((release, unknowns));
        remark.map_or(Ok(()), Err)
    }

    /// A name leads from the chart, from the top of the repository, or from `$REF`, which is another source.
    fn find(&self, name: &str, chart: &ChartSource) -> Place {
        let (repository, tree) = (self.repository, self.repository.tree);
        let here =
            |file: PathBuf, is_sure| if tree.is_file(&file) { Place::Here(file) } else { Place::Missing { is_sure } };
        if name.contains("://") || name.contains(['*', '?', '[']) {
            return Place::Elsewhere;
        }
        if let Some((reference, path)) = name.strip_prefix('$').and_then(|rest| rest.split_once('/')) {
            let source = sources_of(self.declared.spec()).iter().find(|it| it.get("ref").str() == reference);
            let origin = source.and_then(|source| check_origin(source, "targetRevision", repository).ok());
            return origin.map_or(Place::Elsewhere, |is_sure| here(repository.path(path), is_sure));
        }
        match chart {
            _ if name.contains('$') => Place::Elsewhere,
            ChartSource::Path(_) if name.starts_with('/') => here(repository.path(name), true),
            ChartSource::Path(folder) => here(folder.join(name).clean(), true),
            ChartSource::Remote(_) if name.starts_with('/') || name.contains("..") => Place::Elsewhere,
            ChartSource::Remote(chart) => match tree.fetch_chart(chart) {
                Ok(folder) => tree.read(&folder.join(name)).map_or(Place::Missing { is_sure: false }, Place::Fetched),
                // The render tells why.
                Err(_) => Place::Fetched(String::new()),
            },
        }
    }
}

fn remote_chart(source: &Value) -> RemoteChart {
    let url = source.get("repoURL").str();
    let ((repository, name), is_in_git) = match text(source, "chart") {
        Some(name) if url.contains("://") => ((url.into(), name.into()), false),
        Some(name) => ((format!("oci://{url}"), name.into()), false),
        None if url.starts_with("oci://") => (split_oci(url), false),
        None => ((url.into(), source.get("path").str().into()), true),
    };
    let revision = text(source, "targetRevision").filter(|it| *it != "HEAD").map(str::to_owned);
    let (digest, version) =
        if revision.as_ref().is_some_and(|it| it.starts_with("sha256:")) { (revision, None) } else { (None, revision) };
    RemoteChart { repository, name, version, digest, is_in_git }
}
