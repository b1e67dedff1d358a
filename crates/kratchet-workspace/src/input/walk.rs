//! Finds the files under the given paths, and the charts and kustomizations among them.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Role;
use crate::outside::{Entry, FileKind, Files};
use crate::settings::Patterns;

/// A file to read, or `-`.
pub struct File {
    pub path: PathBuf,
    pub role: Role,
    /// Where it has been read already.
    pub text: Option<String>,
}

impl File {
    pub fn read(&self, files: &dyn Files) -> io::Result<String> {
        if matches!(self.role, Role::Found) { files.read_listed(&self.path) } else { files.read(&self.path) }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct Unreadable {
    pub path: PathBuf,
    pub cause: io::Error,
}

/// A file, folder or document that is not judged.
pub struct Skipped {
    pub path: PathBuf,
    /// Where the document starts.
    pub line: Option<usize>,
    pub omission: Omission,
}

/// Why something is not judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    Excluded,
    OtherExtension,
    LinkOut,
    SeenThroughAnotherLink,
    UnrenderedTemplates,
    PartOfChart,
    LeftOut,
    SkippedKind,
    NoManifest,
    ToolSettings,
    LocalConfig,
    Snapshot,
}

impl Omission {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Excluded => "it matches an exclusion",
            Self::OtherExtension => "its name does not end in .yaml, .yml or .json",
            Self::LinkOut => "it is a link that leads out of the repository",
            Self::SeenThroughAnotherLink => "another link has led to this folder",
            Self::UnrenderedTemplates => "it holds the templates of a chart that is not rendered",
            Self::PartOfChart => "it is a part of a chart, and only the chart's output is sent",
            Self::LeftOut => "Flux or Argo CD is set up to leave it out",
            Self::SkippedKind => "its kind is skipped",
            Self::NoManifest => "it has too little of apiVersion, kind and metadata to be meant as a manifest",
            Self::ToolSettings => "it holds the settings of a tool",
            Self::LocalConfig => "kustomize drops it as local config",
            Self::Snapshot => "it is a part of a snapshot",
        }
    }
}

#[derive(Default)]
pub struct Walk {
    pub files: Vec<File>,
    pub kustomizations: Vec<PathBuf>,
    /// Folders with a `Chart.yaml`, whose templates were left out.
    pub charts: Vec<PathBuf>,
    pub skipped: Vec<Skipped>,
    pub unreadable: Vec<Unreadable>,
}

struct Walker<'a> {
    files: &'a dyn Files,
    exclude: &'a Patterns,
    /// Each is entered once, since links to folders of links multiply.
    linked_folders: FxHashSet<PathBuf>,
    walk: Walk,
}

impl Walk {
    pub fn of(files: &dyn Files, paths: &[PathBuf], exclude: &Patterns) -> Self {
        let mut walker = Walker { files, exclude, linked_folders: FxHashSet::default(), walk: Self::default() };
        for path in paths {
            let is_folder = path != Path::new("-") && files.is_folder(path);
            if exclude.matches(path, is_folder) {
                walker.walk.skip(path.clone(), Omission::Excluded);
            } else if is_folder {
                walker.descend(path);
            } else {
                walker.walk.file(path.clone(), Role::Named);
            }
        }
        walker.walk
    }

    fn file(&mut self, path: PathBuf, role: Role) {
        if is_kustomization(&path) {
            self.kustomizations.push(path);
        } else {
            self.files.push(File { path, role, text: None });
        }
    }

    fn skip(&mut self, path: PathBuf, omission: Omission) {
        self.skipped.push(Skipped { path, line: None, omission });
    }
}

impl Walker<'_> {
    fn descend(&mut self, root: &Path) {
        let mut waiting = vec![Entry { path: root.to_owned(), kind: Ok(FileKind::Folder), is_link: false }];
        while let Some(Entry { path, kind, is_link }) = waiting.pop() {
            match kind {
                Ok(FileKind::Folder) => waiting.extend(self.enter(path, is_link)),
                Ok(FileKind::Other) => {}
                Ok(FileKind::File) if !may_be_manifest(&path) => self.walk.skip(path, Omission::OtherExtension),
                _ if self.exclude.matches(&path, kind.is_err()) => self.walk.skip(path, Omission::Excluded),
                Ok(FileKind::File) => self.walk.file(path, Role::Found),
                // Build tools leave such links, so one matters only if it is named like a manifest.
                Err(cause) if is_link && !may_be_manifest(&path) && cause.kind() == ErrorKind::NotFound => {}
                Err(cause) if is_link && !may_be_manifest(&path) && cause.kind() == ErrorKind::PermissionDenied => {
                    self.walk.skip(path, Omission::LinkOut);
                }
                Err(cause) => self.walk.unreadable.push(Unreadable { path, cause }),
            }
        }
    }

    /// The entries to go on with, the last by name first.
    fn enter(&mut self, folder: PathBuf, is_link: bool) -> Vec<Entry> {
        if folder.ends_with(".git") {
            return Vec::new();
        }
        let listed = match self.omission(&folder, is_link) {
            Ok(None) => self.files.list(&folder),
            Ok(Some(omission)) => {
                self.walk.skip(folder, omission);
                return Vec::new();
            }
            Err(cause) => Err(cause),
        };
        let note = |cause| self.walk.unreadable.push(Unreadable { path: folder, cause });
        let mut entries = listed.map_err(note).unwrap_or_default();
        // Siblings share their folder, so whole paths order them as their names would, and need no splitting.
        entries.sort_unstable_by(|left, right| right.path.as_os_str().cmp(left.path.as_os_str()));
        entries
    }

    fn omission(&mut self, folder: &Path, is_link: bool) -> io::Result<Option<Omission>> {
        if self.exclude.matches(folder, true) {
            return Ok(Some(Omission::Excluded));
        }
        if folder.ends_with("templates") && self.files.is_file(&folder.with_file_name("Chart.yaml")) {
            self.walk.charts.push(folder.with_file_name(""));
            return Ok(Some(Omission::UnrenderedTemplates));
        }
        if !is_link {
            return Ok(None);
        }
        let target = self.files.resolve(folder);
        if folder.ancestors().skip(1).any(|above| self.files.resolve(above) == target) {
            return Err(io::Error::other("it is a link to a folder that it lies in, which makes a loop"));
        }
        Ok((!self.linked_folders.insert(target)).then_some(Omission::SeenThroughAnotherLink))
    }
}

pub fn is_kustomization(path: &Path) -> bool {
    let is_it = |name: &str| path.as_os_str().as_encoded_bytes().ends_with(name.as_bytes()) && path.ends_with(name);
    ["kustomization.yaml", "kustomization.yml", "Kustomization"].into_iter().any(is_it)
}

pub fn may_be_manifest(path: &Path) -> bool {
    match path.extension() {
        Some(extension) => ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known)),
        None => is_kustomization(path),
    }
}
