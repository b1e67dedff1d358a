//! What Kustomize may have Helm do: tell its version, pull a chart into the cell, and render one.

use std::fs;
use std::path::{Path, PathBuf};

use kratchet_workspace::outside::{RemoteChart, RenderError};
use walkdir::WalkDir;

use super::unexpected;
use crate::cache::copy_folder;
use crate::child::Leave;
use crate::files::Storage;
use crate::lock;
use crate::render::helm::{Template, values_flag};
use crate::render::{Rendered, Site, failed, no_scratch};
use crate::trust::arguments::Tool;
use crate::trust::reach::{follow, is_data_of};

/// What Helm takes `--devel` for.
pub const ANY_VERSION: &str = ">0.0.0-0";

impl<S: Storage> Site<'_, S> {
    pub(super) fn helm_for_kustomize(&self, own_helm: Option<&str>, words: &[String]) -> Rendered<Vec<u8>> {
        let name = own_helm.unwrap_or("helm");
        let helm = self.program(name).ok_or(RenderError::NoProgram("helm"))?;
        let leave = if own_helm.is_some_and(|name| name != "helm") { Leave::All } else { Leave::None };
        match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            // Kustomize only wants to hear of a major version that it knows, and older ones know no 4.
            ["version", ..] => Ok(b"v3.0.0\n".to_vec()),
            ["pull", "--untar", "--untardir", into, rest @ ..] => {
                let into = self.in_cell(into).ok_or_else(|| unexpected("Helm"))?;
                let chart = remote_chart(rest).ok_or_else(|| unexpected("Helm"))?;
                let folder = into.join(Path::new(&chart.name).file_name().ok_or_else(|| unexpected("Helm"))?);
                let source = self.chart_for_kustomize(&chart, name)?;
                fs::create_dir_all(into).and_then(|()| copy_folder(&source, &folder)).map_err(no_scratch)?;
                Ok(Vec::new())
            }
            ["template", ..] => self.template(&helm, self.template_for(&words[1..], leave)?),
            _ => Err(unexpected("Helm")),
        }
    }

    pub(super) fn chart_for_kustomize(&self, chart: &RemoteChart, helm: &str) -> Rendered<PathBuf> {
        let source = self.state.chart_from(chart, helm)?;
        lock(&self.sources).insert(source.clone());
        Ok(source)
    }

    fn template_for<'a>(&self, words: &'a [String], leave: Leave) -> Rendered<Template<'a>> {
        let (mut flags, mut names) = (Vec::new(), Vec::new());
        for argument in Tool::Helm.parse(words) {
            match (argument.flag, argument.value) {
                ("-f" | "--values", Some(file)) => {
                    flags.push(values_flag(&self.values_in_cell(file)?.to_string_lossy()))
                }
                _ if argument.is_harmless => flags.push(argument.word()),
                (flag, _) if flag.starts_with('-') => {
                    return Err(failed(format!("a kustomization passes {flag} to Helm, which does more than render")));
                }
                (name, _) => names.push(name),
            }
        }
        let (release_name, chart) = match names[..] {
            [chart] => (None, chart),
            [release_name, chart] => (Some(release_name), chart),
            _ => return Err(unexpected("Helm")),
        };
        let chart = match self.in_cell(chart) {
            Some(chart) => self.check_links(&chart).map(|()| chart)?,
            None => self.copy_chart(Path::new(chart), false)?,
        };
        Ok(Template { release_name, chart, flags, leave })
    }

    fn values_in_cell(&self, file: &str) -> Rendered<PathBuf> {
        let copy = || self.mirror.copy_file(Path::new(file)).map_err(|error| self.unreadable(Path::new(file), &error));
        self.in_cell(file).map_or_else(copy, Ok)
    }

    /// Resolves a path, if that leads to a copy of the tree's or to a download.
    pub(super) fn in_cell(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        let real = follow(&self.cell.path().join(path), &mut Vec::new());
        let is_inside = is_data_of(self.mirror.root(), &real) || is_data_of(&self.cell.path().join("tmp"), &real);
        is_inside.then_some(real)
    }

    /// A chart that came with a remote base was not copied through the check.
    fn check_links(&self, chart: &Path) -> Rendered<()> {
        let entries = WalkDir::new(chart).follow_links(!chart.starts_with(self.mirror.root())).into_iter().flatten();
        match entries.filter(|entry| entry.path_is_symlink()).find(|link| self.in_cell(link.path()).is_none()) {
            Some(link) => Err(failed(self.relabel(&format!("{} is a link that leads out", link.path().display())))),
            None => Ok(()),
        }
    }
}

pub fn chart_at(repository: &str, name: &str, version: Option<&str>) -> RemoteChart {
    let version = version.map(str::to_owned);
    RemoteChart { repository: repository.into(), name: name.into(), version, digest: None, is_in_git: false }
}

fn remote_chart(words: &[&str]) -> Option<RemoteChart> {
    let ((repository, name), rest) = match words {
        ["--repo", repository, name, rest @ ..] => ((*repository, *name), rest),
        [url, rest @ ..] if url.starts_with("oci://") => (url.rsplit_once('/')?, rest),
        _ => return None,
    };
    let version = match rest {
        ["--version", version] | ["--version", version, "--devel"] => Some(*version),
        ["--devel"] => Some(ANY_VERSION),
        [] => None,
        _ => return None,
    };
    Some(chart_at(repository, name, version))
}
