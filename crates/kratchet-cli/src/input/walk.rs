//! Finds the files under the given paths, and the charts and kustomizations among them.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use walkdir::{DirEntry, WalkDir};

use super::Role;
use crate::config::Patterns;

/// A file to read, or `-`.
pub struct File {
    pub path: PathBuf,
    pub role: Role,
}

#[derive(Default)]
pub struct Walk {
    pub files: Vec<File>,
    pub kustomizations: Vec<PathBuf>,
    /// Folders with a `Chart.yaml`, whose templates were left out.
    pub charts: Vec<PathBuf>,
    /// How many files and folders matched an exclusion.
    pub excluded: usize,
    pub errors: Vec<anyhow::Error>,
}

impl Walk {
    pub fn of(paths: &[PathBuf], exclude: &Patterns) -> Self {
        let mut walk = Self::default();
        for path in paths {
            let is_folder = path != Path::new("-") && path.is_dir();
            if exclude.matches(path, is_folder) {
                walk.excluded += 1;
            } else if is_folder {
                walk.folder(path, exclude);
            } else {
                walk.file(path.clone(), Role::Named);
            }
        }
        walk
    }

    fn file(&mut self, path: PathBuf, role: Role) {
        if is_kustomization(&path) {
            self.kustomizations.push(path);
        } else {
            self.files.push(File { path, role });
        }
    }

    fn folder(&mut self, root: &Path, exclude: &Patterns) {
        // Siblings share their folder, so whole paths order them as their names would, and need no splitting.
        let by_name = |left: &DirEntry, right: &DirEntry| left.path().as_os_str().cmp(right.path().as_os_str());
        let mut entries = WalkDir::new(root).follow_links(true).sort_by(by_name).into_iter();
        while let Some(entry) = entries.next() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    if self.leaves_out(entry.path(), exclude) {
                        entries.skip_current_dir();
                    }
                }
                Ok(entry) if !entry.file_type().is_file() || !may_be_manifest(entry.path()) => {}
                Ok(entry) if exclude.matches(entry.path(), false) => self.excluded += 1,
                Ok(entry) => self.file(entry.into_path(), Role::Found),
                Err(error) if is_stray_link(&error) => {}
                Err(error) => self.errors.push(anyhow!("cannot read {}: {error}", root.display())),
            }
        }
    }

    fn leaves_out(&mut self, folder: &Path, exclude: &Patterns) -> bool {
        if exclude.matches(folder, true) {
            self.excluded += 1;
            return true;
        }
        let is_templates = folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file();
        if is_templates {
            self.charts.push(folder.with_file_name(""));
        }
        is_templates || folder.ends_with(".git")
    }
}

pub fn is_kustomization(path: &Path) -> bool {
    matches!(
        path.file_name().and_then(|it| it.to_str()),
        Some("kustomization.yaml" | "kustomization.yml" | "Kustomization")
    )
}

/// A dangling link matters only if it is named like a manifest.
fn is_stray_link(error: &walkdir::Error) -> bool {
    error.io_error().is_some_and(|cause| cause.kind() == std::io::ErrorKind::NotFound)
        && error.path().is_some_and(|path| !may_be_manifest(path))
}

pub fn may_be_manifest(path: &Path) -> bool {
    match path.extension() {
        Some(extension) => ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known)),
        None => is_kustomization(path),
    }
}
