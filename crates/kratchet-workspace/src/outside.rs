//! What the workspace asks of the world outside. It can ask for anything; the other side decides what is granted.
//!
//! A path is absolute or leads from the working folder. It is the same path in the work tree and at the base.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kratchet_core::Release;

use crate::settings::Settings;

/// One state of a repository: the work tree, or a commit.
pub trait Tree: Files + Renderer {}

impl<T: Files + Renderer> Tree for T {}

/// The commit that a change is compared with.
pub trait Base: Tree {
    /// As the user named it.
    fn reference(&self) -> &str;

    /// The files that have moved since, each from and to, as [`Files::resolve`] spells them.
    fn renames(&self) -> anyhow::Result<&[(PathBuf, PathBuf)]>;

    /// The files that are new, changed or gone since, spelled likewise, and perhaps some that were only touched.
    fn edited_files(&self) -> anyhow::Result<Vec<PathBuf>>;

    /// Whether git ignores a path, so that it is read as it is today.
    fn is_ignored(&self, path: &Path) -> bool;
}

/// The work tree, for trying edits before any is written.
pub trait Editable {
    /// The tree as it would be with these texts in these files, which are spelled as by [`Files::resolve`].
    fn with_drafts(&self, drafts: BTreeMap<PathBuf, String>) -> Box<dyn Tree>;

    /// Fails if a file may not be replaced.
    fn check_replaceable(&self, file: &Path) -> io::Result<()>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    /// A pipe or a device, which is read only where the user names it.
    Other,
}

/// A name in a folder.
pub struct Entry {
    /// The folder as it was asked for, with the name.
    pub path: PathBuf,
    /// What it is or leads to. A link that dangles is `NotFound`, and one that may not be followed `PermissionDenied`.
    pub kind: io::Result<FileKind>,
    pub is_link: bool,
}

/// Text is UTF-8, or UTF-16 with a byte order mark. The path `-` is standard input.
pub trait Files: Send + Sync {
    /// Follows links, and fails as [`Entry::kind`] does.
    fn kind(&self, path: &Path) -> io::Result<FileKind>;

    /// In no order.
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>>;

    fn read(&self, path: &Path) -> io::Result<String>;

    /// Like [`read`](Self::read), for what [`list`](Self::list) has shown to be a file.
    fn read_listed(&self, path: &Path) -> io::Result<String> {
        self.read(path)
    }

    /// The text as a stream of UTF-8, for a file of any size. Each call starts anew, on a pipe too.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>>;

    /// One spelling of a path, so that paths can be compared: absolute, with links resolved as far as it exists.
    fn resolve(&self, path: &Path) -> PathBuf;

    /// The top of the repository that a path lies in, resolved.
    fn top(&self, inside: &Path) -> PathBuf;

    /// The URLs of that repository's remotes.
    fn remotes(&self, inside: &Path) -> Vec<String>;

    /// The settings file that is nearest to the working folder, as a relative path.
    fn nearest_settings(&self) -> Option<PathBuf>;

    /// Takes out of a file's settings what that file may not ask for, with a message for each. The rest is granted.
    fn admit(&self, file: &Path, settings: &mut Settings) -> Vec<String>;

    /// A schema from a server or from the cache. `None` if the server has nothing there.
    fn download(&self, url: &str) -> anyhow::Result<Option<Vec<u8>>>;

    fn is_file(&self, path: &Path) -> bool {
        matches!(self.kind(path), Ok(FileKind::File))
    }

    fn is_folder(&self, path: &Path) -> bool {
        matches!(self.kind(path), Ok(FileKind::Folder))
    }
}

/// Helm and Kustomize. The arguments that the command line has for them are added on the other side.
pub trait Renderer: Send + Sync {
    /// What `helm template --include-crds` prints.
    fn helm(&self, job: &HelmJob<'_>) -> Result<String, RenderError>;

    /// A path that [`Self::helm`] and [`Files::read`] then take for the chart's folder.
    fn fetch_chart(&self, chart: &RemoteChart) -> Result<PathBuf, RenderError>;

    /// The files of a chart's folder or archive, with those of its subcharts. Some that Helm ignores may be missing.
    fn chart_files(&self, chart: &Path) -> io::Result<Vec<ChartFile>>;

    /// What Kustomize makes of manifests. The kustomization names no file, and has no keys but `patches`, `images`,
    /// `labels`, `commonAnnotations` and `namespace`.
    fn post_render(&self, output: &str, kustomization: &str) -> Result<String, RenderError>;

    /// What `kustomize build` prints.
    fn kustomize(&self, job: &KustomizeJob<'_>) -> Result<String, RenderError>;
}

/// Equal jobs on equal files give one output, even where the chart draws at random.
#[derive(Debug)]
pub struct HelmJob<'a> {
    /// A folder or an archive. What the command line names may also be anything else that Helm takes for a chart.
    pub chart: &'a Path,
    pub release_name: &'a str,
    pub namespace: &'a str,
    /// The later win.
    pub values: &'a [Values],
    /// From the settings.
    pub arguments: &'a [String],
    pub release: Release,
    /// The 3 of 1.34.3.
    pub patch: u16,
    /// Both `GROUP/VERSION` and `GROUP/VERSION/KIND`.
    pub api_versions: &'a [String],
    /// Without it, this is a plain `helm template`.
    pub installation: Option<Installation<'a>>,
    /// Each Secret is to come as if SOPS had encrypted it, so that the output can be kept for later runs.
    pub hides_secrets: bool,
}

/// What Helm learns from the cluster when it installs or upgrades.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Installation<'a> {
    /// From 2 on it is an upgrade.
    pub revision: u32,
    /// What `lookup` finds, each as JSON.
    pub objects: &'a [String],
    /// Leaves out of `.Capabilities` the API versions that `helm template` adds by itself.
    pub hides_unserved: bool,
}

pub struct ChartFile {
    /// Its path from the chart. A subchart's archive counts as that subchart's folder.
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Values {
    File(PathBuf),
    /// YAML or JSON.
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RemoteChart {
    /// The URL of a chart repository, of a git repository, or of the OCI folder that holds the chart.
    pub repository: String,
    /// In a git repository, the chart's path.
    pub name: String,
    /// A version or a range of them. In a git repository, the ref.
    pub version: Option<String>,
    pub digest: Option<String>,
    /// An `https://` URL does not tell.
    pub is_in_git: bool,
}

pub struct KustomizeJob<'a> {
    pub folder: &'a Path,
    /// Folders, each with a kustomization that takes the place of its own, if it has one.
    pub stand_ins: &'a [(PathBuf, String)],
    /// From the settings.
    pub arguments: &'a [String],
}

/// Why nothing was rendered. No message holds a value from a file, since that may be a secret.
#[derive(Clone, Debug, thiserror::Error)]
pub enum RenderError {
    /// The programs that would do, such as "kustomize or kubectl".
    #[error("needs {0} on the PATH")]
    NoProgram(&'static str),
    /// What it would have to download, without any login or query.
    #[error("needs {0}; let it be fetched with --allow-remote")]
    NeedsRemote(String),
    #[error("{0}")]
    Failed(String),
}
