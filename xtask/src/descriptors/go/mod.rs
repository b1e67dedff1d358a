//! Facts from the Go source of one release.

mod features;
mod package;
mod resources;
mod types;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use kratchet_core::Release;
use kratchet_go::SourceFile;

use self::package::Package;
use super::model::Snapshot;

/// Each has folders `GROUP/VERSION` below it.
const API_FOLDERS: [&str; 4] =
    ["api", "apimachinery/pkg/apis", "apiextensions-apiserver/pkg/apis", "kube-aggregator/pkg/apis"];

const NAMED_FILES: [&str; 2] = ["register.go", "group_version.go"];

pub struct Sources<'a> {
    root: &'a Path,
    release: Release,
}

impl<'a> Sources<'a> {
    pub fn new(root: &'a Path, release: Release) -> Self {
        Self { root, release }
    }

    /// What a release lacks is taken from the one before it.
    fn find(&self, path: &str) -> Result<PathBuf> {
        let releases = Release::all().rev().filter(|release| *release <= self.release);
        let mut paths = releases.map(|release| self.root.join(release.to_string()).join(path));
        let found = paths.find(|path| path.exists()).with_context(|| format!("found no {path}"))?;
        if !found.starts_with(self.root.join(self.release.to_string())) {
            eprintln!("{} has no {path}; using {}", self.release, found.display());
        }
        Ok(found)
    }
}

pub fn read(sources: &Sources<'_>) -> Result<Snapshot> {
    let mut packages = Vec::new();
    for folder in API_FOLDERS {
        for group in children(&sources.find(folder)?)? {
            let versions = children(&group)?.into_iter().filter(|version| file_name(version).starts_with('v'));
            for version in versions {
                packages.push(package(&group, &version)?);
            }
        }
    }
    Ok(Snapshot {
        structs: types::structs(&packages),
        kinds: resources::kinds(&packages, sources)?,
        gates: features::gates(sources)?,
        tagged_gates: features::tagged(&packages),
    })
}

fn package(group: &Path, version: &Path) -> Result<Package> {
    let mut package = Package::new(format!("{}.{}", file_name(group), file_name(version)));
    for file in children(version)? {
        let name = file_name(&file);
        let is_wanted = name.starts_with("types") || name.contains("lifecycle") || NAMED_FILES.contains(&name);
        if is_wanted && name.ends_with(".go") && !name.ends_with("_test.go") && !name.contains("swagger") {
            package.add_file(&parse(&file)?);
        }
    }
    Ok(package)
}

fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn parse(path: &Path) -> Result<SourceFile> {
    let file = SourceFile::parse(&fs::read_to_string(path)?)?;
    if let Some(line) = file.syntax_errors().next() {
        bail!("{}:{line} does not parse", path.display());
    }
    Ok(file)
}
