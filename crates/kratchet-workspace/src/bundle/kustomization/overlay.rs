//! A kustomization as Flux or Argo CD builds it: edited, or made up where a folder has none.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use kratchet_syntax::Value;
use path_clean::PathClean;

use super::build::Root;
use super::{Graph, Kustomization, local_part};
use crate::bundle::Bundle;
use crate::input::{Role, Source};
use crate::outside::{KustomizeJob, RenderError, Tree};
use crate::selection::Selection;

const ANY_FILE: &str = "--load-restrictor=LoadRestrictionsNone";

pub struct Overlay<'a> {
    pub tree: &'a dyn Tree,
    pub selection: &'a Selection,
    pub folder: &'a Path,
    pub bundle: Arc<Bundle>,
    /// The files that the edits come from.
    pub declared_in: &'a [PathBuf],
    /// Variables will be put into the output.
    pub has_variables: bool,
}

pub struct Made {
    pub sources: Vec<Source>,
    /// Why they are not all that it sends, if so.
    pub obstacle: Option<RenderError>,
    /// Itself and all that it builds on.
    pub members: Vec<Kustomization>,
}

impl Overlay<'_> {
    pub fn build(&self, edit: impl FnOnce(&mut Value)) -> Made {
        let Self { tree, selection, folder, declared_in, .. } = *self;
        let own = Kustomization::file_in(tree, folder);
        let file = own.clone().unwrap_or_else(|| folder.join("kustomization.yaml").clean());
        // Of one that cannot be read, the build tells.
        let is_sound = |content: &Value| own.is_none() || content.as_map().is_some();
        let top = Kustomization::edited(tree, file, |it| {
            if is_sound(it) {
                edit(it)
            }
        });
        let stand_ins = Vec::from_iter(top.content.as_map().map(|_| (folder.to_owned(), top.content.to_string())));
        let graph = Graph::of(tree, top.parts.clone());
        let members: Vec<_> = [&top].into_iter().chain(graph.all().filter(|it| it.file != top.file)).collect();

        let (file, bundle) = (own.as_deref().unwrap_or(folder), self.bundle.clone());
        let root = Root { tree, selection, file, members, declared_in, is_named: false, bundle };
        let arguments = [&[ANY_FILE.to_owned()], selection.kustomize_arguments.as_slice()].concat();
        let (mut sources, obstacle) =
            self.run(&root, &KustomizeJob { folder, stand_ins: &stand_ins, arguments: &arguments });
        sources.retain(|source| !selection.exclude.matches(source.path(), false));
        Made { sources, obstacle, members: root.members.into_iter().cloned().collect() }
    }

    fn run(&self, root: &Root<'_>, job: &KustomizeJob<'_>) -> (Vec<Source>, Option<RenderError>) {
        let only_lists = root.changes_nothing() && root.members.iter().all(|member| member.is_local());
        if only_lists && root.manifests().is_empty() {
            return (Vec::new(), None);
        }
        let is_rewritten = |text: &str| self.has_variables && (text.contains("${") || text.contains("$$"));
        let sources_of = |output: String, may_be_listed: bool| {
            let listed = (may_be_listed && !is_rewritten(&output)).then(|| root.listed_as_built(&output)).flatten();
            let mut sources = listed.unwrap_or_else(|| vec![root.rendered(output)]);
            sources.retain(|source| !matches!(source.role, Role::Found));
            sources
        };
        let obstacle = match self.tree.kustomize(job) {
            Ok(output) => return (sources_of(output, only_lists), None),
            Err(obstacle) => obstacle,
        };
        let needs_remote = root.members.iter().any(|member| member.needs_more_than_files());
        if let Some(output) = needs_remote.then(|| local_part::build(self.tree, job, &root.members)).flatten() {
            return (sources_of(output, root.changes_nothing()), Some(obstacle));
        }

        let unbuilt = Role::Unbuilt(format!("was not judged, since {} was not built", self.bundle.id).into());
        if !root.changes_nothing() {
            let used: IndexSet<_> = root.members.iter().flat_map(|it| &it.used).map(PathBuf::as_path).collect();
            return (root.read(used, &unbuilt), Some(obstacle));
        }
        let mut sources = root.read(root.manifests().into_iter().map(PathBuf::as_path), &Role::Listed(None));
        sources.iter_mut().filter(|it| is_rewritten(&it.text)).for_each(|it| it.role = unbuilt.clone());
        let is_whole = only_lists && sources.iter().all(|it| it.role.is_sent());
        (sources, Some(obstacle).filter(|it| !(is_whole && matches!(it, RenderError::NoProgram(_)))))
    }
}
