//! A bundle is what one tool sends to one cluster in one go. Each kind of bundle takes its share of a walk.

mod argo;
mod delivery;
mod flux;
mod gathering;
pub mod helm;
mod kustomization;
mod tool;
mod unknown_fields;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use gathering::{Gathered, Gathering, Side};
pub(crate) use helm::{Capabilities, Fingerprint, History};
use kratchet_syntax::Text;
pub(crate) use kustomization::{KIND as KUSTOMIZATION, files_besides_resources, has_kustomization};
use path_clean::PathClean;
pub(crate) use tool::Wrapper;
pub use tool::{Ruling, Sending, Tool};

/// In this order they claim files. What none of them claims is sent by its folder.
const KINDS: [fn(&mut Gathering<'_>); 6] = [
    flux::gather,
    argo::gather,
    kustomization::gather,
    flux::gather_releases,
    helm::gather,
    delivery::unfollowed::gather,
];

#[derive(Clone)]
pub struct Bundle {
    pub id: BundleId,
    /// The path that tells it best from its likes, by which one that has moved is found again.
    pub place: PathBuf,
    /// The cluster that it goes to, where its tool says so.
    pub cluster: Option<Arc<str>>,
    /// The namespace of objects that name none, where it has one of its own.
    pub namespace: Option<String>,
    pub tool: Option<Arc<dyn Tool>>,
    /// Why its objects may not be what was really sent, if so.
    pub guess: Option<String>,
}

/// The same from commit to commit. It displays as `KIND:NAME`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BundleId {
    pub kind: &'static str,
    pub name: String,
    /// Tells bundles of one name apart, such as a release for two clusters.
    pub variant: Text,
}

const FOLDER: &str = "folder";

impl Bundle {
    /// One that is known by its path.
    pub(crate) fn at(kind: &'static str, path: &Path) -> Self {
        let place = path.clean();
        let id = BundleId { kind, name: place.to_string_lossy().into_owned(), variant: Text::default() };
        Self { id, place, cluster: None, namespace: None, tool: None, guess: None }
    }

    pub(crate) fn folder_of(file: &Path) -> Self {
        Self::at(FOLDER, file.parent().unwrap_or(file))
    }

    /// Its cluster, if Flux or Argo CD names that. A chart that a walk meets only stands apart from the others.
    pub(crate) fn destination(&self) -> Option<&Arc<str>> {
        self.cluster.as_ref().filter(|_| self.id.kind != helm::KIND)
    }

    pub(crate) fn is_folder(&self) -> bool {
        self.id.kind == FOLDER
    }
}

impl fmt::Display for BundleId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.kind, self.name)
    }
}
