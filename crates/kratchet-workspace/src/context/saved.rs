//! The files of `--snapshot`: a folder that `kratchet snapshot` saved, or dumps. A dump counts as complete.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use kratchet_core::apply::client_side::LAST_APPLIED;
use kratchet_engine::Coverage;
use kratchet_syntax::Value;

use super::index::{CountedNames, Index, LaterFormat, group_and_kind};
use crate::input::{File, Source, Walk};
use crate::outside::Files;
use crate::settings::Patterns;
use crate::{ClusterOptions, Workspace};

/// How the first line of each saved file starts.
const MARK: &str = "# Saved by `kratchet snapshot`";

/// None of them has been read yet, but for the index.
#[derive(Default)]
pub struct SnapshotFiles {
    pub files: Vec<File>,
    pub coverage: Coverage,
    pub(super) counted: CountedNames,
    /// The index, and the release that it names.
    version: Option<(PathBuf, String)>,
    /// The paths as they were given, resolved, unless there is an index.
    pub(super) dumps: Vec<PathBuf>,
}

impl SnapshotFiles {
    /// What could not be read may be anything, so after an error nothing is complete.
    pub fn open(tree: &dyn Files, paths: &[PathBuf], errors: &mut Vec<anyhow::Error>) -> anyhow::Result<Self> {
        let earlier_errors = errors.len();
        let Walk { mut files, unreadable, .. } = Walk::of(tree, paths, &Patterns::default());
        errors.extend(unreadable.into_iter().map(Into::into));
        let indexes: Vec<_> = files.extract_if(.., |it| it.path.ends_with(Index::FILE_NAME)).collect();
        let mut snapshot = Self { files, ..Self::default() };
        match &indexes[..] {
            [] if paths.is_empty() => {}
            [] => {
                snapshot.coverage = Coverage::AllBut(vec![(String::new(), "Secret".into())]);
                snapshot.dumps = paths.iter().map(|path| tree.resolve(path)).collect();
            }
            [File { path, .. }] => match read_index(tree, path) {
                Ok(index) => snapshot.follow(index, path, errors),
                Err(error) if error.is::<LaterFormat>() => return Err(error),
                Err(error) => errors.push(error.context("cannot use the snapshot's index")),
            },
            [first, second, ..] => {
                bail!("{} and {} are two snapshots; give one", first.path.display(), second.path.display())
            }
        }
        if errors.len() > earlier_errors {
            snapshot.coverage = Coverage::Nothing;
        }
        Ok(snapshot)
    }

    /// Other files in its folder are the user's.
    fn follow(&mut self, index: Index, path: &Path, errors: &mut Vec<anyhow::Error>) {
        let mut missing = index.files;
        let name = |file: &File| file.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.files.retain(|file| file.path.parent() != path.parent() || missing.remove(&name(file)));
        errors.extend(missing.first().map(|name| anyhow!("{} lists {name}, which is not beside it", path.display())));
        self.coverage = Coverage::Only(index.listed.iter().map(|kind| group_and_kind(kind)).collect());
        (self.counted, self.version) = (index.counted, Some((path.to_owned(), index.kubernetes_version)));
    }

    /// The same options with the snapshot's release, unless they or the settings choose one.
    pub fn with_release(&self, workspace: &Workspace<'_>, options: &ClusterOptions) -> anyhow::Result<ClusterOptions> {
        let mut options = options.clone();
        let is_chosen = !options.versions.is_empty() || workspace.settings.kubernetes_version.names().next().is_some();
        if let Some((path, version)) = self.version.as_ref().filter(|_| !is_chosen) {
            let advice =
                |error| anyhow!("{} is of {version}: {error}; choose one with --kubernetes-version", path.display());
            options.versions.push(version.parse().map_err(advice)?);
        }
        Ok(options)
    }
}

fn read_index(tree: &dyn Files, path: &Path) -> anyhow::Result<Index> {
    Index::parse(path, &tree.read(path).map_err(|error| anyhow!("{}: {error}", path.display()))?)
}

pub(super) fn is_saved(source: &Source) -> bool {
    source.text.starts_with(MARK)
}

/// Gives a saved object stand-ins for what was dropped, so that it counts as stored and not as a manifest.
pub(crate) fn restore(source: &Source, object: &mut Value) {
    if is_saved(source) && object.get("metadata").as_map().is_some() {
        if object.get("apiVersion").str() != "v1" && object.has("spec") {
            object.child("metadata").default("generation", 1);
        }
        object.child("metadata").default("resourceVersion", "1");
    }
}

/// A policy may look into annotations, which would be gone if they were empty.
pub fn restore_as_context(source: &Source, object: &mut Value) {
    restore(source, object);
    let annotations = object.get("metadata").get("annotations");
    if is_saved(source) && annotations.as_map().is_some_and(|it| it.is_empty()) {
        object.child("metadata").child("annotations").set(LAST_APPLIED, "{}");
    }
}
