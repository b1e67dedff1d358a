//! What one root kustomization sends.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;
use indexmap::IndexSet;
use kratchet_core::Releases;

use super::file::Kustomization;
use super::local_part;
use crate::bundle::Bundle;
use crate::input::{Built, Rendering, Role, Source, Template};
use crate::outside::{KustomizeJob, RenderError, Tree};
use crate::selection::Selection;

pub const KIND: &str = "kustomization";

pub struct Root<'a> {
    pub tree: &'a dyn Tree,
    pub selection: &'a Selection,
    pub file: &'a Path,
    /// Itself and all that it builds on.
    pub members: Vec<&'a Kustomization>,
    /// The files of what changes it from outside.
    pub declared_in: &'a [PathBuf],
    /// The user asked for it, so it is an error if it cannot be built.
    pub is_named: bool,
    pub bundle: Arc<Bundle>,
}

#[derive(Default)]
pub struct Build {
    pub sources: Vec<Source>,
    pub error: Option<anyhow::Error>,
}

impl Root<'_> {
    pub fn build(&self) -> Build {
        let Some(root) = self.members.first() else { return Build::default() };
        let only_lists = self.changes_nothing() && self.members.iter().all(|member| member.is_local());
        if only_lists && self.manifests().is_empty() {
            return Build { sources: self.listed(None), error: None };
        }
        if root.is_component() && !self.is_named {
            return self.without_building("is a component that no kustomization here uses");
        }
        let folder = root.folder();
        let job = KustomizeJob { folder: &folder, stand_ins: &[], arguments: &self.selection.kustomize_arguments };
        let failure = |why: String| Some(anyhow!("cannot build {}: {why}", folder.display()));
        match self.tree.kustomize(&job) {
            Ok(output) => {
                let listed = only_lists.then(|| self.listed_as_built(&output)).flatten();
                Build { sources: listed.unwrap_or_else(|| vec![self.rendered(output)]), error: None }
            }
            Err(error @ RenderError::NoProgram(_)) if self.is_named => {
                Build { sources: Vec::new(), error: failure(format!("it {error}")) }
            }
            Err(RenderError::Failed(why)) => {
                let sources = if self.changes_nothing() { self.listed(None) } else { Vec::new() };
                Build { sources, error: failure(why) }
            }
            Err(obstacle @ RenderError::NeedsRemote(_)) if !self.changes_nothing() => {
                let Some(output) = local_part::build(self.tree, &job, &self.members) else {
                    return self.without_building(&obstacle.to_string());
                };
                let why = format!("was judged without its remote parts, since {} {obstacle}", self.file.display());
                let mut sources = self.read([self.file], &Role::Unbuilt(why.into()));
                sources.push(self.rendered(output));
                Build { sources, error: None }
            }
            Err(obstacle) => self.without_building(&obstacle.to_string()),
        }
    }

    pub(super) fn changes_nothing(&self) -> bool {
        self.members.iter().all(|member| member.changes_nothing())
    }

    pub(super) fn manifests(&self) -> IndexSet<&PathBuf> {
        self.members.iter().flat_map(|member| &member.manifests).collect()
    }

    /// What passes through unchanged can still be judged. The root's own file stands for the rest.
    fn without_building(&self, why: &str) -> Build {
        let unbuilt = Role::Unbuilt(format!("was not judged, since {} {why}", self.file.display()).into());
        let sources = if !self.changes_nothing() {
            let used: IndexSet<_> = self.members.iter().flat_map(|member| &member.used).map(PathBuf::as_path).collect();
            self.read(used.into_iter().chain([self.file]), &unbuilt)
        } else if self.members.iter().all(|member| member.is_local()) {
            self.listed(None)
        } else {
            let mut sources = self.read(self.manifests().into_iter().map(PathBuf::as_path), &Role::Listed(None));
            sources.extend(self.read([self.file], &unbuilt));
            sources
        };
        Build { sources, error: None }
    }

    /// The files themselves give exact lines. Flux's variables, though, are put into the output.
    pub(super) fn listed_as_built(&self, output: &str) -> Option<Vec<Source>> {
        if self.selection.variables.is_some() && output.contains("${") {
            return None;
        }
        let written = self.read(self.manifests().into_iter().map(PathBuf::as_path), &Role::Named);
        let built = Built::of(output, &written.into_iter().map(Arc::new).collect::<Vec<_>>())?;
        Some(self.listed(Some(Arc::new(built))))
    }

    fn listed(&self, built: Option<Arc<Built>>) -> Vec<Source> {
        let mut sources = self.read(self.manifests().into_iter().map(PathBuf::as_path), &Role::Listed(built));
        sources.extend(self.read([self.file], &Role::Found));
        sources
    }

    pub(super) fn rendered(&self, output: String) -> Source {
        let own = self.members.iter().flat_map(|it| it.used.iter().chain([&it.file]));
        let files: IndexSet<_> = own.chain(self.declared_in).collect();
        let template =
            |path: &PathBuf| Some(Template { text: self.tree.read(path).ok()?, name: path.to_string_lossy().into() });
        let templates = files.into_iter().filter_map(template).collect();
        let rendering = Rendering { program: "kustomize", releases: Releases::ALL, templates, has_plain_inputs: true };
        Source::new(
            self.file.to_string_lossy().into(),
            output,
            Role::Rendered(Arc::new(rendering)),
            self.bundle.clone(),
        )
    }

    /// A file that cannot be read is left out here, since the build has failed on it.
    pub(super) fn read<'p>(&self, paths: impl IntoIterator<Item = &'p Path>, role: &Role) -> Vec<Source> {
        let source = |path: &Path| {
            let text = self.tree.read(path).ok()?;
            Some(Source::new(path.to_string_lossy().into(), text, role.clone(), self.bundle.clone()))
        };
        paths.into_iter().filter_map(source).collect()
    }
}
