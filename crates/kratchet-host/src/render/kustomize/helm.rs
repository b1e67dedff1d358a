//! What Kustomize may have Helm do: tell its version, pull a chart into the cell, and render one.

use std::path::{Path, PathBuf};

use kratchet_workspace::outside::RenderError;
use walkdir::WalkDir;

use super::unexpected;
use crate::child::Leave;
use crate::files::Storage;
use crate::render::helm::{RemoteChart, Template, values_flag};
use crate::render::{Rendered, Site, failed};
use crate::trust::arguments::Tool;
use crate::trust::reach::{follow, is_data_of};

impl<S: Storage> Site<'_, S> {
    pub(super) fn helm_for_kustomize(&self, own_helm: Option<&str>, words: &[String]) -> Rendered<Vec<u8>> {
        let helm = self.program(own_helm.unwrap_or("helm")).ok_or(RenderError::NoProgram("helm"))?;
        let leave = if own_helm.is_some_and(|name| name != "helm") { Leave::All } else { Leave::None };
        match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            // Kustomize only wants to hear of a major version that it knows, and older ones know no 4.
            ["version", ..] => Ok(b"v3.0.0\n".to_vec()),
            ["pull", "--untar", "--untardir", into, rest @ ..] => {
                let into = self.in_cell(into).ok_or_else(|| unexpected("Helm"))?;
                self.pull(&helm, &remote_chart(rest).ok_or_else(|| unexpected("Helm"))?, &into).map(|()| Vec::new())
            }
            ["template", ..] => self.template(&helm, self.template_for(&words[1..], leave)?),
            _ => Err(unexpected("Helm")),
        }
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

fn remote_chart<'a>(words: &[&'a str]) -> Option<RemoteChart<'a>> {
    let (repository, name, rest) = match words {
        ["--repo", repository, name, rest @ ..] => (Some(*repository), name, rest),
        [name, rest @ ..] => (None, name, rest),
        [] => return None,
    };
    let (version, rest) =
        if let ["--version", version, rest @ ..] = rest { (Some(*version), rest) } else { (None, rest) };
    matches!(rest, [] | ["--devel"]).then_some(RemoteChart {
        repository,
        name,
        version,
        takes_prereleases: !rest.is_empty(),
    })
}
